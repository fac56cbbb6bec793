import { allProjects, knownProjects } from '@/lib/config/config';
import { groupBy, unique } from '@/lib/domain/collections';
import type { Facts } from '@/lib/domain/facts';
import { hashOf } from '@/lib/domain/hash';
import { imageHost } from '@/lib/domain/image-reference';
import { didYouMean } from '@/lib/domain/nearest';
import { serverPin } from '@/lib/domain/pins';
import { UserError } from '@/lib/domain/errors';
import { GITHUB_API, PROMOTER } from '@/lib/domain/pull';
import { ETCD_REPOSITORY } from '@/lib/domain/source';
import { VULNDB_REPOSITORY } from '@/lib/domain/vulnerability';
import { dayOf } from '@/lib/domain/wording';
import { sourcesOf, type ProjectDefinition } from '@/lib/projects/extract/definition';
import { FactIndex } from '@/lib/rules/fact-index';
import type { RunContext } from './context';
import { planImages } from './image-plan';
import { inheritableReleases, knowledgeFor, type KnownFacts } from './knowledge';
import { differOnlyInTitles } from './pulls/only-titles';
import { readPulls } from './pulls/read-pulls';
import { readImages } from './read-images';
import { readProject, type ProjectInputs } from './read-project';
import {
  isUpstreamTag,
  readEtcd,
  readSupportDates,
  upstreamDefaults,
  withChanges,
} from './read-references';

/** Reads what a project's pins may refer to. */
async function inputsOf(
  context: RunContext,
  facts: Facts,
  project: ProjectDefinition,
): Promise<ProjectInputs> {
  const { sources, memo, config } = context;
  const { upstream } = project;
  const defaults =
    upstream &&
    (await sources.git(upstream.repository, isUpstreamTag, (repository) =>
      upstreamDefaults(repository, memo, upstream, knowledgeFor(project, facts)),
    ));
  const knowledge = (): KnownFacts => {
    const known = knowledgeFor(project, facts);
    known.learnDefaults(defaults ?? []);
    return known;
  };

  const etcd = sources.onDisk(ETCD_REPOSITORY);
  const states = {
    etcd: sources.outcomes.get(ETCD_REPOSITORY)?.state,
    upstream: upstream && sources.outcomes.get(upstream.repository)?.state,
  };
  const inherited = inheritableReleases(project, facts).map((each) => [
    each.ref,
    each.commit,
    serverPin(each),
  ]);
  const fingerprint = hashOf([facts.etcdReleases, facts.etcdGoMods, states, defaults, inherited]);
  const declaration = config.projects.find(
    (each) => typeof each !== 'string' && each.id === project.id,
  );
  return { knowledge, etcd, states, fingerprint, declaration };
}

/** A mirror that names no source is most likely a mistake, which leaves the original in use. */
function warnOfMirrors({ log }: RunContext, keys: readonly string[], sources: string[]): void {
  for (const key of keys.filter((each) => !sources.includes(each)))
    log(
      `warning: "${key}" in mirrors names no source, so it is not used.${didYouMean(key, sources)}`,
    );
}

/** Returns the facts as the sources have them now, or `stored` itself if nothing has changed. */
export async function readSources(
  context: RunContext,
  stored: Facts,
  projects: readonly ProjectDefinition[],
): Promise<Facts> {
  const { config } = context;
  const unlisted = projects.find(({ id }) => !allProjects(config).some((each) => each.id === id));
  if (unlisted)
    throw new UserError(`${unlisted.id} is read only if "projects" in the config lists it`);
  const repositories = [
    ETCD_REPOSITORY,
    VULNDB_REPOSITORY,
    PROMOTER.repository,
    ...knownProjects(config).flatMap(sourcesOf),
  ];
  const mirrors = groupBy(Object.keys(config.mirrors), (key) =>
    key.includes('/') ? 'git' : 'hosts',
  );
  for (const warning of config.warnings) context.log(`warning: ${warning}`);
  warnOfMirrors(context, mirrors.get('git') ?? [], repositories);

  let facts = await readEtcd(context, stored);
  // Kubernetes is read before the projects that inherit from it.
  const inOrder = projects.toSorted((a, b) => Number(!!a.inherits) - Number(!!b.inherits));
  const inputsByProject = new Map<ProjectDefinition, ProjectInputs>();
  for (const project of inOrder) {
    const inputs = await inputsOf(context, facts, project);
    inputsByProject.set(project, inputs);
    facts = await readProject(context, facts, project, inputs);
    if (project.schedule)
      facts = await readSupportDates(context, facts, project.id, project.schedule);
  }
  facts = await readPulls(context, facts, inputsByProject);
  const ids = projects.map(({ id }) => id);
  const plan = planImages(new FactIndex(facts), config, ids, dayOf(context.now));
  // Which registries are sources is known only once the pins have been read.
  const pinned = facts.releases.flatMap(({ pins }) => pins.flatMap(({ image }) => image ?? []));
  const hosts = [
    GITHUB_API,
    ...unique([PROMOTER.image, PROMOTER.origin, ...pinned, ...config.images]).map(imageHost),
  ];
  warnOfMirrors(context, mirrors.get('hosts') ?? [], hosts);
  facts = withChanges(facts, { images: await readImages(context, facts.images, plan) });
  return differOnlyInTitles(stored, facts) ? stored : facts;
}
