import { z } from 'zod';
import { isPresent } from '@/lib/domain/collections';
import type { Finding } from '@/lib/domain/finding';
import { INSTALLERS } from '@/lib/domain/installers';
import { DEFAULT_PROJECT, withQuery } from '@/lib/domain/links';
import { sentences } from '@/lib/domain/wording';
import type { FactIndex } from '@/lib/rules/fact-index';
import { etcdOf, type Cluster } from '@/lib/rules/plan/cluster';
import { explainSteps } from '@/lib/rules/plan/explain';
import { flagsToDrop, preparationsFor, type Preparation } from '@/lib/rules/plan/preparations';
import type { Remedy } from '@/lib/rules/plan/remedy';
import { removesSetting } from '@/lib/rules/plan/step';
import type { State } from '@/lib/rules/state';
import { preparationWords, settingLeftSentence, stepWords, type StepWords } from './step-words';
import { capital } from './summary';

const planStepSchema = z.object({
  action: z.enum(['upgrade', 'set-etcd', 'downgrade-etcd', 'prepare']),
  release: z.string().nullable().describe('The release that the cluster runs after the step'),
  etcd: z.string().nullable().describe('The etcd that it runs after the step'),
  kubernetes: z.string().nullable().describe('Its Kubernetes, where the release does not say'),
  override: z.boolean().describe("Whether that etcd is then set in the installer's config"),
  removesOverride: z.literal(true).optional().describe('The user takes their own etcd setting out'),
  title: z.string(),
  details: z.array(z.string()).describe('Why, and how. Backticks mark what is typed'),
  text: z.string().describe('The title and the details together'),
  clears: z.array(z.string()).describe('The ids of the findings that it clears or avoids'),
  preparesFor: z
    .array(z.string())
    .describe('The ids of the findings that a `prepare` step is about'),
  path: z.string().nullable().describe('The page that asks for the rest of the plan'),
});
export type PlanStep = z.infer<typeof planStepSchema>;

export const planSchema = z
  .array(planStepSchema)
  .describe('The steps to take, in order. Empty if there is nothing to do, or no safe way');

function planStep(action: PlanStep['action'], after: Cluster, words: StepWords): PlanStep {
  const title = capital(words.title);
  const details = words.details.filter((each): each is string => Boolean(each));
  return {
    action,
    release: after.release?.ref ?? null,
    etcd: etcdOf(after),
    kubernetes: after.kubernetes,
    override: after.isSet,
    title,
    details,
    text: sentences(`${title}.`, ...details),
    clears: [],
    preparesFor: [],
    path: null,
  };
}

function findingsBehind(preparation: Preparation): Finding[] {
  if (preparation.kind === 'image') return preparation.losses;
  return preparation.kind === 'condition' ? [preparation.note] : [];
}

export const prepareStep = (
  index: FactIndex,
  cluster: Cluster,
  preparation: Preparation,
): PlanStep => ({
  ...planStep('prepare', cluster, preparationWords(index, preparation)),
  preparesFor: findingsBehind(preparation).map(({ id }) => id),
});

const flag = (isOn: boolean): string | null => (isOn ? '1' : null);

/** The Upgrade page that asks how to get from one cluster to another. `toEtcd` makes that end's etcd part of the question. */
function questionPath(from: Cluster, end: Cluster, toEtcd: boolean): string {
  const { release, kubernetes, installer } = from;
  const { project, setting } = INSTALLERS[installer];
  const shared = {
    override: flag(from.isSet),
    external: flag(installer === 'external'),
    kubernetes,
    etcdAuth: flag(from.etcdAuth),
  };
  // Naming the end's etcd says that the user will do what the plan does on the way.
  const hasMoreToDo = !end.isSet && (from.isSet || end.kubernetes !== kubernetes);
  if (release && end.release)
    return withQuery('/upgrade', {
      project: release.project,
      from: release.ref,
      to: end.release.ref,
      etcd: from.etcd,
      ...shared,
      toKubernetes: end.kubernetes === kubernetes ? null : end.kubernetes,
      toEtcd: toEtcd || hasMoreToDo ? etcdOf(end) : null,
    });
  return withQuery('/upgrade', {
    project: (setting && project) ?? DEFAULT_PROJECT,
    from: from.etcd,
    to: end.image ?? end.etcd,
    ...shared,
  });
}

/** What is known of a plan that nobody asked for by its end. */
interface Unasked {
  /** It has the flags that members were seen with. */
  seen: State;
  /** Why the plan leaves the cluster's release, said at the first step. */
  whyUpgrade: string;
}

/** A plan in words, each step after what it needs first. */
export function planView(index: FactIndex, { goal, steps }: Remedy, unasked?: Unasked): PlanStep[] {
  const end = steps.at(-1)?.to;
  if (!end) return [];
  return explainSteps(index, steps).flatMap((explained) => {
    const { step, next, findings, clears, avoids } = explained;
    const { from, to } = step;
    const flags = unasked ? flagsToDrop(unasked.seen, etcdOf(from) ?? '0', etcdOf(to) ?? '0') : [];
    // The answer to a move that was asked names the rules that it breaks already.
    const words = stepWords(index, explained, {
      namesRule: !!unasked,
      aside: step === steps[0] && unasked?.whyUpgrade,
    });
    const details = [...words.details, !next && settingLeftSentence(index, end)];
    return [
      ...[...preparationsFor(index, findings, etcdOf(to)), ...flags].map((each) =>
        prepareStep(index, from, each),
      ),
      {
        ...planStep(step.action, to, { ...words, details }),
        ...(removesSetting(step) && { removesOverride: true as const }),
        clears: [...clears, ...avoids].map(({ id }) => id),
        path: next ? questionPath(to, end, isPresent(goal.etcd)) : null,
      },
    ];
  });
}
