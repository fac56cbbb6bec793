import type { Pin } from '@/lib/domain/release';
import { LEFT_BEHIND, SITE_FOR } from '@/lib/domain/stored-codes';
import { probesOf } from '@/lib/projects/extract/definition';
import { evidencePin, refused } from '@/lib/projects/extract/pin-from';
import type { Site } from '@/lib/projects/extract/site';
import type { Tree } from '@/lib/projects/extract/tree';
import { declaredSites, declaredVersion } from './probes';

// Kubernetes' own CI fails if a file in the `refPaths` of etcd has another version. Each ref has its
// own list, so that list says which sites follow the server there.

const isListed = (tree: Tree, { path }: Pin): boolean =>
  tree.all(declaredSites).some(({ text }) => text === path);

/** A tree with no list, or with one that cannot be read, has left nothing out of it. */
function hasList(tree: Tree): boolean {
  const listed = tree.all(declaredSites);
  return listed.length > 0 && listed.every(({ problem }) => !problem);
}

const NOT_IN_STEP = 'not kept in step with the server';

const eachPin = (site: Site, change: (tree: Tree, pin: Pin) => Pin | []): Site => ({
  ...site,
  probes: [...site.probes, declaredSites],
  pins: (tree) => site.pins(tree).flatMap((pin) => change(tree, pin)),
});

/** A site that follows the server, except in the refs whose list leaves it out. */
export const followsUnlessLeftOut = (site: Site): Site =>
  eachPin(site, (tree, pin) =>
    pin.followsServer && hasList(tree) && !isListed(tree, pin)
      ? { ...pin, followsServer: false, note: LEFT_BEHIND }
      : pin,
  );

/** A site that is always shown, and follows the server only in the refs that list it. */
export const followsIfListed = (site: Site): Site =>
  eachPin(site, (tree, pin) =>
    pin.followsServer && !isListed(tree, pin)
      ? { ...pin, followsServer: false, note: NOT_IN_STEP }
      : pin,
  );

/** A site that is of no interest in the refs that do not list it. */
export const readIfListed = (site: Site): Site =>
  eachPin(site, (tree, pin) => (isListed(tree, pin) ? pin : []));

/** A site that no bump has ever moved. It is shown if it can be read. */
export const neverFollows = (site: Site): Site =>
  eachPin(site, (_, pin) =>
    pin.problem ? [] : { ...pin, followsServer: false, note: NOT_IN_STEP },
  );

/** Reports each site that the tree lists but no probe reads, since it could hide a stale pin. */
export function unknownSites(known: readonly Site[]): Site {
  const knownPaths = new Set(probesOf(known).flatMap(({ paths }) => paths));
  return {
    probes: [declaredSites],
    secondary: true,
    pins: (tree) =>
      tree
        .all(declaredSites)
        .filter(({ text, problem }) => !problem && !knownPaths.has(text))
        .map((value) =>
          refused(
            evidencePin(value, { audience: 'ci', site: 'unknown site', role: 'server' }),
            `it lists ${value.text} as a pin site, which etcd-skew cannot read yet`,
          ),
        ),
  };
}

/** Reports a list that cannot be read, since it is then not known which sites follow the server. */
export const unreadableList: Site = {
  probes: [declaredSites, declaredVersion],
  secondary: true,
  pins(tree) {
    const value = tree.all(declaredSites).find(({ problem }) => problem);
    // A file that is broken as a whole is reported once, as its version.
    if (!value || tree.optional(declaredVersion)?.problem === value.problem) return [];
    return [
      evidencePin(value, {
        site: SITE_FOR['listed-files'],
        role: 'server',
        audience: 'ci',
        followsServer: true,
      }),
    ];
  },
};
