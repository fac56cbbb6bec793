import { z } from 'zod';
import { isPresent, remembered, runsOf, unique } from '@/lib/domain/collections';
import type { Project } from '@/lib/domain/facts';
import { levelSchema } from '@/lib/domain/finding';
import { DEFAULT_PROJECT } from '@/lib/domain/links';
import { clientPin, isStableTag, serverPins } from '@/lib/domain/pins';
import { platformColumns } from '@/lib/domain/platform';
import type { Release } from '@/lib/domain/release';
import { minorOf } from '@/lib/domain/version';
import { formatDay } from '@/lib/domain/wording';
import { advisoryLabel } from '@/lib/rules/checks/advisories';
import { membersOf, type Line } from '@/lib/rules/fact-index';
import { rulesBetween } from '@/lib/rules/judge-move';
import { affects, describeRange, inRange, knownBadRanges } from '@/lib/rules/ranges';
import { hasSchedule, isOver } from '@/lib/rules/support';
import { affectsVerdict } from '@/lib/rules/verdict';
import { captioned, type CaptionedCells } from './captions';
import { cellsOf, type Cells, type PlatformCells } from '@/lib/answers/shared/cells';
import { headlineParts, type Headline } from './headline';
import { nextStepsOf, type NextStep } from './next-step';
import type { ViewContext } from '@/lib/answers/context';
import { cachedBySnapshot } from '@/lib/answers/snapshot-cache';
import { pack, type Packed } from '@/lib/domain/packed';
import { storedRelease, type ReleaseObject } from '@/lib/answers/shared/release-object';
import { supportOf, type Support } from '@/lib/answers/shared/support';

type Role = 'client' | 'server';

export const hazardSchema = z
  .object({
    from: z.string(),
    to: z.string(),
    fromLine: z.string(),
    level: levelSchema,
    reason: z.string(),
    more: z.int(),
  })
  .describe("What stands in the way from the previous line's newest release to this line's");

/** Consecutive tags that show the same cells, oldest first. */
export interface Batch {
  refs: string[];
  cells: CaptionedCells;
  isPrerelease: boolean;
  /** Batches of one line have the same key if their pins, platforms and verdict are the same. */
  runKey: string;
}

export interface MatrixLine {
  line: string;
  support: Support;
  /** It has ended, or it is dormant in a project that publishes no support dates. */
  over: boolean;
  nextStep: NextStep | null;
  newest: { ref: string; isPrerelease: boolean };
  /** What is said under the newest release's name, such as how long it is supported. */
  remarks: string[];
  /** It is still the bundled one, though other lines have been read. */
  isBundledAmongRead: boolean;
  cells: CaptionedCells;
  /** The branch head. It is ahead if it pins something that no release of the line has yet. */
  head: { ref: string; cells: CaptionedCells; isAhead: boolean } | null;
  hazard: z.infer<typeof hazardSchema> | null;
  /** Oldest first. */
  tags: Batch[];
}

/** An advisory or a known-bad range, with the versions in the matrix that it covers. */
export interface VersionFilter {
  id: string;
  label: string;
  role: Role;
  versions: string[];
}

/** Everything the matrix can show, so that filtering needs no request. */
export interface Matrix {
  project: Pick<Project, 'id' | 'name' | 'clientIsApiserver'>;
  headline: Headline;
  hasSchedule: boolean;
  hasBranches: boolean;
  platformColumns: string[];
  /** The same, or none if no image was read: one column then says so. */
  shownPlatforms: string[];
  ranges: VersionFilter[];
  advisories: VersionFilter[];
  /** Where the platforms of its images were read from. */
  bases: PlatformCells['basis'][];
  /** Newest first, with the lines that are over after all the others. */
  lines: MatrixLine[];
}

const shippedPins = (release: Release): string =>
  JSON.stringify([clientPin(release), ...serverPins(release)].map((pin) => pin?.raw));

function hazardOf({ index }: ViewContext, { previous, newest }: Line): MatrixLine['hazard'] {
  const [worst, ...others] = previous
    ? rulesBetween(index, previous.newest, newest).filter(affectsVerdict)
    : [];
  if (!previous || !worst) return null;
  return {
    from: previous.newest.ref,
    to: newest.ref,
    fromLine: previous.name,
    level: worst.level,
    reason: worst.label,
    more: others.length,
  };
}

function versionFilters(
  { index }: ViewContext,
  cells: readonly Cells[],
): Pick<Matrix, 'ranges' | 'advisories'> {
  const inUse = {
    server: unique(cells.flatMap(({ servers }) => servers.flatMap(({ version }) => version ?? []))),
    client: unique(
      cells.flatMap(({ client, apiserverClients }) =>
        [client, ...apiserverClients].flatMap((cell) => cell?.version ?? []),
      ),
    ),
  };
  const ranges = (['server', 'client'] as const).flatMap((role) =>
    knownBadRanges(index.advisories, role).map((range) => ({
      id: `${role}-${describeRange(range).replace(/[ –]/g, '-')}`,
      label: describeRange(range),
      role,
      versions: inUse[role].filter((version) => inRange(version, range)),
    })),
  );
  const advisories = index.advisories.flatMap((advisory) => {
    const { id, appliesTo: role } = advisory;
    return role === 'upgrade'
      ? []
      : {
          id,
          label: advisoryLabel(advisory),
          role,
          versions: inUse[role].filter((version) => affects(advisory, version)),
        };
  });
  return { ranges, advisories };
}

/** The Kubernetes versions that a distribution's release runs, unless its tag already says so. */
function kubernetesRemark({ project, ref, kubernetes }: Release): string | null {
  const [first, last = first] = [kubernetes.at(0), kubernetes.at(-1)];
  if (project === DEFAULT_PROJECT || !first || !last) return null;
  if (first !== last) return `Kubernetes\u00a0${minorOf(first)}–${minorOf(last)}`;
  return ref.startsWith(`v${first}+`) ? null : `Kubernetes\u00a0${first}`;
}

const isPrereleaseTag = (release: Release): boolean =>
  release.kind === 'tag' && !isStableTag(release);

function batchesOf(context: ViewContext, project: Project, line: Line): Batch[] {
  let earlier: string[] = [];
  const members = membersOf(line).map((release) => {
    const cells = cellsOf(context, project, release, earlier);
    if (isStableTag(release)) earlier = unique([...earlier, ...cells.platforms.present]);
    return { release, cells, isPrerelease: isPrereleaseTag(release) };
  });
  const runKeys = new Map<string, string>();
  const runKeyOf = ({ verdict, client, servers, platforms }: Cells): string =>
    remembered(
      runKeys,
      JSON.stringify([verdict, client?.text, servers.map(({ text }) => text), platforms]),
      () => String(runKeys.size),
    );
  return runsOf(members, ({ release, ...shown }) => release.kind + JSON.stringify(shown)).map(
    (run) => ({
      refs: run.map(({ release }) => release.ref),
      cells: captioned(run[0].cells),
      isPrerelease: run[0].isPrerelease,
      runKey: runKeyOf(run[0].cells),
    }),
  );
}

function lineOf(context: ViewContext, project: Project, line: Line): MatrixLine {
  const { newest, branch } = line;
  const batches = batchesOf(context, project, line);
  const cellsAt = ({ ref }: Release): CaptionedCells => {
    const batch = batches.find(({ refs }) => refs.includes(ref));
    if (!batch) throw new RangeError(`line ${line.name} has no ${ref}`);
    return batch.cells;
  };
  const isAhead = shippedPins(branch ?? newest) !== shippedPins(newest);
  // The line in development always shows its branch: it is where every bump lands first.
  const showsHead = branch && branch !== newest && (isAhead || !branch.ref.includes(line.name));
  const support = supportOf(context, line);
  const isBundledAmongRead =
    newest.origin === 'baseline' &&
    context.index.lines(project.id).some((each) => each.newest.origin !== 'baseline');
  return {
    line: line.name,
    support,
    over: isOver(context.index, line, context.day),
    nextStep: nextStepsOf(context, project).get(line.name) ?? null,
    newest: { ref: newest.ref, isPrerelease: isPrereleaseTag(newest) },
    remarks: [
      support.text || (newest.date && formatDay(newest.date)),
      kubernetesRemark(newest),
    ].filter(isPresent),
    isBundledAmongRead,
    cells: cellsAt(newest),
    head: showsHead ? { ref: branch.ref, cells: cellsAt(branch), isAhead } : null,
    hazard: hazardOf(context, line),
    tags: branch ? batches.slice(0, -1) : batches,
  };
}

export const matrixOf = cachedBySnapshot((context: ViewContext, project: Project): Matrix => {
  const { index } = context;
  const lines = index
    .lines(project.id)
    .toReversed()
    .map((line) => lineOf(context, project, line))
    .sort((a, b) => Number(a.over) - Number(b.over));
  const cells = lines
    .flatMap((line) => [...line.tags, line, line.head ?? line])
    .map((each) => each.cells);
  const present = cells.flatMap(({ platforms }) => platforms.present);
  const { id, name, clientIsApiserver } = project;
  return {
    project: { id, name, clientIsApiserver },
    headline: headlineParts(context, project),
    hasSchedule: hasSchedule(index, id),
    hasBranches: index.lines(id).some(({ branch }) => branch),
    platformColumns: platformColumns(present),
    shownPlatforms: present.length > 0 ? platformColumns(present) : [],
    ...versionFilters(context, cells),
    bases: unique(cells.flatMap(({ platforms }) => platforms.basis ?? [])),
    lines,
  };
});

export const packedMatrixOf = cachedBySnapshot(
  (context: ViewContext, project: Project): Packed<Matrix> => pack(matrixOf(context, project)),
);

/** The releases that the rows stand for, by ref. */
export const rowReleasesOf = cachedBySnapshot(
  (context: ViewContext, project: Project): ReadonlyMap<string, ReleaseObject> =>
    new Map(
      context.index
        .lines(project.id)
        .flatMap(({ newest, branch }) => [newest, branch ?? newest])
        .map((release) => [release.ref, storedRelease(context, project, release)]),
    ),
);
