import { bumpFolds } from '@/lib/answers/shared/bump-blocks';
import { platformChangeWords, shellText } from '@/lib/answers/shared/image-words';
import {
  empty,
  facts,
  findings,
  section,
  sideBySide,
  table,
  verdict,
  type AnswerDocument,
  type Blocks,
  type Column,
} from '@/lib/document/blocks';
import { inShort, onPage } from '@/lib/document/content';
import { findingNames, gapsSection } from '@/lib/document/findings';
import {
  code,
  detail,
  flag,
  link,
  muted,
  remark,
  unknown,
  verdictBadge,
  type Inline,
} from '@/lib/document/inline';
import { imageLink } from '@/lib/document/values';
import { unique } from '@/lib/domain/collections';
import { BASIS_LABELS, KIND_LABELS } from '@/lib/domain/images';
import { formatBytes, listed, shortDigest } from '@/lib/domain/wording';
import { FactIndex } from '@/lib/rules/fact-index';
import type { Comparison, Side } from './compare';

function shellChange({ from, to }: Comparison['shell']): Inline {
  if (from === null || to === null) return unknown(unique([from, to].map(shellText)).join(' → '));
  if (from === to) return `no change (${shellText(to)})`;
  return to ? 'gained /bin/sh' : [flag('lost'), ' ', code('/bin/sh')];
}

const hasImage = ({ from, to }: Comparison): boolean =>
  Boolean(from.server?.image ?? to.server?.image);

function sameness({ from, to, sameImage }: Comparison): Inline {
  if (sameImage === null && from.server?.image !== to.server?.image)
    return unknown('a digest is not known');
  return sameImage === false ? 'Different images' : 'The same images';
}

/** What a move does to the image. A release's page has these too. */
export function changeFacts(view: Comparison): Record<string, Inline> {
  const bases = unique(
    [view.from, view.to].flatMap(({ platformsBasis: basis }) =>
      basis && basis !== 'manifest' ? BASIS_LABELS[basis] : [],
    ),
  );
  return {
    Platforms: hasImage(view) && [
      platformChangeWords(view.platforms),
      view.platforms.lost &&
        bases.length > 0 &&
        onPage(remark(`A list here is not from a manifest, but from ${listed(bases, 'or')}.`)),
    ],
    Shell: hasImage(view) && shellChange(view.shell),
  };
}

interface Row {
  name: string;
  cell: (side: Side) => Inline;
  isChanged?: boolean;
}

function pinsTable({ from, to, pins }: Comparison): Blocks {
  const verdicts: Row = { name: 'Verdict', cell: (side) => verdictBadge(side.verdict) };
  const pinRows = pins.map((pin): Row => ({
    name: pin.site,
    isChanged: pin.from !== pin.to,
    cell(side) {
      const value = side === from ? pin.from : pin.to;
      return value === null ? muted('none') : code(value);
    },
  }));
  const imageRow = (name: string, cell: (image: NonNullable<Side['image']>) => Inline): Row => ({
    name,
    cell: ({ image }) => (image && cell(image)) ?? unknown('not read'),
  });
  const rows = [
    verdicts,
    ...pinRows,
    imageRow(
      'Digest',
      ({ reference, digest }) => digest && imageLink(reference, shortDigest(digest)),
    ),
    imageRow('Kind', ({ kind }) => kind && KIND_LABELS[kind]),
    imageRow('Entrypoint', ({ entrypoint }) => entrypoint && code(entrypoint.join(' ') || 'none')),
  ];
  const columnOf = (side: Side): Column<Row> => [
    [onPage(link(side.name, side.path)), inShort(side.ref)],
    ({ cell }) => cell(side),
  ];
  return table(
    'Side by side',
    rows,
    [
      ['Pin', ({ name, isChanged }) => [name, isChanged && onPage(detail(' changed'))]],
      columnOf(from),
      columnOf(to),
    ],
    {
      fitsPhone: true,
      isMarked: ({ isChanged = false }) => isChanged,
      isDetail: (row) => row !== verdicts && !row.isChanged,
    },
  );
}

function fileCell(file: NonNullable<Comparison['files']>[number]['from']): Inline {
  if (!file) return muted('absent');
  if (file.linkTo !== null) return `link to ${file.linkTo}`;
  return [
    file.size === null ? 'a file' : formatBytes(file.size),
    file.sha256 && [', ', code(file.sha256.slice(0, 12))],
  ];
}

function filesTable({ from, to, files }: Comparison): Blocks {
  if (!files) return empty('Not inspected: the layers of one side or both have not been opened.');
  if (files.length === 0) return empty('They are the same.');
  return table('Files', files, [
    ['Path', ({ path }) => code(path)],
    [from.ref, (file) => fileCell(file.from)],
    [to.ref, (file) => fileCell(file.to)],
  ]);
}

export const compareDocument = (index: FactIndex, view: Comparison): AnswerDocument => ({
  title: `${view.from.name} → ${view.to.name}`,
  blocks: [
    verdict(view.verdict, view.summary),
    facts({ Image: hasImage(view) && onPage(sameness(view)), ...changeFacts(view) }),
    bumpFolds(index, view.bumps),
    inShort(
      facts({
        Introduces: findingNames(view.introduced),
        Clears: findingNames(view.resolved, { withIds: true }),
      }),
    ),
    sideBySide(
      section('Findings gained', findings(view.introduced, { none: 'None.' })),
      onPage(section('Findings cleared', findings(view.resolved, { none: 'None.' }))),
    ),
    section('Pins', pinsTable(view)),
    section('Files in the binary folders', filesTable(view), { aside: 'of linux/amd64' }),
    gapsSection(view.gaps),
  ],
});
