import { z } from 'zod';
import { etcdVersionIn, releasedEtcdIn } from '@/lib/answers/arguments/etcd-version';
import { imageVersion } from '@/lib/answers/arguments/image';
import type { ViewContext } from '@/lib/answers/context';
import {
  bumpContents,
  releaseNotes,
  type BumpContents,
  type ReleaseNotes,
} from '@/lib/answers/shared/bump-contents';
import { pinnedBy, type PinnedBy } from '@/lib/answers/shared/pinned-by';
import { scannerRowSchema, scanOf, type ScannerResult } from '@/lib/answers/shared/scanner';
import { ownVerdict, type OwnVerdict } from '@/lib/answers/verdict/own-versions';
import { UserError } from '@/lib/domain/errors';
import { changelogEntrySchema } from '@/lib/domain/etcd-build';
import type { Image } from '@/lib/domain/image';
import { paths } from '@/lib/domain/links';
import { isShippedServer } from '@/lib/domain/pins';
import { isOlder, isPrerelease, minorOf } from '@/lib/domain/version';
import type { Vulnerability } from '@/lib/domain/vulnerability';
import { gapInReview } from '@/lib/rules/checks/not-reviewed';
import { FactIndex } from '@/lib/rules/fact-index';
import { outstandingAgainst } from '@/lib/rules/reported';

export const etcdQuerySchema = z.object({
  version: z.string().describe('An etcd version, in any form'),
  since: z.string().optional().describe('An earlier etcd release, to say what has changed since'),
});
type EtcdQuery = z.infer<typeof etcdQuerySchema>;

function sinceIn(index: FactIndex, version: string, text: string): string {
  const since = releasedEtcdIn(index, text, 'since').version;
  if (!isOlder(version, since)) return since;
  throw new UserError(`since: ${since} is later than ${version}.`, 'bad-request', [
    { label: `${since} since ${version}`, path: paths.etcdSince(since, version) },
  ]);
}

export interface EtcdView {
  version: string;
  release: ReleaseNotes | undefined;
  go: string | null;
  isReviewed: boolean;
  verdict: OwnVerdict;
  /** Records about etcd itself, against this minor, that the catalogue lacks. */
  reported: Vulnerability[];
  since: string | null;
  /** From `since`. Without that, from the last release before it that the catalogue has reviewed. */
  bump: BumpContents | null;
  /** The earlier releases of its minor, newest first. */
  earlier: string[];
  scan: ScannerResult;
  images: Image[];
  pinnedBy: PinnedBy[];
}

export function etcdView(context: ViewContext, query: EtcdQuery): EtcdView {
  const { index } = context;
  const version = etcdVersionIn(index, query.version, 'etcd');
  const since = query.since === undefined ? null : sinceIn(index, version, query.since);
  const verdict = ownVerdict(context, { server: version, client: version });
  const release = index.etcdRelease(version);
  const isReviewed = (each: string): boolean => gapInReview(each, index.facts.reviews) === null;
  const earlier = index.etcdReleases
    .map((each) => each.version)
    .filter((each) => minorOf(each) === minorOf(version) && isOlder(each, version))
    .reverse();
  const from = since ?? (release && (earlier.find(isReviewed) ?? earlier.at(-1)));
  return {
    version,
    release: release && releaseNotes(index, release),
    go: index.etcdBuild(version)?.go ?? null,
    isReviewed: isReviewed(version),
    verdict,
    reported: outstandingAgainst(index, version),
    since,
    bump: from ? bumpContents(index, { role: 'both', from, to: version }) : null,
    earlier: earlier.filter((each) => !isPrerelease(each)),
    scan: scanOf(index, version),
    images: index.facts.images.filter((image) => imageVersion(index, image) === version),
    pinnedBy: pinnedBy(
      context,
      (pin) => pin.version === version && (pin.role === 'client' || isShippedServer(pin)),
    ),
  };
}

const withSince = <T extends z.ZodType>(schema: T, text: string): z.ZodOptional<T> =>
  schema.optional().describe(`With \`since\`: ${text}`);

export const etcdObjectSchema = z.object({
  version: z.string(),
  go: z.string().nullable().describe("The Go of etcd's own build. Null if it is not known"),
  vulnerabilities: z
    .array(scannerRowSchema)
    .describe('What a scanner would report of its Go and modules. These never enter a verdict'),
  gaps: z.array(z.string()).describe('Why `vulnerabilities` may be incomplete'),
  reported: z
    .array(z.object({ id: z.string(), aliases: z.array(z.string()) }))
    .describe('Records about etcd itself, against this minor, that the catalogue has not reviewed'),
  since: withSince(z.string(), 'that version'),
  summary: withSince(z.string(), 'one line on what the bump brings'),
  changes: withSince(
    z.array(z.object({ version: z.string(), ...changelogEntrySchema.shape })),
    "the entries of etcd's changelog, newest release first",
  ),
  withoutChangelog: withSince(z.array(z.string()), 'the releases that `changes` does not cover'),
  clientChanged: withSince(
    z.boolean().nullable(),
    'whether the code of the client or the API differs. Null if it is not known',
  ),
  cleared: withSince(z.array(scannerRowSchema), 'the vulnerabilities that the bump clears'),
});

export function etcdObject(view: EtcdView): z.infer<typeof etcdObjectSchema> {
  const { version, go, scan, reported, since, bump } = view;
  const object = { version, go, vulnerabilities: scan.rows, gaps: scan.gaps, reported };
  if (since === null || bump === null) return object;
  const { summary, releases, clientChanged, cleared } = bump;
  const changes = releases.flatMap((each) =>
    (each.entries ?? []).map((entry) => ({ version: each.version, ...entry })),
  );
  const withoutChangelog = [
    ...(view.release ? [] : [version]),
    ...releases.flatMap((each) => (each.entries ? [] : each.version)),
  ];
  return { ...object, since, summary, changes, withoutChangelog, clientChanged, cleared };
}
