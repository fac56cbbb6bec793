import { namesOf, type Advisory } from '@/lib/domain/advisory';
import { uniqueBy } from '@/lib/domain/collections';
import type { Project } from '@/lib/domain/facts';
import { DEFAULT_PROJECT, paths } from '@/lib/domain/links';
import { serverVersion } from '@/lib/domain/pins';
import type { Release } from '@/lib/domain/release';
import { vulnerabilityIdsIn, type Vulnerability } from '@/lib/domain/vulnerability';
import type { Line } from '@/lib/rules/fact-index';
import { judgeState } from '@/lib/rules/judge-state';
import { advisoriesFor } from '@/lib/rules/reported';
import { stateOfVersions } from '@/lib/rules/state';
import { recordsNamed, vulnerabilityView } from '@/lib/answers/vulnerability/vulnerability';
import { advisoriesLike, advisoriesWithId } from '@/lib/answers/advisories/lookup';
import { etcdSpellingsIn, etcdSuggestions } from '@/lib/answers/arguments/etcd-version';
import { imagesNamed, wordsIn } from '@/lib/answers/arguments/words';
import { lineNamed, refWord, releaseNamed, releasesLike } from '@/lib/answers/arguments/release';
import type { ViewContext } from '@/lib/answers/context';
import { rowWithAge } from '@/lib/rules/age';
import { clusterHits } from './cluster-hit';
import {
  advisoriesCiting,
  advisoriesQuoted,
  advisoriesWithSymptom,
  identifiersIn,
  unknownIdsIn,
} from './faults';
import { messageHits } from './messages';
import { pullHits } from './pulls';
import type { SearchResult, Hit } from './hit';

const MAX_RESULTS = 50;
const NOTHING = { project: null, verdict: null };

function etcdHit({ index }: ViewContext, version: string): Hit {
  const description = index.etcdRelease(version)
    ? 'etcd version'
    : 'etcd version that the data does not list as released';
  return {
    kind: 'etcd',
    value: version,
    url: paths.etcd(version),
    project: null,
    description,
    verdict: rowWithAge(index, judgeState(index, stateOfVersions(index, { server: version })))
      .verdict,
  };
}

const releaseHit = ({ index }: ViewContext, project: Project, release: Release): Hit => ({
  kind: 'release',
  value: release.ref,
  url: paths.release(project.id, release.ref),
  project: project.id,
  description: `${project.name} ${release.kind === 'tag' ? 'release' : 'branch'}, etcd ${serverVersion(release) ?? 'unknown'}`,
  verdict: index.assessment(release).verdict,
});

const lineHit = ({ index }: ViewContext, project: Project, { name, newest }: Line): Hit => ({
  kind: 'line',
  value: name,
  url: paths.line(project.id, name),
  project: project.id,
  description: `${project.name} line, now at ${newest.ref}`,
  verdict: index.assessment(newest).verdict,
});

const advisoryHit = ({ id, title }: Advisory): Hit => ({
  kind: 'advisory',
  value: id,
  url: paths.advisory(id),
  description: title,
  ...NOTHING,
});

const recordHits = ({ index }: ViewContext, records: readonly Vulnerability[]): Hit[] =>
  records
    .filter((record) => advisoriesFor(index, record).length === 0)
    .map((record) => {
      const { name, summary } = vulnerabilityView(index, record);
      const url = paths.vulnerability(record.id);
      return { kind: 'vulnerability', value: name, url, description: summary, ...NOTHING };
    });

const identifierHits = ({ index }: ViewContext, words: readonly string[]): Hit[] =>
  identifiersIn(index, words).map(({ advisory }) => advisoryHit(advisory));

/** A name beside a version only says whose version that is. */
const projectHits = ({ projects }: ViewContext, words: readonly string[]): Hit[] =>
  projects
    .filter(({ id, name }) =>
      [id, name.toLowerCase(), id === DEFAULT_PROJECT && 'k8s'].includes(words.join(' ')),
    )
    .map(({ id, name }) => ({
      kind: 'project',
      value: name,
      url: paths.matrix(id),
      project: id,
      description: 'project',
      verdict: null,
    }));

function projectsMeant({ projects }: ViewContext, words: readonly string[]): Project[] {
  const isNamed = ({ id }: Project): boolean =>
    words.some(
      (word) =>
        word === id ||
        word.includes(`+${id}`) ||
        word.includes(`-${id}`) ||
        (id === 'kubernetes' && /^k8s$|kube-apiserver:/.test(word)),
    );
  return projects.some(isNamed) ? projects.filter(isNamed) : projects;
}

function exactHits(context: ViewContext, text: string, words: readonly string[]): Hit[] {
  const { index } = context;
  const vulnerabilities = recordHits(context, recordsNamed(index, text));
  const faults = [
    ...[advisoriesWithSymptom, advisoriesWithId, advisoriesCiting]
      .flatMap((find) => find(index, text))
      .map(advisoryHit),
    ...vulnerabilities,
  ];
  // The versions in a scanner's row are a package's, and only look like those of a release.
  if (vulnerabilities.length + unknownIdsIn(index, text).length > 0) return faults;
  const refs = [...new Set(words.map(refWord))]
    .filter((word) => /\d|^ma(?:in|ster)$/.test(word))
    .slice(0, 20);
  return [
    ...projectHits(context, words),
    ...pullHits(context, text),
    ...faults,
    // In a longer text, such a name is as likely to be in a healthy log.
    ...(words.length === 1 ? identifierHits(context, words) : []),
    ...messageHits(context, text),
    ...etcdSpellingsIn(index, text)
      .slice(0, MAX_RESULTS)
      .map(({ version }) => etcdHit(context, version)),
    ...words
      .flatMap((word) => imagesNamed(index, word))
      .map(({ reference }): Hit => ({
        kind: 'image',
        value: reference,
        url: paths.image(reference),
        description: 'image',
        ...NOTHING,
      })),
    ...index.advisories
      .filter((advisory) => namesOf(advisory).some((name) => words.includes(name)))
      .map(advisoryHit),
    ...projectsMeant(context, words).flatMap((project) =>
      refs.flatMap((word) => {
        const [release, line] = [
          releaseNamed(index, project.id, word),
          lineNamed(index, project.id, word),
        ];
        return [
          ...(release ? [releaseHit(context, project, release)] : []),
          ...(line ? [lineHit(context, project, line)] : []),
        ];
      }),
    ),
  ];
}

function suggestedHits(context: ViewContext, text: string, words: readonly string[]): Hit[] {
  const { index } = context;
  const advisories = [
    ...[...advisoriesLike(index, words), ...advisoriesQuoted(index, text)].map(advisoryHit),
    ...identifierHits(context, words),
  ];
  const ids = vulnerabilityIdsIn(text);
  if (ids.length > 0) {
    const akin = index.facts.vulnerabilities.filter(({ related }) =>
      related.some((id) => ids.includes(id)),
    );
    return [...recordHits(context, akin), ...advisories];
  }
  const versions = etcdSuggestions(index, text);
  if (versions.length > 0) return versions.map((version) => etcdHit(context, version));
  const word = refWord(words.at(-1) ?? '');
  const similarIn = (projects: readonly Project[]): Hit[] =>
    projects.flatMap((project) =>
      releasesLike(index, project.id, word)
        .slice(0, 3)
        .map((release) => releaseHit(context, project, release)),
    );
  const meant = /\d\.\d/.test(word) ? projectsMeant(context, words) : [];
  const releases = similarIn(meant);
  // If the project has no data yet, the Kubernetes release of that version is the best suggestion.
  const fallback =
    meant.length > 0 && releases.length === 0 ? similarIn(context.projects.slice(0, 1)) : [];
  return [...advisories, ...releases, ...fallback];
}

/** Best first. If nothing matches exactly, the results are suggestions and say so. */
export function search(context: ViewContext, text: string): SearchResult[] {
  const words = wordsIn(text);
  const exact = [...exactHits(context, text, words), ...clusterHits(context, text, words)];
  if (words.length + exact.length === 0) return [];
  const hits = exact.length > 0 ? exact : suggestedHits(context, text, words);
  // A scanner's list gets an answer for every id, as one that is left out would look unknown.
  return uniqueBy(hits, ({ url }) => url)
    .slice(0, MAX_RESULTS + vulnerabilityIdsIn(text).length)
    .map((hit) => ({ ...hit, exact: exact.length > 0 }));
}
