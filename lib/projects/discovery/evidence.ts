import { isBuildFile, isVersionFile } from './places';
import { ETCD_IMAGE, imageNameOf, type Sighting } from './sighting';
import { anyWord, wordsIn } from './words';

/**
 * What a version in a file shows, from the most to the least.
 *
 * - `setting`: it is the whole value of a name that says no more than "the etcd version".
 * - `setup`: the same in a build file, a script or a plain manifest, which users may never run.
 * - `mention`: anything else, such as `fixedEtcdVersion` or a part of a URL.
 * - `aside`: the image of a job, which only wants etcdctl, or one in a list of images to download.
 */
export const EVIDENCE = ['setting', 'setup', 'mention', 'aside'] as const;
export type Evidence = (typeof EVIDENCE)[number];

const PLAIN_WORD =
  /^(?:default|etcd|kube|kubernetes|kubeadm|k8s|node|server|app|image|tag|release|version|ver|\d+)$/;

const isForTool = anyWord(
  'jobs? cronjobs? hooks? backups? restore snapshot(?:ter)? defrag client etcdctl',
);

/** The `kind` of the manifest that a line is in, be that in a YAML file, a template or a script. */
const kindAt = (text: string, line: number): string | undefined =>
  text
    .split('\n', line)
    .map((each) => /^kind: *(\w+)/.exec(each)?.[1])
    .findLast(Boolean);

/** Whether the name, the image or the folder says outright whose version this is. */
function namesItsSubject(path: string, sighting: Sighting): boolean {
  const { name = '', value } = sighting;
  if (imageNameOf(sighting) === value.split(':')[0] || ETCD_IMAGE.test(sighting.repository ?? ''))
    return true;
  const words = wordsIn(name);
  const ending = words.slice(words.findLastIndex((word) => !PLAIN_WORD.test(word)) + 1);
  if (ending.some((word) => /^(?:etcd|kube\w*|k8s)$/.test(word))) return true;
  // In code, a bare `version` is as likely to be one that is compared with. A table's key is not.
  const isBare = ending.length === words.length && (!path.endsWith('.go') || /^\d/.test(name));
  const place = path.replace(/(?:_versions?)?\.\w+$/, '').split('/');
  return isBare && place.slice(-3).some((part) => ETCD_IMAGE.test(part));
}

function isSetting(path: string, sighting: Sighting): boolean {
  const key = sighting.name?.split('.').at(-1);
  const isPlain =
    key === undefined
      ? isVersionFile(path) && /^(?:echo\W*)?$/.test(sighting.words)
      : wordsIn(key).every((word) => PLAIN_WORD.test(word));
  return isPlain && namesItsSubject(path, sighting);
}

export function evidenceOf(path: string, text: string, sighting: Sighting): Evidence {
  const kind = kindAt(text, sighting.line);
  const isListed = /images?\b.*\.\d+$/i.test(sighting.name ?? '');
  if (kind?.endsWith('Job') || isListed || isForTool(`${path} ${sighting.words}`)) return 'aside';
  if (!isSetting(path, sighting)) return 'mention';
  const isPlainManifest = kind !== undefined && !/(?:^|\/)templates\//.test(path);
  return isPlainManifest || isBuildFile(path) ? 'setup' : 'setting';
}
