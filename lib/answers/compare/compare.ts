import { z } from 'zod';
import { compareText, indexBy, unique } from '@/lib/domain/collections';
import type { Project } from '@/lib/domain/facts';
import { findingSchema, verdictSchema, type Finding } from '@/lib/domain/finding';
import { imageFileSchema, imageSchema, type Image } from '@/lib/domain/image';
import { hasSameContent, hasShell, platformsOf } from '@/lib/domain/images';
import { paths } from '@/lib/domain/links';
import { pinName } from '@/lib/domain/kubeadm-map';
import { BLANK_PIN, isShown, unknownText } from '@/lib/domain/pins';
import { platformsMissingFrom } from '@/lib/domain/platform';
import type { Release } from '@/lib/domain/release';
import { counted, sentences } from '@/lib/domain/wording';
import { explainGaps, gapSentence, type Gap } from '@/lib/rules/gaps';
import { judgeChange } from '@/lib/rules/judge-change';
import { judgeState } from '@/lib/rules/judge-state';
import { stateOf, stateOfVersions, type State } from '@/lib/rules/state';
import { assess, affectsVerdict, isKnownBad, worstVerdict } from '@/lib/rules/verdict';
import { bumpSchema, bumpsOf } from '@/lib/answers/shared/bump-contents';
import { imageIn, imageVersion } from '@/lib/answers/arguments/image';
import { releaseIn, vendorGaps } from '@/lib/answers/arguments/release';
import { releaseObjectSchema, storedRelease } from '@/lib/answers/shared/release-object';
import { projectIn, type ViewContext } from '@/lib/answers/context';
import { projectParameter } from '@/lib/answers/query';
import type { Subjects } from '@/lib/answers/sources';
import { rowWithAge } from '@/lib/rules/age';

const sideSchema = releaseObjectSchema.extend({
  kind: z.enum(['tag', 'branch', 'image']),
  project: z.string().nullable().describe('Null for an image'),
  line: z.string().nullable().describe('Null for an image'),
  name: z.string(),
  path: z.string().describe('Its page'),
  image: imageSchema
    .pick({ reference: true, digest: true, kind: true, entrypoint: true })
    .nullable(),
});

export const platformChangeSchema = z
  .object({ lost: z.array(z.string()).nullable(), gained: z.array(z.string()).nullable() })
  .describe('Null when either side was not read');

export const compareSchema = z.object({
  from: sideSchema,
  to: sideSchema,
  introduced: z.array(findingSchema),
  resolved: z.array(findingSchema),
  pins: z.array(
    z.object({ site: z.string(), from: z.string().nullable(), to: z.string().nullable() }),
  ),
  platforms: platformChangeSchema,
  sameImage: z.boolean().nullable(),
  shell: z
    .object({ from: z.boolean().nullable(), to: z.boolean().nullable() })
    .describe('Null when not inspected'),
  files: z
    .array(
      z.object({
        path: z.string(),
        from: imageFileSchema.nullable(),
        to: imageFileSchema.nullable(),
      }),
    )
    .nullable()
    .describe('Files in the binary folders that differ; null when either side was not inspected'),
  bumps: z.array(bumpSchema).describe('What each change of etcd version brings'),
  verdict: verdictSchema.describe('The worse of what the move introduces and the verdict of `to`'),
  summary: z.string(),
  gaps: z.array(z.string()).describe('What could not be checked'),
});
export type Comparison = z.infer<typeof compareSchema>;
export type Side = Comparison['from'];

export function platformChange(
  before: Image | undefined,
  after: Image | undefined,
): Comparison['platforms'] {
  const [had, has] = [platformsOf(before), platformsOf(after)];
  return had && has
    ? { lost: platformsMissingFrom(has, had), gained: platformsMissingFrom(had, has) }
    : { lost: null, gained: null };
}

function fileChanges(before: Image | undefined, after: Image | undefined): Comparison['files'] {
  if (!before?.contents || !after?.contents) return null;
  const [had, has] = [
    indexBy(before.contents.files, ({ path }) => path),
    indexBy(after.contents.files, ({ path }) => path),
  ];
  return unique([...had.keys(), ...has.keys()])
    .sort(compareText)
    .map((path) => ({ path, from: had.get(path) ?? null, to: has.get(path) ?? null }))
    .filter(
      ({ from, to }) => !from || !to || from.sha256 !== to.sha256 || from.linkTo !== to.linkTo,
    );
}

function pinRows(from: Side, to: Side): Comparison['pins'] {
  const valueAt = ({ pins }: Side, site: string): string | null =>
    unique(
      pins
        .filter((pin) => pinName(pin) === site)
        .map((pin) => (pin.problem ? unknownText(pin) : pin.raw)),
    ).join(', ') || null;
  const sites = unique([...to.pins, ...from.pins].filter(isShown).map(pinName));
  return sites.map((site) => ({ site, from: valueAt(from, site), to: valueAt(to, site) }));
}

interface Compared {
  state: State;
  side: Side;
}

const imageSummary = (image: Image | undefined): Side['image'] =>
  sideSchema.shape.image.parse(image ?? null);

export const releaseSide = (
  context: ViewContext,
  project: Project,
  release: Release,
): Compared => ({
  state: stateOf(context.index, release),
  side: {
    ...storedRelease(context, project, release),
    name: `${project.name} ${release.ref}`,
    path: paths.release(project.id, release.ref),
    image: imageSummary(context.index.shippedImage(release)),
  },
});

/** An image has the fields of a release, so that both sides of a comparison have one shape. */
function imageSide({ index }: ViewContext, image: Image): Compared {
  const { reference, origin } = image;
  const version = imageVersion(index, image);
  const state = stateOfVersions(index, { server: version, image: reference });
  const { verdict, findings } = rowWithAge(index, judgeState(index, state));
  const server = { version, raw: reference, image: reference };
  return {
    state,
    side: {
      ...{ project: null, line: null, commit: null, movedFrom: null, date: null },
      ...{ kubernetes: [], client: null, apiserverClient: null },
      ...{ kind: 'image', ref: reference, name: reference, origin, verdict, findings },
      server: version === null ? null : { ...server, version },
      platforms: platformsOf(image),
      platformsBasis: image.basis,
      pins: [
        { ...BLANK_PIN, ...server, site: 'image', role: 'server', followsServer: true, url: null },
      ],
      path: paths.image(reference),
      image: imageSummary(image),
    },
  };
}

const ARRIVALS = {
  'known-bad': 'is known-bad',
  caution: 'has cautions',
  unknown: 'could not be fully checked',
};

/** The findings follow it, so it names only one that makes the move known-bad. */
function summaryOf(introduced: readonly Finding[], resolved: readonly Finding[], to: Side): string {
  const [added = 0, fixed = 0] = [introduced, resolved].map(
    (findings) => unique(findings.filter(affectsVerdict).map(({ id }) => id)).length,
  );
  const bad = introduced.find(isKnownBad);
  const worst = bad ? ` (known-bad: ${bad.label})` : '';
  return sentences(
    `The move fixes ${fixed > 0 ? counted(fixed, 'problem') : 'no problem'} and brings ${added > 0 ? counted(added, 'new one') : 'no new one'}${worst}.`,
    to.verdict !== 'ok' && `${to.ref} itself ${ARRIVALS[to.verdict]}.`,
  );
}

export function compareSides(
  { index }: ViewContext,
  from: Compared,
  to: Compared,
  asked: readonly Gap[] = [],
): Comparison {
  const servers = [from, to].map(({ state }) => state.servers[0]);
  const [before, after] = servers.map((server) => index.image(server?.image));
  const { introduced, resolved, ...change } = judgeChange(index, from.state, to.state);
  const gaps = [...asked, ...change.gaps];
  const isUnread = servers.some((server) => !server?.version);
  return {
    from: from.side,
    to: to.side,
    introduced,
    resolved,
    pins: pinRows(from.side, to.side),
    platforms: platformChange(before, after),
    sameImage: before?.digest && after?.digest ? hasSameContent(before, after) : null,
    shell: { from: hasShell(before), to: hasShell(after) },
    files: fileChanges(before, after),
    bumps: bumpsOf(index, [
      { role: 'server', from: servers[0]?.version, to: servers[1]?.version },
      { role: 'client', from: from.state.client, to: to.state.client },
    ]),
    verdict: worstVerdict([assess(index, introduced, isUnread).verdict, to.side.verdict]),
    summary: sentences(summaryOf(introduced, resolved, to.side), gapSentence(gaps)),
    gaps: explainGaps(gaps),
  };
}

const sideText =
  'A release, a branch, `project:release`, an image, a tag of registry.k8s.io/etcd, or an etcd version for its image';

export const compareQuerySchema = z.object({
  project: projectParameter,
  from: z.string().describe(`The side before. ${sideText}`),
  to: z.string().describe('The side after, in the same forms'),
});

function sideIn(context: ViewContext, project: Project, text: string): Compared {
  const [, prefix, rest = ''] = /^\W*([a-z][\w-]*):(.*)$/i.exec(text) ?? [];
  const other = context.projects.find(({ id }) => id === prefix?.toLowerCase());
  if (other) return releaseSide(context, other, releaseIn(context.index, other, rest));
  const isImage = /[:@]|^\W*v?3\.\d/i.test(text) && !context.index.release(project.id, text);
  return isImage
    ? imageSide(context, imageIn(context.index, text, project.id))
    : releaseSide(context, project, releaseIn(context.index, project, text));
}

export function compare(
  context: ViewContext,
  query: z.infer<typeof compareQuerySchema>,
): Comparison {
  const project = projectIn(context, query.project);
  const [from, to] = [sideIn(context, project, query.from), sideIn(context, project, query.to)];
  return compareSides(context, from, to, vendorGaps(query.from, query.to));
}

/** A side may be another project's release or any image, with sources of its own. */
export const subjectsOf = (
  context: ViewContext,
  project: Project,
  { from, to }: Comparison,
): Subjects => ({
  projects: context.projects.filter(({ id }) =>
    [project.id, from.project, to.project].includes(id),
  ),
  images: [from, to].flatMap(({ image }) => image?.reference ?? []),
});
