import { unique } from '@/lib/domain/collections';
import { LIMITS } from '@/lib/domain/limits';
import { dayOf } from '@/lib/domain/wording';
import { splitBlobs, type Blob } from './blob-stream';
import { GitError, gitLines, gitText, streamGit, type GitOptions } from './run-git';

export interface GitRef {
  name: string;
  kind: 'tag' | 'branch';
  commit: string;
  date: string | null;
}

export interface LoggedCommit {
  id: string;
  /** The author's time in seconds, which a cherry-pick keeps. */
  writtenAt: number;
  parents: string[];
  subject: string;
}

export interface TreeEntry {
  name: string;
  kind: 'file' | 'folder' | 'link' | 'submodule';
  id: string;
}

const ENTRY_KINDS: Readonly<Record<string, TreeEntry['kind']>> = {
  '040000': 'folder',
  '120000': 'link',
  '160000': 'submodule',
};

/** Blob ids by path. */
export type BlobIds = ReadonlyMap<string, string>;

/** For each path that differs, its blob id on either side; null where it does not exist. */
export type Difference = Map<string, { before: string | null; after: string | null }>;

const EMPTY_TREES: Readonly<Record<number, string>> = {
  40: '4b825dc642cb6eb9a060e54bf8d69288fbee4904',
  64: '6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321',
};

const emptyTree = (sample: string): string => EMPTY_TREES[sample.length] ?? '';

/** A name in a later namespace wins. An ordinary clone has most branches only under `origin`. */
const NAMESPACES = ['refs/remotes/origin/', 'refs/heads/', 'refs/tags/'];

/** A stranger can give a pull request any history, so no more of it is listed. */
const MOST_OWN_COMMITS = 20_000;

export const pullRef = (number: number): string => `refs/pull/${number}/head`;

export const tooManyRefs = (): GitError =>
  new GitError(`it has over ${LIMITS.refs} branches and tags`);

function dayOfUnixTime(seconds: string): string | null {
  return /^\d{1,10}$/.test(seconds) ? dayOf(new Date(Number(seconds) * 1000)) : null;
}

/** Reads a git repository in bulk: the number of git processes does not grow with its refs. */
export class Repository {
  constructor(protected readonly options: Pick<GitOptions, 'gitDir' | 'signal'>) {}

  async refs(): Promise<GitRef[]> {
    const lines = await this.refLines();
    const refs = new Map<string, GitRef>();
    for (const namespace of NAMESPACES) {
      const kind = namespace === 'refs/tags/' ? 'tag' : 'branch';
      for (const line of lines.filter((each) => each.startsWith(namespace))) {
        const [name = '', direct = '', peeled = '', time = ''] = line
          .slice(namespace.length)
          .split(' ');
        const [type, id = ''] = (peeled === ':' ? direct : peeled).split(':');
        const commit = type === 'tag' ? await this.resolve(id) : type === 'commit' && id;
        if (!commit || name.length > LIMITS.refNameLength) continue;
        refs.set(`${kind} ${name}`, { name, kind, commit, date: dayOfUnixTime(time) });
      }
    }
    return [...refs.values()];
  }

  /** The revision goes in on standard input, so that git can never take it for an option. */
  async resolve(revision: string): Promise<string | null> {
    if (/[\s:]/.test(revision) || revision === '') return null;
    const [answer = ''] = await this.lookUp([`${revision}^{commit}`]);
    return /^[0-9a-f]+$/.test(answer) ? answer : null;
  }

  async currentBranch(): Promise<string | null> {
    const [name] = await this.lines(['branch', '--show-current']);
    return name ?? null;
  }

  /** The address that this clone came from. It may hold a password. */
  async originUrl(): Promise<string | null> {
    return this.firstLineOrNull(['config', '--get', 'remote.origin.url']);
  }

  /** The default branch of `origin`, as it was when this was cloned. */
  async originBranch(): Promise<string | null> {
    const name = await this.firstLineOrNull(['symbolic-ref', 'refs/remotes/origin/HEAD']);
    return name?.replace('refs/remotes/origin/', '') ?? null;
  }

  async tagDate(name: string): Promise<string | null> {
    const [time = ''] = await this.lines([
      'for-each-ref',
      '--format=%(creatordate:unix)',
      `refs/tags/${name}`,
    ]);
    return dayOfUnixTime(time);
  }

  /** The newest ancestor shared with any of `others`, or null if there is none here, as in a shallow clone. */
  async mergeBase(commit: string, ...others: string[]): Promise<string | null> {
    return this.firstLineOrNull(['merge-base', commit, ...others]);
  }

  /** `mergeBase` for each head. One walk of the branches serves all whose own commits are a plain row. */
  async forkPoints(heads: readonly string[], branches: string[]): Promise<(string | null)[]> {
    const own = await this.lines(
      ['rev-list', '--parents', `--max-count=${MOST_OWN_COMMITS}`, '--stdin'],
      [...heads, ...branches.map((branch) => `^${branch}`)],
    );
    const parentsOf = new Map(
      own.map((line) => line.split(' ')).map(([id, ...rest]) => [id, rest]),
    );
    const forks: (string | null)[] = [];
    for (const head of heads) {
      let commit: string | undefined = head;
      while (parentsOf.get(commit)?.length === 1) commit = parentsOf.get(commit)?.[0];
      const fork = own.length < MOST_OWN_COMMITS && !parentsOf.has(commit) ? commit : undefined;
      forks.push(fork ?? (await this.mergeBase(head, ...branches)));
    }
    return forks;
  }

  /** The head of each pull request. A missing one is no `GitError`, since the clone is not at fault. */
  async pullHeads(numbers: readonly number[]): Promise<string[]> {
    const heads = await this.lookUp(numbers.map((number) => `${pullRef(number)}^{commit}`));
    const gone = numbers.find((_, at) => heads[at]?.includes(' ') !== false);
    if (gone) throw new Error(`#${gone} is listed as open, but git has no ${pullRef(gone)}`);
    return heads;
  }

  async fileNames(commit: string, folders: readonly string[]): Promise<string[]> {
    return this.lines(['ls-tree', '--full-tree', '--name-only', commit, '--', ...folders]);
  }

  /** What lies directly in a tree, or at the top of a commit. */
  async entries(id: string): Promise<TreeEntry[]> {
    const listing = await gitText(['ls-tree', '--full-tree', '-z', id], this.options);
    return [...listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]+)\0/g)].map(
      ([, mode = '', object = '', name = '']) => ({
        name,
        kind: ENTRY_KINDS[mode] ?? 'file',
        id: object,
      }),
    );
  }

  /** The blob of each of `paths` at each commit. With no paths, that of every file. */
  async blobIds(
    commits: readonly string[],
    paths: readonly string[],
  ): Promise<Map<string, BlobIds>> {
    const distinct = unique(commits);
    const pairs = (await this.treesOf(distinct)).map((tree) => `${emptyTree(tree)} ${tree}`);
    const differences = await this.differences(unique(pairs), paths);
    return new Map(
      distinct.map((commit, index) => {
        // Git skips a tree that it cannot read. That must not be taken for a tree with no files.
        const difference = differences.get(pairs[index] ?? '');
        if (!difference) throw new GitError(`the tree of commit ${commit} cannot be read`);
        const added = [...difference];
        return [
          commit,
          new Map(added.flatMap(([path, { after }]) => (after ? [[path, after]] : []))),
        ];
      }),
    );
  }

  /**
   * As `blobIds`, for whole folders at many commits that each differ little from the one before. Only
   * the differences are held: the result steps through the commits, changing one map as it goes.
   */
  async successiveTrees(
    commits: readonly string[],
    paths: readonly string[],
  ): Promise<() => Generator<BlobIds>> {
    const trees = await this.treesOf(commits);
    const pairs = trees.map((tree, at) => `${trees[at - 1] ?? emptyTree(tree)} ${tree}`);
    const differences = await this.differences(unique(pairs), paths);
    return function* () {
      const files = new Map<string, string>();
      for (const pair of pairs) {
        const difference = differences.get(pair);
        if (!difference) throw new GitError(`the trees ${pair} cannot be read`);
        for (const [path, { after }] of difference)
          if (after) files.set(path, after);
          else files.delete(path);
        yield files;
      }
    };
  }

  /** A pair is two trees or a commit and its parent. The result's key is that pair or commit. */
  async differences(
    pairs: readonly string[],
    paths: readonly string[],
  ): Promise<Map<string, Difference>> {
    const flags = ['--stdin', '--root', '-r', '--raw', '--no-renames', '--no-abbrev'];
    const differences = new Map<string, Difference>();
    // A link's blob is the path that it leads to, which must never pass for that file's text.
    const file = (mode = '', id = ''): string | null => (mode.startsWith('100') ? id : null);
    let current: Difference = new Map();
    for (const line of await this.lines(['diff-tree', ...flags, '--', ...paths], pairs)) {
      if (!line.startsWith(':')) {
        current = new Map();
        differences.set(line, current);
        continue;
      }
      const [fields = '', path = ''] = line.split('\t');
      const [beforeMode, afterMode, before, after] = fields.slice(1).split(' ');
      const blobs = { before: file(beforeMode, before), after: file(afterMode, after) };
      if (blobs.before !== null || blobs.after !== null) current.set(path, blobs);
    }
    return differences;
  }

  /** Each commit on the first-parent chains from `tips`, with all its parents. */
  async firstParentChains(tips: readonly string[]): Promise<Map<string, string[]>> {
    const lines = await this.lines(
      ['rev-list', '--first-parent', '--parents', '--stdin'],
      unique(tips),
    );
    return new Map(
      lines.map((line) => line.split(' ')).map(([id = '', ...parents]) => [id, parents]),
    );
  }

  /** Every commit behind `tips`, with its parents, its subject and when it was written. */
  async log(tips: readonly string[]): Promise<LoggedCommit[]> {
    const format = '--format=%H%x09%at%x09%P%x09%s';
    const lines = await this.lines(['rev-list', format, '--stdin'], unique(tips));
    return lines
      .filter((line) => !line.startsWith('commit '))
      .map((line) => {
        const [id = '', time = '', parents = '', ...subject] = line.split('\t');
        return {
          id,
          writtenAt: Number(time),
          parents: parents.split(' ').filter(Boolean),
          subject: subject.join(' '),
        };
      });
  }

  async isShallow(): Promise<boolean> {
    return (await this.lines(['rev-parse', '--is-shallow-repository']))[0] === 'true';
  }

  async commitDetails(
    commits: readonly string[],
  ): Promise<Map<string, { date: string; message: string }>> {
    if (commits.length === 0) return new Map();
    const args = ['rev-list', '--no-walk', '--stdin', '--format=%x00%H %ct %B%x00'];
    const output = await gitText(args, { ...this.options, input: unique(commits) });
    const records = output.split('\0').flatMap((record) => {
      const [heading, commit = '', time = ''] = /^([0-9a-f]{40,64}) (\d+) /.exec(record) ?? [];
      const date = dayOfUnixTime(time);
      return heading && date
        ? [[commit, { date, message: record.slice(heading.length) }] as const]
        : [];
    });
    return new Map(records);
  }

  /** The nearest matching tag behind a commit. Null when the commit or such a tag is not here. */
  async describe(
    commit: string,
    tagGlob: string,
  ): Promise<{ tag: string; commitsAhead: number } | null> {
    const args = ['describe', '--tags', '--long', `--match=${tagGlob}`, '--', `${commit}^{commit}`];
    const [, tag, distance] =
      /^(.+)-(\d+)-g[0-9a-f]+$/.exec((await this.firstLineOrNull(args)) ?? '') ?? [];
    return tag ? { tag, commitsAhead: Number(distance) } : null;
  }

  /** Those of the objects that a partial clone has not fetched. */
  async missing(ids: readonly string[]): Promise<Set<string>> {
    try {
      const lines = await this.lookUp(ids);
      return new Set(lines.flatMap((line) => /^(\w+) missing$/.exec(line)?.[1] ?? []));
    } catch (error) {
      // Some versions of git stop at the first object that they may not fetch.
      if (error instanceof GitError) return this.unlisted(ids);
      throw error;
    }
  }

  /** As `missing`, by listing every object that is here. That is slower, but never asks for one. */
  protected async unlisted(ids: readonly string[]): Promise<Set<string>> {
    const listing = ['--batch-all-objects', '--unordered', '--batch-check=%(objectname)'];
    const missing = new Set(ids);
    for (const id of await this.lines(['cat-file', ...listing])) missing.delete(id);
    return missing;
  }

  async *blobs(ids: readonly string[]): AsyncGenerator<Blob> {
    if (ids.length === 0) return;
    yield* splitBlobs(
      streamGit(['cat-file', '--batch', '--buffer'], { ...this.options, input: ids }),
    );
  }

  /** Each line has a ref's name, its object, the object that a tag points to, and its time. */
  protected async refLines(): Promise<string[]> {
    const format =
      '%(refname) %(objecttype):%(objectname) %(*objecttype):%(*objectname) %(creatordate:unix)';
    const count = `--count=${LIMITS.refs + 1}`;
    const lines = await this.lines(['for-each-ref', count, `--format=${format}`, ...NAMESPACES]);
    if (lines.length > LIMITS.refs) throw tooManyRefs();
    return lines;
  }

  /** The id of each named object. For one that is not here, git answers `NAME missing`. */
  private lookUp(names: readonly string[]): Promise<string[]> {
    return this.lines(['cat-file', '--batch-check=%(objectname)'], names);
  }

  private async treesOf(commits: readonly string[]): Promise<string[]> {
    const trees = await this.lookUp(commits.map((commit) => `${commit}^{tree}`));
    const missing = trees.find((tree) => !emptyTree(tree) || tree.includes(' '));
    if (missing) throw new GitError(`the tree of a commit is missing: ${missing}`);
    return trees;
  }

  /** Runs a command that fails when there is no such thing, and returns null in that case. */
  private async firstLineOrNull(args: readonly string[]): Promise<string | null> {
    try {
      return (await this.lines(args))[0] ?? null;
    } catch (error) {
      if (error instanceof GitError) return null;
      throw error;
    }
  }

  protected async lines(args: readonly string[], input?: readonly string[]): Promise<string[]> {
    return input?.length === 0 ? [] : gitLines(args, { ...this.options, input });
  }
}
