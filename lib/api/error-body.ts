import { z } from 'zod';
import type { Suggestion } from '@/lib/domain/errors';

export const errorBodySchema = z.object({
  error: z.object({
    code: z.string().describe('Such as `bad-request`, `not-found` or `unavailable`'),
    message: z.string(),
    suggestions: z.array(z.object({ label: z.string(), path: z.string().nullable() })).optional(),
  }),
});

export function errorBody({
  code,
  message,
  suggestions = [],
}: {
  code: string;
  message: string;
  suggestions?: readonly Suggestion[];
}): z.infer<typeof errorBodySchema> {
  return {
    error: { code, message, ...(suggestions.length > 0 && { suggestions: [...suggestions] }) },
  };
}
