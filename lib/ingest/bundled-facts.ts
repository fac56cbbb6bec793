import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  BASELINE_FOLDER,
  readEtcdBaseline,
  readProjectBaseline,
} from '@/lib/ingest/bundled/baseline';
import { loadCatalogue } from '@/lib/ingest/bundled/catalogue';
import { allProjects, type Config } from '@/lib/config/config';
import { indexBy } from '@/lib/domain/collections';
import { orNull } from '@/lib/domain/errors';
import { FACT_KEYS, mergeByKey } from '@/lib/domain/fact-keys';
import { projectSchema, type Facts, type Project } from '@/lib/domain/facts';
import { hashOf } from '@/lib/domain/hash';
import type { Image } from '@/lib/domain/image';
import { withRecipeOf } from '@/lib/domain/images';
import { withBundledContents } from '@/lib/ingest/bundled/etcd-contents';
import { replacesBuiltIn } from '@/lib/projects/declared';
import { sourcesOf, type ProjectDefinition } from '@/lib/projects/extract/definition';

export type BundleConfig = Pick<Config, 'projects' | 'baseline' | 'advisories'>;

/** The build sets this to a hash of the source, so that a changed rule is applied to old facts. */
export const CODE_VERSION = process.env.ETCD_SKEW_CODE_VERSION ?? 'unbundled';

const wasRead = ({ origin }: { origin: string }): boolean => origin === 'ingest';

/** Whether the stored facts are another repository's, or a replaced built-in project's. */
const hasChangedHands = (stored: Project, current: ProjectDefinition): boolean =>
  stored.id === current.id &&
  (stored.repository !== current.repository ||
    (stored.bundled !== null && replacesBuiltIn(current)));

export function projectFact(definition: ProjectDefinition, position: number): Project {
  const sources = sourcesOf(definition);
  return projectSchema.parse({ etcdAuth: false, ...definition, position, sources, bundled: null });
}

function withBundledImages(stored: readonly Image[], bundled: Image[]): Image[] {
  const byReference = indexBy(bundled, FACT_KEYS.images);
  const read = stored
    .filter(wasRead)
    .map((image) => withRecipeOf(byReference.get(image.reference), image));
  return mergeByKey('images', bundled, read);
}

/** Merges the stored facts with those bundled in the package. A fact read from a source wins. */
export function withBundledFacts(
  stored: Facts,
  config: BundleConfig,
  catalogue = loadCatalogue(config.advisories),
): Facts {
  const etcd = readEtcdBaseline();
  const definitions = allProjects(config);
  const replaced = stored.projects.filter((project) =>
    definitions.some((definition) => hasChangedHands(project, definition)),
  );
  const isKept = (fact: { project: string; origin: string }): boolean =>
    wasRead(fact) && !replaced.some(({ id }) => id === fact.project);
  const read = stored.releases.filter(isKept);
  const readProjects = new Set(read.map(({ project }) => project));

  const baselines = definitions.map((definition, position) => {
    const { bundled, releases, changes, supportLines } = readProjectBaseline(definition);
    return {
      project: { ...projectFact(definition, position), bundled },
      supportLines,
      releases: config.baseline ? releases : [],
      changes: config.baseline && !readProjects.has(definition.id) ? changes : [],
    };
  });

  return {
    projects: mergeByKey(
      'projects',
      stored.projects,
      baselines.map(({ project }) => project),
    ),
    advisories: mergeByKey('advisories', catalogue.advisories),
    reviews: mergeByKey('reviews', catalogue.reviews),
    etcdReleases: mergeByKey('etcdReleases', etcd.etcdReleases, stored.etcdReleases),
    supportLines: mergeByKey(
      'supportLines',
      baselines.flatMap((each) => each.supportLines),
      stored.supportLines.filter(isKept),
    ),
    releases: mergeByKey(
      'releases',
      baselines.flatMap((each) => each.releases),
      read,
    ),
    changes: mergeByKey(
      'changes',
      baselines.flatMap((each) => each.changes),
      stored.changes.filter(({ project }) => readProjects.has(project)),
    ),
    pulls: stored.pulls.filter(({ project }) => readProjects.has(project)),
    lineModules: stored.lineModules.filter(({ project }) => readProjects.has(project)),
    pullLists: stored.pullLists.filter(
      ({ repository }) => !replaced.some((project) => project.repository === repository),
    ),
    promotions: stored.promotions,
    ...withBundledContents(stored, config.baseline),
    images: withBundledImages(stored.images, config.baseline ? etcd.images : []),
  };
}

/** Null for a folder that cannot be read. Loading it reports what is wrong. */
const folderHash = (folder: string): string | null =>
  orNull(() => {
    const entries = readdirSync(folder, { withFileTypes: true });
    const files = entries.filter((entry) => !entry.isDirectory());
    return hashOf(files.map(({ name }) => [name, readFileSync(join(folder, name), 'latin1')]));
  });

let baselineHash: string | null | undefined;

/** This hash changes whenever `withBundledFacts`, or judging its result, might change. */
export function bundleFingerprint({ projects, baseline, advisories }: BundleConfig): string {
  baselineHash ??= folderHash(BASELINE_FOLDER);
  const declared = projects.filter((project) => typeof project !== 'string');
  const ids = allProjects({ projects }).map(({ id }) => id);
  return hashOf([CODE_VERSION, ids, declared, baseline, baselineHash, folderHash(advisories)]);
}
