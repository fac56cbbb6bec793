import { z } from 'zod';
import { UserError, type Suggestion } from '@/lib/domain/errors';
import { NO_MOMENT, withQuery } from '@/lib/domain/links';
import { listed } from '@/lib/domain/wording';
import { quoted } from './context';

export const projectParameter = z
  .string()
  .optional()
  .describe("A project's id, such as `talos`. By default, the site's first project");

/** Checks named arguments. An empty one counts as absent, because that is what a form sends. */
export function parseArguments<T>(
  schema: z.ZodType<T>,
  values: Readonly<Record<string, string | undefined>>,
): T {
  const given = Object.fromEntries(Object.entries(values).filter(([, value]) => value?.trim()));
  const result = schema.safeParse(given);
  if (result.success) return result.data;

  const [issue] = result.error.issues;
  const name = String(issue?.path[0] ?? 'query');
  const value = given[name];
  if (value === undefined) throw new UserError(`${name} is required.`);
  const problem =
    issue?.code === 'invalid_value'
      ? `is not one of ${listed(issue.values.map(String), 'or')}`
      : `is not valid: ${issue?.message ?? ''}`;
  throw new UserError(`${name}: ${quoted(value)} ${problem}.`);
}

export const parseQuery = <T>(schema: z.ZodType<T>, query: URLSearchParams): T =>
  parseArguments(schema, Object.fromEntries(query));

/** Makes each suggestion ask the same question of `page` again, with only the mistake put right. */
export const keepingQuestion = (
  suggestions: readonly Suggestion[],
  page: string | undefined,
  query: URLSearchParams,
): Suggestion[] =>
  suggestions.map(({ label, path, replaces, elsewhere }) => {
    const fields = replaces ? [...query] : [];
    const [name, value] =
      fields.find(([, text]) => text === replaces) ??
      fields.find(([, text]) => text.endsWith(`:${replaces ?? ''}`)) ??
      [];
    if (!page || !name || !value || !replaces) return { label, path };
    // Only Compare takes a project for each side.
    const corrected = !elsewhere
      ? { [name]: value.slice(0, -replaces.length) + label }
      : page === '/compare'
        ? { [name]: `${elsewhere.project}:${elsewhere.ref}` }
        : { [name]: elsewhere.ref, project: elsewhere.project };
    return {
      label,
      path: withQuery(page, {
        ...Object.fromEntries(query),
        ...NO_MOMENT,
        format: null,
        ...corrected,
      }),
    };
  });

export const inProject = z.object({
  project: z.string().describe("A project's id, such as `kubernetes`"),
});

export const flagSchema = z.enum(['1', '0', 'true', 'false']).optional();
export const isFlagOn = (flag: z.infer<typeof flagSchema>): boolean =>
  flag === '1' || flag === 'true';

export function oneOf(name: string, value: string | undefined, allowed: readonly string[]): string {
  if (value === undefined || allowed.includes(value)) return value ?? '';
  throw new UserError(
    `${name}: ${quoted(value)} is not one of ${listed(allowed, 'or') || 'the known values'}.`,
  );
}
