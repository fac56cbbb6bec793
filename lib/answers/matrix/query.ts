import { z } from 'zod';
import { UserError } from '@/lib/domain/errors';
import { verdictSchema } from '@/lib/domain/finding';
import { paths } from '@/lib/domain/links';
import { advisoryIn } from '@/lib/answers/advisories/lookup';
import type { ViewContext } from '@/lib/answers/context';
import { flagSchema, isFlagOn, oneOf } from '@/lib/answers/query';
import { linesIn } from '@/lib/answers/arguments/release';
import type { Matrix } from './matrix';
import type { MatrixFilters } from './rows';

export const matrixQuerySchema = z.object({
  support: z
    .enum(['supported', 'ended', 'all'])
    .optional()
    .describe(
      '`supported` hides lines past their end of life, or inactive in a project without support dates',
    ),
  verdict: verdictSchema.optional().describe("The verdict of a line's newest release"),
  advisory: z.string().optional().describe("An advisory's id or alias"),
  range: z.string().optional().describe('A known-bad range, such as `server-3.5.0-3.5.12`'),
  platform: z
    .string()
    .optional()
    .describe('Such as `windows/amd64`, or `no-windows/amd64` for images that lack it'),
  prereleases: flagSchema.describe('Include pre-releases among the patches'),
  earlier: flagSchema.describe('Also list lines where only earlier patches match'),
  lines: z.string().optional().describe('Only these lines, such as `1.34,1.35`'),
  open: z.string().optional().describe('Lines whose patches are listed in Markdown and CSV'),
});

function advisoryFilter({ index }: ViewContext, text: string): string {
  try {
    const { id, appliesTo } = advisoryIn(index, text);
    if (appliesTo !== 'upgrade') return id;
    throw new UserError(`${id} is a rule about upgrades, not about one release.`, 'bad-request', [
      { label: id, path: paths.advisory(id) },
    ]);
  } catch (error) {
    throw error instanceof UserError
      ? new UserError(`advisory: ${error.message}`, 'bad-request', error.suggestions)
      : error;
  }
}

export function matrixFilters(
  context: ViewContext,
  matrix: Matrix,
  query: z.infer<typeof matrixQuerySchema>,
): MatrixFilters {
  const lines = matrix.lines.map(({ line }) => line);
  return {
    support: query.support === 'all' ? '' : (query.support ?? ''),
    verdict: query.verdict ?? '',
    advisory: query.advisory === undefined ? '' : advisoryFilter(context, query.advisory),
    range: oneOf(
      'range',
      query.range,
      matrix.ranges.map(({ id }) => id),
    ),
    platform: oneOf(
      'platform',
      query.platform?.replace(/\/v7$/, ''),
      matrix.platformColumns.flatMap((column) => [column, `no-${column}`]),
    ),
    prereleases: isFlagOn(query.prereleases),
    earlier: isFlagOn(query.earlier),
    lines: linesIn('lines', query.lines, lines),
    open: linesIn('open', query.open, lines),
  };
}
