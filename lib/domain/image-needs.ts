/**
 * A line that needs something of the etcd image which its file pins. Stored pins carry this site
 * name, and their value is `SHELL` or a platform such as `windows/amd64`.
 */
export const IMAGE_NEED_SITE = 'need of the image';

export const SHELL = '/bin/sh';
