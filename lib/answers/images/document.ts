import { imageName } from '@/lib/answers/shared/image-words';
import { forKubernetes, noPlatformsText } from '@/lib/answers/shared/servers';
import {
  headline,
  list,
  paragraph,
  section,
  table,
  type AnswerDocument,
  type Blocks,
} from '@/lib/document/blocks';
import { inShort, onPage } from '@/lib/document/content';
import { badge, code, unknown, type Inline, type Span, type Tone } from '@/lib/document/inline';
import { dayOrUnknown, etcdLink, etcdOrUnknown, releaseLink } from '@/lib/document/values';
import { unique, uniqueBy } from '@/lib/domain/collections';
import type { Project } from '@/lib/domain/facts';
import { platformFamily } from '@/lib/domain/platform';
import { minorOf } from '@/lib/domain/version';
import { listed, sentences } from '@/lib/domain/wording';
import type { Availability } from '@/lib/rules/availability';
import { FactIndex } from '@/lib/rules/fact-index';
import { AVAILABILITY_LABELS, type ImagesView, type NewerPatch, type OwnImage } from './images';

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

/** The newest etcd of each minor that can be pulled, and why a later one cannot yet. */
function pullSentence(candidates: readonly NewerPatch[]): string {
  const newestOf = (all: readonly NewerPatch[]): NewerPatch[] =>
    uniqueBy(all, ({ version }) => minorOf(version));
  const versions = (all: readonly NewerPatch[]): string =>
    listed(all.map(({ version }) => version));
  const pullable = newestOf(candidates.filter(({ availability }) => availability === 'pullable'));
  const later = newestOf(candidates).filter(
    ({ version }) => !pullable.some((each) => each.version === version),
  );
  const missing = later.filter(({ availability }) => availability === 'missing');
  const unchecked = later.filter((each) => !missing.includes(each));
  const states = [
    missing.length > 0 && `does not have ${versions(missing)}`,
    unchecked.length > 0 && `was not checked for ${versions(unchecked)}`,
  ].flatMap((state) => state || []);
  return sentences(
    pullable.length > 0 && `etcd ${versions(pullable)} can be pulled.`,
    states.length > 0 && `The registry ${states.join(', and ')}.`,
  );
}

export function imagesDocument(
  index: FactIndex,
  project: Project,
  view: ImagesView,
): AnswerDocument {
  const noImage = project.packaging === 'embedded' ? 'not an image' : 'its name is not known yet';
  const candidates = table('Newer patches', view.candidates, [
    ['etcd', ({ version }) => etcdLink(version)],
    ['State', ({ availability }) => availabilityBadge(availability)],
    ['Image', ({ image }) => (image ? imageName(index, image) : unknown(noImage))],
    ['Released', ({ date }) => dayOrUnknown(date)],
    [
      'For lines',
      ({ lines }) =>
        lines
          .map((line) =>
            view.own.some((each) => each.line === line) ? line : `${line} (pre-release)`,
          )
          .join(', '),
    ],
  ]);
  return {
    title: `etcd images for ${project.name}`,
    blocks: [
      headline(
        project.packaging === 'embedded'
          ? view.summary
          : pullSentence(view.candidates) ||
              'The data has no newer etcd patch for a pin that was read.',
      ),
      project.packaging !== 'embedded' && paragraph(view.summary),
      section(`Newer etcd that ${project.name} could move to`, candidates),
      ownImages(index, project, view.own),
    ],
  };
}
