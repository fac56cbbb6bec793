import { execFileSync, spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { PACKAGE_ROOT } from '@/lib/config/package-root';
import { temporaryFolder } from './folders';
import type { TestRepository } from './git';
import { isolated, running, type Env, type Finished } from './product';

export interface Step {
  id?: string;
  run?: string;
  env?: Env;
}

export const yamlAt = (path: string) => parse(readFileSync(join(PACKAGE_ROOT, path), 'utf8'));

/** What actions/checkout leaves: one commit, with no tag and no branch. */
export function checkOut(repository: TestRepository, ref: string, depth = 1): string {
  const folder = temporaryFolder();
  const git = (...args: string[]) => execFileSync('git', args, { cwd: folder, stdio: 'pipe' });
  git('init', '--quiet');
  git('remote', 'add', 'origin', `file://${repository.path}`);
  git(
    'fetch',
    '--no-tags',
    `--depth=${depth}`,
    'origin',
    `+${repository.commitOf(ref)}:refs/remotes/pull/1/merge`,
  );
  git('checkout', '--detach', 'refs/remotes/pull/1/merge');
  return folder;
}

/** Runs a step's script as GitHub's runner would. `values` has the value of each `${{ … }}` in its `env`. */
export async function runStep(
  { run = '', env = {} }: Step,
  { cwd, values, more }: { cwd: string; values: Env; more: Env },
): Promise<Finished & { summary: string; outputs: Env }> {
  const folder = temporaryFolder();
  const files = {
    GITHUB_STEP_SUMMARY: join(folder, 'summary'),
    GITHUB_OUTPUT: join(folder, 'output'),
  };
  for (const file of Object.values(files)) writeFileSync(file, '');
  const filled = Object.entries(env).map(([name, text]) => [
    name,
    text.replace(/\$\{\{ (.+?) \}\}/g, (_, expression: string) => {
      if (!(expression in values)) throw new Error(`no value was given for ${expression}`);
      return values[expression];
    }),
  ]);
  const child = spawn('bash', ['--noprofile', '--norc', '-eo', 'pipefail', '-c', run], {
    cwd,
    env: isolated({ no_proxy: '127.0.0.1', ...Object.fromEntries(filled), ...files, ...more }),
  });
  const finished = await running(child).finished;
  const lines = readFileSync(files.GITHUB_OUTPUT, 'utf8').trim().split('\n');
  return {
    ...finished,
    summary: readFileSync(files.GITHUB_STEP_SUMMARY, 'utf8'),
    outputs: Object.fromEntries(lines.map((line) => line.split('='))),
  };
}
