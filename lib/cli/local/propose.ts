import type { Config } from '@/lib/config/config';
import { unique } from '@/lib/domain/collections';
import { UserError } from '@/lib/domain/errors';
import { fileLocation, isStableTag, serverPin } from '@/lib/domain/pins';
import type { Release } from '@/lib/domain/release';
import { compareTags, parseReleaseTag } from '@/lib/domain/release-tag';
import { isOlder, newestVersion } from '@/lib/domain/version';
import { counted } from '@/lib/domain/wording';
import { readEtcdBaseline } from '@/lib/ingest/bundled/baseline';
import { DEFAULT_PROJECTS } from '@/lib/projects/built-in';
import { fromDeclaration } from '@/lib/projects/declaration/define';
import type { DeclaredPin } from '@/lib/projects/declaration/schema';
import { defineProject, type DeclaredProject } from '@/lib/projects/declared';
import type { Candidate } from '@/lib/projects/discovery/candidates';
import { choosePins, type Doubt } from '@/lib/projects/discovery/choose';
import { isWorthReading } from '@/lib/projects/discovery/places';
import { Survey } from '@/lib/projects/discovery/survey';
import type { ProjectDefinition } from '@/lib/projects/extract/definition';
import { selectRefs } from '@/lib/projects/extract/refs';
import { decodeText } from '@/lib/projects/formats/text';
import type { GitRef, Repository } from '@/lib/sources/git/repository';
import type { Revision } from './checkout';
import { readRevisions } from './workspace';

/** Each look for a file's earlier place reads a whole tree, so there are only a few. */
const MAX_MOVES = 3;

/** Only whether a server can be read matters, and kubeadm's map has one for every later line. */
const ANY_LINE = '1.999';

export interface Clone {
  repository: Repository;
  config: Config;
  refs: readonly GitRef[];
  head: string;
}

export interface Proposal {
  declaration: DeclaredProject;
  /** The candidates that are not declared. */
  others: Candidate[];
  /** Why the declaration has no pins. */
  doubt: Doubt | null;
}

type Tag = Revision & { line: string };

async function surveyAt({ repository }: Clone, commit: string): Promise<Survey> {
  const files = [...((await repository.blobIds([commit], [])).get(commit) ?? [])];
  const worthwhile = files.filter(([path]) => isWorthReading(path));
  const missing = await repository.missing(worthwhile.map(([, id]) => id));
  const wanted = worthwhile.filter(([, id]) => !missing.has(id));
  const survey = new Survey(missing.size);
  let at = 0;
  for await (const { bytes } of repository.blobs(wanted.map(([, id]) => id))) {
    const [path = ''] = wanted[at++] ?? [];
    if (bytes) survey.add(path, decodeText(bytes));
  }
  return survey;
}

/** A patch or a minor that is newer than the bundled list may be real too. */
function isEtcdRelease(version: string): boolean {
  const known = readEtcdBaseline().etcdReleases.map((each) => each.version);
  const onMinor = known.filter((each) => each.startsWith(version.replace(/[^.]*(?:-.*)?$/, '')));
  return (
    known.includes(version) ||
    isOlder(newestVersion(onMinor.length > 0 ? onMinor : known) ?? '0', version)
  );
}

/** The tags that a project reads, oldest first. Pre-releases count only if there is nothing else. */
export function tagsOf({ refs }: Clone, project: ProjectDefinition): Tag[] {
  const tags = selectRefs(project.refs, refs)
    .flatMap((tag) => (tag.kind === 'tag' && tag.tracked ? { ...tag, ref: tag.name } : []))
    .sort((a, b) => compareTags(a.ref, b.ref));
  return tags.some(isStableTag) ? tags.filter(isStableTag) : tags;
}

export const headOf = ({ head }: Clone, line: string): Tag => ({
  ref: 'HEAD',
  kind: 'branch',
  commit: head,
  date: null,
  line,
});

export const read = (
  clone: Clone,
  project: ProjectDefinition,
  tags: readonly Tag[],
): Promise<Release[]> => readRevisions(clone.repository, { project, config: clone.config }, tags);

/**
 * The built-in project whose server can be read in this tree. Any Go project has k3s's go.mod line,
 * and many have RKE2's `scripts/version.sh`, so a project with an image must show that too.
 */
async function modelOf(clone: Clone): Promise<ProjectDefinition | undefined> {
  for (const project of DEFAULT_PROJECTS) {
    const [release] = await read(clone, project, [headOf(clone, ANY_LINE)]);
    const server = release && serverPin(release);
    const isWhole = server?.version && (server.image || project.packaging !== 'image');
    if (isWhole && server.path !== 'go.mod') return project;
  }
  return undefined;
}

/** The newest tag at which a pin cannot be read. */
async function lastGap(
  clone: Clone,
  base: DeclaredProject,
  pin: DeclaredPin,
  tags: readonly Tag[],
): Promise<Tag | undefined> {
  const releases = await read(clone, fromDeclaration({ ...base, pins: [pin] }), tags);
  return tags[releases.findLastIndex(({ pins }) => pins.some(({ version }) => version === null))];
}

/** Adds the places where a pin's file was before it moved. */
async function withEarlierFiles(
  clone: Clone,
  base: DeclaredProject,
  first: DeclaredPin,
  tags: readonly Tag[],
): Promise<DeclaredPin> {
  let pin = first;
  for (let moves = 0; moves < MAX_MOVES; moves++) {
    const gap = await lastGap(clone, base, pin, tags);
    const { candidates = [] } = gap ? await surveyAt(clone, gap.commit) : {};
    const files = [pin.file].flat();
    const [earlier, rival] = candidates.filter(
      ({ pin: { name, audience, file }, evidence, isReadable }) =>
        isReadable &&
        evidence === 'setting' &&
        name === first.name &&
        audience === first.audience &&
        !files.includes(file),
    );
    if (!earlier || rival) break;
    pin = { ...pin, file: unique([...files, earlier.pin.file]) };
  }
  return pin;
}

/** The version from which on every tag has the pin. After a gap at the newest tag, it is the next patch. */
function versionAfter(gap: Tag, tags: readonly Tag[]): string {
  const versionOf = ({ ref }: Tag): string => parseReleaseTag(ref)?.version ?? '0.0.0';
  const next = tags.map(versionOf).find((version) => isOlder(versionOf(gap), version));
  return next ?? versionOf(gap).replace(/(\d+)(?:-.*)?$/, (_, patch) => String(Number(patch) + 1));
}

/** Sets `since` on the project, and on each pin that came later, so that no tag is unreadable. */
async function fitToHistory(
  clone: Clone,
  base: DeclaredProject,
  [first, ...others]: DeclaredPin[],
): Promise<DeclaredProject> {
  if (!first) return base;
  const all = tagsOf(clone, fromDeclaration(base));
  const lead = await withEarlierFiles(clone, base, first, all);
  const gap = await lastGap(clone, base, lead, all);
  const tags = all.slice(gap ? all.indexOf(gap) + 1 : 0);
  const pins = [lead];
  for (const other of others) {
    const pin = other.file === first.file ? { ...other, file: lead.file } : other;
    const ownGap = await lastGap(clone, base, pin, tags);
    pins.push(ownGap ? { ...pin, since: versionAfter(ownGap, tags) } : pin);
  }
  return { ...base, ...(gap && { since: versionAfter(gap, all) }), pins };
}

function noPin({ files, unread, candidates, firstSetting }: Survey): UserError {
  const aside = candidates.find(({ pin }) => pin.role === 'server');
  const nearest = aside
    ? `${aside.pin.file}:${aside.line} has ${aside.value}, which does not look like what users get`
    : firstSetting && `${fileLocation(firstSetting)} sets one, but not to a plain version`;
  return new UserError(
    `Found no etcd pin in the ${counted(files, 'file')} read at HEAD${unread > 0 ? ` (the clone lacks ${unread} more)` : ''}${nearest ? `; ${nearest}` : ''}. Declare the pin yourself, as docs/projects.md shows, or use "inherits: kubeadm" if kubeadm chooses the etcd.`,
  );
}

/** Completes `base`, which names the project and its refs, with what the clone's files say. */
export async function propose(clone: Clone, base: DeclaredProject): Promise<Proposal> {
  const model = await modelOf(clone);
  if (model) {
    const fork = { ...base, like: model.id };
    // Its tags may be the usual `v1.2.3` although those of the project that it is like are not.
    const hasTags = tagsOf(clone, defineProject(fork)).length > 0;
    return {
      declaration: hasTags ? fork : { tags: 'v{version}', ...fork },
      others: [],
      doubt: null,
    };
  }
  const survey = await surveyAt(clone, clone.head);
  const choice = choosePins(survey, isEtcdRelease);
  if (!choice) throw noPin(survey);
  const fitted = await fitToHistory(
    clone,
    base,
    choice.declared.map(({ pin }) => pin),
  );
  return {
    declaration: { ...fitted, ...(choice.inherits && { inherits: 'kubeadm' }) },
    others: choice.others,
    doubt: choice.doubt,
  };
}
