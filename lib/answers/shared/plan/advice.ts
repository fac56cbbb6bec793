import type { Assessment } from '@/lib/domain/finding';
import { sentences } from '@/lib/domain/wording';
import { isAboutVersion } from '@/lib/rules/better-versions';
import type { Cluster } from '@/lib/rules/plan/cluster';
import { clientChanges, flagsToDrop } from '@/lib/rules/plan/preparations';
import { patchInPlace, remedyFor } from '@/lib/rules/plan/remedy';
import { versionsRun, type State } from '@/lib/rules/state';
import { isDormant, isOver } from '@/lib/rules/support';
import { affectsVerdict } from '@/lib/rules/verdict';
import type { ViewContext } from '@/lib/answers/context';
import { planView, prepareStep, type PlanStep } from './plan';
import { behindSentence, patchClause, limitSentence, preparationWords } from './step-words';
import { clausesOf, sentenceOf } from './summary';

export interface Advice {
  plan: PlanStep[];
  /** The plan in one sentence, or why there is none. Empty if nothing is wrong. */
  lead: string;
}

/** Empty unless the plan leaves a line that gets no more releases. `newest` is the cluster's newest member. */
function whyUpgrade(
  { index, day }: ViewContext,
  cluster: Cluster,
  end: Cluster,
  newest?: string,
): string {
  const { release } = cluster;
  const line = release && index.line(release.project, release.line);
  if (!line || line.name === end.release?.line || !isOver(index, line, day)) return '';
  const patch = patchInPlace(index, cluster, newest);
  return sentences(
    `${line.name} ${isDormant(index, line) ? 'seems inactive' : 'is out of support'}, so this plan upgrades from it.`,
    patch && `(To stay on it anyway, ${patchClause(index, patch, 'instead')}.)`,
  );
}

/** What to do about a cluster whose owner named no goal. `state` is all that was seen of it. */
export function adviceFor(
  context: ViewContext,
  cluster: Cluster,
  state: State,
  { verdict, findings }: Assessment,
): Advice {
  const { index, day } = context;
  const newest = versionsRun(state).at(-1);
  const remedy = newest ? remedyFor(index, day, cluster, newest) : null;
  if (newest && !remedy) {
    const lead =
      verdict === 'known-bad'
        ? sentences('The data shows no safe way out.', limitSentence(index, cluster))
        : '';
    return { plan: [], lead };
  }
  const steps = remedy?.steps ?? [];
  const end = steps.at(-1)?.to ?? cluster;
  const first = newest ? flagsToDrop(state, '0', newest) : [];
  // A release's own clients change with it, which the plan has seen to.
  const last = clientChanges(index, state).filter(
    ({ kind }) => !cluster.release || (kind === 'client' && state.installer !== 'other'),
  );
  const titles = (preparations: typeof first): string[] =>
    preparations.map((each) => preparationWords(index, each).title);
  const lead = sentences(
    sentenceOf([...titles(first), ...clausesOf(index, steps), ...titles(last)]),
    verdict === 'ok' && steps.length > 0 && behindSentence(cluster),
  );
  const isStuck = findings.some(
    (each) => each.about === 'server' && affectsVerdict(each) && isAboutVersion(index, each),
  );
  return {
    plan: [
      ...first.map((each) => prepareStep(index, cluster, each)),
      ...(remedy
        ? planView(index, remedy, {
            seen: state,
            whyUpgrade: whyUpgrade(context, cluster, end, newest),
          })
        : []),
      ...last.map((each) => prepareStep(index, end, each)),
    ],
    lead:
      lead || (isStuck ? limitSentence(index, cluster) || 'No later etcd does better yet.' : ''),
  };
}
