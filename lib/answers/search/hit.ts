import { z } from 'zod';
import { verdictSchema } from '@/lib/domain/finding';

export const searchResultSchema = z.object({
  kind: z.enum([
    'etcd',
    'release',
    'line',
    'image',
    'advisory',
    'pull',
    'cluster',
    'vulnerability',
    'project',
    'message',
  ]),
  value: z.string(),
  url: z.string(),
  project: z.string().nullable(),
  description: z.string(),
  verdict: verdictSchema.nullable(),
  exact: z.boolean().describe('False for a suggestion'),
});
export type SearchResult = z.infer<typeof searchResultSchema>;
export type Hit = Omit<SearchResult, 'exact'>;
