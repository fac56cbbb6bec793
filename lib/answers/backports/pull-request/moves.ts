import { groupBy, uniqueBy } from '@/lib/domain/collections';
import type { Project } from '@/lib/domain/facts';
import type { LineModules } from '@/lib/domain/go-mod';
import { olderMinorEntries } from '@/lib/domain/kubeadm-map';
import { clientPin, serverPins } from '@/lib/domain/pins';
import type { Pin } from '@/lib/domain/release';
import { compareVersions } from '@/lib/domain/version';
import type { Line } from '@/lib/rules/fact-index';
import type { Pinned } from '@/lib/rules/state';

/** A bump that is to become a pull request. */
export interface Proposal {
  project: Project;
  /** The line whose release branch it is for, or null if it is not known to be for one. */
  releaseLine: string | null;
  /** Whether that line has reached its end of life. */
  hasEnded: boolean;
  /** The project's newest line, which stands for its default branch. */
  development: Line | undefined;
  /** The newer lines that still get patches on a release branch. A fix goes to them first. */
  newerLines: readonly Line[];
  /** Why a code freeze may apply. */
  freeze: string | null;
  /** The go.mod that holds its client, if that was read. */
  modules: LineModules | undefined;
  before: Pinned;
  /** The pins of `before`, in their order, once all the work is done. */
  after: Pinned;
}

export interface Move {
  /** `entry` is an entry of kubeadm's map on an older etcd minor than the line's own. */
  of: 'server' | 'entry' | 'client';
  from: string | null;
  to: string;
  image: string | null;
  /** The Kubernetes minors of an entry. */
  kubernetes: string[];
}

export const roleOf = (of: Move['of']): 'server' | 'client' => (of === 'client' ? of : 'server');

export function movesIn({ before, after }: Pick<Proposal, 'before' | 'after'>): Move[] {
  const moved = (of: Move['of'], pins: readonly (Pin | undefined)[]): Move[] =>
    pins.flatMap((pin) => {
      const next = pin && after.pins[before.pins.indexOf(pin)];
      if (!next?.version || next.version === pin?.version) return [];
      const { version: to, image, kubernetes } = next;
      return { of, from: pin?.version ?? null, to, image, kubernetes };
    });
  const key = ({ from, to }: Move): string => `${from ?? ''} ${to}`;
  const entries = [...groupBy(moved('entry', olderMinorEntries(before)), key).values()];
  return [
    ...uniqueBy(moved('server', serverPins(before)), key),
    ...entries.flatMap((group) => {
      const kubernetes = group.flatMap((each) => each.kubernetes).sort(compareVersions);
      return group.slice(0, 1).map((first) => ({ ...first, kubernetes }));
    }),
    ...moved('client', [clientPin(before)]),
  ];
}
