import type { Run } from '@/lib/domain/source';
import { Install, type DatabaseKind } from '@/test/support/install';
import { cli, serve, type Env, type Served } from '@/test/support/product';

export const MATRIX_PAGE = '/';
export const MATRIX_JSON = '/api/v1/projects/kubernetes/matrix';

export const readingKubernetes = (kind: DatabaseKind, mirror: string): Promise<Install> =>
  Install.create(kind, {
    projects: ['kubernetes'],
    mirrors: { 'github.com/kubernetes/kubernetes': mirror },
  });

export async function command(args: readonly string[], env: Env): Promise<void> {
  const { code, stderr } = await cli(args, env);
  if (code !== 0) throw new Error(`etcd-skew ${args.join(' ')} failed: ${stderr}`);
}

/** A run's own length, as its log entry has it: start-up is not in it. */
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

export async function serving<T>(env: Env, work: (site: Served) => Promise<T>): Promise<T> {
  const site = await serve(env, '--no-ingest');
  return work(site).finally(() => site.stop());
}

export async function download(url: string): Promise<{ type: string; body: Buffer }> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  const type = response.headers.get('content-type') ?? '';
  return { type, body: Buffer.from(await response.arrayBuffer()) };
}
