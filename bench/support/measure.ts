import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

/** The CPU time of this process's children that have ended. Linux counts it in ticks of 10 ms. */
function childrenCpuMs(): number {
  const stat = readFileSync('/proc/self/stat', 'utf8');
  return (
    10 *
    sum(
      stat
        .slice(stat.lastIndexOf(')') + 2)
        .split(' ')
        .slice(13, 15)
        .map(Number),
    )
  );
}

/** The CPU time of the processes that `work` runs to their end. */
export async function cpuTimed(work: () => Promise<unknown>): Promise<number> {
  const before = childrenCpuMs();
  await work();
  return childrenCpuMs() - before;
}

export const median = (values: readonly number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;

export const sum = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);

export async function repeated<T>(
  times: number,
  work: (round: number) => Promise<T>,
): Promise<T[]> {
  const results: T[] = [];
  for (let round = 0; round < times; round++) results.push(await work(round));
  return results;
}

/** This must be asynchronous, because the servers that the program talks to run in this process. */
export async function run(program: string, args: readonly string[], cwd?: string): Promise<string> {
  const env = { ...process.env, no_proxy: '127.0.0.1', ETCD_SKEW_OFFLINE: '1' };
  return (await promisify(execFile)(program, args, { cwd, env, maxBuffer: 2 ** 28 })).stdout;
}

/** The most memory that a running process has had resident, from Linux's /proc. */
export function peakBytes(pid: number | undefined): number {
  const status = readFileSync(`/proc/${String(pid)}/status`, 'utf8');
  return Number(/^VmHWM:\s+(\d+) kB/m.exec(status)?.[1] ?? 0) * 1024;
}
