// The browser runs this too, so it imports no schema.
import type { Cells, PlatformCells } from '@/lib/answers/shared/cells';
import { PLATFORM_STATE_LABELS } from '@/lib/answers/shared/platform-labels';
import { runsOf } from '@/lib/domain/collections';
import type { Query } from '@/lib/domain/links';
import { platformFamily } from '@/lib/domain/platform';
import { NOT_BUNDLED } from '@/lib/domain/wording';
import type { CaptionedCells } from './captions';
import type { Batch, Matrix, MatrixLine, VersionFilter } from './matrix';
import { pinnedIn } from './pinned-in';

/** Each field is named after its URL parameter. An empty value means no filter. */
export interface MatrixFilters {
  support: string;
  verdict: string;
  advisory: string;
  range: string;
  /** `windows/amd64`, or `no-windows/amd64` for releases that lack it. */
  platform: string;
  prereleases: boolean;
  /** Also list a line whose newest release does not match but an earlier one does. */
  earlier: boolean;
  lines: string[];
  open: string[];
}

/** What "Clear filters" resets. It leaves open rows and pre-releases, which hide no line. */
export const CLEARED_FILTERS: Omit<MatrixFilters, 'prereleases' | 'open'> = {
  support: '',
  verdict: '',
  advisory: '',
  range: '',
  platform: '',
  earlier: false,
  lines: [],
};

export const NO_FILTERS: MatrixFilters = { ...CLEARED_FILTERS, prereleases: false, open: [] };

export const filterQuery = ({
  prereleases,
  earlier,
  lines,
  open,
  ...texts
}: MatrixFilters): Query => ({
  ...texts,
  prereleases: prereleases ? '1' : '',
  earlier: earlier ? '1' : '',
  lines: lines.join(),
  open: open.join(),
});

/** Consecutive patches for which every cell is the same, so that one row is true of each. */
export interface PatchRun {
  first: string;
  last: string;
  count: number;
  cells: CaptionedCells;
  /** Oldest first. */
  tags: Batch[];
}

/** A line with only the tags that the filters ask for. */
export interface MatrixRow extends MatrixLine {
  /** Only earlier releases match the filters. */
  matchesEarlier: boolean;
}

/** A line whose platforms are not known, so that a platform filter cannot judge it. */
export interface LeftOut {
  line: string;
  reason: Exclude<PlatformCells['state'], 'read'>;
}

export interface Selection {
  rows: MatrixRow[];
  /** The lines that `earlier` adds. */
  earlierLines: string[];
  leftOut: LeftOut[];
}

export type PlatformState = 'present' | 'absent' | 'lost' | 'partly-lost';

export function platformState({ present, lost }: PlatformCells, column: string): PlatformState {
  const has = (platforms: readonly string[]): boolean =>
    platforms.some((platform) => platformFamily(platform) === column);
  if (has(lost)) return has(present) ? 'partly-lost' : 'lost';
  return has(present) ? 'present' : 'absent';
}

/** What to say in place of platforms that are not known. Empty if they are. */
export function unreadLabel({ state, notBundled }: PlatformCells): string {
  if (state === 'read') return '';
  return notBundled ? NOT_BUNDLED : PLATFORM_STATE_LABELS[state];
}

function isCovered(cells: Cells, filters: readonly VersionFilter[], id: string): boolean {
  const filter = filters.find((each) => each.id === id);
  if (!filter) return id === '';
  return pinnedIn(cells, filter.role).some((version) => filter.versions.includes(version));
}

function hasPlatform({ platforms }: Cells, wanted: string): boolean {
  if (wanted === '') return true;
  // An image whose platforms were never read matches neither "has" nor "lacks".
  if (platforms.state !== 'read') return false;
  const isPresent = platforms.present.some(
    (platform) => platformFamily(platform) === wanted.replace(/^no-/, ''),
  );
  return isPresent !== wanted.startsWith('no-');
}

const matches = (matrix: Matrix, filters: MatrixFilters, cells: Cells): boolean =>
  (filters.verdict === '' || cells.verdict === filters.verdict) &&
  isCovered(cells, matrix.advisories, filters.advisory) &&
  isCovered(cells, matrix.ranges, filters.range) &&
  hasPlatform(cells, filters.platform);

export const linesAsked = (matrix: Matrix, filters: MatrixFilters): MatrixLine[] =>
  matrix.lines
    .filter(({ line }) => filters.lines.length === 0 || filters.lines.includes(line))
    .filter(({ over }) => filters.support === '' || over === (filters.support === 'ended'));

export function selectRows(matrix: Matrix, filters: MatrixFilters): Selection {
  const asked = linesAsked(matrix, filters);
  const candidates = asked.flatMap((line): MatrixRow[] => {
    const showsAll = filters.prereleases || line.newest.isPrerelease;
    const tags = line.tags.filter(({ isPrerelease }) => showsAll || !isPrerelease);
    const matchesEarlier = !matches(matrix, filters, line.cells);
    const row = { ...line, tags, matchesEarlier };
    return matchesEarlier && runsIn(matrix, filters, row).length === 0 ? [] : [row];
  });
  const rows = candidates.filter(({ matchesEarlier }) => filters.earlier || !matchesEarlier);
  return {
    rows,
    earlierLines: candidates.filter(({ matchesEarlier }) => matchesEarlier).map(({ line }) => line),
    leftOut: asked.flatMap(({ line, cells }): LeftOut[] => {
      const reason = cells.platforms.state;
      const isLeftOut =
        reason !== 'read' &&
        !rows.some((row) => row.line === line) &&
        matches(matrix, { ...filters, platform: '' }, cells);
      return isLeftOut ? [{ line, reason }] : [];
    }),
  };
}

/** A row's patches, newest first. Where only earlier patches match, it is only those. */
export const runsIn = (matrix: Matrix, filters: MatrixFilters, row: MatrixRow): PatchRun[] =>
  runsOf(row.tags.toReversed(), ({ cells }) => JSON.stringify(cells))
    .filter(([{ cells }]) => !row.matchesEarlier || matches(matrix, filters, cells))
    .map((newestFirst) => {
      const tags = newestFirst.toReversed();
      const refs = tags.flatMap((batch) => batch.refs);
      const [first = '', last = ''] = [refs.at(0), refs.at(-1)];
      return { first, last, count: refs.length, cells: newestFirst[0].cells, tags };
    });

const isExpanded = (row: MatrixRow, filters: MatrixFilters): boolean =>
  row.matchesEarlier || filters.open.includes(row.line);

/** The patches that are listed under a row: none unless it is open. */
export const shownRuns = (matrix: Matrix, filters: MatrixFilters, row: MatrixRow): PatchRun[] =>
  isExpanded(row, filters) ? runsIn(matrix, filters, row) : [];

/** A line that is over takes one line of text until it is opened. */
export const isCompactRow = (row: MatrixRow, filters: MatrixFilters): boolean =>
  row.over && !isExpanded(row, filters);
