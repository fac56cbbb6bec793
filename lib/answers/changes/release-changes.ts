import { z } from 'zod';
import { unique } from '@/lib/domain/collections';
import type { Finding } from '@/lib/domain/finding';
import { platformsOf } from '@/lib/domain/images';
import { clientPin, serverPins } from '@/lib/domain/pins';
import type { Release } from '@/lib/domain/release';
import { listed, VERDICT_LABELS } from '@/lib/domain/wording';
import { membersOf } from '@/lib/rules/fact-index';
import { affectsVerdict, findingsNewIn } from '@/lib/rules/verdict';
import type { SnapshotIndex } from '@/lib/answers/context';

export const releaseChangeSchema = z.object({
  project: z.string(),
  ref: z.string(),
  text: z.string().describe("A new release's pins and verdict, or what differs in an older one"),
  kind: z.enum(['new', 'updated', 'withdrawn']),
});
export type ReleaseChange = z.infer<typeof releaseChangeSchema>;

const FINDINGS_NAMED = 3;

type Shown = Record<'client' | 'server' | 'verdict' | 'platforms', string>;

function shownOf(index: SnapshotIndex, release: Release): Shown {
  const client = clientPin(release);
  return {
    client: client ? (client.raw ?? 'unknown') : 'none',
    server: listed(unique(serverPins(release).map(({ raw }) => raw ?? 'unknown'))) || 'unknown',
    verdict: VERDICT_LABELS[index.assessment(release).verdict],
    platforms: String(platformsOf(index.shippedImage(release))?.length ?? 'not read'),
  };
}

const differences = (before: Record<string, string>, after: Shown): string[] =>
  Object.entries(after).flatMap(([name, value]) =>
    before[name] === value ? [] : `${name} ${before[name] ?? ''} → ${value}`,
  );

function describeNew(index: SnapshotIndex, release: Release): string {
  const { client, server, verdict } = shownOf(index, release);
  return `new, with server ${server}${clientPin(release) ? `, client ${client}` : ''}: ${verdict}`;
}

/** The worst few by their labels, after what happened to them. */
function nameFindings(what: string, findings: readonly Finding[]): string[] {
  const labels = unique(findings.map(({ label }) => label));
  const rest = labels.length - FINDINGS_NAMED;
  const named = [...labels.slice(0, FINDINGS_NAMED), ...(rest > 0 ? [`${rest} more`] : [])];
  return labels.length > 0 ? [`${what}${labels.length > 1 ? 's' : ''}: ${listed(named)}`] : [];
}

function findingChanges(before: readonly Finding[], after: readonly Finding[]): string[] {
  const added = findingsNewIn(after, before);
  const gone = before.filter(({ id }) => !after.some((each) => each.id === id));
  const changes = [
    ...nameFindings('new finding', added.filter(affectsVerdict)),
    ...nameFindings('cleared finding', gone.filter(affectsVerdict)),
  ];
  // Notes come and go with every bump, so they are told only when there is nothing weightier.
  if (changes.length > 0) return changes;
  const notes = added.filter((each) => !affectsVerdict(each));
  return [...nameFindings('new note', notes), ...nameFindings('cleared note', gone)];
}

function changeOf(then: SnapshotIndex, now: SnapshotIndex, release: Release): ReleaseChange[] {
  const { project, ref } = release;
  const old = then.release(project, ref);
  if (!old) return [{ project, ref, kind: 'new', text: describeNew(now, release) }];
  const moves = differences(shownOf(then, old), shownOf(now, release));
  const findings = findingChanges(then.assessment(old).findings, now.assessment(release).findings);
  const text = [moves.join(', '), ...findings].filter(Boolean).join('; ');
  return text ? [{ project, ref, kind: 'updated', text }] : [];
}

/** Newest line first. */
export function releaseChanges(
  then: SnapshotIndex,
  now: SnapshotIndex,
  project: string,
): ReleaseChange[] {
  const newestFirst = (index: SnapshotIndex): Release[] =>
    index.lines(project).flatMap(membersOf).reverse();
  const withdrawn = newestFirst(then)
    .filter(({ ref }) => !now.release(project, ref))
    .map(({ ref }): ReleaseChange => ({ project, ref, kind: 'withdrawn', text: 'withdrawn' }));
  return [...newestFirst(now).flatMap((release) => changeOf(then, now, release)), ...withdrawn];
}
