import { z } from 'zod';
import { projectIn } from '@/lib/answers/context';
import { endpoint } from '@/lib/answers/endpoint';
import { inProject } from '@/lib/answers/query';
import { changesOf, shippedChangeSchema } from '@/lib/answers/shared/pin-changes';

export const historyEndpoint = endpoint({
  path: '/projects/{project}/history',
  summary: 'The first-parent commits that moved the client or the server, oldest first',
  example: ({ project }) => ({ project }),
  input: inProject,
  output: z.object({ changes: z.array(shippedChangeSchema) }),
  answer: ({ context }, input) => ({
    json: () => ({ changes: changesOf(context.index, projectIn(context, input.project).id) }),
  }),
});
