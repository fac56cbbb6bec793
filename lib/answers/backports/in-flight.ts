import { z } from 'zod';
import { unique } from '@/lib/domain/collections';
import type { Project } from '@/lib/domain/facts';
import { PROMOTER } from '@/lib/domain/pull';
import { minorOf } from '@/lib/domain/version';
import { listed, sentences } from '@/lib/domain/wording';
import { pinnedVersions, type Goal, type PatchMove, type PlannedLine } from '@/lib/rules/backport';
import {
  IMAGE_STAGES,
  imageProgress,
  isPromotedImage,
  originImage,
  promoterLine,
} from '@/lib/rules/pulls/promotion';
import {
  bringsFix,
  endWarning,
  numbered,
  pullsOn,
  versionBrought,
} from '@/lib/rules/pulls/warnings';
import type { ViewContext } from '@/lib/answers/context';
import { chainOf, imageOf, chainLinkSchema } from '@/lib/answers/pulls/chain';
import { listingOf } from '@/lib/answers/pulls/listing';
import { deadlineText, pullObject } from '@/lib/answers/pulls/pulls';
import { supportOf } from '@/lib/answers/shared/support';

const promotionSchema = z.object({
  stage: z.enum(IMAGE_STAGES),
  proposals: z.array(z.int()).describe('The open pull requests of kubernetes/k8s.io that add it'),
  line: z.string().nullable().describe('The line to add to the promoter file'),
  advice: z.string().describe('What to do, if it is not yet proposed'),
});

/** How far along the bump of one line is. */
export const inFlightSchema = z.object({
  pulls: z.array(z.int()).describe('The open pull requests that would bring its target'),
  chain: z.array(chainLinkSchema).describe('Empty unless it needs a bump, or has merged one'),
  waiting: z.string().describe('What its pull requests wait for, and the days to the deadline'),
  promotion: promotionSchema.nullable().describe('Null unless a promoted image is to be pinned'),
});
export type InFlight = z.infer<typeof inFlightSchema>;

type Entry = PlannedLine & { goal: Goal };

/** The move that the chain follows: the one that is planned, or the one that the branch has made. */
function followedMove({ line, goal, standing, moves, picked }: Entry): PatchMove | undefined {
  const { state, current, target } = standing;
  if (picked) return moves.find(({ role }) => role === goal.role) ?? moves[0];
  if (state !== 'merged' || !line.branch || !current) return undefined;
  const versions = pinnedVersions(line.branch, goal);
  const to = versions.find((each) => minorOf(each ?? '0') === minorOf(current)) ?? versions[0];
  return to ? { role: goal.role, from: current, lowest: target ?? to, to } : undefined;
}

function promotionOf({ index }: ViewContext, entry: Entry, move: PatchMove): InFlight['promotion'] {
  const image = entry.picked && move.role === 'server' ? imageOf({ line: entry.line, move }) : null;
  if (!isPromotedImage(image)) return null;
  const progress = imageProgress(index, image);
  if (progress.stage !== 'released') return { ...progress, line: null, advice: '' };
  const line = promoterLine(index, move.to, image);
  const advice = sentences(
    `Promote the image first, in ${PROMOTER.path} of kubernetes/k8s.io, under "name: etcd".`,
    line
      ? `This line has the digest of ${originImage(move.to)}. The promoter copies from its staging registry, which must hold that digest.`
      : `No digest is given, because ${originImage(move.to)} was not found or not read.`,
  );
  return { ...progress, line, advice };
}

/** A line that has no pull request is worth a warning only while the others are under way. */
function leftOutWarning(
  context: ViewContext,
  project: Project,
  entry: Entry,
  entries: readonly Entry[],
): string[] {
  const { index } = context;
  const hasPull = ({ line, moves }: Entry): boolean =>
    pullsOn(index, project.id, line.name).some((pull) =>
      moves.some((move) => versionBrought(pull, move) !== null),
    );
  const others = entries.filter((other) => other.picked && hasPull(other));
  const isSure = listingOf(context, project.repository).state === 'read';
  if (!isSure || !entry.picked || hasPull(entry) || others.length === 0) return [];
  const names = listed(others.map(({ line }) => line.name));
  return [
    `${entry.line.name} has no pull request for this bump, though ${names} ${others.length > 1 ? 'have' : 'has'} one.`,
  ];
}

export function inFlightOf(
  context: ViewContext,
  project: Project,
  entry: Entry,
  entries: readonly Entry[],
): InFlight & { warnings: string[] } {
  const { index, day } = context;
  const { line, goal, moves, picked, standing } = entry;
  const move = followedMove(entry);
  const open = pullsOn(index, project.id, line.name);
  const objects = open.map((pull) => pullObject(context, project, pull, moves));
  const fixing = moves.find(({ role }) => role === goal.role);
  const pulls = open.filter((pull) => fixing && bringsFix(pull, fixing));
  // What one that lacks the fix waits for would read as a call to approve it.
  const toAmend = open
    .filter((pull) => picked && fixing && pulls.length === 0 && versionBrought(pull, fixing))
    .map(({ number }) => number);
  const isMerged = standing.state === 'merged';
  return {
    pulls: pulls.map(({ number }) => number),
    chain: move ? chainOf(context, { project, line, goal, move, isMerged }) : [],
    waiting: sentences(
      ...objects
        .filter(({ number }) => !toAmend.includes(number))
        .map(({ number, waiting }) => waiting.replace(/^It/, `#${number}`)),
      toAmend.length > 0 &&
        `Push the bump to ${listed(
          toAmend.map((number) => `#${number}`),
          'or',
        )} rather than open another.`,
      picked && deadlineText(day, supportOf(context, line).nextDeadline),
      // The plan's commands follow, and they would open a second one.
      picked &&
        pulls.length > 0 &&
        `The ${goal.role}’s fix is already in ${numbered(pulls)}, so open no other pull request for it.`,
    ),
    promotion: move ? promotionOf(context, entry, move) : null,
    warnings: unique([
      ...objects.flatMap(({ warnings }) => warnings),
      ...leftOutWarning(context, project, entry, entries),
      ...(picked && standing.state === 'needed' ? endWarning(index, line, day) : []),
    ]),
  };
}
