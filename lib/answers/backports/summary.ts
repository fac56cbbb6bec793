import { groupBy, unique } from '@/lib/domain/collections';
import { entriesText } from '@/lib/domain/kubeadm-map';
import { capitalized } from '@/lib/document/findings';
import { listed, NOT_BUNDLED, sentences } from '@/lib/domain/wording';
import type { PatchMove } from '@/lib/rules/backport';
import type { BackportLine } from './schema';

const names = (lines: readonly BackportLine[]): string => listed(lines.map(({ line }) => line));

/** Lines that need the same patches are named together. */
function needs(lines: readonly BackportLine[]): string[] {
  const patchesOf = ({ plan, recommended }: BackportLine): string => {
    const entries = plan?.entries ?? [];
    const own = unique([recommended ?? [], plan?.servers.slice(1) ?? []].flat());
    return listed([
      ...own.filter((patch) => !entries.some(({ to }) => to === patch)),
      ...entries.map(({ kubernetes, to }) => `${to} in ${entriesText(kubernetes)}`),
    ]);
  };
  return [...groupBy(lines, patchesOf)].map(
    ([patches, group]) =>
      `${names(group)} ${group.length === 1 ? 'needs' : 'need'} etcd ${patches}`,
  );
}

function asSentence(clauses: readonly (string | false)[]): string {
  const text = clauses.filter(Boolean).join('; ');
  return text && `${capitalized(text)}.`;
}

/** What to do, in two sentences at most. Lines that are over do not count as work. */
export function summaryOf(
  project: string,
  lines: readonly BackportLine[],
  unbundledRole: PatchMove['role'],
  allClear: string,
): string {
  if (lines.length === 0) return `There is no ${project} line to plan for.`;
  const live = lines.filter(
    ({ support, dormant, picked, state }) =>
      picked || (support.state === 'ended' ? state === 'merged' : !dormant),
  );
  const open = live.filter(({ state, picked }) => picked || state === 'needed');
  const fixable = open.filter(({ recommended }) => recommended !== null);
  const stuck = open.filter(({ recommended }) => recommended === null);
  const unknown = live.filter(({ state }) => state === 'unknown');
  const unread = unknown.filter(({ notBundled }) => !notBundled);
  const unbundled = unknown.filter(({ notBundled }) => notBundled);
  const merged = live.filter(({ state }) => state === 'merged');

  const work = [
    ...needs(fixable),
    stuck.length > 0 && `no patch bump can be planned for ${names(stuck)}`,
    open.length + unknown.length === 0 && allClear,
  ];
  const rest = [
    unread.length > 0 &&
      `what ${names(unread)} ${unread.length > 1 ? 'need' : 'needs'} is unknown, as a pin could not be read`,
    unbundled.length > 0 &&
      `the ${unbundledRole === 'client' ? 'client of' : 'etcd that kubeadm installs for older clusters in'} ${names(unbundled)} is ${NOT_BUNDLED}`,
    merged.length > 0 && `the fix is merged but not yet released on ${names(merged)}`,
  ];
  return sentences(asSentence(work), asSentence(rest));
}
