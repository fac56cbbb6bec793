import { z } from 'zod';
import type { AnswerDocument } from '@/lib/document/blocks';
import type { Report, TableReport } from '@/lib/document/report';
import type { Project } from '@/lib/domain/facts';
import { withQuery, type Query } from '@/lib/domain/links';
import type { Objections } from '@/lib/rules/gate';
import { projectIn } from './context';
import { parseArguments } from './query';
import type { RequestContext } from './request-context';
import type { Example } from './samples';
import { withProvenance, type Asker } from './sharing';
import type { Subjects } from './sources';
import { dataAgeOf, dataAgeSchema } from './data-age';

export type Format = 'json' | 'markdown' | 'csv' | 'report';

export const MEDIA_TYPES: Readonly<Record<Format, string>> = {
  json: 'application/json',
  report: 'application/json',
  markdown: 'text/markdown',
  csv: 'text/csv',
};

/** One answer in each form that its route offers. Only the one asked for is worked out. */
export interface Answer<T> {
  json(): T | Promise<T>;
  /** For JSON of many megabytes: the same, with items that are made only as they are written. */
  lazyJson?(): object;
  report?(): Report;
  /** For `format=report`. */
  table?(): TableReport;
  /** For a terminal, where the report is too wide for one. */
  text?(): string;
  csv?(): string;
  /** What `--fail-on` judges. */
  objections?(): Objections;
}

type Arguments = Readonly<Record<string, string | undefined>>;

export interface Endpoint<Who = RequestContext, T = unknown> {
  /** Under `/api/v1`, with `{name}` for a parameter. */
  path: string;
  summary: string;
  /** The arguments of the request that the reference shows. */
  example: Example;
  /** The page whose form asks the same question. */
  page?: string | undefined;
  /** Path and query parameters together. */
  input: z.ZodObject;
  output: z.ZodType;
  formats: readonly Format[];
  answer(who: Who, values: Arguments): Answer<T>;
}

interface Definition<Who, I, O extends z.ZodObject> extends Pick<
  Endpoint,
  'path' | 'summary' | 'example' | 'page'
> {
  input: z.ZodObject & z.ZodType<I>;
  output: O;
  formats?: readonly Format[];
  answer(who: Who, input: I): Answer<z.infer<O>>;
}

/** The same schemas check the request, check the response and generate the reference. */
export function endpoint<I, O extends z.ZodObject, Who extends Asker = Asker>(
  definition: Definition<Who, I, O>,
): Endpoint<Who, z.infer<O>> {
  const { input, formats = [] } = definition;
  const output = z.object({
    snapshot: z.string().describe('The id to give as `at` for this same answer'),
    dataAge: dataAgeSchema,
    ...definition.output.shape,
  });
  return {
    ...definition,
    output,
    formats: ['json', ...formats],
    answer(who, values) {
      const answer = definition.answer(who, parseArguments<I>(input, values));
      // Parsing also puts keys in the schema's order, so equal data gives equal bytes.
      const about = { snapshot: who.context.index.facts.id, dataAge: dataAgeOf(who.context) };
      return {
        ...answer,
        ...(answer.lazyJson && { lazyJson: () => ({ ...about, ...answer.lazyJson?.() }) }),
        json: async () => output.parse({ ...about, ...(await answer.json()) }) as z.infer<O>,
      };
    },
  };
}

/** Makes an answer whose Markdown links to the page that asks the same question of the same project. */
export function aboutProject<T>(
  asker: Asker,
  page: string,
  input: Query,
  view: T,
  documentFor: (project: Project) => AnswerDocument,
  subjectsFor = (project: Project): Subjects => ({ projects: [project] }),
): Answer<T> {
  const project = projectIn(asker.context, input.project ?? undefined);
  const pagePath = withQuery(page, { ...input, project: project.id });
  const { projects, images } = subjectsFor(project);
  return {
    json: () => view,
    report: () => withProvenance(asker, documentFor(project), pagePath, projects, images),
  };
}

export const API_ROOT = '/api/v1';
