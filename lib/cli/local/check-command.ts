import { annotation, findingAnnotation, type Severity } from '@/lib/cli/annotations';
import { say } from '@/lib/cli/output';
import { worthTelling } from '@/lib/document/findings';
import type { Finding } from '@/lib/domain/finding';
import { staleReason } from '@/lib/rules/gate';
import { affectsVerdict } from '@/lib/rules/verdict';
import { checkChange, TOO_OLD_TO_CHECK, type CheckOptions } from './check';
import { checkReport } from './check-document';
import {
  alteredAnnotation,
  judged,
  permalinkFor,
  printAs,
  shownPins,
  staleAnnotations,
} from './gate-output';
import { targetOfChange, type TargetOptions } from './target';

export type CheckCommandOptions = TargetOptions & CheckOptions & { format: string };

export async function checkCommand(directory: string, options: CheckCommandOptions): Promise<void> {
  const target = await targetOfChange(directory, options);
  const { index, lastRead, exitCode, ...result } = await checkChange(target, options);
  const [base, head] = [
    judged(index, target, result.base),
    judged(index, target, result.head, result.base),
  ];
  const outcome = { ...result, base, head };
  const shown = await shownPins(target, options.format, result.head);
  const annotate = (severity: Severity, findings: readonly Finding[]): string[] =>
    findings.map((each) => findingAnnotation(severity, each, head, { base, shown }));
  const notes = worthTelling(result.introduced).filter((each) => !affectsVerdict(each));
  const stale = staleReason(index, options.accept);
  const annotations = [
    ...annotate('error', result.introduced.filter(affectsVerdict)),
    ...result.first.map((step) => annotation('warning', 'Do first', step.what, step)),
    ...result.altered.map(alteredAnnotation),
    ...annotate('warning', result.notReviewed),
    ...annotate('notice', [...notes, ...result.accepted]),
    ...staleAnnotations(index, stale),
    ...result.couldNotCheck
      .filter((reason) => reason !== TOO_OLD_TO_CHECK)
      .map((reason) => annotation(exitCode === 2 ? 'error' : 'warning', 'Could not check', reason)),
  ];
  printAs(
    options.format,
    { index, lastRead },
    outcome,
    { ...checkReport(outcome, exitCode), permalink: permalinkFor(target, result.head) },
    annotations,
  );
  if (exitCode === 2) say(`etcd-skew: could not check: ${result.couldNotCheck.join('; ')}`);
  if (exitCode === 2 && stale) say(`etcd-skew: ${stale}`);
  process.exitCode = exitCode;
}
