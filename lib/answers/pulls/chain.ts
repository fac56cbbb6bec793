import { z } from 'zod';
import { unique } from '@/lib/domain/collections';
import type { Project } from '@/lib/domain/facts';
import { olderMinorEntries } from '@/lib/domain/kubeadm-map';
import { DEFAULT_PROJECT, paths, pullRequestUrl } from '@/lib/domain/links';
import { serverPins } from '@/lib/domain/pins';
import { PROMOTER, type Pull } from '@/lib/domain/pull';
import type { Release } from '@/lib/domain/release';
import { isOlder, minorOf } from '@/lib/domain/version';
import { formatDay, listed } from '@/lib/domain/wording';
import { siblingImage } from '@/lib/rules/availability';
import { isInGoal, pinnedVersions, type Goal, type PatchMove } from '@/lib/rules/backport';
import type { Line } from '@/lib/rules/fact-index';
import { imageProgress, isPromotedImage } from '@/lib/rules/pulls/promotion';
import { stageOf, waitsOf } from '@/lib/rules/pulls/stage';
import { bringsFix, pullsOn } from '@/lib/rules/pulls/warnings';
import { isRegistryFailing, type ViewContext } from '@/lib/answers/context';
import { listingOf } from './listing';
import { STAGE_LABELS } from './pulls';

const linkSchema = z.object({
  label: z.string(),
  path: z.string().nullable().describe('Its page here, if it has one'),
  url: z.string().nullable().describe('Its address on GitHub, if it has one'),
});
type StepLink = z.infer<typeof linkSchema>;

export const chainLinkSchema = z.object({
  step: z.enum(['etcd', 'image', 'master', 'pull-request', 'merged', 'released']),
  label: z.string(),
  state: z
    .enum(['done', 'current', 'to-do', 'not-needed', 'unknown'])
    .describe('`current` is the first step that is known to be left'),
  text: z.string(),
  links: z.array(linkSchema),
});
export type ChainLink = z.infer<typeof chainLinkSchema>;
type Progress = Pick<ChainLink, 'state' | 'text'> & Partial<Pick<ChainLink, 'links'>>;

/** One line's way to one etcd patch. */
export interface Journey {
  project: Project;
  line: Line;
  goal: Goal;
  /** From what the line's newest release pins, to the patch that it is to get or has merged. */
  move: PatchMove;
  isMerged: boolean;
}

const pullLink = ({ id, repository }: Project, number: number): StepLink => ({
  label: `#${number}`,
  path: paths.pull(id, number),
  url: pullRequestUrl(repository, number),
});

function etcdProgress({ index }: ViewContext, { move: { to } }: Journey): Progress {
  const date = index.etcdRelease(to)?.date;
  const links = [{ label: to, path: paths.etcd(to), url: null }];
  return date
    ? { state: 'done', text: formatDay(date), links }
    : { state: 'unknown', text: 'not among the known releases', links };
}

/** The image that the line is to pin, or has merged. */
export function imageOf({ line, move }: Pick<Journey, 'line' | 'move'>): string | null {
  const base = line.branch ?? line.newest;
  const pins = [...serverPins(base), ...olderMinorEntries(base)];
  const merged = pins.find(({ version }) => version === move.to);
  const old = pins.find(({ version }) => minorOf(version ?? '0') === minorOf(move.to));
  return merged ? merged.image : siblingImage(old?.image, move.to);
}

function imageStep(context: ViewContext, journey: Journey): Progress {
  const { index } = context;
  if (journey.project.packaging !== 'image' || journey.move.role === 'client')
    return { state: 'not-needed', text: 'no image changes' };
  // A tag with a build date or a revision is known only once a pull request names it.
  const pinned = pullsOn(index, journey.project.id, journey.line.name)
    .flatMap(({ after }) => serverPins(after))
    .find(({ version }) => version === journey.move.to);
  const image = pinned?.image ?? imageOf(journey);
  const { stage, proposals } = imageProgress(index, image);
  const isSeenMissing = index.image(image) && !isRegistryFailing(context, image);
  const links = proposals.map((number) => ({
    label: `k8s.io#${number}`,
    path: null,
    url: pullRequestUrl(PROMOTER.repository, number),
  }));
  const absent = isPromotedImage(image) ? 'not promoted' : 'not published';
  const proposalsRead = listingOf(context, PROMOTER.repository).state === 'read';
  return {
    pullable: { state: 'done', text: 'pullable' },
    promoted: isSeenMissing
      ? { state: 'to-do', text: 'promoted, but not pullable yet' }
      : { state: 'done', text: 'promotion merged; download not tested' },
    proposed: { state: 'to-do', text: 'promotion proposed', links },
    released: {
      state: 'to-do',
      text: isPromotedImage(image) && proposalsRead ? `${absent}, and not proposed` : absent,
    },
    unknown: { state: 'unknown', text: image ? 'not read' : 'its name is not known yet' },
  }[stage] as Progress;
}

function openProgress(context: ViewContext, project: Project, pulls: readonly Pull[]): Progress {
  const { state } = listingOf(context, project.repository);
  const stages = pulls.map((pull) => STAGE_LABELS[stageOf(waitsOf(context.index, pull))]);
  const links = pulls.map(({ number }) => pullLink(project, number));
  if (pulls.length > 0) return { state: 'to-do', text: listed(unique(stages)), links };
  if (state === 'read') return { state: 'to-do', text: 'no pull request with the fix' };
  return { state: 'unknown', text: state === 'not-read' ? 'not read' : 'none when last read' };
}

/** The merged change that brought the fix to a branch. It may be from before the branch was cut. */
function fixingChange(
  { index }: ViewContext,
  { project, goal }: Journey,
  branch: Release,
): Progress {
  const change = index.facts.changes
    .filter((each) => each.project === project.id && each.line === branch.line)
    .sort((a, b) => a.position - b.position)
    .findLast(
      ({ role, fromVersion, toVersion }) =>
        role === goal.role && isInGoal(fromVersion, goal) && !isInGoal(toVersion, goal),
    );
  return {
    state: 'done',
    text: change ? formatDay(change.date) : `on ${branch.ref}`,
    links: change?.pullRequest ? [pullLink(project, change.pullRequest)] : [],
  };
}

/** A fix goes to the default branch first, unless that is on another etcd minor. */
function masterStep(context: ViewContext, journey: Journey): Progress {
  const { index } = context;
  const { project, line, goal, move } = journey;
  const development = index.lines(project.id).at(-1);
  const master = development?.branch;
  if (!master) return { state: 'unknown', text: 'branches were not read' };
  if (development === line) return { state: 'not-needed', text: 'this is that branch' };
  const versions = pinnedVersions(master, goal);
  const same = versions.find((version) => minorOf(version ?? '0') === minorOf(move.to));
  if (!same && versions.includes(null)) return { state: 'unknown', text: 'could not read' };
  if (!same) return { state: 'not-needed', text: 'on another etcd minor' };
  if (!isOlder(same, move.lowest)) return fixingChange(context, journey, master);
  const pulls = pullsOn(index, project.id, master.line).filter((pull) => bringsFix(pull, move));
  return openProgress(context, project, pulls);
}

/** etcd released → image → default branch → this branch's pull request → merged → released. */
export function chainOf(context: ViewContext, journey: Journey): ChainLink[] {
  const { project, line, move, isMerged } = journey;
  const pulls = pullsOn(context.index, project.id, line.name).filter((pull) =>
    bringsFix(pull, move),
  );
  const merge = isMerged && line.branch ? fixingChange(context, journey, line.branch) : null;
  const defaultBranch = context.index.lines(project.id).at(-1)?.branch?.ref ?? 'default branch';
  // Bundled data cannot say what has happened since it was made.
  const left: Progress =
    line.newest.origin === 'baseline' && !line.branch
      ? { state: 'unknown', text: 'not read' }
      : { state: 'to-do', text: '' };
  const steps: [ChainLink['step'], string, Progress][] = [
    ['etcd', 'etcd released', etcdProgress(context, journey)],
    [
      'image',
      project.id === DEFAULT_PROJECT ? 'Image promoted' : 'Image',
      imageStep(context, journey),
    ],
    ['master', `On ${defaultBranch}`, masterStep(context, journey)],
    [
      'pull-request',
      'Pull request',
      merge ? { ...merge, text: '' } : openProgress(context, project, pulls),
    ],
    ['merged', 'Merged', merge ? { ...merge, links: [] } : left],
    ['released', 'Released', merge ? { state: 'to-do', text: 'with the next patch' } : left],
  ];
  // Once the bump has merged, only its release is waited for. Before that, an unknown step may be.
  const current = steps.findIndex(([step, , { state }]) =>
    merge ? step === 'released' : state === 'to-do' && step !== 'merged' && step !== 'released',
  );
  return steps.map(([step, label, progress], at) => ({
    step,
    label,
    links: [],
    ...progress,
    ...(at === current && { state: 'current' }),
  }));
}
