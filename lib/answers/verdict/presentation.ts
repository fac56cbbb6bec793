import { paragraph, verdict, type Blocks } from '@/lib/document/blocks';
import { groupBy, unique } from '@/lib/domain/collections';
import type { Finding, Verdict } from '@/lib/domain/finding';
import { listed, sentences } from '@/lib/domain/wording';

/** A summary as its headline, which is its first two sentences, and then the rest if there is any. */
export function headlineOf(summary: string): string[] {
  const all = summary.split(/(?<=\.) /);
  return [all.slice(0, 2), all.slice(2)].map((part) => part.join(' ')).filter(Boolean);
}

export function verdictBlocks(answer: { verdict: Verdict; summary: string }): Blocks {
  const [headline, rest] = headlineOf(answer.summary);
  return [verdict(answer.verdict, headline), rest && paragraph(rest)];
}

function alsoSentence(first: Finding, alike: readonly Finding[]): string {
  const others = alike
    .filter(({ version }) => version !== first.version)
    .map(({ version, fixedIn }) => {
      const fix = fixedIn ? `fixed in ${fixedIn}` : 'with no fix on its minor';
      return `${version ?? ''}${fixedIn === first.fixedIn ? '' : ` (${fix})`}`;
    });
  return others.length > 0 ? `It also applies to ${listed(unique(others))}.` : '';
}

/** The rules give a finding for each version. This gives one for each fault, with the versions that have it. */
export function oncePerFault(findings: readonly Finding[]): Map<Finding, string[]> {
  const groups = groupBy(findings, (each) =>
    each.version === null
      ? each
      : [each.id, each.level, each.about, each.label, ...each.subjects].join(),
  );
  return new Map(
    [...groups.values()].flatMap((alike) =>
      alike
        .slice(0, 1)
        .map((first) => [
          { ...first, message: sentences(first.message, alsoSentence(first, alike)) },
          unique(alike.flatMap(({ version }) => version ?? [])),
        ]),
    ),
  );
}
