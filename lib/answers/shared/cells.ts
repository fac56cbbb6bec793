import { z } from 'zod';
import type { ViewContext } from '@/lib/answers/context';
import { unique } from '@/lib/domain/collections';
import { parseEtcdSpelling } from '@/lib/domain/etcd-version';
import type { Project } from '@/lib/domain/facts';
import { isOfApiserver, whyUnknown } from '@/lib/domain/stored-codes';
import { levelSchema, type Finding } from '@/lib/domain/finding';
import { imageSchema } from '@/lib/domain/image';
import { platformsOf } from '@/lib/domain/images';
import { isInherited } from '@/lib/domain/inheritance';
import { clientPin, pinLocation, serverPin, serverPins, unknownText } from '@/lib/domain/pins';
import { platformsMissingFrom } from '@/lib/domain/platform';
import type { Pin, Release } from '@/lib/domain/release';
import { counted } from '@/lib/domain/wording';
import { apiserverClientsOf } from '@/lib/rules/apiserver';
import type { FactIndex } from '@/lib/rules/fact-index';
import { describeRange, knownBadRanges, rangeHolding } from '@/lib/rules/ranges';
import { skewBetween } from '@/lib/rules/skew';
import { affectsVerdict, isKnownBad } from '@/lib/rules/verdict';
import { riskOf, riskSchema } from './risk';

const flagSchema = z
  .object({ level: levelSchema, reason: z.string(), more: z.int() })
  .nullable()
  .describe('The worst finding, and how many others count');

const versionCellSchema = z.object({
  version: z.string().nullable().describe('Null when it could not be read'),
  text: z.string(),
  detail: z.string().nullable(),
  badRange: z.string().nullable().describe('Such as `in 3.5.0–3.5.12`'),
  flag: flagSchema,
});
export type VersionCell = z.infer<typeof versionCellSchema>;

export const platformCellsSchema = z.object({
  state: z.enum(['read', 'not-read', 'not-an-image', 'no-image', 'missing']),
  basis: imageSchema.shape.basis,
  present: z.array(z.string()),
  lost: z.array(z.string()).describe('An earlier stable release of the line had these'),
  notBundled: z
    .boolean()
    .optional()
    .describe('They were not read, and the bundled data lacks them'),
});
export type PlatformCells = z.infer<typeof platformCellsSchema>;

/** What one row of the matrix shows. Many releases share one. */
export const cellsSchema = riskSchema.extend({
  client: versionCellSchema.nullable().describe('Null for a project with no etcd client'),
  apiserverClients: z
    .array(versionCellSchema)
    .describe('Each one that its Kubernetes releases bring'),
  servers: z.array(versionCellSchema).describe('The default first'),
  imageFault: z.string().nullable().describe('What is known to be wrong inside its image'),
  skew: z.object({ size: z.string(), ahead: z.enum(['client', 'server']).nullable() }).nullable(),
  platforms: platformCellsSchema,
});
export interface Cells extends z.infer<typeof cellsSchema> {
  /** The label of the worst finding that is about no etcd version, and so marks no cell. */
  otherFault: string | null;
}

function flagOf(findings: readonly Finding[]): VersionCell['flag'] {
  const [worst, ...others] = findings.filter(affectsVerdict);
  return worst ? { level: worst.level, reason: worst.label, more: others.length } : null;
}

/** The version with its image revision or fork suffix, since that is the text people look for. */
export function versionText({
  raw,
  version,
  commitsAhead,
  problem = null,
}: Pick<Pin, 'raw' | 'version' | 'commitsAhead'> & Partial<Pick<Pin, 'problem'>>): string {
  if (version === null) return unknownText({ problem });
  if (commitsAhead > 0) return `${version} + ${counted(commitsAhead, 'commit')}`;
  const suffix = parseEtcdSpelling(raw ?? '')?.suffix ?? '';
  return suffix.startsWith('-') ? version + suffix : version;
}

function detailOf(pin: Pin, isOneOfSeveral: boolean): string | null {
  if (whyUnknown(pin) === 'not-bundled') return null;
  if (pin.problem)
    return `${pin.path === null ? '' : `${pinLocation(pin).split('/').at(-1) ?? ''}: `}${pin.problem}`;
  if (isInherited(pin)) return 'inherited default';
  if (!isOneOfSeveral) return null;
  if (pin.kubernetes.length === 0) return pin.site;
  const [first = '', last] = unique([pin.kubernetes.at(0), pin.kubernetes.at(-1)]);
  return `for k8s ${first}${last ? `–${last}` : ''}`;
}

/** Marks a version with the findings that are about it. */
function judged(
  index: FactIndex,
  role: 'client' | 'server',
  version: string | null,
  all: readonly Finding[],
): Pick<VersionCell, 'version' | 'badRange' | 'flag'> {
  const findings = all.filter((each) => each.about === role && version && each.version === version);
  const range =
    version && findings.some(isKnownBad)
      ? rangeHolding(version, knownBadRanges(index.advisories, role))
      : undefined;
  const stretch = range && describeRange(range);
  const badRange = stretch && stretch !== version ? stretch.replace(/^(?=\d)/, 'in ') : null;
  return { version, badRange, flag: flagOf(findings) };
}

function pinCell(
  index: FactIndex,
  pin: Pin,
  findings: readonly Finding[],
  isOneOfSeveral = false,
): VersionCell {
  return {
    ...judged(index, pin.role === 'client' ? 'client' : 'server', pin.version, findings),
    text: versionText(pin),
    detail: detailOf(pin, isOneOfSeveral),
  };
}

const apiserverCells = (
  index: FactIndex,
  release: Release,
  findings: readonly Finding[],
): VersionCell[] =>
  unique(apiserverClientsOf(index, release).flatMap(({ version }) => version ?? [])).map(
    (version) => ({ ...judged(index, 'client', version, findings), text: version, detail: null }),
  );

/** `earlier` holds the platforms of the line's earlier stable releases. */
export function platformCells(
  index: FactIndex,
  project: Project,
  release: Release,
  earlier: readonly string[],
): PlatformCells {
  const image = index.shippedImage(release);
  const present = platformsOf(image);
  if (image && present)
    return {
      state: 'read',
      basis: image.basis,
      present,
      lost: platformsMissingFrom(present, earlier),
    };
  const blank = { basis: null, present: [], lost: [] };
  if (project.packaging === 'embedded') return { ...blank, state: 'not-an-image' };
  if (image?.state === 'missing') return { ...blank, state: 'missing' };
  const pin = serverPin(release);
  if (pin?.version && pin.image === null) return { ...blank, state: 'no-image' };
  return { ...blank, state: 'not-read', notBundled: release.origin === 'baseline' };
}

export function cellsOf(
  { index }: ViewContext,
  project: Project,
  release: Release,
  earlier: readonly string[],
): Cells {
  const assessment = index.assessment(release);
  const findings = assessment.findings.filter((finding) => !isOfApiserver(finding));
  const [client, servers] = [clientPin(release), serverPins(release)];
  const server = servers[0]?.version;
  return {
    ...riskOf(index, assessment),
    otherFault:
      findings.filter(affectsVerdict).find(({ about }) => about !== 'client' && about !== 'server')
        ?.label ?? null,
    client: client ? pinCell(index, client, findings) : null,
    apiserverClients: apiserverCells(index, release, assessment.findings.filter(isOfApiserver)),
    servers: servers.map((pin) => pinCell(index, pin, findings, servers.length > 1)),
    imageFault: findings.find(({ id }) => id === 'image-known-wrong')?.label ?? null,
    skew: client?.version && server ? skewBetween(client.version, server) : null,
    platforms: platformCells(index, project, release, earlier),
  };
}
