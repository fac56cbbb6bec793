import { z } from 'zod';
import { isPresent, runsOf, unique } from '@/lib/domain/collections';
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
import { pinnedIn } from './pinned-in';
import { nextStepsOf, type NextStep } from './next-step';
import type { ViewContext } from '@/lib/answers/context';
import { listingOf } from '@/lib/answers/pulls/listing';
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
  /** Its newest release comes from the bundled data, though other lines were read from the source. */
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
  /** Only then does a line with no chip have no open pull request. */
  arePullsRead: boolean;
  platformColumns: string[];
  /** The same, or none if no image was read: one column then says so. */
  shownPlatforms: string[];
  ranges: VersionFilter[];
  /** `openOn` names the current lines whose newest release has it. */
  advisories: (VersionFilter & { openOn: string[] })[];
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

const versionsIn = (cells: readonly Cells[], role: Role): string[] =>
  unique(cells.flatMap((each) => pinnedIn(each, role)));

function versionFilters(
  { index }: ViewContext,
  cells: readonly Cells[],
  current: readonly MatrixLine[],
): Pick<Matrix, 'ranges' | 'advisories'> {
  const inUse = { server: versionsIn(cells, 'server'), client: versionsIn(cells, 'client') };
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
    if (role === 'upgrade') return [];
    const versions = inUse[role].filter((version) => affects(advisory, version));
    const openOn = current
      .filter((each) => pinnedIn(each.cells, role).some((version) => versions.includes(version)))
      .map(({ line }) => line);
    return {
      id,
      label: advisoryLabel(advisory),
      role,
      versions,
      openOn: affectsVerdict(advisory) ? openOn : [],
    };
  });
  return { ranges, advisories };
}

/** The Kubernetes versions that a distribution's release runs, unless its tag already says so. */
function kubernetesRemark({ project, ref, kubernetes }: Release): string | null {
  const [first, last = first] = [kubernetes.at(0), kubernetes.at(-1)];
  if (project === DEFAULT_PROJECT || !first || !last) return null;
  if (first !== last) return `Kubernetes ${minorOf(first)}–${minorOf(last)}`;
  return ref.startsWith(`v${first}+`) ? null : `Kubernetes ${first}`;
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
  return runsOf(members, ({ release, ...shown }) => release.kind + JSON.stringify(shown)).map(
    (run) => ({
      refs: run.map(({ release }) => release.ref),
      cells: captioned(run[0].cells),
      isPrerelease: run[0].isPrerelease,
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
      support.text || (newest.date && `released ${formatDay(newest.date)}`),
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
    arePullsRead: listingOf(context, project.repository).state === 'read',
    hasBranches: index.lines(id).some(({ branch }) => branch),
    platformColumns: platformColumns(present),
    shownPlatforms: present.length > 0 ? platformColumns(present) : [],
    ...versionFilters(
      context,
      cells,
      lines.filter(({ over }) => !over),
    ),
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
