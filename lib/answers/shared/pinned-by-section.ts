import { empty, section, table, type Block } from '@/lib/document/blocks';
import { inShort, onPage } from '@/lib/document/content';
import { code, joined, link, muted, strong, unbroken, type Inline } from '@/lib/document/inline';
import { releaseLink } from '@/lib/document/values';
import { unique } from '@/lib/domain/collections';
import { paths } from '@/lib/domain/links';
import type { PinnedBy } from './pinned-by';

function releasesCell({ project, releases, isCurrent }: PinnedBy): Inline {
  const refs = releases.map(({ ref }) => ref);
  const ends = unique([...refs.slice(0, 1), ...refs.slice(-1)]).map((ref) => code(ref));
  return [
    onPage(joined(refs.map((ref) => releaseLink(project.id, ref)))),
    inShort(joined(ends, ' to '), isCurrent && ' (the line’s newest release)'),
  ];
}

export const pinnedBySection = (rows: readonly PinnedBy[]): Block =>
  section(
    'Who pins it',
    table('Who pins it', rows, [
      [
        'Line',
        ({ project, line }) =>
          link(unbroken(`${project.name} ${line}`), paths.line(project.id, line)),
      ],
      ['Pinned as', ({ uses }) => uses.join(', ')],
      [
        'In the line’s newest release',
        ({ isCurrent }) => (isCurrent ? strong('Yes') : muted('No')),
        'page',
      ],
      ['Releases', releasesCell],
    ]) || empty('No release in the data pins it.'),
  );
