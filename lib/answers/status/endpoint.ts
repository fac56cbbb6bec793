import { z } from 'zod';
import { endpoint } from '@/lib/answers/endpoint';
import type { RequestContext } from '@/lib/answers/request-context';
import { statusSchema, statusOf } from './status';

export const statusEndpoint = endpoint({
  path: '/status',
  summary:
    'The state of each source, and the latest runs. With `at`: the sources that were failing then',
  example: () => ({ runs: '0' }),
  input: z.object({
    runs: z
      .string()
      .regex(/^\d{1,3}$/, 'expected a number up to 999')
      .default('1')
      .describe('How many runs to list'),
  }),
  output: statusSchema,
  answer: (request: RequestContext, { runs }) => ({ json: () => statusOf(request, Number(runs)) }),
});
