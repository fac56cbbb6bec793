import type { Project } from '@/lib/domain/facts';
import { DEFAULT_PROJECT } from '@/lib/domain/links';
import { serverVersion } from '@/lib/domain/pins';
import type { Release } from '@/lib/domain/release';
import { isOlder, minorOf, versionRank } from '@/lib/domain/version';
import type { FactIndex, Line } from '@/lib/rules/fact-index';

function clientModules(index: FactIndex, version: string): string[] {
  const commit = index.etcdRelease(version)?.commit ?? `v${version}`;
  if (isOlder(version, '3.4.0')) return [`github.com/coreos/etcd v${version}`];
  // 3.4 has no valid module version, so it is pinned by commit.
  if (isOlder(version, '3.5.0')) return [`go.etcd.io/etcd ${commit}`];
  const modules = ['api/v3', 'client/pkg/v3', 'client/v3', 'pkg/v3', 'server/v3'].map(
    (name) => `${name} v${version}`,
  );
  const before36 =
    minorOf(version) === '3.5'
      ? [`raft/v3 v${version}`, `client/v2 v2.305.${versionRank(version)[2]}`]
      : [];
  return [...modules, ...before36].map((module) => `go.etcd.io/etcd/${module}`);
}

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
 * Kubernetes' own commands for a bump, and what is worth knowing about them. Another project gets
 * a command only if the data does not say where its pins are.
 */
export function commandsFor(
  index: FactIndex,
  project: Project,
  line: Line,
  { server, client, entries }: Record<'server' | 'client', string | null> & { entries: string[] },
  pullRequest: number | null,
): { commands: string[]; notes: string[] } {
  if (project.id !== DEFAULT_PROJECT) {
    const hasPlaces = (line.branch ?? line.newest).pins.some(({ path }) => path !== null);
    const bump = `etcd-skew bump . --project ${project.id} --to ${server ?? ''} --line ${line.name}`;
    return { commands: server && !hasPlaces ? [bump] : [], notes: [] };
  }
  const bumpTo = (to: string): string => `etcd-skew bump . --to ${to} --line ${line.name} --write`;
  const ownBump = [
    ...(server ? [bumpTo(server)] : []),
    ...entries.map(bumpTo),
    ...(client
      ? [
          ...clientModules(index, client).map((module) => `hack/pin-dependency.sh ${module}`),
          'hack/update-vendor.sh',
        ]
      : []),
  ];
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
