import { z } from 'zod';
import { releaseIn } from '@/lib/answers/arguments/release';
import { projectIn } from '@/lib/answers/context';
import { endpoint } from '@/lib/answers/endpoint';
import { inProject } from '@/lib/answers/query';
import { cellsSchema, platformCellsSchema } from '@/lib/answers/shared/cells';
import { releasesCsv } from '@/lib/answers/shared/release-csv';
import {
  releaseObjectSchema,
  storedRelease,
  type ReleaseObject,
} from '@/lib/answers/shared/release-object';
import { supportSchema } from '@/lib/answers/shared/support';
import { permalinker, signatureOf } from '@/lib/answers/sharing';
import { tableAsReport, type TableReport } from '@/lib/document/report';
import { unique } from '@/lib/domain/collections';
import { verdictSchema, type Assessment } from '@/lib/domain/finding';
import { paths, withQuery } from '@/lib/domain/links';
import { objectionsTo, type Objections } from '@/lib/rules/gate';
import { matrixReport, shownReleases, type ShownRelease } from './document';
import { headlineText } from './headline';
import { hazardSchema, matrixOf, rowReleasesOf, type Matrix, type MatrixLine } from './matrix';
import { nextStepSchema } from './next-step';
import { matrixFilters, matrixQuerySchema } from './query';
import { filterQuery, linesAsked, runsIn, selectRows, type MatrixFilters } from './rows';
import { matrixText } from './text';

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
    .describe('Patches with equal cells, newest first'),
  patches: z.array(
    z.object({ ref: z.string(), verdict: verdictSchema, open: cellsSchema.shape.open }),
  ),
});

/** A gate passes if its filters match no row, but not if it asked only for unsupported lines. */
function objectionsToMatrix(
  matrix: Matrix,
  filters: MatrixFilters,
  shown: readonly Assessment[],
): Objections {
  const isSupported = ({ line, newest, support: { state } }: MatrixLine): boolean =>
    state === 'development'
      ? filters.lines.includes(line)
      : state !== 'ended' && !newest.isPrerelease;
  const reason = 'the data has no supported line among those asked for';
  return linesAsked(matrix, filters).some(isSupported)
    ? objectionsTo(shown)
    : { ...objectionsTo(shown), isUnknown: true, reason };
}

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
    const table = (): TableReport => ({
      ...matrixReport(matrix, selection, filters, releaseOf, permalinker(asker)),
      ...signatureOf(asker, withQuery(paths.matrix(project.id), filterQuery(filters)), [project]),
    });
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
      csv: () => releasesCsv(releases(), context.lastRead),
      objections: () => objectionsToMatrix(matrix, filters, releases()),
      table,
      report: () => tableAsReport(table()),
      text: () => matrixText(table(), shown()),
    };
  },
});
