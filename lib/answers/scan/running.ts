import type { SeenCluster } from '@/lib/domain/cluster';
import { uniqueBy } from '@/lib/domain/collections';
import { INSTALLERS } from '@/lib/domain/installers';
import { DEFAULT_PROJECT } from '@/lib/domain/links';
import { isAccountedFor } from '@/lib/domain/membership';
import { serverVersion } from '@/lib/domain/pins';
import type { Release } from '@/lib/domain/release';
import { minorOf } from '@/lib/domain/version';
import { apiserverClientsIn } from '@/lib/rules/apiserver';
import type { FactIndex } from '@/lib/rules/fact-index';
import { clusterOf, kindOf, type Cluster } from '@/lib/rules/plan/cluster';
import { stateOf, stateOfVersions, versionsRun, type Server, type State } from '@/lib/rules/state';
import { serverOf } from '@/lib/answers/shared/member-server';

/** A cluster as the rules take it. */
export interface Running {
  seen: SeenCluster;
  /** Its installer's release, if the data has it. */
  release: Release | undefined;
  state: State;
  /** As the planner takes it: by its oldest member. */
  cluster: Cluster;
}

function releaseOf(
  index: FactIndex,
  seen: SeenCluster,
  project: string | null,
): Release | undefined {
  const { kubernetes, release } = seen;
  if (project === DEFAULT_PROJECT) return index.release(project, `v${kubernetes ?? ''}`);
  if (project === null) return undefined;
  if (release !== null) return index.release(project, release);
  // A kubelet of k0s does not say which re-release it is. That matters only if their pins differ.
  const alike = index
    .lines(project)
    .flatMap(({ tags }) => tags.filter(({ ref }) => ref.startsWith(`v${kubernetes ?? ''}+`)));
  return uniqueBy(alike, serverVersion).length === 1 ? alike[0] : undefined;
}

function clusterSeen(seen: SeenCluster, release: Release | undefined, state: State): Cluster {
  const installer = seen.manager ?? 'unknown';
  const { upgrade, setting, moveKubernetes } = INSTALLERS[installer];
  const [etcd = null] = versionsRun(state);
  // Only an etcd that is its release's own is sure to be replaced by the next release.
  const mayStay =
    seen.isOverridden ||
    !release ||
    versionsRun(state).some((each) => each !== serverVersion(release));
  const known = installer === 'unknown' ? null : (release ?? null);
  const minor = moveKubernetes && seen.kubernetes ? minorOf(seen.kubernetes) : null;
  return clusterOf({
    installer,
    release: known,
    kubernetes: known ? minor : seen.kubernetes,
    etcd,
    image: state.servers.find(({ version }) => version === etcd)?.image ?? null,
    isSet: mayStay && setting !== null && upgrade !== 'leaves',
    etcdAuth: state.etcdAuth,
  });
}

const UNSEEN: Server = { version: null, image: null, kubernetes: [] };

export function runningOf(index: FactIndex, seen: SeenCluster, etcdAuth: boolean): Running {
  const installer = seen.manager ?? 'unknown';
  const release = releaseOf(index, seen, INSTALLERS[installer].project);
  const known = uniqueBy(
    seen.members.map((member) => serverOf(index, member)),
    (server) => JSON.stringify(server),
  );
  const servers = known.length > 0 && isAccountedFor(seen) ? known : [...known, UNSEEN];
  const around =
    release && release.project !== DEFAULT_PROJECT
      ? stateOf(index, release)
      : stateOfVersions(index, {
          server: known.find(({ version }) => version)?.version ?? null,
          kubernetes: seen.kubernetes ?? undefined,
          installer: kindOf(installer),
        });
  const state: State = {
    ...around,
    ...(seen.kubernetes && { kubernetes: [seen.kubernetes, ...seen.olderKubernetes] }),
    // Where the newest kube-apiserver is Kubernetes' own build, so are the older ones.
    apiserverClients:
      around.apiserverClients.length > 0
        ? [...around.apiserverClients, ...apiserverClientsIn(index, seen.olderKubernetes)]
        : [],
    servers,
    etcdAuth: around.etcdAuth || etcdAuth,
    pins: [],
  };
  return { seen, release, state, cluster: clusterSeen(seen, release, state) };
}
