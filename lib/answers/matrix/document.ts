import type { Cells, PlatformCells, VersionCell } from '@/lib/answers/shared/cells';
import type { ReleaseObject } from '@/lib/answers/shared/release-object';
import { badge, code, outside, sharedLink, strong, type Inline } from '@/lib/document/inline';
import type { Permalinker, Phrase, Signature, TableReport } from '@/lib/document/report';
import { phraseOf } from '@/lib/document/shorten';
import { unique } from '@/lib/domain/collections';
import { BASIS_LABELS } from '@/lib/domain/images';
import { paths } from '@/lib/domain/links';
import { isShippedServer } from '@/lib/domain/pins';
import { platformFamily } from '@/lib/domain/platform';
import { andMore, LEVEL_LABELS, listed } from '@/lib/domain/wording';
import type { CaptionedCells } from './captions';
import { headlineText } from './headline';
import type { Matrix } from './matrix';
import type { NextStep } from './next-step';
import {
  isCompactRow,
  shownRuns,
  unreadLabel,
  type MatrixFilters,
  type MatrixRow,
  type Selection,
} from './rows';
import { harmText, headText, leftOutText, noMatchText, riskLabel } from './wording';

/** One row of the table: a line's newest release, its branch, or a run of its patches. */
export interface ShownRelease {
  kind: 'newest' | 'head' | 'run';
  row: MatrixRow;
  ref: string;
  /** The ref, or a run's first and last. */
  label: string;
  cells: CaptionedCells;
}

/** The releases that a matrix shows with these filters, in its order. */
export const shownReleases = (
  matrix: Matrix,
  rows: readonly MatrixRow[],
  filters: MatrixFilters,
): ShownRelease[] =>
  rows.flatMap((row): ShownRelease[] => [
    { kind: 'newest', row, ref: row.newest.ref, label: row.newest.ref, cells: row.cells },
    ...(row.head && !isCompactRow(row, filters)
      ? [{ kind: 'head' as const, row, ...row.head, label: row.head.ref }]
      : []),
    ...shownRuns(matrix, filters, row).map(({ first, last, count, cells }) => ({
      kind: 'run' as const,
      row,
      ref: last,
      label: count > 1 ? `${first} to ${last}` : last,
      cells,
    })),
  ]);

/** A line's name. Its first row adds whether it has ended or is still in development. */
export function lineLabel(
  { kind, row: { line, over, support } }: ShownRelease,
  development = 'in development',
): string {
  if (kind !== 'newest') return line;
  if (over) return `${line} (${support.state === 'ended' ? 'ended' : 'inactive'})`;
  return support.state === 'development' ? `${line} (${development})` : line;
}

const families = (platforms: readonly string[]): string =>
  unique(platforms.map((platform) => platformFamily(platform).replace(/^linux\//, ''))).join(', ');

export function platformsWords(platforms: PlatformCells): Inline {
  const { state, basis, present, lost } = platforms;
  if (state !== 'read') return unreadLabel(platforms);
  return [
    families(present) + (basis === 'manifest' ? '' : ' †'),
    lost.length > 0 && ['; ', strong(`lost ${families(lost)}`)],
  ];
}

const versionWords = ({ version, text }: VersionCell, href: string | null | undefined): Inline =>
  version ? outside(code(text), href) : text;

/** The clients of kube-apiserver that have a fault. */
export const apiserverRemarks = ({ apiserverNotes }: CaptionedCells): string[] =>
  apiserverNotes.flatMap(({ text, level }) => (level ? text : []));

const skewWords = ({ skew, skewText }: CaptionedCells): string =>
  skew?.ahead ? `server ${skewText}` : skewText;

const riskWords = (cells: Cells): Inline => [
  badge(cells.verdict, riskLabel(cells)),
  harmText(cells) && `, ${harmText(cells)}`,
  cells.worst?.harm && ` (${cells.worst.label})`,
];

const nextStepWords = ({ text, detail, path, pulls }: NextStep): Inline => [
  sharedLink(text, path),
  detail && ` (${detail})`,
  pulls.map((pull) => ['; ', sharedLink(`#${pull.number}`, pull.path), ` ${pull.standing}`]),
];

function filterNote({ advisories, ranges }: Matrix, filters: MatrixFilters): Inline {
  const range = ranges.find(({ id }) => id === filters.range);
  const parts = [
    filters.support && `${filters.support} lines`,
    filters.verdict && `verdict ${filters.verdict}`,
    advisories.find(({ id }) => id === filters.advisory)?.label,
    range && `${range.role} ${range.label}`,
    filters.platform.replace(/^no-/, 'without '),
  ].filter((part) => part !== undefined && part !== '');
  return parts.length > 0 && `Filtered to: ${listed(parts.map(String))}.`;
}

function hazardNote({ project }: Matrix, { line, hazard }: MatrixRow): Inline {
  if (!hazard) return null;
  const { from, to, fromLine, level, reason, more } = hazard;
  const step = sharedLink(`${fromLine} → ${line}`, paths.upgrade(project.id, from, to));
  return ['Upgrade ', step, `: ${LEVEL_LABELS[level]}: ${reason}${andMore(more, 'hazard')}`];
}

function basisNote(shown: readonly ShownRelease[]): Inline {
  const bases = unique(
    shown.flatMap(({ cells: { platforms } }) =>
      platforms.basis && platforms.basis !== 'manifest' ? BASIS_LABELS[platforms.basis] : [],
    ),
  );
  return bases.length > 0 && `† Not from the image's manifest, but from ${listed(bases, 'or')}.`;
}

export function matrixReport(
  matrix: Matrix,
  { rows, leftOut }: Selection,
  filters: MatrixFilters,
  releaseOf: (ref: string) => ReleaseObject,
  permalink: Permalinker,
): Omit<TableReport, keyof Signature> {
  const phrase = (inline: Inline): Phrase => phraseOf(inline, permalink);
  const paragraphs = (...all: Inline[]): Phrase[] => all.filter(Boolean).map(phrase);
  const cellsOf = (release: ShownRelease): Inline[] => {
    const { kind, row, ref, label, cells } = release;
    const { client, servers } = cells;
    const { pins } = releaseOf(ref);
    const clientUrl = pins.find(({ role }) => role === 'client')?.url;
    const serverUrls = pins.filter(isShippedServer).map(({ url }) => url);
    return [
      lineLabel(release),
      [
        sharedLink(code(label), paths.release(matrix.project.id, ref)),
        kind === 'head' ? ` (${headText(release.row)})` : '',
      ],
      [
        client ? versionWords(client, clientUrl) : 'none',
        ...apiserverRemarks(cells).map((remark) => ` (${remark})`),
      ],
      [
        ...servers.flatMap((server, at) => [
          at > 0 ? ', ' : '',
          versionWords(server, serverUrls[at]),
          ...[server.badRange, server.detail].map((remark) => (remark ? ` (${remark})` : '')),
        ]),
        cells.imageFault ? ` (${cells.imageFault})` : '',
      ],
      skewWords(cells),
      platformsWords(cells.platforms),
      riskWords(cells),
      kind === 'newest' && row.nextStep && nextStepWords(row.nextStep),
    ];
  };

  const shown = shownReleases(matrix, rows, filters);
  return {
    title: `etcd in ${matrix.project.name}`,
    lead: paragraphs(
      headlineText(matrix.headline),
      filterNote(matrix, filters),
      rows.length === 0 && matrix.lines.length > 0 && noMatchText(leftOut),
      leftOut.length > 0 && leftOutText(leftOut),
    ),
    columns: ['Line', 'Release', 'Client', 'Server', 'Skew', 'Platforms', 'Verdict', 'Next step'],
    rows: shown.map((release) => ({
      id: release.kind === 'newest' ? release.row.line : release.label,
      cells: cellsOf(release).map(phrase),
    })),
    notes: paragraphs(...rows.map((row) => hazardNote(matrix, row)), basisNote(shown)),
  };
}
