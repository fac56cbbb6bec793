import { isOlder, minorOf } from '@/lib/domain/version';
import { parseEtcdVersion } from '@/lib/domain/etcd-version';
import { BLANK_PIN, clientPin, serverPins } from '@/lib/domain/pins';
import type { Pin } from '@/lib/domain/release';
import { found, linesWith } from '@/lib/projects/formats/text';
import { probe, type Probe } from './probe';
import type { Site } from './site';
import type { Located, Tree } from './tree';

/** Another place that must change when a server's version does. */
export type Companion = Pick<Pin, 'site' | 'path' | 'lineNumber' | 'raw' | 'note'>;

/** The values that repeat the server's version, which a bump can simply replace. */
export const copiesOf = (server: Pin, site: string, values: readonly Located[]): Companion[] =>
  values
    .filter(({ text, problem }) => !problem && parseEtcdVersion(text) === server.version)
    .map(({ path, line, text }) => ({ site, path, lineNumber: line, raw: text, note: null }));

/** Work that a person must do at a pin, a value, a file or a folder. `<version>` is the new etcd. */
export function byHand(place: Pin | Located | string, what: string): Companion {
  const step = { site: 'by hand', raw: null, note: what };
  if (typeof place === 'string') return { ...step, path: place, lineNumber: null };
  return { ...step, path: place.path, lineNumber: 'line' in place ? place.line : place.lineNumber };
}

/** Finds the first group of `pattern` on each line that holds `needle`. */
export const mentions = (paths: string | string[], needle: string, pattern: RegExp): Probe =>
  probe(paths, `the mentions of ${needle}`, (text) =>
    linesWith(text, needle).flatMap(({ text: source, line }) => {
      const value = pattern.exec(source)?.[1];
      return value === undefined ? [] : found(value, line);
    }),
  );

/** A Go workspace keeps sums of its own, beside those of go.sum. */
export const workspaceSums = probe('go.work.sum', 'the sums', (text) =>
  /^\S+ v\S+ h1:/.test(text) ? [found('h1', 1)] : [],
);

/** For a project that moves its Go modules together with its server. It needs `workspaceSums`. */
export function clientMovesToo(tree: Tree, client: Site, server: Pin): Companion[] {
  const pin = clientPin({ pins: client.pins(tree) });
  // Modules on an older minor were left behind. Those on a newer one went ahead of the server.
  if (!pin?.version || isOlder(minorOf(pin.version), minorOf(server.version ?? '0'))) return [];
  return [
    byHand(pin, 'Move the etcd modules to <version>.'),
    ...tree
      .all(workspaceSums)
      .map(({ path }) => byHand(path, 'Let Go update it once go.mod has changed.')),
  ];
}

/**
 * What else a bump changes, for each readable server of `site`. Each companion carries its
 * server's version. No rule judges them, and a missing one is no problem.
 */
export function companionSite(
  site: Site,
  probes: readonly Probe[],
  companionsOf: (tree: Tree, server: Pin) => Companion[],
): Site {
  return {
    probes,
    secondary: true,
    pins: (tree) =>
      serverPins({ pins: site.pins(tree) }).flatMap((server) => {
        const { version } = server;
        if (version === null) return [];
        return companionsOf(tree, server).map((companion): Pin => ({
          ...BLANK_PIN,
          ...companion,
          role: 'link',
          version,
        }));
      }),
  };
}
