import { onPage } from '@/lib/document/content';
import { remark, type Inline } from '@/lib/document/inline';

/** Findings and commands call a pin by its stored name, so a page keeps that and explains it. */
const MEANINGS = new Map([
  ['kubeadm map', 'the etcd that kubeadm installs'],
  ['kubeadm default', 'used if the map gives no version'],
  ['external minimum', 'the oldest external etcd that kubeadm accepts'],
]);

export const siteName = (site: string): Inline => [
  site,
  MEANINGS.has(site) && onPage(remark(MEANINGS.get(site))),
];
