import { z } from 'zod';
import { endpoint } from '@/lib/answers/endpoint';
import { LIMITS } from '@/lib/domain/limits';
import { search } from './search';
import { searchResultSchema } from './hit';

export const searchEndpoint = endpoint({
  path: '/search',
  page: '/search',
  summary: 'What pasted text names, best first',
  example: ({ server }) => ({ q: server }),
  input: z.object({
    q: z
      .string()
      .default('')
      .describe(
        `A version, image, release or CVE, or a tool's output, of up to ${LIMITS.searchLength} characters`,
      ),
  }),
  output: z.object({ results: z.array(searchResultSchema) }),
  answer: ({ context }, { q }) => ({ json: () => ({ results: search(context, q) }) }),
});
