import { z } from 'zod';
import { unique } from '@/lib/domain/collections';
import { explainsUnknown, PIN_NOT_BUNDLED, verdictSchema } from '@/lib/domain/finding';
import { isStableTag, serverPins } from '@/lib/domain/pins';
import type { Release } from '@/lib/domain/release';
import { isOlder } from '@/lib/domain/version';
import { sentences } from '@/lib/domain/wording';
import { clusterOf, installerOf } from '@/lib/rules/plan/cluster';
import { soundReleases } from '@/lib/rules/plan/remedy';
import { stateOf } from '@/lib/rules/state';
import { paths } from '@/lib/domain/links';
import type { SnapshotIndex, ViewContext } from '@/lib/answers/context';
import { clausesOf, goesWithoutSaying, sentenceOf } from '@/lib/answers/shared/plan/summary';
import { nameOf } from '@/lib/answers/upgrade/headline';
import { wayFor } from '@/lib/answers/upgrade/way';
import { pinsSentence, reasonWithGaps } from '@/lib/answers/shared/pin-sentences';

/** The first stable release after this one that is known not to be known-bad. */
export function firstNotKnownBad(index: SnapshotIndex, release: Release): Release | undefined {
  const isSound = (each: Release): boolean => {
    const { verdict, findings } = index.assessment(each);
    // The bundled data has no client for any release of k3s, and the answer shows that verdict.
    const lacksOnlyClient =
      findings
        .filter(explainsUnknown)
        .map(({ id }) => id)
        .join() === PIN_NOT_BUNDLED;
    return verdict === 'ok' || verdict === 'caution' || (verdict === 'unknown' && lacksOnlyClient);
  };
  const tags =
    release.kind === 'tag' ? (index.line(release.project, release.line)?.tags ?? []) : [];
  const laterLines = index.lines(release.project).filter(({ name }) => isOlder(release.line, name));
  return (
    tags.slice(tags.indexOf(release) + 1).find((each) => isSound(each) && isStableTag(each)) ??
    laterLines.flatMap(({ stable }) => stable).find(isSound)
  );
}

export const wayOutSchema = z.object({
  ref: z.string().nullable().describe('Null if the data has no such release'),
  verdict: verdictSchema.nullable(),
  servers: z.array(z.string()).describe('The etcd versions that it pins, the default first'),
});
export type WayOut = z.infer<typeof wayOutSchema>;

/** Where users of a known-bad release can go. It is null for any other release. */
export function wayOutOf(index: SnapshotIndex, release: Release): WayOut | null {
  if (index.assessment(release).verdict !== 'known-bad') return null;
  const next = firstNotKnownBad(index, release);
  if (!next) return { ref: null, verdict: null, servers: [] };
  return {
    ref: next.ref,
    verdict: index.assessment(next).verdict,
    servers: unique(serverPins(next).flatMap(({ version }) => version ?? [])),
  };
}

/** The plan for a cluster on a known-bad release. */
export interface ReleasePlan {
  release: string;
  sentence: string;
  /** The first etcd or release that it must go by, where going line by line is not safe. */
  via: string | null;
  path: string;
}

/** Null unless it is a known-bad tag from which a supported release can be reached safely. */
export function releasePlanOf({ index, day }: ViewContext, release: Release): ReleasePlan | null {
  if (release.kind !== 'tag' || index.assessment(release).verdict !== 'known-bad') return null;
  const from = clusterOf({ installer: installerOf(index, release), release });
  for (const goal of soundReleases(index, day, from)) {
    const { steps } = wayFor(index, {
      from,
      goal: { release: goal, kubernetes: null, etcd: null, image: null },
    });
    if (!steps) continue;
    const stop = steps.slice(0, -1).find((step) => !goesWithoutSaying(index, step))?.to;
    return {
      release: goal.ref,
      sentence: sentenceOf(clausesOf(index, steps)),
      via: stop ? (stop.isSet ? `etcd ${stop.etcd ?? ''}` : nameOf(stop)) : null,
      path: paths.upgrade(release.project, release.ref, goal.ref),
    };
  }
  return null;
}

/** A release's headline. It has one remedy: its users' plan if there is one, and otherwise its maintainers' bump. */
export function releaseHeadline(
  context: ViewContext,
  release: Release,
): { sentence: string; planPath: string | null } {
  const { index } = context;
  const [state, assessment] = [stateOf(index, release), index.assessment(release)];
  const plan = releasePlanOf(context, release);
  return plan
    ? {
        sentence: sentences(plan.sentence, reasonWithGaps(index, state, assessment)),
        planPath: plan.path,
      }
    : { sentence: pinsSentence(index, state, assessment), planPath: null };
}
