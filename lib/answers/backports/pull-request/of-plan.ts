import type { Signature } from '@/lib/document/report';
import type { Project } from '@/lib/domain/facts';
import { DEFAULT_PROJECT } from '@/lib/domain/links';
import { isOlder } from '@/lib/domain/version';
import { bumped, clientTarget, type Bump } from '@/lib/rules/bump';
import type { FactIndex, Line } from '@/lib/rules/fact-index';
import { isMaintained, supportState } from '@/lib/rules/support';
import type { ViewContext } from '@/lib/answers/context';
import { bumpFor } from '@/lib/answers/backports/bump-plan';
import type { BackportLine } from '@/lib/answers/backports/schema';
import { pullRequestText, type PullRequestText } from './text';

/** Whether a line has left the default branch, as far as the data shows. */
export function hasReleaseBranch(
  index: FactIndex,
  project: string,
  name: string,
  day: string,
): boolean {
  const line = index.line(project, name);
  if (line?.branch) return line.branch.ref.startsWith('release-');
  // Some distributions release their newest line from the default branch.
  if (project === DEFAULT_PROJECT && line && supportState(index, line, day) !== 'development')
    return true;
  return index.lines(project).some((each) => isOlder(name, each.name));
}

export const newerReleaseLines = (
  index: FactIndex,
  project: string,
  name: string,
  day: string,
): Line[] =>
  index
    .lines(project)
    .filter((line) => isOlder(name, line.name) && isMaintained(index, line, day))
    .filter((line) => hasReleaseBranch(index, project, line.name, day));

/**
 * The pull requests of one line's plan, as `bump` and `bump --client` write them. The client has its
 * own, unless the project keeps it in step with the server.
 */
export function pullRequestsOf(
  { index, day }: ViewContext,
  project: Project,
  { line: name, plan, support }: BackportLine,
  signature: Signature,
): PullRequestText[] {
  const before = plan && index.release(project.id, plan.base);
  if (!before) return [];
  const servers = bumpFor(
    before,
    plan.bumps.flatMap(({ role, from, to }) =>
      role === 'client' ? [] : { role: 'server', from, to },
    ),
  );
  const isInStep = clientTarget(before, servers) === plan.client;
  const bumps: Bump[] = isInStep ? [servers] : [servers, { servers: [], client: plan.client }];
  const place = {
    project,
    releaseLine: hasReleaseBranch(index, project.id, name, day) ? name : null,
    hasEnded: support.state === 'ended',
    development: index.lines(project.id).at(-1),
    newerLines: newerReleaseLines(index, project.id, name, day),
    freeze: plan.timing.freeze,
    modules: index.lineModules(before),
  };
  return bumps.flatMap((bump) => {
    const after = { ...before, ...bumped(before, bump) };
    return pullRequestText(index, { ...place, before, after }, signature) ?? [];
  });
}
