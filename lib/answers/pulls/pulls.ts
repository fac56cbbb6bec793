import { z } from 'zod';
import type { Project } from '@/lib/domain/facts';
import { findingSchema, verdictSchema } from '@/lib/domain/finding';
import { pullRequestUrl } from '@/lib/domain/links';
import { CLA_SIGNED, isHold, LABELS, type Pull } from '@/lib/domain/pull';
import { compareVersions } from '@/lib/domain/version';
import { counted, daysBetween, formatDay, listed, sentences } from '@/lib/domain/wording';
import type { PatchMove } from '@/lib/rules/backport';
import { freezeOf } from '@/lib/rules/freeze';
import { nameGaps } from '@/lib/rules/gaps';
import { judgePull, pullVerdict } from '@/lib/rules/pulls/judge-pull';
import { movesOf, movesText, type PinMove } from '@/lib/rules/pulls/moves';
import {
  awaitedImages,
  STAGE_LABELS,
  stageOf,
  STAGES,
  usesProw,
  WAITS,
  waitsOf,
  type Wait,
} from '@/lib/rules/pulls/stage';
import { endWarning, pullsOn, pullWarnings } from '@/lib/rules/pulls/warnings';
import { fixableGoals, movesOn } from '@/lib/answers/shared/goals';
import type { ViewContext } from '@/lib/answers/context';
import { supportOf } from '@/lib/answers/shared/support';
import { listingOf, listingSchema } from './listing';

const movedPinSchema = z.object({
  from: z.string().nullable().describe('Null if it could not be read'),
  to: z.string().nullable(),
});
type MovedPin = z.infer<typeof movedPinSchema>;

export const pullObjectSchema = z.object({
  number: z.int(),
  url: z.string(),
  title: z.string().describe('As its author wrote it'),
  line: z.string(),
  branch: z.string(),
  client: movedPinSchema.nullable().describe('Null if it does not move'),
  server: movedPinSchema.nullable().describe('Null if it does not move'),
  otherServers: z.array(movedPinSchema).describe('Those that move for other Kubernetes minors'),
  moves: z.string().describe('The moves in words, with the pins as the files write them'),
  verdict: verdictSchema.describe('Of what its branch would pin, and of what it introduces'),
  stage: z.enum(STAGES),
  waitsFor: z.array(z.enum(WAITS)),
  waiting: z.string().describe('What it waits for, in words'),
  freeze: z.string().nullable().describe('Why a code freeze may apply to its line'),
  deadline: z.string().nullable().describe("Its line's next cherry-pick deadline"),
  introduced: z.array(findingSchema),
  resolved: z.array(findingSchema),
  notChecked: z.string().describe('The side checks that could not be made; empty if all were'),
  warnings: z.array(z.string()),
  worstWarning: z.string().nullable().describe('In a few words, such as `stops short at 3.6.12`'),
});
export type PullObject = z.infer<typeof pullObjectSchema>;

export const pullsSchema = z.object({
  project: z.string(),
  summary: z.string(),
  listing: listingSchema,
  pulls: z.array(pullObjectSchema).describe('Newest line first'),
});
export type Pulls = z.infer<typeof pullsSchema>;

export { STAGE_LABELS };

const versionsOf = ({ from, to }: PinMove): MovedPin => ({
  from: from?.version ?? null,
  to: to?.version ?? null,
});

function waitingText({ index }: ViewContext, pull: Pull, waits: readonly Wait[]): string {
  const words: Record<Wait, string> = {
    author: 'its author to finish the draft',
    hold: `a hold to be lifted (${pull.labels.filter(isHold).join(', ')})`,
    cla: `the contributor agreement (${CLA_SIGNED})`,
    rebase: 'a rebase',
    image: `its image ${listed(awaitedImages(index, pull))} to become pullable`,
    review: 'review',
    approval: 'approval',
    'release-managers': `a release manager to add the label ${LABELS.pickApproved}`,
  };
  const waitingFor = (known: readonly Wait[]): string | false =>
    known.length > 0 && `It waits for ${listed(known.map((wait) => words[wait]))}.`;
  if (usesProw(index, pull))
    return waitingFor(waits) || 'It has every label that it needs to merge.';
  return sentences(
    waitingFor(waits.filter((wait) => wait !== 'review')) || 'It is open.',
    'Whether it has been approved is not known, as GitHub’s reviews are not read.',
  );
}

/** The day is named, because a link or a pasted text is read later. */
export const deadlineText = (day: string, deadline: string | null): string =>
  deadline
    ? `Next cherry-pick deadline: ${formatDay(deadline)}, ${counted(daysBetween(day, deadline), 'day')} away as of ${formatDay(day)}.`
    : '';

/** `wanted` is what its line needs. By default that is all that a patch would clear. */
export function pullObject(
  context: ViewContext,
  project: Project,
  pull: Pull,
  wanted?: readonly PatchMove[],
): PullObject {
  const { index, day } = context;
  const { number, title, branch } = pull;
  const line = index.line(project.id, pull.line);
  const moves = movesOf(pull);
  const movesIn = (role: PinMove['role']): MovedPin[] =>
    moves.filter((move) => move.role === role && !move.entryFor).map(versionsOf);
  const [server = null, ...otherServers] = movesIn('server');
  const { introduced, notReviewed, resolved, gaps } = judgePull(index, pull);
  const waitsFor = waitsOf(index, pull);
  const needed = wanted ?? (line ? movesOn(context, line, fixableGoals(context, line)) : []);
  const blocking = introduced.filter((each) => !notReviewed.includes(each));
  const warnings = [
    ...pullWarnings(index, pull, needed, blocking),
    ...(line ? endWarning(index, line, day) : []).map((text) => ({
      brief: 'may be too late for a patch',
      text,
    })),
  ];
  return {
    number,
    url: pullRequestUrl(project.repository, number),
    title,
    line: pull.line,
    branch,
    client: movesIn('client')[0] ?? null,
    server,
    otherServers: [...otherServers, ...moves.filter(({ entryFor }) => entryFor).map(versionsOf)],
    moves: movesText(pull),
    verdict: pullVerdict(index, pull),
    stage: stageOf(waitsFor),
    waitsFor,
    waiting: waitingText(context, pull, waitsFor),
    freeze: line ? freezeOf(index, line, day) : null,
    deadline: line ? supportOf(context, line).nextDeadline : null,
    introduced,
    resolved,
    notChecked: nameGaps(gaps),
    warnings: warnings.map(({ text }) => text),
    worstWarning: warnings[0]?.brief ?? null,
  };
}

export function pullsView(context: ViewContext, project: Project): Pulls {
  const listing = listingOf(context, project.repository);
  const pulls = pullsOn(context.index, project.id)
    .sort((a, b) => compareVersions(b.line, a.line))
    .map((pull) => pullObject(context, project, pull));
  const count = `${counted(pulls.length, 'open pull request moves', 'open pull requests move')} an etcd pin.`;
  const isCounted = listing.state === 'read' || pulls.length > 0;
  const summary = sentences(
    isCounted &&
      (pulls.length > 0 ? count : 'No open pull request was found that moves an etcd pin.'),
    listing.text,
  );
  return { project: project.id, summary, listing, pulls };
}
