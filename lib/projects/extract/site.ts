import type { Pin } from '@/lib/domain/release';
import { siteOfFork } from '@/lib/domain/stored-codes';
import { readGodepsRevision } from '@/lib/projects/formats/godeps';
import { cleanText, etcdPin, kubernetesPin, linkPin, SHIPPED_SERVER } from './pin-from';
import { goModule, probe, type Probe } from './probe';
import type { Located, Tree } from './tree';

/** One place, or one chain of places, where a project pins something. */
export interface Site {
  probes: readonly Probe[];
  /** A secondary site does not decide what users get, so the history of its files is not read. */
  secondary?: boolean;
  pins(tree: Tree): Pin[];
}

/** The image repository of a bare tag. It is either a fixed name or a probe that finds one. */
type Repository = string | Probe;

function imageOf(tree: Tree, repository: Repository | undefined, tag: Located): string | null {
  const name = typeof repository === 'object' ? cleanText(tree.optional(repository)) : repository;
  return name ? `${name}:${tag.text}` : null;
}

const probesOf = (value: Probe, repository: Repository | undefined): Probe[] =>
  typeof repository === 'object' ? [value, repository] : [value];

/** If go.mod replaces the module with a fork, the site's name says which fork. */
export const withFork = (site: string, { key }: Located): string =>
  key === null || /^(?:go\.etcd\.io|github\.com\/coreos)\//.test(key)
    ? site
    : siteOfFork(site, key);

export function serverSite(site: string, value: Probe, repository?: Repository): Site {
  return {
    probes: probesOf(value, repository),
    pins(tree) {
      const tag = tree.required(value);
      const image = imageOf(tree, repository, tag);
      const server = etcdPin(tree, tag, { ...SHIPPED_SERVER, site: withFork(site, tag), image });
      const stated = typeof repository === 'object' ? tree.all(repository) : [];
      return [server, ...stated.map((each) => linkPin(each, 'image repository'))];
    },
  };
}

/** A server pin for CI, tests or examples. These come and go, so a missing one is normal. */
export function secondarySite(
  site: string,
  value: Probe,
  options: Pick<Pin, 'audience'> & { repository?: Repository },
): Site {
  const { audience, repository } = options;
  return {
    probes: probesOf(value, repository),
    secondary: true,
    pins: (tree) =>
      tree.all(value).map((tag) => {
        const image = imageOf(tree, repository, tag);
        return etcdPin(tree, tag, { site, role: 'server', audience, followsServer: true, image });
      }),
  };
}

export const GO_MOD_CLIENT = goModule(
  'go.mod',
  'go.etcd.io/etcd/client/v3',
  'go.etcd.io/etcd',
  'github.com/coreos/etcd',
);

export const GODEPS_CLIENT = probe('Godeps/Godeps.json', 'the etcd client', (text) =>
  readGodepsRevision(text, 'github.com/coreos/etcd/clientv3'),
);

/** The client, from the first of `probes` that has it. */
export function clientSite(probes: readonly [Probe, ...Probe[]], { required = true } = {}): Site {
  return {
    probes,
    pins(tree) {
      const stated = probes.map((each) => tree.optional(each)).find(Boolean);
      const value = stated ?? (required ? tree.missing(probes[0]) : null);
      if (!value) return [];
      return [etcdPin(tree, value, { site: withFork('Go client', value), role: 'client' })];
    },
  };
}

export const kubernetesSite = (value: Probe): Site => ({
  probes: [value],
  secondary: true,
  pins: (tree) => [kubernetesPin(tree.required(value), 'Kubernetes version')],
});
