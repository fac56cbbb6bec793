import { z } from 'zod';
import { MANAGERS, type SeenCluster } from '@/lib/domain/cluster';
import { remembered, uniqueBy } from '@/lib/domain/collections';
import { findingSchema, NOT_CHECKED, verdictSchema } from '@/lib/domain/finding';
import { INSTALLERS } from '@/lib/domain/installers';
import { isAccountedFor, membersImplied } from '@/lib/domain/membership';
import { counted, listed, sentences, VERDICT_LABELS } from '@/lib/domain/wording';
import { judgeMove } from '@/lib/rules/judge-move';
import { versionsRun, withServer } from '@/lib/rules/state';
import { explainGaps, gapSentence } from '@/lib/rules/gaps';
import { objectionsTo, type Objections } from '@/lib/rules/gate';
import { judgeMembers } from '@/lib/rules/judge-members';
import { sortFindings, worstVerdict } from '@/lib/rules/verdict';
import { reasonSentence } from '@/lib/answers/shared/reason';
import type { ViewContext } from '@/lib/answers/context';
import { adviceFor } from '@/lib/answers/shared/plan/advice';
import { planSchema, type PlanStep } from '@/lib/answers/shared/plan/plan';
import { serverOf } from '@/lib/answers/shared/member-server';
import { rowWithAge, TOO_OLD } from '@/lib/rules/age';
import { writeCluster } from './address';
import { commandsFor, hintFor } from './unseen-etcd';
import { differenceSentence, isOneOfAnyNumber, missingSentence } from './member-sentences';
import { runningOf, type Running } from './running';
import { clusterUpgradeSchema, upgradesOf, type ClusterUpgrade } from './upgrades';
import { answerOnId, reportedIdSchema } from './vulnerabilities';

const clusterSchema = z.object({
  name: z.string(),
  position: z.int().describe('Its place among the clusters as they were given, from 0'),
  kubernetes: z.string().nullable(),
  installer: z.enum(MANAGERS).nullable(),
  members: z
    .array(
      z.object({
        name: z.string(),
        version: z.string(),
        basis: z.enum(['reported', 'tag']).describe("Whether etcd said it, or an image's tag"),
      }),
    )
    .describe('Only the members whose version was seen'),
  unseen: z.array(z.string()).describe('The members whose version was not'),
  complete: z.boolean().describe('Whether every member is accounted for, and showed its version'),
  verdict: verdictSchema,
  summary: z.string(),
  findings: z.array(findingSchema),
  fix: z.string().nullable().describe('What to do, or null if there is nothing to do'),
  plan: planSchema,
  steps: z
    .array(z.string())
    .describe('The fix in parts: the plan, and what is said of each upgrade'),
  target: z.object({
    etcd: z.string().nullable().describe('The etcd that the plan ends on, unless it is built in'),
    release: z.string().nullable().describe('The release that it ends on, if that is another'),
    needsStops: z.boolean().describe('Whether going straight to `etcd` is known-bad'),
  }),
  upgrades: z.array(clusterUpgradeSchema),
  hint: z.string().nullable().describe('The default etcd of its release, if none was seen'),
  commands: z.array(z.string()).describe('What would show an etcd that was not seen'),
  vulnerabilities: z
    .array(reportedIdSchema)
    .describe("Each id in a scanner's report, answered for this cluster"),
  problem: z.string().nullable().describe('Why it could not be read'),
  gaps: z.array(z.string()).describe('What could not be checked'),
});
export type ScannedCluster = z.infer<typeof clusterSchema>;

export const scanSchema = z.object({
  verdict: verdictSchema.describe('The worst of the clusters'),
  summary: z.string(),
  clusters: z.array(clusterSchema).describe('Worst first'),
});
export type Scan = z.infer<typeof scanSchema>;

export const TO_SEE = 'To see it, scan the output of: ';

const MOVES = {
  'known-bad': 'is known-bad',
  unknown: 'could not be checked',
  caution: 'needs care',
  ok: 'has no known obstacle',
} as const;

const TALLY = {
  'known-bad': 'known-bad',
  unknown: 'unknown',
  caution: 'with cautions',
  ok: 'with no known issues',
} as const;

/** All of an answer that depends on versions alone, and so is the same for clusters that run the same. */
type Judgement = Omit<
  ScannedCluster,
  'name' | 'position' | 'members' | 'unseen' | 'complete' | 'problem'
>;

function unseenSentence({ seen, state, cluster }: Running): string {
  const [isNoneSeen, isMissing] = [
    versionsRun(state).length === 0,
    state.servers.some(({ version }) => version === null),
  ];
  if (seen.problem !== null || !isMissing) return '';
  if (isNoneSeen && seen.vulnerabilities.length > 0)
    return "A scanner's report does not say which etcd runs.";
  if (isNoneSeen)
    return INSTALLERS[cluster.installer].hidden ?? 'This output does not show which etcd runs.';
  return missingSentence(seen) || 'Not every member showed its version.';
}

export const upgradeSentence = ({ planned, to, verdict, advice }: ClusterUpgrade): string =>
  sentences(
    `${planned ? `The planned upgrade to ${to}` : `An upgrade to the next Kubernetes minor (${to})`} ${MOVES[verdict]}.`,
    advice,
  );

function targetOf(
  { index }: ViewContext,
  { cluster, state }: Running,
  plan: readonly PlanStep[],
): ScannedCluster['target'] {
  const { etcd: end = null, release = null } = plan.at(-1) ?? {};
  const etcd = INSTALLERS[cluster.installer].setting && end !== cluster.etcd ? end : null;
  const straight =
    etcd &&
    cluster.etcd &&
    judgeMove(index, withServer(state, cluster.etcd), withServer(state, etcd));
  return {
    etcd,
    release: release === cluster.release?.ref ? null : release,
    needsStops: !!straight && straight.verdict === 'known-bad',
  };
}

function judge(context: ViewContext, seen: SeenCluster, etcdAuth: boolean): Judgement {
  const { index } = context;
  const running = runningOf(index, seen, etcdAuth);
  const { state } = running;
  const { gaps, ...now } = judgeMembers(index, state);
  const versions = versionsRun(state);
  const advised = upgradesOf(context, running);
  const planned = advised.filter((each) => each.planned);
  const verdict = worstVerdict([now, ...planned].map((each) => each.verdict));
  const blocked = planned.filter((each) => each.verdict === verdict && verdict !== now.verdict);
  const advice = adviceFor(context, running.cluster, state, now);
  // A cluster gets one plan. An upgrade that its owner is about to make comes before any other.
  const plan = blocked.at(-1)?.own?.plan ?? advice.plan;
  const upgrades = advised.map(({ own, ...upgrade }) => ({
    ...upgrade,
    advice: plan.length > 0 && own ? (own.obstacle ?? '') : upgrade.advice,
  }));
  const [hint, unseen] = [hintFor(index, running), unseenSentence(running)];
  const commands = unseen ? commandsFor(running) : [];
  // An unseen member has a sentence of its own.
  const hasReason =
    (versions.length > 0 &&
      (now.verdict !== 'unknown' ||
        !unseen ||
        now.findings.some(({ id }) => id === NOT_CHECKED))) ||
    now.verdict === 'known-bad';
  const allSteps = [...plan.map(({ text }) => text), ...upgrades.map(upgradeSentence)];
  const show = commands.length > 0 && TO_SEE + commands.join(', or of: ');
  return rowWithAge(index, {
    kubernetes: seen.kubernetes,
    installer: seen.manager,
    verdict,
    summary: sentences(
      // It leads with what to do, unless a planned upgrade is the question.
      blocked.length === 0 && advice.lead,
      ...blocked.map(
        ({ to }) => `The upgrade from v${seen.kubernetes ?? ''} to ${to} ${MOVES[verdict]}.`,
      ),
      blocked.length > 0 && `What it runs now: ${VERDICT_LABELS[now.verdict].toLowerCase()}.`,
      // The first two sentences are the headline, so the cause of the verdict comes next.
      now.verdict === 'unknown' && unseen,
      hasReason && reasonSentence(index, state, now),
      verdict === 'ok' && index.stale && TOO_OLD,
      differenceSentence(seen, versions),
      unseen ? now.verdict !== 'unknown' && unseen : missingSentence(seen),
      isOneOfAnyNumber(seen) &&
        (now.verdict === 'ok' || now.verdict === 'caution') &&
        'Only one member was seen, and any other may run another version.',
      hint?.text,
      versions.length > 0 && gapSentence(gaps),
    ),
    findings: sortFindings(
      index,
      uniqueBy(
        [now, ...planned].flatMap(({ findings }) => findings),
        ({ message }) => message,
      ),
    ),
    fix: sentences(...allSteps, show) || null,
    plan,
    steps: allSteps,
    target: targetOf(context, running, plan),
    upgrades: upgrades.map((each) => rowWithAge(index, each)),
    hint: hint?.version ?? null,
    commands,
    vulnerabilities: seen.vulnerabilities.map((id) => answerOnId(index, state, id)),
    gaps: versions.length > 0 ? explainGaps(gaps) : [],
  });
}

/** Of equal verdicts, more findings of that level come first. */
const weightOf = ({ verdict, findings }: ScannedCluster): number =>
  findings.filter(({ level }) => level === verdict).length;

export function scanView(
  context: ViewContext,
  seen: readonly SeenCluster[],
  etcdAuth: boolean,
): Scan {
  const judgements = new Map<string, Judgement>();
  const clusters = seen.map((cluster, position): ScannedCluster => {
    const { name, problem, caveats } = cluster;
    const judged = remembered(judgements, writeCluster(cluster), () =>
      judge(context, cluster, etcdAuth),
    );
    const members = [...cluster.members, ...membersImplied(cluster)].map((member) => ({
      name: member.name,
      version: serverOf(context.index, member).version,
      basis: member.basis,
    }));
    return {
      name,
      position,
      ...judged,
      members: members.flatMap(({ version, ...rest }) => (version ? { ...rest, version } : [])),
      unseen: members.flatMap((member) => (member.version ? [] : member.name)),
      complete:
        isAccountedFor(cluster) && members.length > 0 && members.every(({ version }) => version),
      summary: sentences(problem, judged.summary, ...caveats),
      problem,
    };
  });
  const byVerdict = verdictSchema.options.map((verdict) => ({
    verdict,
    group: clusters.filter((each) => each.verdict === verdict),
  }));
  const tally = byVerdict.flatMap(({ verdict, group }) =>
    group.length > 0 ? `${group.length} ${TALLY[verdict]}` : [],
  );
  const [only] = clusters.length === 1 ? clusters : [];
  return {
    verdict: worstVerdict(clusters.map(({ verdict }) => verdict)),
    summary: only ? only.summary : `${counted(clusters.length, 'etcd cluster')}: ${listed(tally)}.`,
    clusters: byVerdict.flatMap(({ group }) => group.sort((a, b) => weightOf(b) - weightOf(a))),
  };
}

/** A known-bad member decides the verdict, but accepting its finding must not clear an unseen one. */
export function objectionsToScan({ clusters }: Scan): Objections {
  const { findings, isUnknown } = objectionsTo(clusters);
  const isPartial = clusters.some(({ complete }) => !complete);
  return { findings, isUnknown: isUnknown || isPartial };
}
