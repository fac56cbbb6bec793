import { existsSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { LIMITS } from '@/lib/domain/limits';
import { basicAuthorization, isLoopbackHost, type Location } from '@/lib/domain/source';
import type { Blob } from './blob-stream';
import { Repository } from './repository';
import { GitError, gitLines, gitText, type GitOptions } from './run-git';

export interface CacheOptions {
  folder: string;
  remote: Extract<Location, { kind: 'url' }>;
  /** Ref names with one `*` each; null to fetch only the tip of the default branch. */
  globs: readonly string[] | null;
  offline: boolean;
  timeoutSeconds: number;
  signal?: AbortSignal | undefined;
}

const TIP_BRANCH = 'tip';
const FETCH = [
  'fetch',
  '--progress',
  '--no-tags',
  '--no-write-fetch-head',
  '--no-auto-gc',
  '--recurse-submodules=no',
  '--filter=blob:none',
];

/** The address and secret are given per call, so neither is ever written to the cache. */
function remoteConfig({ remote, offline, timeoutSeconds }: CacheOptions): Record<string, string> {
  const { url, credentials } = remote;
  const header =
    credentials && basicAuthorization(credentials.username ?? 'x-access-token', credentials.secret);
  return {
    'remote.origin.url': url,
    'http.lowSpeedLimit': '1',
    'http.lowSpeedTime': String(timeoutSeconds),
    // Git would send the header on to wherever a redirect leads.
    'http.followRedirects': offline || header ? 'false' : 'initial',
    ...(header && { 'http.extraHeader': `Authorization: ${header}` }),
    ...(isLoopbackHost(new URL(url).hostname) && { 'remote.origin.proxy': '' }),
  };
}

/** Commits and trees of a remote repository, with blobs fetched in one request when asked for. */
class BloblessCache extends Repository {
  constructor(
    gitDir: string,
    private readonly cache: CacheOptions,
  ) {
    super({ gitDir, signal: cache.signal });
  }

  async create(): Promise<void> {
    await mkdir(this.options.gitDir, { recursive: true });
    await this.lines([
      'init',
      '--quiet',
      '--bare',
      '--template=',
      `--initial-branch=${TIP_BRANCH}`,
    ]);
    await this.lines(['config', 'remote.origin.promisor', 'true']);
    await this.lines(['config', 'remote.origin.partialclonefilter', 'blob:none']);
  }

  async fetchRefs(): Promise<void> {
    const { globs } = this.cache;
    const wanted = globs
      ? ['--prune', 'origin', ...globs.map((glob) => `+${glob}:${glob}`)]
      : ['--depth=1', 'origin', `+HEAD:refs/heads/${TIP_BRANCH}`];
    await gitText([...FETCH, ...wanted], this.online());
  }

  /** Counts what a fetch would bring before it writes a file for each. */
  async checkRemote(): Promise<void> {
    const lines = await gitLines(
      ['ls-remote', '--refs', '--heads', '--tags', 'origin'],
      this.online(),
    );
    if (lines.length > LIMITS.refs)
      throw new GitError(`it has over ${LIMITS.refs} branches and tags`);
  }

  override async *blobs(ids: readonly string[]): AsyncGenerator<Blob> {
    if (ids.length === 0) return;
    // Asking git about a missing blob by id would fetch it alone.
    const listing = [
      'cat-file',
      '--batch-all-objects',
      '--unordered',
      '--batch-check=%(objectname)',
    ];
    const missing = new Set(ids);
    for (const id of await this.lines(listing)) missing.delete(id);
    if (missing.size > 0) {
      const online = this.online({ 'fetch.negotiationAlgorithm': 'noop' });
      await gitText([...FETCH, '--stdin', 'origin'], { ...online, input: [...missing] });
    }
    yield* super.blobs(ids);
    // Every fetch leaves a pack. Git joins them only once there are many.
    await gitText(['gc', '--auto', '--quiet'], {
      ...this.options,
      config: { 'gc.autoDetach': 'false' },
    });
  }

  private online(config: Record<string, string> = {}): GitOptions {
    return { ...this.options, network: true, config: { ...remoteConfig(this.cache), ...config } };
  }
}

/**
 * Brings the cache up to date and reads from it. If that fails though the server answers, the cache
 * may be damaged: a new one is built beside it, and replaces it only once it has served the read.
 */
export async function withCache<T>(
  options: CacheOptions,
  read: (repository: Repository) => Promise<T>,
): Promise<T> {
  const { folder } = options;
  if (existsSync(folder)) {
    try {
      const cache = new BloblessCache(folder, options);
      await cache.fetchRefs();
      return await read(cache);
    } catch (error) {
      if (
        !(error instanceof GitError) ||
        /unable to access|asks for credentials/.test(error.message)
      )
        throw error;
    }
  }

  const fresh = `${folder}.new`;
  await rm(fresh, { recursive: true, force: true });
  try {
    const cache = new BloblessCache(fresh, options);
    await cache.create();
    await cache.checkRemote();
    await cache.fetchRefs();
    const result = await read(cache);
    await rm(folder, { recursive: true, force: true });
    await rename(fresh, folder);
    return result;
  } finally {
    await rm(fresh, { recursive: true, force: true });
  }
}
