import type { Dispatcher } from 'undici';
import type { Run } from '@/lib/domain/source';
import { Install } from '@/test/support/install';
import {
  installation,
  served,
  spawned,
  start,
  type Env,
  type Served,
} from '@/test/support/product';
import { repeated, sum, timed } from './measure';

export const MATRIX_PAGE = '/';
const MATRIX_JSON = '/api/v1/projects/kubernetes/matrix';
export const RELEASES_JSON = '/api/v1/projects/kubernetes/releases';

const FIVE_PAGES = [
  MATRIX_PAGE,
  MATRIX_JSON,
  '/kubernetes/1.34',
  '/kubernetes/v1.34.2',
  '/kubernetes/history',
];

/** It has no database yet, since each release must make its own. */
export function readingKubernetes(mirror: string): Install {
  const config = {
    baseline: false,
    projects: ['kubernetes'],
    mirrors: { 'github.com/kubernetes/kubernetes': mirror },
  };
  return new Install(installation(config), config);
}

/** Returns what it logged. */
export async function command(args: readonly string[], env: Env, root?: string): Promise<string> {
  const { code, stderr } = await spawned(args, env, root);
  if (code !== 0) throw new Error(`etcd-skew ${args.join(' ')} failed: ${stderr}`);
  return stderr;
}

/** A run's length according to its log entry, which leaves out the process's start-up. */
export function lengthOf(run: Run | undefined): number {
  if (run?.outcome !== 'clean') throw new Error(`a run failed: ${run?.log.join('\n') ?? ''}`);
  return Date.parse(run.finishedAt ?? '') - Date.parse(run.startedAt);
}

/** The length of each run so far, oldest first. */
export async function runLengths(install: Install): Promise<number[]> {
  const runs = await (await install.open({ prepare: false })).runs(100);
  await install.close();
  return runs.reverse().map(lengthOf);
}

export async function serving<T>(
  env: Env,
  work: (server: Served) => Promise<T>,
  root?: string,
): Promise<T> {
  const server = await served(start(['serve', '--no-ingest'], env, root));
  return work(server).finally(() => server.stop());
}

export async function download(
  url: string,
  dispatcher?: Dispatcher,
): Promise<{ type: string; body: Buffer }> {
  const response = await fetch(url, { dispatcher } as RequestInit);
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  const type = response.headers.get('content-type') ?? '';
  return { type, body: Buffer.from(await response.arrayBuffer()) };
}

/** The time that five kinds of page take together. The round makes their addresses new to the cache. */
export const uncachedPages = async (url: string, round: number): Promise<number> =>
  sum(
    await repeated(FIVE_PAGES.length, (at) =>
      timed(() => download(`${url}${FIVE_PAGES[at] ?? ''}?round=${round}`)),
    ),
  );
