import type { Project } from '@/lib/domain/facts';
import { DEFAULT_PROJECT } from '@/lib/domain/links';
import { serverVersion } from '@/lib/domain/pins';
import type { Release } from '@/lib/domain/release';
import { minorOf } from '@/lib/domain/version';
import { clientCommands } from '@/lib/rules/client/commands';
import type { FactIndex, Line } from '@/lib/rules/fact-index';

/** The pull request that took a branch to exactly this server from an earlier patch of its minor. */
function bumpMergedOn(index: FactIndex, branch: Release, server: string | null): number | null {
  const change = index.facts.changes.find(
    ({ project, line, role, fromVersion, toVersion }) =>
      project === branch.project &&
      line === branch.line &&
      role === 'server' &&
      toVersion === server &&
      fromVersion !== server &&
      minorOf(fromVersion ?? '0') === minorOf(server ?? '0'),
  );
  return branch.kind === 'branch' ? (change?.pullRequest ?? null) : null;
}

/**
 * A project's own commands for a bump, and what is worth knowing about them. A distribution's server
 * gets a command only if the data does not say where its pins are.
 */
export function commandsFor(
  index: FactIndex,
  project: Project,
  line: Line,
  { server, client, entries }: Record<'server' | 'client', string | null> & { entries: string[] },
  pullRequest: number | null,
): { commands: string[]; notes: string[] } {
  const base = line.branch ?? line.newest;
  const forClient = client ? clientCommands(index, base, index.lineModules(base), client) : [];
  if (project.id !== DEFAULT_PROJECT) {
    const hasPlaces = base.pins.some(({ path }) => path !== null);
    const bump = `etcd-skew bump . --project ${project.id} --to ${server ?? ''} --line ${line.name}`;
    return { commands: [...(server && !hasPlaces ? [bump] : []), ...forClient], notes: [] };
  }
  const bumpTo = (to: string): string => `etcd-skew bump . --to ${to} --line ${line.name} --write`;
  const ownBump = [...(server ? [bumpTo(server)] : []), ...entries.map(bumpTo), ...forClient];
  const newestLine = index.lines(project.id).at(-1);
  const master = newestLine?.branch ?? newestLine?.newest;
  const masterServer = master && serverVersion(master);
  const isMaster =
    line === newestLine && line.stable.length === 0 && line.branch?.ref !== `release-${line.name}`;
  if (isMaster || !master || (!server && !client)) return { commands: ownBump, notes: [] };
  if (!masterServer)
    return {
      commands: ownBump,
      notes: [
        "Master's etcd could not be read, so it is not known whether its pull request can be picked.",
      ],
    };

  const basis =
    master.kind === 'branch'
      ? ''
      : ` (going by ${master.ref}, as that line's branch has not been read)`;
  if (minorOf(masterServer) !== minorOf(server ?? client ?? '0')) {
    return {
      commands: ownBump,
      notes: [
        `Master is on etcd ${minorOf(masterServer)}${basis}, so its pull request cannot be picked: this branch needs its own bump.`,
      ],
    };
  }
  const toPick = pullRequest ?? bumpMergedOn(index, master, server);
  if (toPick === null)
    return {
      commands: ownBump,
      notes: [
        `Master is on the same etcd minor${basis}. Give its pull request number for the cherry-pick command.`,
      ],
    };
  return {
    commands: [
      `hack/cherry_pick_pull.sh upstream/release-${line.name} ${toPick}`,
      ...ownBump.slice(server ? 1 : 0),
    ],
    notes: [],
  };
}
