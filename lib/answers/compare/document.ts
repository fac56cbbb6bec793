import { bumpFolds } from '@/lib/answers/shared/bump-blocks';
import { platformChangeWords, shellText } from '@/lib/answers/shared/image-words';
import { siteName } from '@/lib/answers/shared/site-name';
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
        onPage(
          remark(
            `The platforms were not read from the image itself, but from ${listed(bases, 'or')}.`,
          ),
        ),
    ],
    Shell: hasImage(view) && shellChange(view.shell),
  };
}

interface Row {
  name: Inline;
  cell: (side: Side) => Inline;
  isChanged?: boolean;
}

function pinsTable({ from, to, pins }: Comparison): Blocks {
  const verdicts: Row = { name: 'Verdict', cell: (side) => verdictBadge(side.verdict) };
  const pinRows = pins.map((pin): Row => ({
    name: siteName(pin.site),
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
      'Image digest',
      ({ reference, digest }) =>
        digest && imageLink(reference, shortDigest(digest).replace('sha256:', '')),
    ),
    imageRow('Kind of image', ({ kind }) => kind && KIND_LABELS[kind]),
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
      ['What', ({ name, isChanged }) => [name, isChanged && onPage(detail(' changed'))]],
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

/** A loss is among the new problems, so it is left out here. */
function imageFacts(view: Comparison): Blocks {
  const isLost = (id: string): boolean => view.introduced.some((each) => each.id === id);
  const { Platforms, Shell } = changeFacts(view);
  const gained = view.platforms.gained ?? [];
  return facts({
    Image: hasImage(view) && onPage(sameness(view)),
    Platforms: isLost('platform-lost')
      ? gained.length > 0 && platformChangeWords({ lost: [], gained })
      : Platforms,
    Shell: !isLost('shell-lost') && Shell,
  });
}

export const compareDocument = (index: FactIndex, view: Comparison): AnswerDocument => ({
  title: `${view.from.name} → ${view.to.name}`,
  blocks: [
    verdict(view.verdict, view.summary),
    sideBySide(
      section('New problems', findings(view.introduced, { none: 'None.' })),
      onPage(section('Fixed', findings(view.resolved, { none: 'None.' }))),
    ),
    inShort(facts({ Fixes: findingNames(view.resolved, { withIds: true }) })),
    imageFacts(view),
    bumpFolds(index, view.bumps),
    section('Side by side', pinsTable(view)),
    section('Files in the binary folders', filesTable(view), { aside: 'of linux/amd64' }),
    gapsSection(view.gaps),
  ],
});
