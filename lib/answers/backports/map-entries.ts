import { z } from 'zod';
import { entriesText, olderMinorEntries, previousMinor } from '@/lib/domain/kubeadm-map';
import type { Release } from '@/lib/domain/release';
import { compareVersions, minorOf, newestVersion } from '@/lib/domain/version';
import { judgeState } from '@/lib/rules/judge-state';
import { stateOfVersions } from '@/lib/rules/state';
import { affectsVerdict } from '@/lib/rules/verdict';
import type { ViewContext } from '@/lib/answers/context';

export const movedEntriesSchema = z.object({ kubernetes: z.array(z.string()), to: z.string() });
type MovedEntries = z.infer<typeof movedEntriesSchema>;

/** The entries on an older etcd minor that are not yet at the target for that minor. */
export function movedEntries(base: Release, targets: readonly string[]): MovedEntries[] {
  return targets.flatMap((to) => {
    const kubernetes = olderMinorEntries(base)
      .filter(({ version }) => version !== to && minorOf(version ?? '0') === minorOf(to))
      .flatMap((entry) => entry.kubernetes);
    return kubernetes.length > 0 ? { kubernetes: kubernetes.sort(compareVersions), to } : [];
  });
}

/** Says whom the moved entries reach, or that the one which reaches users still needs a bump. */
export function entryNotes(
  { index }: ViewContext,
  after: Release,
  moved: MovedEntries[],
): string[] {
  const minor = previousMinor(after) ?? '';
  const minors = moved.flatMap(({ kubernetes }) => kubernetes);
  if (minors.includes(minor))
    return [
      `This kubeadm also installs a ${minor} control plane, so its entry for ${minor} reaches users.`,
    ];
  if (minors.length > 0)
    return [
      `This kubeadm installs nothing older than ${minor}, so moving ${entriesText(minors)} only keeps the map in step.`,
    ];
  const version = olderMinorEntries(after).find(({ kubernetes }) =>
    kubernetes.includes(minor),
  )?.version;
  const faults = version
    ? judgeState(index, stateOfVersions(index, { server: version })).findings
    : [];
  const fix = newestVersion(faults.filter(affectsVerdict).flatMap(({ fixedIn }) => fixedIn ?? []));
  return fix
    ? [
        `This kubeadm also installs etcd ${version ?? ''} for a ${minor} control plane, with faults that ${fix} fixes. Ask for that version to plan it.`,
      ]
    : [];
}
