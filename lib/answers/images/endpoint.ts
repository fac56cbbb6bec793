import { z } from 'zod';
import { projectIn } from '@/lib/answers/context';
import { aboutProject, endpoint } from '@/lib/answers/endpoint';
import { projectParameter } from '@/lib/answers/query';
import { storedImages } from '@/lib/answers/sources';
import { imageSchema } from '@/lib/domain/image';
import { imagesDocument } from './document';
import { imagesView, ownImageSchema } from './images';

const candidateSchema = z.object({
  version: z.string(),
  date: z.string(),
  image: z.string().nullable(),
  availability: z.enum(['pullable', 'missing', 'released', 'could-not-check']),
  lines: z.array(z.string()),
});

export const imagesEndpoint = endpoint({
  path: '/images',
  summary:
    "Every image read, and the state of etcd patches that a project's current and unreleased lines could move to",
  example: ({ project }) => ({ project }),
  input: z.object({ project: projectParameter }),
  output: z.object({
    candidates: z.array(candidateSchema),
    images: z.array(imageSchema),
    summary: z.string().describe("Whether the project's own images were read"),
    own: z.array(ownImageSchema).describe("Each server of each current line's newest release"),
  }),
  formats: ['markdown'],
  answer(asker, input) {
    const { context } = asker;
    const view = imagesView(context, projectIn(context, input.project));
    const json = { ...view, images: context.index.facts.images };
    return aboutProject(
      asker,
      '/images',
      input,
      json,
      (project) => imagesDocument(context.index, project, view),
      (project) => ({ projects: [project], images: storedImages(context.index) }),
    );
  },
});
