import { noFacts } from '@/lib/domain/fact-keys';
import { clientPin, serverPin } from '@/lib/domain/pins';
import type { Pin, Release } from '@/lib/domain/release';
import { parseReleaseTag } from '@/lib/domain/release-tag';
import { extract, probesByPath, probesOf, type ProjectDefinition } from '@/lib/extract/definition';
import { parseFile } from '@/lib/extract/parse-file';
import type { Probe } from '@/lib/extract/probe';
import { Tree, type Knowledge } from '@/lib/extract/tree';
import { knowledgeFor } from '@/lib/ingest/knowledge';

export type TreeFiles = Record<string, string | Uint8Array>;

export function treeOf(
  probes: readonly Probe[],
  files: TreeFiles,
  ref: string,
  knowledge: Knowledge,
): Tree {
  const byPath = probesByPath(probes);
  const parsed = new Map(
    Object.entries(files).map(([path, content]) => [
      path,
      parseFile(
        byPath.get(path) ?? [],
        typeof content === 'string' ? Buffer.from(content) : content,
      ),
    ]),
  );
  const tag = parseReleaseTag(ref);
  const line = tag?.line ?? ref.replace('release-', '');
  return new Tree((path) => parsed.get(path), line, tag ? ref : null, knowledge);
}

/** What a project's extractors make of some files. `ref` is a release tag or `release-X.Y`. */
export function releaseFrom(
  project: ProjectDefinition,
  ref: string,
  files: TreeFiles,
  knowledge: Knowledge = knowledgeFor(project, noFacts()),
): Release {
  const tree = treeOf(probesOf(project.sites), files, ref, knowledge);
  return {
    project: project.id,
    ref,
    kind: tree.tag ? 'tag' : 'branch',
    line: tree.line,
    commit: 'c'.repeat(40),
    movedFrom: null,
    date: null,
    origin: 'ingest',
    ...extract(project, tree),
  };
}

export const pinAt = (release: Release, site: string): Pin | undefined =>
  release.pins.find((pin) => pin.site === site);

export const shipped = (release: Release): Record<string, unknown> => ({
  client: clientPin(release)?.version,
  server: serverPin(release)?.version,
  image: serverPin(release)?.image,
  kubernetes: release.kubernetes,
});

/** A go.mod with one require, and whatever else is given. */
export const goMod = (requirement: string, ...lines: string[]): string =>
  ['module example.org/m', '', 'go 1.24', '', `require ${requirement}`, ...lines, ''].join('\n');
