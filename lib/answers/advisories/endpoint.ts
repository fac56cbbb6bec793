import { z } from 'zod';
import { endpoint } from '@/lib/answers/endpoint';
import { advisorySchema } from '@/lib/domain/advisory';

export const advisoriesEndpoint = endpoint({
  path: '/advisories',
  summary: 'The advisory catalogue',
  example: () => ({}),
  input: z.object({}),
  output: z.object({ advisories: z.array(advisorySchema) }),
  answer: ({ context }) => ({ json: () => ({ advisories: context.index.advisories }) }),
});
