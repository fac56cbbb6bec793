import { readEtcdBaseline, readProjectBaseline } from '@/lib/ingest/bundled/baseline';
import { loadCatalogue } from '@/lib/ingest/bundled/catalogue';
import type { NewerData } from '@/lib/cli/newer-data';
import type { Catalogue } from '@/lib/domain/advisory';
import { knownProjects, type Config } from '@/lib/config/config';
import { locate } from '@/lib/config/locations';
import { noFacts } from '@/lib/domain/fact-keys';
import type { Facts } from '@/lib/domain/facts';
import type { Release } from '@/lib/domain/release';
import { ETCD_REPOSITORY } from '@/lib/domain/source';
import { readBundledBuilds, readBundledRecords } from '@/lib/ingest/bundled/etcd-contents';
import { probesOf, type ProjectDefinition } from '@/lib/projects/extract/definition';
import { readRelease } from '@/lib/projects/extract/read-release';
import { selectRefs } from '@/lib/projects/extract/refs';
import type { FileAt } from '@/lib/projects/extract/tree';
import { kubernetes } from '@/lib/projects/kubernetes/kubernetes';
import { lastReadOf, type LastRead } from '@/lib/rules/age';
import { openLocalRepository } from '@/lib/sources/git/local-repository';
import type { Repository } from '@/lib/sources/git/repository';
import { projectFact } from '@/lib/ingest/bundled-facts';
import { NO_MEMO } from '@/lib/ingest/context';
import { knowledgeFor } from '@/lib/ingest/knowledge';
import { parseCommits } from '@/lib/ingest/parsed-blobs';
import { upstreamDefaults } from '@/lib/ingest/read-references';
import { lineOf, linesOfPair, openCheckout, resolveRevision, type Revision } from './checkout';

/** The facts that it takes to judge a ref of this project without a database. */
export function referenceFacts(
  { config, project, newer }: Pick<LocalTarget, 'config' | 'project' | 'newer'>,
  catalogue?: Catalogue,
): { facts: Facts; lastRead: LastRead } {
  const { facts, lastRead } = newer
    ? { ...newer.context, facts: newer.context.index.facts }
    : bundledFacts(config, catalogue);
  // A distribution is also judged by the Kubernetes release that it runs, but no ref by its own project's.
  const releases = facts.releases.filter(
    (each) => each.project === kubernetes.id && project !== kubernetes,
  );
  const projects = knownProjects(config).map(projectFact);
  return {
    facts: { ...facts, projects, releases, supportLines: [], changes: [], pulls: [] },
    lastRead,
  };
}

/** Only the part of the bundle that is needed, which is far quicker to read than all of it. */
function bundledFacts(
  config: Config,
  catalogue = loadCatalogue(config.advisories),
): { facts: Facts; lastRead: LastRead } {
  const { etcdReleases, images } = readEtcdBaseline();
  const { bundled, releases } = readProjectBaseline(kubernetes);
  const facts = {
    ...noFacts(),
    ...catalogue,
    etcdReleases,
    ...(config.baseline && { ...readBundledBuilds(), ...readBundledRecords() }),
    releases: config.baseline ? releases : [],
    images: config.baseline ? images : [],
  };
  const projects = [{ ...projectFact(kubernetes, 0), bundled }];
  return { facts, lastRead: lastReadOf({ projects, etcdReleases }) };
}

function localMirror(config: Config, source: string | undefined): Repository | null {
  const location = source === undefined ? null : locate(config, source);
  return location?.kind === 'path' ? openLocalRepository(location.path) : null;
}

/** A revision to read, as if the files in `without` were not there. */
export type Reading = Revision & { line: string; without?: readonly string[] };

/** Reads the pins of some revisions. Other repositories are used only where `mirrors` has them on disk. */
export async function readRevisions(
  repository: Repository,
  { project, config, newer }: Pick<LocalTarget, 'project' | 'config' | 'newer'>,
  revisions: readonly Reading[],
): Promise<Release[]> {
  const request = { owner: project.id, probes: probesOf(project.sites) };
  const commits = revisions.map(({ commit }) => commit);
  const reading = parseCommits(repository, NO_MEMO, request, commits);
  const knowledge = knowledgeFor(project, newer?.context.index.facts ?? noFacts());
  const filesOf = await reading;

  const upstream = localMirror(config, project.upstream?.repository);
  if (upstream && project.upstream)
    knowledge.learnDefaults(await upstreamDefaults(upstream, NO_MEMO, project.upstream, knowledge));

  const read = (): Release[] =>
    revisions.map((each) => {
      const fileAt: FileAt = (path) =>
        each.without?.includes(path) ? undefined : filesOf(each.commit)(path);
      return readRelease(project, each, fileAt, knowledge);
    });
  if (project.inherits) {
    const versions = read().flatMap((release) => release.kubernetes);
    knowledge.learnKubernetes(await mirroredKubernetes(config, versions));
  }
  return knowledge.resolving(localMirror(config, ETCD_REPOSITORY), read);
}

/** A mirror of Kubernetes has the releases that are newer than the bundled ones. */
async function mirroredKubernetes(config: Config, versions: readonly string[]): Promise<Release[]> {
  const mirror = localMirror(config, kubernetes.repository);
  if (!mirror) return [];
  const tags = selectRefs(kubernetes.refs, await mirror.refs()).flatMap((tag) =>
    versions.includes(tag.name.slice(1)) ? { ...tag, ref: tag.name } : [],
  );
  return readRevisions(mirror, { project: kubernetes, config }, tags);
}

export interface LocalTarget {
  directory: string;
  project: ProjectDefinition;
  config: Config;
  line?: string | undefined;
  newer?: NewerData | null;
}

/** With a `base`, the ref is a change, and is on the line that `check` would give it. */
export async function inspectRef(
  target: LocalTarget,
  ref: string,
  base?: string,
): Promise<Release> {
  const { directory, project, line: stated } = target;
  const { repository } = await openCheckout(directory);
  const revision = await resolveRevision(repository, project, ref);
  const start = base === undefined ? null : await resolveRevision(repository, project, base);
  const line = start
    ? (await linesOfPair(repository, project, [start, revision], stated))[1]
    : await lineOf(repository, project, revision, stated);
  const [release] = await readRevisions(repository, target, [{ ...revision, line }]);
  if (!release) throw new TypeError('one revision gives one release');
  return release;
}
