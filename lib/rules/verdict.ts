import {
  DATA_STALE,
  NOT_CHECKED,
  PIN_NOT_BUNDLED,
  type Assessment,
  type Finding,
  type Verdict,
} from '@/lib/domain/finding';
import { topicOf } from '@/lib/domain/stored-codes';
import { compareRanks } from '@/lib/domain/version';
import type { FactIndex } from './fact-index';

const LEVELS = ['known-bad', 'caution', 'note'];
const SEVERITIES = ['critical', 'high', 'medium', 'low'];

/** Worst first: by level, then severity, then the catalogue's order. */
export function sortFindings(index: FactIndex, findings: readonly Finding[]): Finding[] {
  const rankOf = ({ id, level }: Finding): number[] => {
    // It only says what the verdict leaves out, so every real caution comes first.
    if (id === PIN_NOT_BUNDLED || id === NOT_CHECKED)
      return [LEVELS.indexOf(level), SEVERITIES.length, 0];
    const advisory = index.advisory(id);
    // A computed finding is specific to its subject, so it comes before advisories of the same
    // rank.
    const severity = advisory?.severity ?? (level === 'known-bad' ? 'critical' : 'medium');
    return [LEVELS.indexOf(level), SEVERITIES.indexOf(severity), advisory?.position ?? -1];
  };
  return findings
    .map((finding) => ({ finding, rank: rankOf(finding) }))
    .sort((a, b) => compareRanks(a.rank, b.rank))
    .map(({ finding }) => finding);
}

export const affectsVerdict = (finding: Pick<Finding, 'level'>): boolean =>
  finding.level !== 'note';

/** Whether a finding affects the verdict, and is more than a remark that the data is old or lacks the client. */
export const countsAgainst = (finding: Pick<Finding, 'id' | 'level'>): boolean =>
  affectsVerdict(finding) && finding.id !== PIN_NOT_BUNDLED && finding.id !== DATA_STALE;

export const isKnownBad = ({ level }: Pick<Finding, 'level'>): boolean => level === 'known-bad';

const WORST_FIRST: readonly Verdict[] = ['known-bad', 'unknown', 'caution', 'ok'];

export const worstVerdict = (verdicts: readonly Verdict[]): Verdict =>
  WORST_FIRST.find((verdict) => verdicts.includes(verdict)) ?? 'unknown';

export function assess(
  index: FactIndex,
  unsorted: readonly Finding[],
  isIncomplete: boolean,
): Assessment {
  const findings = sortFindings(index, unsorted);
  const worst = findings[0]?.level;
  if (worst === 'known-bad') return { verdict: worst, findings };
  if (isIncomplete || findings.some(({ id }) => id === NOT_CHECKED))
    return { verdict: 'unknown', findings };
  return { verdict: worst === 'caution' ? worst : 'ok', findings };
}

/** The findings that are new in `after`, or that now concern more pins or platforms than before. */
export function findingsNewIn(after: readonly Finding[], before: readonly Finding[]): Finding[] {
  return after.filter((finding) => {
    const { id, level, subjects } = finding;
    const same = before.filter(
      (each) => each.id === id && each.level === level && topicOf(each) === topicOf(finding),
    );
    const known = same.flatMap((each) => each.subjects);
    return same.length === 0 || subjects.some((subject) => !known.includes(subject));
  });
}
