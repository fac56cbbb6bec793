import { z } from 'zod';
import { advisorySchema } from '@/lib/domain/advisory';
import type { Project } from '@/lib/domain/facts';
import { imageSchema } from '@/lib/domain/image';
import { LIMITS } from '@/lib/domain/limits';
import { withQuery, type Query } from '@/lib/domain/links';
import { backportsReport } from '@/lib/answers/backports/document';
import { upgradeReport } from '@/lib/answers/upgrade/document';
import { candidatesReport, verdictReport } from './document';
import { compareReport } from '@/lib/answers/release/document';
import type { ReportBody } from '@/lib/document/report';
import {
  backportsQuerySchema,
  backportsSchema,
  backportsView,
} from '@/lib/answers/backports/backports';
import {
  compare,
  compareQuerySchema,
  compareSchema,
  subjectsOf,
} from '@/lib/answers/compare/compare';
import { imagesView, ownImageSchema } from './images';
import {
  checkPath,
  ownVerdict,
  ownVerdictSchema,
  verdictQuerySchema,
} from '@/lib/answers/verdict/own-versions';
import { objectionsTo, objectionsToUpgrade } from '@/lib/answers/objections';
import { projectIn } from '@/lib/answers/context';
import { projectParameter } from '@/lib/answers/query';
import { storedImages, type Subjects } from '@/lib/answers/sources';
import { search, searchResultSchema } from '@/lib/answers/search/search';
import { upgradeQuerySchema } from '@/lib/answers/upgrade/question';
import { upgradeSchema, upgradeView } from '@/lib/answers/upgrade/upgrade';
import { endpoint, type Answer } from '@/lib/answers/endpoint';
import { permalinker, signed, type Asker } from '@/lib/answers/sharing';

/** Makes an answer whose Markdown links to the page that asks the same question of the same project. */
function aboutProject<T>(
  asker: Asker,
  page: string,
  input: Query,
  view: T,
  report: (project: Project) => ReportBody,
  subjectsFor = (project: Project): Subjects => ({ projects: [project] }),
): Answer<T> {
  const project = projectIn(asker.context, input.project ?? undefined);
  const pagePath = withQuery(page, { ...input, project: project.id });
  const { projects, images } = subjectsFor(project);
  return {
    json: () => view,
    report: () => signed(asker, report(project), pagePath, projects, images),
  };
}

export const verdictEndpoint = endpoint({
  path: '/verdict',
  page: '/check',
  summary: 'The verdict on versions that you run',
  example: ({ server }) => ({ server }),
  input: verdictQuerySchema,
  output: ownVerdictSchema,
  formats: ['markdown'],
  answer(asker, input) {
    const view = ownVerdict(asker.context, input);
    return {
      json: () => view,
      objections: () => objectionsTo([view]),
      report: () =>
        signed(
          asker,
          verdictReport(view, permalinker(asker)),
          checkPath(view),
          asker.context.projects,
        ),
    };
  },
});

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

export const compareEndpoint = endpoint({
  path: '/compare',
  page: '/compare',
  summary: 'What differs between two releases, branch heads or images',
  example: ({ project, earlierRef, ref }) => ({ project, from: earlierRef, to: ref }),
  input: compareQuerySchema,
  output: compareSchema,
  formats: ['markdown'],
  answer(asker, input) {
    const view = compare(asker.context, input);
    return aboutProject(
      asker,
      '/compare',
      input,
      view,
      () => compareReport(view),
      (project) => subjectsOf(asker.context, project, view),
    );
  },
});

export const upgradeEndpoint = endpoint({
  path: '/upgrade',
  page: '/upgrade',
  summary: 'Whether an upgrade or a rollback is safe for etcd, and what the cluster then runs',
  example: ({ project, earlierRef, ref }) => ({ project, from: earlierRef, to: ref }),
  input: upgradeQuerySchema,
  output: upgradeSchema,
  formats: ['markdown'],
  answer(asker, input) {
    const view = upgradeView(asker.context, input);
    return {
      ...aboutProject(asker, '/upgrade', input, view, ({ name }) =>
        upgradeReport(name, view, permalinker(asker)),
      ),
      objections: () => objectionsToUpgrade(view),
    };
  },
});

export const backportsEndpoint = endpoint({
  path: '/backports',
  page: '/backports',
  summary: 'Which lines need a fix, and how to bump each',
  example: ({ project }) => ({ project }),
  input: backportsQuerySchema,
  output: backportsSchema,
  formats: ['markdown'],
  answer(asker, input) {
    const view = backportsView(asker.context, input);
    return aboutProject(asker, '/backports', input, view, ({ name }) =>
      backportsReport(name, view, permalinker(asker)),
    );
  },
});

export const advisoriesEndpoint = endpoint({
  path: '/advisories',
  summary: 'The advisory catalogue',
  example: () => ({}),
  input: z.object({}),
  output: z.object({ advisories: z.array(advisorySchema) }),
  answer: ({ context }) => ({ json: () => ({ advisories: context.index.advisories }) }),
});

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
    "Every image read, and the state of etcd patches newer than a project's maintained lines pin",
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
      ({ name }) => candidatesReport(name, view),
      (project) => ({ projects: [project], images: storedImages(context.index) }),
    );
  },
});
