import { z } from 'zod';

export const levelSchema = z.enum(['known-bad', 'caution', 'note']);
export type Level = z.infer<typeof levelSchema>;

export const verdictSchema = z.enum(['known-bad', 'unknown', 'caution', 'ok']);
export type Verdict = z.infer<typeof verdictSchema>;

export const findingSchema = z.object({
  id: z.string().describe("An advisory's id, or a rule's"),
  level: levelSchema,
  about: z.enum(['client', 'server', 'image', 'release', 'upgrade']),
  label: z.string().describe('A few words, for a table cell'),
  message: z.string(),
  version: z.string().nullable().describe('The etcd version it concerns'),
  fixedIn: z.string().nullable().describe('The lowest patch of that etcd minor with the fix'),
  subjects: z
    .array(z.string())
    .describe(
      "The pin sites or platforms it concerns. `kube-apiserver` marks that program's client in a distribution",
    ),
});
export type Finding = z.infer<typeof findingSchema>;

/** The id of the caution that a verdict does not cover the client. It is no fault of the release. */
export const PIN_NOT_BUNDLED = 'pin-not-bundled';

/** The id of the finding that a check which could be known-bad was not made. It makes the verdict unknown. */
export const NOT_CHECKED = 'not-checked';

/** The id of the caution that the data is too old to clear anything. It is never stored. */
export const DATA_STALE = 'data-stale';

/** Whether a finding is no fault, and only says why the verdict is unknown. */
export const explainsUnknown = ({ id, about }: Pick<Finding, 'id' | 'about'>): boolean =>
  id === NOT_CHECKED ||
  id === PIN_NOT_BUNDLED ||
  (id === 'pin-unreadable' && (about === 'client' || about === 'server'));

export const judgementSchema = z.object({
  project: z.string(),
  ref: z.string(),
  verdict: verdictSchema,
  findings: z.array(findingSchema),
});
export type Judgement = z.infer<typeof judgementSchema>;
export type Assessment = Pick<Judgement, 'verdict' | 'findings'>;
