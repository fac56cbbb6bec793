import { z } from 'zod';
import { unique } from '@/lib/domain/collections';
import { projectSchema } from '@/lib/domain/facts';
import { verdictSchema } from '@/lib/domain/finding';
import { paths, withQuery } from '@/lib/domain/links';
import type { Release } from '@/lib/domain/release';
import { pinsCsv, releasesCsv } from '@/lib/answers/shared/release-csv';
import { matrixReport, shownReleases, type ShownRelease } from './document';
import { matrixText } from './text';
import type { Report } from '@/lib/document/report';
import { pullsReport } from '@/lib/answers/pulls/document';
import { releaseReport, releasesReport } from '@/lib/answers/release/document';
import { releaseView } from '@/lib/answers/release/release';
import { changesOf, shippedChangeSchema } from '@/lib/answers/shared/pin-changes';
import { wayOutOf, wayOutSchema } from '@/lib/answers/release/way-out';
import { hazardSchema, matrixOf, rowReleasesOf } from './matrix';
import { cellsSchema, platformCellsSchema } from '@/lib/answers/shared/cells';
import { matrixFilters, matrixQuerySchema } from './query';
import { headlineText } from './headline';
import { nextStepSchema } from './next-step';
import { filterQuery, runsIn, selectRows } from './rows';
import { releaseIn } from '@/lib/answers/arguments/words';
import {
  releasesPage,
  releaseObjectSchema,
  storedRelease,
  type ReleaseObject,
} from '@/lib/answers/shared/release-object';
import { objectionsToMatrix } from '@/lib/answers/objections';
import { projectIn } from '@/lib/answers/context';
import { pullsSchema, pullsView } from '@/lib/answers/pulls/pulls';
import { supportSchema } from '@/lib/answers/shared/support';
import { endpoint } from '@/lib/answers/endpoint';
import { permalinker, signed } from '@/lib/answers/sharing';

const inProject = z.object({
  project: z.string().describe("A project's id, such as `kubernetes`"),
});

export const projectsEndpoint = endpoint({
  path: '/projects',
  summary: 'The projects',
  example: () => ({}),
  input: z.object({}),
  output: z.object({ projects: z.array(projectSchema) }),
  answer: ({ context }) => ({ json: () => ({ projects: context.projects }) }),
});

export const releasesEndpoint = endpoint({
  path: '/projects/{project}/releases',
  summary: 'Every tag and branch of a project, newest first',
  example: ({ project }) => ({ project, limit: '2' }),
  input: inProject.extend({
    limit: z
      .string()
      .regex(/^[1-9]\d{0,5}$/, 'expected a number from 1 to 999999')
      .optional()
      .describe('The most releases to give. By default, all'),
    after: z.string().optional().describe('Start after the release with this `ref`'),
  }),
  output: z.object({
    releases: z.array(releaseObjectSchema),
    next: z
      .string()
      .nullable()
      .optional()
      .describe('With `limit`: the `after` of the next page, or null on the last'),
  }),
  formats: ['markdown', 'csv'],
  answer(asker, input) {
    const project = projectIn(asker.context, input.project);
    const { context } = asker;
    const page = releasesPage(context, project, input.after, Number(input.limit ?? Infinity));
    const paging = input.limit && { next: page.next };
    const objectOf = (release: Release): ReleaseObject => storedRelease(context, project, release);
    const lazily = (release: Release): object => ({
      toJSON: () => releaseObjectSchema.parse(objectOf(release)),
    });
    const all = (): ReleaseObject[] => page.releases.map(objectOf);
    return {
      json: () => ({ releases: all(), ...paging }),
      lazyJson: () => ({ releases: page.releases.map(lazily), ...paging }),
      csv: () => releasesCsv(all()),
      report: () =>
        signed(asker, releasesReport(project.name, all()), paths.matrix(project.id), [project]),
    };
  },
});

export const releaseEndpoint = endpoint({
  path: '/projects/{project}/releases/{ref}',
  summary: 'One tag or branch',
  example: ({ project, ref }) => ({ project, ref }),
  input: inProject.extend({
    ref: z
      .string()
      .describe(
        'A tag such as `v1.34.2`, a branch such as `release-1.34`, or a line for its newest release',
      ),
  }),
  output: z.object({
    release: releaseObjectSchema,
    firstNotKnownBad: wayOutSchema
      .nullable()
      .describe("For a known-bad release, the project's first later stable release that is not"),
  }),
  formats: ['markdown', 'csv'],
  answer(asker, input) {
    const { context } = asker;
    const project = projectIn(context, input.project);
    const stored = releaseIn(context.index, project, input.ref);
    const release = storedRelease(context, project, stored);
    return {
      json: () => ({ release, firstNotKnownBad: wayOutOf(context.index, stored) }),
      csv: () => pinsCsv(release),
      report: () =>
        signed(
          asker,
          releaseReport(releaseView(context, project, stored), permalinker(asker)),
          paths.release(project.id, release.ref),
          [project],
        ),
    };
  },
});

const matrixRowSchema = z.object({
  line: z.string(),
  support: supportSchema,
  over: z.boolean().describe('It has ended, or is dormant. Such lines come after the others'),
  nextStep: nextStepSchema
    .nullable()
    .describe('Null for a line that is over, unless an upgrade leads off its known-bad release'),
  release: releaseObjectSchema.describe("The line's newest release"),
  cells: cellsSchema,
  // With `.nullable()` the OpenAPI document would repeat the release's fields here.
  head: z
    .union([releaseObjectSchema, z.null()])
    .describe('The branch, where it pins something not yet released'),
  hazard: hazardSchema.nullable(),
  runs: z
    .array(z.object({ first: z.string(), last: z.string(), count: z.int(), cells: cellsSchema }))
    .describe('Patches with equal pins, newest first'),
  patches: z.array(
    z.object({ ref: z.string(), verdict: verdictSchema, open: cellsSchema.shape.open }),
  ),
});

export const matrixEndpoint = endpoint({
  path: '/projects/{project}/matrix',
  summary: 'One row for each release line. `format=report` gives the Markdown as data',
  example: ({ project, line }) => ({ project, lines: line }),
  input: inProject.extend(matrixQuerySchema.shape),
  output: z.object({
    project: z.string(),
    headline: z.string(),
    rows: z.array(matrixRowSchema),
    leftOut: z
      .array(z.object({ line: z.string(), reason: platformCellsSchema.shape.state }))
      .describe('The lines that `platform` could not judge, since their platforms are not known'),
  }),
  formats: ['markdown', 'csv', 'report'],
  answer(asker, input) {
    const { context } = asker;
    const project = projectIn(context, input.project);
    const matrix = matrixOf(context, project);
    const filters = matrixFilters(context, matrix, input);
    const selection = selectRows(matrix, filters);
    const rowReleases = rowReleasesOf(context, project);
    const releaseOf = (ref: string): ReleaseObject =>
      rowReleases.get(ref) ??
      storedRelease(context, project, releaseIn(context.index, project, ref));
    const shown = (): ShownRelease[] => shownReleases(matrix, selection.rows, filters);
    const releases = (): ReleaseObject[] => unique(shown().map(({ ref }) => ref)).map(releaseOf);
    const report = (): Report =>
      signed(
        asker,
        matrixReport(matrix, selection, filters, releaseOf, permalinker(asker)),
        withQuery(paths.matrix(project.id), filterQuery(filters)),
        [project],
      );
    return {
      json: () => ({
        project: project.id,
        headline: headlineText(matrix.headline),
        rows: selection.rows.map((row) => ({
          ...row,
          release: releaseOf(row.newest.ref),
          head: row.head && releaseOf(row.head.ref),
          runs: runsIn(matrix, filters, row),
          patches: row.tags.flatMap(({ refs, cells: { verdict, open } }) =>
            refs.map((ref) => ({ ref, verdict, open })),
          ),
        })),
        leftOut: selection.leftOut,
      }),
      csv: () => releasesCsv(releases()),
      objections: () => objectionsToMatrix(matrix, releases()),
      report,
      text: () => matrixText(report(), shown()),
    };
  },
});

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

export const pullsEndpoint = endpoint({
  path: '/projects/{project}/pulls',
  summary: 'The open pull requests that move an etcd client or server',
  example: ({ project }) => ({ project }),
  input: inProject,
  output: pullsSchema,
  formats: ['markdown'],
  answer(asker, input) {
    const project = projectIn(asker.context, input.project);
    const view = pullsView(asker.context, project);
    const page = withQuery('/backports', { project: project.id });
    return {
      json: () => view,
      report: () =>
        signed(asker, pullsReport(project.name, view, permalinker(asker)), page, [project]),
    };
  },
});
