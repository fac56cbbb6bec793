import { imageName } from '@/lib/answers/shared/image-words';
import { forKubernetes, noPlatformsText } from '@/lib/answers/shared/servers';
import {
  empty,
  headline,
  list,
  section,
  subtitle,
  table,
  type AnswerDocument,
  type Blocks,
} from '@/lib/document/blocks';
import { inShort, onPage } from '@/lib/document/content';
import { badge, code, unknown, type Inline, type Span, type Tone } from '@/lib/document/inline';
import { dayOrUnknown, etcdLink, etcdOrUnknown, releaseLink } from '@/lib/document/values';
import { unique } from '@/lib/domain/collections';
import type { Project } from '@/lib/domain/facts';
import { platformFamily } from '@/lib/domain/platform';
import type { Availability } from '@/lib/rules/availability';
import { FactIndex } from '@/lib/rules/fact-index';
import { AVAILABILITY_LABELS, type ImagesView, type OwnImage } from './images';

const TONES: Readonly<Record<Availability, Tone>> = {
  pullable: 'ok',
  missing: 'known-bad',
  released: 'note',
  'could-not-check': 'unknown',
};

export const availabilityBadge = (availability: Availability): Span =>
  badge(TONES[availability], AVAILABILITY_LABELS[availability]);

const ownPlatforms = ({ state, platforms, origin }: OwnImage): Inline =>
  state === 'read'
    ? code(unique(platforms?.map(platformFamily) ?? []).join(', '))
    : unknown(noPlatformsText(state, origin));

/** The short forms name only the images whose platforms are not known. */
function ownImages(index: FactIndex, project: Project, own: readonly OwnImage[]): Blocks {
  const shipped = table('Shipped images', own, [
    ['Release', ({ ref }) => releaseLink(project.id, ref)],
    ['Server', ({ version, kubernetes }) => [etcdOrUnknown(version), forKubernetes(kubernetes)]],
    ['Image', ({ image }) => image && imageName(index, image)],
    ['Platforms', ownPlatforms],
  ]);
  const unread = own
    .filter(({ image, state }) => image && state !== 'read')
    .map((each) => [
      [code(each.ref), ' ships ', code(each.image), forKubernetes(each.kubernetes)],
      [': ', ownPlatforms(each), '.'],
    ]);
  return [
    project.packaging === 'image' &&
      section(`What ${project.name} ships`, onPage(shipped), {
        aside: 'in the newest release of each current line',
      }),
    inShort(list(unread)),
  ];
}

export function imagesDocument(
  index: FactIndex,
  project: Project,
  view: ImagesView,
): AnswerDocument {
  const noImage = project.packaging === 'embedded' ? 'not an image' : 'its name cannot be foretold';
  const candidates = table('Newer patches', view.candidates, [
    ['etcd', ({ version }) => etcdLink(version)],
    ['State', ({ availability }) => availabilityBadge(availability)],
    ['Image', ({ image }) => (image ? imageName(index, image) : unknown(noImage))],
    ['Released', ({ date }) => dayOrUnknown(date)],
    ['For lines', ({ lines }) => lines.join(', ')],
  ]);
  return {
    title: `etcd patches newer than ${project.name} pins`,
    blocks: [
      subtitle(
        'Versions are by tag: no binary was run. The tiers are etcd’s own levels of support, of which 1 is the highest.',
      ),
      headline(view.summary),
      ownImages(index, project, view.own),
      section(
        'Can I merge yet?',
        candidates ||
          empty('No server that was read on a current line is behind etcd’s newest patch.'),
        { aside: `etcd patches newer than a current ${project.name} line pins` },
      ),
    ],
  };
}
