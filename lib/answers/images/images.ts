import { z } from 'zod';
import { compareText, groupBy, unique } from '@/lib/domain/collections';
import type { EtcdRelease, Project } from '@/lib/domain/facts';
import type { Finding } from '@/lib/domain/finding';
import type { Image } from '@/lib/domain/image';
import { imageHost, imageRepository } from '@/lib/domain/image-reference';
import { hasSameContent, platformsOf } from '@/lib/domain/images';
import { serverPins } from '@/lib/domain/pins';
import { platformColumns } from '@/lib/domain/platform';
import { originSchema } from '@/lib/domain/scalars';
import { compareVersions, isOlder, isPrerelease, minorOf } from '@/lib/domain/version';
import { counted, listed, sentences } from '@/lib/domain/wording';
import { availabilityOf, siblingImage, type Availability } from '@/lib/rules/availability';
import { knownImageFaults } from '@/lib/rules/checks/image-faults';
import { mislabelledPlatforms } from '@/lib/rules/checks/platform-mislabelled';
import { imageTagMoved } from '@/lib/rules/checks/tag-moved';
import type { FactIndex } from '@/lib/rules/fact-index';
import { isOver, maintainedLines } from '@/lib/rules/support';
import { imageVersion } from '@/lib/answers/arguments/image';
import { platformCellsSchema } from '@/lib/answers/shared/cells';
import { areFailing } from '@/lib/answers/freshness';
import { shippedServers } from '@/lib/answers/shared/servers';
import { pinnedBy, type PinnedBy } from '@/lib/answers/shared/pinned-by';
import { isRegistryFailing, type ViewContext } from '@/lib/answers/context';

export type { Availability };

export const AVAILABILITY_LABELS: Readonly<Record<Availability, string>> = {
  pullable: 'Can be pulled',
  missing: 'Missing from the registry',
  released: 'Image not checked',
  'could-not-check': 'Unknown (the registry is failing)',
};

export interface ImageRow {
  image: Image;
  version: string | null;
  /** What is known to be wrong with it that no manifest shows. */
  faults: Finding[];
}

/** An etcd release that a current line, or one in development, could move to. */
export interface NewerPatch {
  version: string;
  date: string;
  image: string | null;
  availability: Availability;
  lines: string[];
}

/** A server that the newest release of a current line ships, and whether its image is known. */
export const ownImageSchema = z.object({
  line: z.string(),
  ref: z.string(),
  version: z.string().nullable(),
  kubernetes: z
    .array(z.string())
    .describe('The minors that get it. Empty if it is the only server'),
  image: z.string().nullable(),
  state: platformCellsSchema.shape.state,
  platforms: z.array(z.string()).nullable(),
  origin: originSchema,
});
export type OwnImage = z.infer<typeof ownImageSchema>;

export interface ImagesView {
  /** Says whether the project's own images are among those listed. */
  summary: string;
  own: OwnImage[];
  columns: string[];
  repositories: { name: string; rows: ImageRow[] }[];
  candidates: NewerPatch[];
}

const ownImagesOf = ({ index, day }: ViewContext, project: Project): OwnImage[] =>
  maintainedLines(index, project.id, day)
    .toReversed()
    .flatMap(({ name, newest }) =>
      shippedServers(index, project, newest).map(({ pin, kubernetes, platforms, origin }) => ({
        line: name,
        ref: newest.ref,
        version: pin.version,
        kubernetes,
        image: pin.image,
        state: platforms.state,
        platforms: platforms.state === 'read' ? platforms.present : null,
        origin,
      })),
    );

function summaryOf(
  context: ViewContext,
  { name, packaging }: Project,
  own: readonly OwnImage[],
): string {
  if (packaging === 'embedded') return `${name} embeds etcd, so it has no image of its own.`;
  if (own.length === 0)
    return `The data has no current line of ${name}, so its images are not known.`;
  const imagesIn = (...states: OwnImage['state'][]): string[] =>
    unique(own.flatMap(({ state, image }) => (states.includes(state) && image) || []));
  const [all, unread, missing] = [
    imagesIn('read', 'not-read', 'missing'),
    imagesIn('not-read'),
    imagesIn('missing'),
  ];
  const failing = unique(
    unread.filter((image) => isRegistryFailing(context, image)).map(imageHost),
  );
  const unnamed = unique(own.flatMap(({ image, line }) => (image === null ? line : [])));
  const share = (images: readonly string[]): string =>
    `${images.length} of the ${counted(all.length, 'image')} that the current lines of ${name} ship`;
  return sentences(
    missing.length > 0 && `Missing from the registry: ${share(missing)}.`,
    unread.length > 0 &&
      `Not read: ${share(unread)}${failing.length > 0 ? `; ${areFailing(failing)}` : ''}.`,
    unread.length + missing.length === 0 &&
      all.length > 0 &&
      `The current lines of ${name} ship ${counted(all.length, 'image')}, whose platforms are known.`,
    unnamed.length > 0 && `No etcd image is known for ${name} ${listed(unnamed)}.`,
  );
}

/** The newest stable release of each etcd minor after this version's. */
const laterMinors = ({ etcdReleases }: FactIndex, pinned: string): EtcdRelease[] =>
  [
    ...groupBy(
      etcdReleases.filter(
        ({ version }) => !isPrerelease(version) && isOlder(minorOf(pinned), minorOf(version)),
      ),
      ({ version }) => minorOf(version),
    ).values(),
  ].flatMap((patches) => patches.slice(-1));

function candidatesOf(
  context: ViewContext,
  project: Project,
  own: readonly OwnImage[],
): NewerPatch[] {
  const { index, day } = context;
  const lines = index.lines(project.id).toReversed();
  const inDevelopment = lines
    .filter((line) => line.stable.length === 0 && !isOver(index, line, day))
    .flatMap(({ name, branch, newest }) =>
      serverPins(branch ?? newest).map(({ version, image }) => ({ line: name, version, image })),
    );
  // A release branch stays on its etcd minor. The default branch may take a later one.
  const [next] = inDevelopment;
  const wanted = [...inDevelopment, ...own].flatMap((server) => {
    const { line, version: pinned, image } = server;
    if (!pinned) return [];
    return [
      ...index.newerPatches(pinned),
      ...(server === next ? laterMinors(index, pinned) : []),
    ].map(({ version, date }) => ({
      version,
      date,
      image: siblingImage(image, version),
      line,
    }));
  });
  return [...groupBy(wanted, ({ version, image }) => image ?? version).values()]
    .flatMap((group) =>
      group.slice(0, 1).map(({ version, date, image }) => ({
        version,
        date,
        image,
        availability: availabilityOf(index, image, isRegistryFailing(context, image)),
        lines: unique(group.map(({ line }) => line)),
      })),
    )
    .sort((a, b) => compareVersions(b.version, a.version));
}

export function imagesView(context: ViewContext, project: Project): ImagesView {
  const { index } = context;
  const rows = index.facts.images
    .map((image) => ({
      image,
      version: imageVersion(index, image),
      faults: knownImageFaults(image.reference),
    }))
    .sort(
      (a, b) =>
        compareVersions(b.version ?? '0', a.version ?? '0') ||
        compareText(a.image.reference, b.image.reference),
    );
  const own = ownImagesOf(context, project);
  const ownRepositories = own.flatMap(({ image }) => (image ? imageRepository(image) : []));
  const repositories = [...groupBy(rows, ({ image }) => imageRepository(image.reference))]
    .map(([name, members]) => ({ name, rows: members }))
    .sort(
      (a, b) =>
        Number(ownRepositories.includes(b.name)) - Number(ownRepositories.includes(a.name)) ||
        compareText(a.name, b.name),
    );
  return {
    summary: summaryOf(context, project, own),
    own,
    columns: platformColumns(rows.flatMap(({ image }) => platformsOf(image) ?? [])),
    repositories,
    candidates: candidatesOf(context, project, own),
  };
}

export interface ImageView extends Omit<ImageRow, 'faults'> {
  findings: Finding[];
  /** Other tags and registries with the same images. */
  twins: string[];
  /** Old names under which releases pin it. */
  writtenAs: string[];
  pinnedBy: PinnedBy[];
  /** Maps each earlier digest of the tag to its stored image, so that the two can be compared. */
  earlier: Map<string, string>;
}

export function imageView(context: ViewContext, image: Image): ImageView {
  const { index } = context;
  const { reference } = image;
  const written = index.facts.releases.flatMap(({ pins }) =>
    pins.flatMap((pin) => (pin.image && index.image(pin.image) === image ? pin.image : [])),
  );
  const earlier = image.sightings.flatMap(({ digest }) => {
    const kept =
      digest === image.digest ? undefined : index.image(`${imageRepository(reference)}@${digest}`);
    return kept ? [[digest, kept.reference] as const] : [];
  });
  return {
    image,
    version: imageVersion(index, image),
    findings: [
      ...mislabelledPlatforms(image),
      ...imageTagMoved(image),
      ...knownImageFaults(reference),
    ],
    twins: index.facts.images
      .filter((other) => other !== image && hasSameContent(image, other))
      .map((other) => other.reference),
    writtenAs: unique(written).filter((name) => name !== reference),
    pinnedBy: pinnedBy(context, (pin) => pin.role === 'server' && index.image(pin.image) === image),
    earlier: new Map(earlier),
  };
}
