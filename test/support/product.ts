import { spawn, type ChildProcess, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { stringify } from 'yaml';
import { PACKAGE_ROOT } from '@/lib/config/package-root';
import { CLOCK_OPTION } from './clock';
import { temporaryFolder } from './folders';
import { runInProcess } from './in-process';

export type Env = Record<string, string>;

export interface Finished {
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface Running {
  child: ChildProcess;
  /** Its standard error so far. */
  log(): string;
  finished: Promise<Finished>;
  stop(signal?: NodeJS.Signals): Promise<Finished>;
}

/** Settings for an offline installation of its own, with this config. */
export function installation(
  config: object = {},
): Env & Record<'ETCD_SKEW_CONFIG' | 'ETCD_SKEW_DATA_DIR', string> {
  const folder = temporaryFolder();
  const env = {
    ETCD_SKEW_CONFIG: join(folder, 'etcd-skew.yaml'),
    ETCD_SKEW_DATA_DIR: join(folder, 'data'),
  };
  writeFileSync(env.ETCD_SKEW_CONFIG, stringify(config));
  return env;
}

/** An environment that is always offline, and has none of the developer's settings. */
export const isolated = (env: Env): NodeJS.ProcessEnv => ({
  ...process.env,
  DATABASE_URL: '',
  PUBLIC_URL: '',
  HOST: '',
  ETCD_SKEW_CONFIG: '',
  ETCD_SKEW_SITE: '',
  ETCD_SKEW_LOG_FORMAT: 'text',
  PORT: '0',
  ETCD_SKEW_DATA_DIR: temporaryFolder(),
  ...env,
  ...(env.NODE_OPTIONS && { NODE_OPTIONS: `${env.NODE_OPTIONS} ${CLOCK_OPTION}` }),
  ETCD_SKEW_OFFLINE: '1',
});

/** Starts the built command line of this package, or of the one in `root`. */
export const start = (args: readonly string[], env: Env = {}, root = PACKAGE_ROOT): Running =>
  running(
    spawn(process.execPath, [join(root, 'bin', 'etcd-skew.js'), ...args], {
      cwd: temporaryFolder(),
      env: isolated(env),
    }),
  );

export function running(child: ChildProcessWithoutNullStreams): Running {
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text: string) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text: string) => (output.stderr += text));
  const finished = once(child, 'close').then(() => ({ code: child.exitCode, ...output }));
  return {
    child,
    log: () => output.stderr,
    finished,
    stop: (signal = 'SIGTERM') => (child.kill(signal), finished),
  };
}

/** Runs a command in a process of its own, as a test of a race needs. */
export const spawned = (args: readonly string[], env?: Env, root?: string): Promise<Finished> =>
  start(args, env, root).finished;

/** A server takes over its process, and Node reads its own variables and its clock only as it starts. */
const needsProcess = ([command]: readonly string[], env: Env): boolean =>
  ['serve', 'worker'].includes(command ?? '') ||
  Object.keys(env).some((name) => name.startsWith('NODE_') || name === 'TEST_CLOCK_SHIFT');

const inTurn = pLimit(1);

/** Runs a command in the test's own process, which is far quicker. Calls run one at a time. */
export const cli = (args: readonly string[], env: Env = {}): Promise<Finished> =>
  needsProcess(args, env)
    ? spawned(args, env)
    : inTurn(() => runInProcess(args, isolated(env), temporaryFolder()));

/** Waits for a line of its log, and fails if it exits first. */
export function logged(running: Running, pattern: RegExp): Promise<RegExpExecArray> {
  return new Promise((resolve, reject) => {
    const look = (): void => {
      const match = pattern.exec(running.log());
      if (match) resolve(match);
    };
    running.child.stderr?.on('data', look);
    look();
    void running.finished.then(({ stderr }) =>
      reject(new Error(`it exited before logging ${String(pattern)}:\n${stderr}`)),
    );
  });
}

export type Served = Running & { url: string };

export const serve = (env: Env, ...args: string[]): Promise<Served> =>
  served(start(['serve', ...args], env));

/** Waits until a server that was just started is ready. */
export async function served(running: Running): Promise<Served> {
  const [, url = ''] = await logged(running, /is serving snapshot \w+ at (http:\/\/[\w.:]+)/);
  return { ...running, url };
}
