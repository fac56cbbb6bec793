import { z } from 'zod';
import type { PlannedUpgrade } from '@/lib/domain/cluster';
import { UserError } from '@/lib/domain/errors';
import { findingSchema, verdictSchema } from '@/lib/domain/finding';
import { INSTALLERS } from '@/lib/domain/installers';
import { DEFAULT_PROJECT, withQuery } from '@/lib/domain/links';
import { serverVersion } from '@/lib/domain/pins';
import { minorOf, minorsBetween, shiftMinor } from '@/lib/domain/version';
import { sentences } from '@/lib/domain/wording';
import { judgeState } from '@/lib/rules/judge-state';
import { versionsRun, withKubernetes } from '@/lib/rules/state';
import {
  assess,
  affectsVerdict,
  findingsNewIn,
  isKnownBad,
  worstVerdict,
} from '@/lib/rules/verdict';
import { reasonSentence } from '@/lib/answers/shared/reason';
import type { ViewContext } from '@/lib/answers/context';
import type { PlanStep } from '@/lib/answers/shared/plan/plan';
import type { UpgradeQuery } from '@/lib/answers/upgrade/question';
import { judgeUpgrade } from '@/lib/answers/upgrade/upgrade';
import { type Running } from './running';

export const clusterUpgradeSchema = z.object({
  to: z.string().describe('A release, or a Kubernetes minor'),
  planned: z
    .boolean()
    .describe("Whether kubeadm's plan offers it. Only then does it count towards the verdict"),
  verdict: verdictSchema.describe('Of the move, as `/upgrade` gives it'),
  findings: z.array(findingSchema),
  advice: z.string(),
  path: z.string().nullable().describe('The page that judges it step by step'),
});
export type ClusterUpgrade = z.infer<typeof clusterUpgradeSchema>;

/** `own` has the upgrade's plan and its obstacle apart. `advice` words both together. */
export type AdvisedUpgrade = ClusterUpgrade & {
  own?: { plan: PlanStep[]; obstacle: string | null };
};
type Judged = Omit<AdvisedUpgrade, 'planned'>;

const unjudged = (to: string, advice: string): Judged => ({
  to,
  verdict: 'unknown',
  findings: [],
  advice,
  path: null,
});

/** The worst answer of the upgrade check, over the members' versions, with and without an etcd override. */
function worstUpgrade(
  context: ViewContext,
  { seen, state, cluster }: Running,
  to: string,
  questionFor: (etcd: string) => UpgradeQuery,
): Judged {
  try {
    const queries = versionsRun(state)
      .map(questionFor)
      .flatMap((query): UpgradeQuery[] => {
        if (!cluster.isSet || query.etcd === undefined) return [query];
        return [{ ...query, override: '1' }, ...(seen.isOverridden ? [] : [query])];
      });
    const answers = queries.map((question): Judged => {
      const query = { ...question, ...(state.etcdAuth && { etcdAuth: '1' as const }) };
      const { verdict, findings, headline, plan, obstacle } = judgeUpgrade(context, query);
      return {
        to,
        verdict,
        findings,
        advice: headline[0] ?? '',
        path: withQuery('/upgrade', query),
        own: { plan, obstacle },
      };
    });
    const worst = worstVerdict(answers.map(({ verdict }) => verdict));
    return (
      answers.find(({ verdict }) => verdict === worst) ?? unjudged(to, 'Its etcd is not known.')
    );
  } catch (error) {
    if (error instanceof UserError) return unjudged(to, error.message);
    throw error;
  }
}

/** Where no Kubernetes release brings an etcd, the cluster arrives with the one that it has. */
function keepingEtcd({ index }: ViewContext, { state }: Running, minor: string): Judged {
  const after = withKubernetes(index, state, minor);
  const arrival = judgeState(index, after);
  const added = findingsNewIn(arrival.findings, judgeState(index, state).findings);
  const against = arrival.findings.filter(
    (each) => isKnownBad(each) || (affectsVerdict(each) && added.includes(each)),
  );
  const { verdict, findings } = assess(index, against, false);
  const advice = sentences(
    'This upgrade does not change its etcd.',
    verdict !== 'ok' && reasonSentence(index, after, { verdict, findings }),
  );
  return { to: minor, verdict, findings, advice, path: null };
}

function plannedUpgrade(context: ViewContext, running: Running, plan: PlannedUpgrade): Judged {
  const { seen, state } = running;
  const [from, to] = [`v${seen.kubernetes ?? ''}`, `v${plan.kubernetes}`];
  if (minorsBetween(seen.kubernetes ?? '0', plan.kubernetes) > 1)
    return unjudged(to, 'An upgrade cannot skip a minor.');
  const target = context.index.release(DEFAULT_PROJECT, to);
  const isAsPinned =
    target && context.index.release(DEFAULT_PROJECT, from) && serverVersion(target) === plan.etcd;
  const { etcd: brought } = plan;
  if (brought === null || isAsPinned) {
    const external = state.installer === 'external' ? '1' : undefined;
    return worstUpgrade(context, running, to, (etcd) => ({
      project: DEFAULT_PROJECT,
      from,
      to,
      etcd,
      external,
    }));
  }
  // The plan knows better than the data, which may lack the release.
  return versionsRun(state).every((each) => each === brought)
    ? { ...keepingEtcd(context, running, plan.kubernetes), to }
    : worstUpgrade(context, running, to, (etcd) => ({
        project: DEFAULT_PROJECT,
        from:
          etcd === brought ? (versionsRun(state).find((each) => each !== brought) ?? etcd) : etcd,
        to: brought,
      }));
}

/** With no sign of an installer, an upgrade may bring Kubernetes' pin or leave etcd as it is. */
function eitherWay(context: ViewContext, running: Running, move: Judged, minor: string): Judged {
  const kept = keepingEtcd(context, running, minor);
  const { to, path, findings } = move;
  if (move.verdict === 'known-bad' && kept.verdict === 'known-bad') return move;
  if (move.verdict === 'known-bad') {
    const advice = `If an installer brings Kubernetes' own etcd with it: ${move.own?.obstacle ?? move.advice}`;
    return { to, path, findings, verdict: 'caution', advice };
  }
  if (kept.verdict === 'ok') return move;
  return {
    to,
    path,
    findings,
    verdict: worstVerdict([move.verdict, kept.verdict === 'known-bad' ? 'unknown' : kept.verdict]),
    advice: `If the cluster keeps its etcd: ${reasonSentence(context.index, running.state, kept)}`,
  };
}

function nextMinor(context: ViewContext, running: Running, minor: string): Judged {
  const { seen, release, state, cluster } = running;
  const isExternal = state.installer === 'external';
  // Talos and kOps number their own releases, and a Kubernetes upgrade leaves Talos' etcd alone.
  const installer = INSTALLERS[cluster.installer];
  const project = installer.moveKubernetes ? null : installer.project;
  const line = context.index.line(project ?? DEFAULT_PROJECT, minor);
  if (!line) return unjudged(minor, `The data has no ${minor} release.`);
  if (seen.manager === 'vendor' || seen.manager === 'kops' || seen.manager === 'other')
    return unjudged(minor, 'The etcd that comes with it is not known.');
  if (project === null) return keepingEtcd(context, running, minor);
  const from = release?.ref ?? seen.release ?? `v${seen.kubernetes ?? ''}`;
  const to = line.newest.ref;
  const external = isExternal ? '1' : undefined;
  const move = worstUpgrade(context, running, to, (etcd) => ({
    project,
    from,
    to,
    etcd,
    external,
  }));
  return cluster.installer === 'unknown' ? eitherWay(context, running, move, minor) : move;
}

/** The upgrades that kubeadm's plan offers, and the next Kubernetes minor if none of them is that. */
export function upgradesOf(context: ViewContext, running: Running): AdvisedUpgrade[] {
  const { seen, state } = running;
  if (seen.kubernetes === null || versionsRun(state).length === 0) return [];
  const minor = shiftMinor(seen.kubernetes, 1);
  const isPlanned = seen.plans.some(({ kubernetes }) => minorOf(kubernetes) === minor);
  const isPartlySeen = state.servers.some(({ version }) => version === null);
  return [
    ...seen.plans.map((plan) => ({ ...plannedUpgrade(context, running, plan), planned: true })),
    ...(isPlanned ? [] : [{ ...nextMinor(context, running, minor), planned: false }]),
  ].map((upgrade) =>
    isPartlySeen && upgrade.verdict !== 'known-bad'
      ? {
          ...unjudged(upgrade.to, 'Not every member was seen.'),
          planned: upgrade.planned,
          path: upgrade.path,
        }
      : upgrade,
  );
}
