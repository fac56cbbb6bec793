import { INSTALLERS, STATIC_PODS } from '@/lib/domain/installers';
import { serverVersion } from '@/lib/domain/pins';
import { VERDICT_LABELS } from '@/lib/domain/wording';
import type { FactIndex } from '@/lib/rules/fact-index';
import { judgeState } from '@/lib/rules/judge-state';
import { versionsRun, withServer } from '@/lib/rules/state';
import type { Running } from './running';

/** Pods that were read and showed no version would show none the next time either. */
export function commandsFor({ seen, cluster }: Running): string[] {
  const arePodsRead = seen.members.length > 0 && seen.members.every(({ flags }) => flags !== null);
  return INSTALLERS[cluster.installer].show.filter(
    (command) => command !== STATIC_PODS || !arePodsRead,
  );
}

export interface Hint {
  version: string;
  text: string;
}

/** The etcd that a cluster would have by default. It is only a hint, and never enters the verdict. */
export function hintFor(index: FactIndex, { seen, release, state }: Running): Hint | null {
  const version =
    seen.configured ?? (release && seen.manager !== 'external' ? serverVersion(release) : null);
  if (!version || versionsRun(state).length > 0) return null;
  const { verdict } = judgeState(index, withServer(state, version));
  const judged = `etcd ${version} (${VERDICT_LABELS[verdict].toLowerCase()})`;
  const source = seen.configured
    ? `kubeadm would install ${judged}`
    : `${index.project(release?.project ?? '')?.name ?? ''} ${release?.ref ?? ''} pins ${judged} by default`;
  return { version, text: `${source}, but the cluster may run another.` };
}
