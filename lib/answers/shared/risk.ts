import { z } from 'zod';
import { harmSchema } from '@/lib/domain/advisory';
import { uniqueBy } from '@/lib/domain/collections';
import {
  DATA_STALE,
  explainsUnknown,
  NOT_CHECKED,
  PIN_NOT_BUNDLED,
  verdictSchema,
  type Assessment,
  type Finding,
} from '@/lib/domain/finding';
import { counted } from '@/lib/domain/wording';
import type { FactIndex } from '@/lib/rules/fact-index';
import { countsAgainst } from '@/lib/rules/verdict';

/** Nearly every release has some caution, so a verdict is shown with how much is behind it. */
export const riskSchema = z.object({
  verdict: verdictSchema,
  open: z.int().describe('How many findings count against it'),
  worst: z
    .object({
      label: z.string(),
      harm: harmSchema.nullable().describe('Null unless it is an advisory that names its harm'),
    })
    .nullable()
    .describe('The worst of them'),
  unknownPart: z.string().optional().describe('What could not be judged, in a few words'),
});
export type Risk = z.infer<typeof riskSchema>;

/** The faults, worst first. One that several servers share is there once. */
export const openFindings = (findings: readonly Finding[]): Finding[] =>
  uniqueBy(
    findings.filter((finding) => countsAgainst(finding) && finding.id !== NOT_CHECKED),
    ({ id }) => id,
  );

function unknownPart({ stale }: FactIndex, findings: readonly Finding[]): string | undefined {
  const causes = findings.filter(explainsUnknown);
  if (causes.length === 0) return undefined;
  const cautions = openFindings(findings).filter((finding) => !explainsUnknown(finding)).length;
  const rest = cautions > 0 ? `, ${counted(cautions, 'caution')}` : '';
  const cause = causes.find(({ id }) => id !== PIN_NOT_BUNDLED);
  if (cause) return cause.label + rest;
  // Old data cannot clear a server.
  return `client not read${rest || (stale ? '' : ', server clear')}`;
}

export function riskOf(index: FactIndex, { verdict, findings }: Assessment): Risk {
  const open = openFindings(findings);
  const worst = open[0] ?? findings.find(({ id }) => id === DATA_STALE);
  const unknown = verdict === 'known-bad' ? undefined : unknownPart(index, findings);
  return {
    verdict,
    open: open.length,
    worst: worst ? { label: worst.label, harm: index.advisory(worst.id)?.harm ?? null } : null,
    ...(unknown && { unknownPart: unknown }),
  };
}
