import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { expect, onTestFinished } from 'vitest';
import { startGitServer } from './git-server';
import { Install, type DatabaseKind } from './install';
import type { Running } from './product';
import { kubernetesRepository } from './world';

/** For `expect.poll`: it waits for a condition, and says nothing of speed. */
export const PATIENT = { timeout: 90_000 };

/** Makes sure that a process does not outlive its test. */
export function ending<T extends Running>(running: T): T {
  onTestFinished(async () => void (await running.stop('SIGKILL')));
  return running;
}

function commandOf(pid: string): string {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, 'utf8');
  } catch {
    return '';
  }
}

/** The command lines of running processes that mention `text`. */
export function commandsNaming(text: string): string[] {
  // A slim Linux has no `ps`, and other systems have no /proc.
  const commands = existsSync('/proc')
    ? readdirSync('/proc').map(commandOf)
    : execFileSync('ps', ['-A', '-ww', '-o', 'args'], { encoding: 'utf8' }).split('\n');
  return commands.filter((command) => command.includes(text));
}

/** An installation whose git server can hold a run up for as long as a test needs. */
export async function readingOverHttp(kind: DatabaseKind, schedule = '0 0 1 1 *') {
  const repository = kubernetesRepository();
  const server = await startGitServer(repository.path);
  onTestFinished(() => server.close());
  const mirrors = { 'github.com/kubernetes/kubernetes': server.url };
  const config = { projects: ['kubernetes'], mirrors, schedule, timeoutSeconds: 600 };
  const fetching = () => expect.poll(() => server.requests.at(-1)?.kind, PATIENT).toBe('fetch');
  return { repository, server, fetching, install: await Install.create(kind, config) };
}
