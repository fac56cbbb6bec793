import type { Advisory } from '@/lib/domain/advisory';
import { groupBy } from '@/lib/domain/collections';
import { roleName } from '@/lib/domain/stored-codes';
import type { Finding } from '@/lib/domain/finding';
import { compareVersions } from '@/lib/domain/version';
import type { FactIndex } from '@/lib/rules/fact-index';

export interface ExplainedFinding {
  finding: Finding;
  advisory: Advisory | undefined;
}

export interface FindingGroups {
  /** Findings about the release itself. */
  computed: ExplainedFinding[];
  /** Advisories by the etcd patch that fixes them, lowest first; those with no fix come last. */
  byFix: { role: string; fixedIn: string | null; findings: ExplainedFinding[] }[];
  /** Advisories that do not count towards the verdict. */
  notes: ExplainedFinding[];
}

export const explain = (index: FactIndex, findings: readonly Finding[]): ExplainedFinding[] =>
  findings.map((finding) => ({ finding, advisory: index.advisory(finding.id) }));

export function groupFindings(index: FactIndex, findings: readonly Finding[]): FindingGroups {
  const explained = explain(index, findings);
  const counting = explained.filter(
    ({ advisory, finding }) => advisory && finding.level !== 'note',
  );
  const byFix = [
    ...groupBy(counting, ({ finding }) => `${roleName(finding)} ${finding.fixedIn ?? ''}`).values(),
  ]
    .map((group) => ({
      role: group[0] ? roleName(group[0].finding) : '',
      fixedIn: group[0]?.finding.fixedIn ?? null,
      findings: group,
    }))
    .sort((a, b) => compareVersions(a.fixedIn ?? '99', b.fixedIn ?? '99'));
  return {
    computed: explained.filter(({ advisory }) => !advisory),
    byFix,
    notes: explained.filter(({ advisory, finding }) => advisory && finding.level === 'note'),
  };
}
