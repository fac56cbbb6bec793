import { INSTALLERS } from '@/lib/domain/installers';
import { DEFAULT_PROJECT, withQuery } from '@/lib/domain/links';
import { etcdOf, type Cluster } from '@/lib/rules/plan/cluster';

const flag = (isOn: boolean): string | null => (isOn ? '1' : null);

/** The Upgrade page that asks how to get from one cluster to another. `toEtcd` makes that end's etcd part of the question. */
export function questionPath(from: Cluster, end: Cluster, toEtcd: boolean): string {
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
