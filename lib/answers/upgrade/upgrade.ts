import { z } from 'zod';
import { vendorGaps } from '@/lib/answers/arguments/release';
import { projectIn, type ViewContext } from '@/lib/answers/context';
import { planSchema, planView } from '@/lib/answers/shared/plan/plan';
import { patchClause } from '@/lib/answers/shared/plan/step-words';
import { uniqueBy } from '@/lib/domain/collections';
import { findingSchema, verdictSchema, type Finding } from '@/lib/domain/finding';
import { minorOf } from '@/lib/domain/version';
import { counted, sentences, VERDICT_LABELS } from '@/lib/domain/wording';
import { rowWithAge, TOO_OLD, withAge } from '@/lib/rules/age';
import type { FactIndex } from '@/lib/rules/fact-index';
import { explainGaps, findingsOfGaps, gapSentence, type Gap } from '@/lib/rules/gaps';
import type { Objections } from '@/lib/rules/gate';
import {
  etcdOf,
  isApart,
  judgeCluster,
  minorsOffered,
  type Cluster,
} from '@/lib/rules/plan/cluster';
import { moveAsAsked } from '@/lib/rules/plan/planner';
import { patchInPlace } from '@/lib/rules/plan/remedy';
import { isRollback, judgePath, judgeStep } from '@/lib/rules/plan/step';
import { INSTALLER_KINDS, isIncomplete } from '@/lib/rules/state';
import { supportState } from '@/lib/rules/support';
import { assess, countsAgainst, worstVerdict } from '@/lib/rules/verdict';
import { bumpSchema, bumpsOf } from '@/lib/answers/shared/bump-contents';
import { ALL_CLEAR, nameOf, worstSentence } from './headline';
import { questionIn, type Question, type UpgradeQuery } from './question';
import { adviceOnStep, recommendedStops, wayFor, waySentence } from './way';

const stepSchema = z.object({
  from: z.string(),
  to: z.string(),
  before: z.string().nullable().describe('The etcd server before the step'),
  after: z.string().nullable(),
  client: z.string().nullable().describe('The etcd client after the step'),
  externalMinimum: z.string().nullable(),
  verdict: verdictSchema,
  findings: z.array(findingSchema),
  safe: z.boolean().describe('Whether some choice of patches makes this step without a finding'),
  installFirst: z.string().nullable(),
  advice: z.string(),
  complete: z.boolean().describe('False if a version could not be read'),
});

const arrivalSchema = z.object({
  verdict: verdictSchema,
  findings: z.array(findingSchema),
  servers: z.array(z.string().nullable()).describe('The default first'),
  client: z.string().nullable(),
  apiserverClients: z
    .array(z.object({ kubernetes: z.string(), version: z.string().nullable() }))
    .describe("Where `client` is not kube-apiserver's: the client of each Kubernetes release"),
  kubernetes: z.array(z.string()),
  installer: z.enum(INSTALLER_KINDS).nullable(),
  etcdAuth: z.boolean(),
});

export const upgradeSchema = z.object({
  project: z.string(),
  from: z.string(),
  to: z.string(),
  etcd: z.string().nullable(),
  verdict: verdictSchema.describe(
    'Of the move: its rules, its losses, and known-bad versions on the way',
  ),
  summary: z.string(),
  headline: z
    .array(z.string())
    .describe('The summary in parts: the move, the arrival, and what was not checked'),
  obstacle: z.string().nullable().describe('The worst thing about the move, in a sentence'),
  findings: z.array(findingSchema),
  plan: planSchema,
  steps: z.array(stepSchema).describe('The move as it was asked'),
  recommended: z.array(z.string()).describe('The stops of the plan, the start included'),
  bumps: z
    .array(bumpSchema)
    .describe('Between two etcd versions: what changes, and whether client code does'),
  gaps: z.array(z.string()).describe('What could not be checked'),
  between: z.enum(['releases', 'etcd']).describe('What `from`, `to` and the stops name'),
  rollback: z.boolean(),
  kubernetes: z.string().nullable().describe('The Kubernetes version that the cluster runs'),
  toKubernetes: z.string().nullable().describe('The one that it ends on, if that is another'),
  override: z.boolean().describe("Whether `etcd` is set in the installer's config"),
  arrival: arrivalSchema.describe('What the cluster then runs, judged as `/verdict` does'),
  overall: verdictSchema.describe('The worse of the move and the arrival'),
});
export type Upgrade = z.infer<typeof upgradeSchema>;

/** How to clear the cautions that a cluster is left with. Empty if no one change of etcd does. */
function clearingSentence(index: FactIndex, end: Cluster, cautions: readonly Finding[]): string {
  const patch = patchInPlace(index, end);
  if (!patch) return '';
  const left = judgeCluster(index, patch.to).findings.map(({ id }) => id);
  const count = cautions.filter(({ id }) => !left.includes(id)).length;
  const which = count < cautions.length ? `${count} of them` : count > 1 ? 'them' : 'it';
  return count > 0 ? `To clear ${which}, ${patchClause(index, patch, 'afterwards')}.` : '';
}

/** How the cluster ends up: after the plan, if that leaves another etcd than the move as it was asked. */
function arrivalSentence(index: FactIndex, asked: Cluster, planned = asked): string {
  const isAsAsked = etcdOf(planned) === etcdOf(asked);
  const end = isAsAsked ? asked : planned;
  const { verdict, findings } = judgeCluster(index, end);
  const where = isAsAsked
    ? `On arrival at ${nameOf(asked)}`
    : `After the plan, on etcd ${etcdOf(planned) ?? ''}`;
  if (verdict === 'ok') return `${where}: no known issues.`;
  const cautions = uniqueBy(findings.filter(countsAgainst), ({ id }) => id);
  const [worst] = cautions;
  // What is known-bad or unknown at the end is part of the move, and has been told with it.
  if (verdict !== 'caution' || !worst) return `${where}: ${VERDICT_LABELS[verdict].toLowerCase()}.`;
  return sentences(
    `${where}: ${counted(cautions.length, 'caution')} left open (${cautions.length > 1 ? 'the worst is ' : ''}${worst.label}).`,
    clearingSentence(index, end, cautions),
  );
}

/** A cluster that arrives on an ended line has further to go, whatever its etcd. */
function endedSentence({ index, day }: ViewContext, { release }: Cluster): string {
  const line = release && index.line(release.project, release.line);
  return line && supportState(index, line, day) === 'ended'
    ? `The ${line.name} line is out of support.`
    : '';
}

/** For a release that states only its default Kubernetes, another one can be neither refused nor vouched for. */
const kubernetesGaps = ({ from, goal }: Question): Gap[] =>
  [from, goal].flatMap(({ release, kubernetes }): Gap[] =>
    release &&
    kubernetes &&
    !(minorsOffered(release) ?? release.kubernetes.map(minorOf)).includes(kubernetes)
      ? [{ kind: 'kubernetes', subject: release.ref }]
      : [],
  );

function arrivalOf(index: FactIndex, end: Cluster): Upgrade['arrival'] {
  const { state, verdict, findings } = judgeCluster(index, end);
  const { servers, client, apiserverClients, kubernetes, installer, kubeadm, etcdAuth } = state;
  return {
    verdict,
    findings,
    servers: servers.map(({ version }) => version),
    client: client ?? null,
    apiserverClients: [...apiserverClients],
    kubernetes: [...kubernetes],
    installer: kubeadm || installer === null ? installer : 'other',
    etcdAuth,
  };
}

/** The answer whatever the age of the data, for a scan to build on. */
export function judgeUpgrade(context: ViewContext, query: UpgradeQuery): Upgrade {
  const { index } = context;
  const project = projectIn(context, query.project);
  const question = questionIn(index, project, query);
  const { from, goal } = question;
  const steps = moveAsAsked(index, from, goal).map((step) => ({
    ...step,
    ...judgeStep(index, step),
  }));
  const end = steps.at(-1)?.to ?? from;
  const path = judgePath(index, steps);
  const ofVendor = isApart(from) ? [] : vendorGaps(query.from, query.to);
  const gaps = [...ofVendor, ...kubernetesGaps(question), ...path.gaps];
  const { verdict, findings } = assess(
    index,
    [...path.findings, ...findingsOfGaps(ofVendor)],
    path.verdict === 'unknown',
  );
  const way = ofVendor.length > 0 ? null : wayFor(index, question);
  const obstacle = sentences(...explainGaps(ofVendor), worstSentence(index, steps)) || null;
  const move = sentences(obstacle, way && waySentence(index, way)) || ALL_CLEAR;
  const headline = [
    move,
    sentences(arrivalSentence(index, end, way?.steps?.at(-1)?.to), endedSentence(context, end)),
    gapSentence(gaps),
  ].filter(Boolean);
  const arrival = arrivalOf(index, end);
  return {
    project: project.id,
    from: nameOf(from),
    to: nameOf(end),
    etcd: from.release && from.etcd,
    verdict,
    summary: sentences(...headline),
    headline,
    obstacle,
    findings,
    plan: way?.steps ? planView(index, { goal, steps: way.steps }) : [],
    steps: steps.map((step, at) => {
      const { state } = judgeCluster(index, step.to);
      return {
        from: nameOf(step.from),
        to: nameOf(step.to),
        before: etcdOf(step.from),
        after: etcdOf(step.to),
        client: state.client ?? null,
        externalMinimum: state.kubeadm?.minimum ?? null,
        verdict: step.verdict,
        findings: step.findings,
        ...adviceOnStep(index, way?.steps ?? null, step, steps[at + 1]),
        complete: etcdOf(step.from) !== null && !isIncomplete(state),
      };
    }),
    recommended: recommendedStops(way?.steps ?? way?.instead ?? steps),
    gaps: explainGaps(gaps),
    bumps: from.release ? [] : bumpsOf(index, [{ role: 'server', from: from.etcd, to: end.etcd }]),
    between: from.release ? 'releases' : 'etcd',
    rollback: isRollback(index, { action: 'upgrade', from, to: end }),
    kubernetes: from.kubernetes,
    toKubernetes: goal.kubernetes === from.kubernetes ? null : goal.kubernetes,
    override: from.isSet,
    arrival,
    overall: worstVerdict([verdict, arrival.verdict]),
  };
}

export function upgradeView(context: ViewContext, query: UpgradeQuery): Upgrade {
  const { index } = context;
  const view = judgeUpgrade(context, query);
  if (!index.stale) return view;
  const move = withAge(index, view);
  const headline = [...view.headline, ...(view.overall === 'ok' ? [TOO_OLD] : [])];
  return {
    ...move,
    summary: sentences(...headline),
    headline,
    steps: view.steps.map((step) => rowWithAge(index, step)),
    arrival: rowWithAge(index, view.arrival),
    overall: worstVerdict([move.verdict, view.overall]),
  };
}

/** Both the move and where it arrives. */
export const objectionsToUpgrade = ({ findings, steps, arrival }: Upgrade): Objections => ({
  findings: [...findings, ...arrival.findings],
  isUnknown: !steps.every(({ complete }) => complete),
});
