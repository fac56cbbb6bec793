import { z } from 'zod';
import { indexBy } from '@/lib/domain/collections';
import type { Project } from '@/lib/domain/facts';
import { DATA_STALE, NOT_CHECKED, type Finding } from '@/lib/domain/finding';
import { paths, withQuery } from '@/lib/domain/links';
import { clientPin, serverVersion } from '@/lib/domain/pins';
import type { Release } from '@/lib/domain/release';
import { whyUnknown } from '@/lib/domain/stored-codes';
import { counted, listed, NOT_BUNDLED } from '@/lib/domain/wording';
import type { Line } from '@/lib/rules/fact-index';
import { isOver, unseenLines } from '@/lib/rules/support';
import { isKnownBad } from '@/lib/rules/verdict';
import { backportsView } from '@/lib/answers/backports/backports';
import type { BackportLine } from '@/lib/answers/backports/schema';
import type { BumpPlan } from '@/lib/answers/backports/bump-plan';
import type { ViewContext } from '@/lib/answers/context';
import { cachedBySnapshot } from '@/lib/answers/snapshot-cache';
import { chipSchema, chipsOf } from '@/lib/answers/pulls/chips';
import { releasePlanOf } from '@/lib/answers/release/way-out';
import { openFindings } from '@/lib/answers/shared/risk';

export const nextStepSchema = z.object({
  action: z
    .enum(['bump', 'release', 'upgrade', 'no-fix', 'unknown', 'none'])
    .describe('`release` means that the fix is merged; `no-fix`, that no bump can be planned'),
  text: z.string(),
  detail: z.string().nullable().describe('What a bump clears, or what else to know'),
  servers: z.array(z.string()).describe('For a bump, the etcd servers to move to'),
  client: z.string().nullable().describe('For a bump, the etcd client to move to'),
  clears: z.array(z.string()).describe('For a bump, the ids of the open findings that it clears'),
  release: z.string().nullable().describe('For an upgrade, the release to move to'),
  path: z.string().nullable().describe('The page that has the plan or the reason'),
  pulls: z.array(chipSchema).describe('The open pull requests that move a pin of the line'),
});
export type NextStep = z.infer<typeof nextStepSchema>;

const step = (action: NextStep['action'], text: string, rest?: Partial<NextStep>): NextStep => ({
  action,
  text,
  detail: null,
  servers: [],
  client: null,
  clears: [],
  release: null,
  path: null,
  pulls: [],
  ...rest,
});

/** Such as `3.6.14`, `3.6.14 and 3.5.33` or `3.5.33, client 3.5.1`. */
export const bumpTargets = ({ servers, client }: Pick<NextStep, 'servers' | 'client'>): string =>
  [listed(servers), client && !servers.includes(client) && `client ${client}`]
    .filter(Boolean)
    .join(', ');

/** Such as `fixes all 3 problems`. */
function fixesText(fixed: number, open: number): string {
  if (fixed < open || open === 0) return `fixes ${fixed} of ${counted(open, 'problem')}`;
  return ['fixes the problem', 'fixes both problems'][open - 1] ?? `fixes all ${open} problems`;
}

function bumpStep({ index }: ViewContext, line: Line, plan: BumpPlan, path: string): NextStep {
  // A plan starts from the branch, which may have cleared some of the release's findings already.
  const openIn = (release: Release): Finding[] => openFindings(index.assessment(release).findings);
  const open = openIn(line.branch ?? line.newest);
  const where = open.length === openIn(line.newest).length ? '' : ' left on the branch';
  const { servers, client } = plan;
  const isCleared = ({ id }: Finding): boolean => plan.clears.some((each) => each.id === id);
  const clears = open.filter(isCleared).map(({ id }) => id);
  const added = openFindings(plan.introduces).length;
  const detail = [
    fixesText(clears.length, open.length) + where,
    added > 0 && `adds ${counted(added, 'new one')}`,
    open.some((finding) => isKnownBad(finding) && !isCleared(finding)) && 'stays known-bad',
    plan.availability === 'missing' && 'image not published',
  ];
  return step('bump', `Bump to ${bumpTargets(plan)}`, {
    detail: detail.filter(Boolean).join(', '),
    servers,
    client,
    clears,
    path,
  });
}

/** For a known-bad line that gets no more patches: the release that its users should move to. */
function upgradeStep(context: ViewContext, { newest }: Line): NextStep | null {
  const plan = releasePlanOf(context, newest);
  if (!plan) return null;
  const { release, via, path } = plan;
  return step('upgrade', `Upgrade to ${release}`, {
    detail: via && `via ${via}`,
    release,
    path,
  });
}

function unknownStep({ project, newest }: Line, findings: readonly Finding[]): NextStep {
  const path = paths.release(project, newest.ref);
  const unchecked = findings.find(({ id }) => id === NOT_CHECKED);
  if (unchecked) return step('unknown', 'Read Kubernetes too', { detail: unchecked.label, path });
  return newest.pins.map(whyUnknown).includes('kubernetes-missing')
    ? step('unknown', 'Read Kubernetes too', { detail: `its release is ${NOT_BUNDLED}`, path })
    : step('unknown', 'Check the etcd pin', { detail: 'its version could not be read', path });
}

/** Puts a line's entry in Backports into a few words. It judges nothing again. */
function stepFrom(context: ViewContext, line: Line, backport: BackportLine): NextStep {
  const { verdict, findings } = context.index.assessment(line.newest);
  // Backports lists a line in development only when it is asked for.
  const lines = backport.support.state === 'development' ? line.name : null;
  const path = `${withQuery('/backports', { project: line.project, lines })}#line-${line.name}`;
  if (unseenLines(context.index, line.project, context.day).includes(line.name))
    return step('unknown', 'Refresh the data', {
      detail:
        backport.plan && backport.recommended
          ? `then check for etcd ${backport.recommended}`
          : 'stable releases are missing',
    });
  if (backport.plan) return bumpStep(context, line, backport.plan, path);
  if (backport.state === 'merged')
    return step('release', 'Await a release', {
      detail: `the fix is merged on ${line.branch?.ref ?? line.name}`,
      path,
    });
  const lacksOnlyClient =
    whyUnknown(clientPin(line.newest)) === 'not-bundled' && serverVersion(line.newest) !== null;
  if (backport.state === 'unknown' || (verdict === 'unknown' && !lacksOnlyClient))
    return unknownStep(line, findings);
  if (findings.some(({ id }) => id === DATA_STALE))
    return step('unknown', 'Refresh the data', { detail: 'it is too old to rule out a problem' });
  if (openFindings(findings).length === 0)
    return verdict === 'ok'
      ? step('none', 'No bump needed')
      : step('none', 'No server bump needed', { detail: 'client not checked' });
  const text = backport.state === 'needed' ? 'No bump can be planned' : 'No etcd bump fixes it';
  return upgradeStep(context, line) ?? step('no-fix', text, { path });
}

/** By line. An ended line has a step only if it is known-bad or has an open pull request. */
export const nextStepsOf = cachedBySnapshot(
  (context: ViewContext, project: Project): ReadonlyMap<string, NextStep | null> => {
    const lines = context.index.lines(project.id);
    const live = lines
      .filter((line) => !isOver(context.index, line, context.day))
      .map(({ name }) => name);
    const backports = indexBy(
      live.length > 0
        ? backportsView(context, { project: project.id, lines: live.join() }).lines
        : [],
      ({ line }) => line,
    );
    return new Map(
      lines.map((line) => {
        const backport = live.includes(line.name) ? backports.get(line.name) : undefined;
        const pulls = chipsOf(context, project, line, backport?.plan ? backport.pulls : null);
        const idle = pulls.length > 0 ? step('none', 'Gets no more releases') : null;
        const next = backport ? stepFrom(context, line, backport) : upgradeStep(context, line);
        const shown = next ?? idle;
        return [line.name, shown && { ...shown, pulls }];
      }),
    );
  },
);
