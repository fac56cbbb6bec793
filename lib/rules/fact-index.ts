import type { Advisory } from '@/lib/domain/advisory';
import { groupBy, indexBy, remembered } from '@/lib/domain/collections';
import type { EtcdBuild, EtcdModule } from '@/lib/domain/etcd-build';
import { releaseKey } from '@/lib/domain/fact-keys';
import type { EtcdRelease, Facts, Project } from '@/lib/domain/facts';
import type { Finding } from '@/lib/domain/finding';
import { requirementsAt, type LineModules, type TagRequirements } from '@/lib/domain/go-mod';
import type { Image } from '@/lib/domain/image';
import { canonicalImage } from '@/lib/domain/image-reference';
import { withOwnRecipe } from '@/lib/domain/own-images';
import { isStableTag, serverPin } from '@/lib/domain/pins';
import type { Release } from '@/lib/domain/release';
import { tagRank } from '@/lib/domain/release-tag';
import {
  compareRanks,
  compareVersions,
  isOlder,
  isPrerelease,
  minorOf,
} from '@/lib/domain/version';

export interface Line {
  project: string;
  name: string;
  /** Oldest first, pre-releases included. */
  tags: Release[];
  stable: Release[];
  branch: Release | undefined;
  /**
   * Its newest stable release. Until it has one, this is its newest pre-release, or else its
   * branch.
   */
  newest: Release;
  previous: Line | undefined;
}

function buildLines(releases: readonly Release[]): Line[] {
  const lines: Line[] = [];
  const groups = [...groupBy(releases, ({ line }) => line)].sort(([a], [b]) =>
    compareVersions(a, b),
  );
  for (const [name, members] of groups) {
    const tags = members
      .filter(({ kind }) => kind === 'tag')
      .map((release) => ({ release, rank: tagRank(release.ref) }))
      .sort((a, b) => compareRanks(a.rank, b.rank))
      .map(({ release }) => release);
    const stable = tags.filter(isStableTag);
    const branch = members.find(({ kind }) => kind === 'branch');
    const newest = stable.at(-1) ?? tags.at(-1) ?? branch;
    if (newest)
      lines.push({
        project: newest.project,
        name,
        tags,
        stable,
        branch,
        newest,
        previous: lines.at(-1),
      });
  }
  return lines;
}

/** Always a new list, so that a caller who reverses it does not reorder the snapshot. */
export const membersOf = ({ tags, branch }: Line): Release[] => [
  ...tags,
  ...(branch ? [branch] : []),
];

/** Look-ups over one set of facts. */
export class FactIndex<F extends Facts = Facts> {
  /** In the catalogue's order. */
  readonly advisories: Advisory[];
  readonly projects: Project[];
  /** Oldest first. */
  readonly etcdReleases: EtcdRelease[];
  private readonly advisoriesById: Map<string, Advisory>;
  private readonly releasesByKey: Map<string, Release>;
  private readonly releasesByProject: Map<string, Release[]>;
  private readonly imagesByReference: Map<string, Image>;
  private readonly buildsByVersion: Map<string, EtcdBuild>;
  private readonly modulesByPath: Map<string, EtcdModule>;
  private readonly linesByProject = new Map<string, Line[]>();
  private readonly canonicalNames = new Map<string, string>();
  private readonly newerByVersion = new Map<string, EtcdRelease[]>();
  private readonly requirementsByVersion = new Map<string, TagRequirements | undefined>();

  /** `stale` is the caution that these facts are too old on the day of the question, if they are. */
  constructor(
    readonly facts: F,
    readonly stale: Finding | null = null,
  ) {
    this.advisories = facts.advisories.toSorted((a, b) => a.position - b.position);
    this.projects = facts.projects.toSorted((a, b) => a.position - b.position);
    this.etcdReleases = facts.etcdReleases.toSorted((a, b) =>
      compareVersions(a.version, b.version),
    );
    this.advisoriesById = indexBy(facts.advisories, ({ id }) => id);
    this.releasesByKey = indexBy(facts.releases, releaseKey);
    this.imagesByReference = indexBy(facts.images, ({ reference }) => reference);
    this.buildsByVersion = indexBy(facts.etcdBuilds, ({ version }) => version);
    this.modulesByPath = indexBy(facts.etcdModules, ({ path }) => path);
    this.releasesByProject = groupBy(facts.releases, ({ project }) => project);
  }

  project(id: string): Project | undefined {
    return this.projects.find((project) => project.id === id);
  }

  advisory(id: string): Advisory | undefined {
    return this.advisoriesById.get(id);
  }

  release(project: string, ref: string): Release | undefined {
    return this.releasesByKey.get(releaseKey({ project, ref }));
  }

  /** Oldest first. */
  lines(project: string): Line[] {
    const releases = this.releasesByProject.get(project);
    return releases ? remembered(this.linesByProject, project, () => buildLines(releases)) : [];
  }

  line(project: string, name: string): Line | undefined {
    return this.lines(project).find((line) => line.name === name);
  }

  image(reference: string | null | undefined): Image | undefined {
    if (!reference) return undefined;
    return this.imagesByReference.get(
      remembered(this.canonicalNames, reference, () => canonicalImage(reference)),
    );
  }

  /** What was read of an image, and else what its recipe says. It does not show that the image exists. */
  knownImage(reference: string | null | undefined): Image | undefined {
    return reference ? withOwnRecipe(reference, this.image(reference)) : undefined;
  }

  /** The image that users of a release pull by default. */
  shippedImage(release: Release | undefined): Image | undefined {
    return release && this.image(serverPin(release)?.image);
  }

  etcdRelease(version: string): EtcdRelease | undefined {
    return this.etcdReleases.find((release) => release.version === version);
  }

  etcdBuild(version: string): EtcdBuild | undefined {
    return this.buildsByVersion.get(version);
  }

  etcdModule(path: string): EtcdModule | undefined {
    return this.modulesByPath.get(path);
  }

  /** What each module of an etcd tag requires. */
  etcdRequirements(version: string): TagRequirements | undefined {
    return remembered(this.requirementsByVersion, version, () =>
      requirementsAt(this.facts.etcdGoMods, version),
    );
  }

  lineModules({ project, ref }: Pick<Release, 'project' | 'ref'>): LineModules | undefined {
    return this.facts.lineModules.find((each) => each.project === project && each.ref === ref);
  }

  /** Null if one of the two tags was not read. */
  clientCodeChanged(from: string, to: string): boolean | null {
    const [before, after] = [from, to].map((version) => this.etcdBuild(version)?.clientCode);
    return before && after ? before !== after : null;
  }

  /** Stable etcd releases after a version on its own minor, oldest first. */
  newerPatches(version: string): EtcdRelease[] {
    return remembered(this.newerByVersion, version, () =>
      this.etcdReleases.filter(
        (each) =>
          !isPrerelease(each.version) &&
          minorOf(each.version) === minorOf(version) &&
          isOlder(version, each.version),
      ),
    );
  }

  /** The release before this one. For a stable release, that is the stable release before it. */
  previous(release: Release): Release | undefined {
    const line = this.line(release.project, release.line);
    if (!line) return undefined;
    const peers = isStableTag(release) ? line.stable : line.tags;
    const onLine = release.kind === 'branch' ? peers.at(-1) : peers[peers.indexOf(release) - 1];
    if (onLine) return onLine;
    const { date } = release;
    const earlier = line.previous?.stable ?? [];
    if (release.kind === 'branch' || date === null) return earlier.at(-1);
    return earlier.findLast((each) => each.date !== null && each.date <= date);
  }
}
