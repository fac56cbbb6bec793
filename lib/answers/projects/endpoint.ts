import { z } from 'zod';
import { endpoint } from '@/lib/answers/endpoint';
import { projectSchema } from '@/lib/domain/facts';

export const projectsEndpoint = endpoint({
  path: '/projects',
  summary: 'The projects',
  example: () => ({}),
  input: z.object({}),
  output: z.object({ projects: z.array(projectSchema) }),
  answer: ({ context }) => ({ json: () => ({ projects: context.projects }) }),
});
