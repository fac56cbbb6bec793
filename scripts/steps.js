// Installs and builds what is missing or out of date. It runs before any dependency exists.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ROOT, sourceHash } from './project.js';

const STAMPS = join(ROOT, '.build');

const ENTRY_POINTS = {
  main: 'lib/cli/main.ts',
  connect: 'lib/worker/connect.ts',
  'thread-main': 'lib/worker/thread-main.ts',
  'cache-thread': 'lib/server/cache/thread-main.ts',
};

const PAGE_SOURCES = [
  'app',
  'components',
  ...['domain', 'rules', 'outputs', 'document', 'answers', 'routes', 'api'].map(
    (name) => `lib/${name}`,
  ),
];

/** No tool may phone home or download an engine. Prisma only checks that the engine's file exists. */
const QUIET_TOOLS = {
  NEXT_TELEMETRY_DISABLED: '1',
  CHECKPOINT_DISABLE: '1',
  PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
};

/**
 * Runs a program in the project's folder and exits if it fails. Its output goes to standard error,
 * because standard output belongs to the command that the user asked for.
 * @param {string} program
 * @param {string[]} args
 * @param {Record<string, string>} [env]
 * @returns {void}
 */
export function run(program, args, env = {}) {
  const shell = process.platform === 'win32' && program === 'npm';
  const { status } = spawnSync(program, args, {
    cwd: ROOT,
    stdio: ['ignore', 2, 2],
    env: { ...process.env, ...QUIET_TOOLS, ...env },
    shell,
  });
  if (status === 0) return;
  console.error(`${[program, ...args].join(' ')} failed`);
  process.exit(2);
}

/**
 * @param {string} script a path under node_modules
 * @param {string[]} args
 * @param {Record<string, string>} [env]
 * @returns {void}
 */
export const runTool = (script, args, env) =>
  run(process.execPath, [join(ROOT, 'node_modules', script), ...args], env);

/**
 * @param {string} lock
 * @returns {boolean} whether this process now holds it
 */
function tryLock(lock) {
  try {
    writeFileSync(lock, String(process.pid), { flag: 'wx' });
    return true;
  } catch {
    try {
      process.kill(Number(readFileSync(lock, 'utf8')) || process.pid, 0);
    } catch {
      rmSync(lock, { force: true });
    }
    return false;
  }
}

/**
 * Does a step unless its output exists and was made from these very inputs.
 * @param {{ name: string, inputs: string[], output: string, action: () => void | Promise<void> }} step
 * @returns {Promise<void>}
 */
async function ensure({ name, inputs, output, action }) {
  const stamp = join(STAMPS, name.replaceAll(' ', '-'));
  const hash = sourceHash(['package-lock.json', ...inputs]);
  const isCurrent = () =>
    existsSync(join(ROOT, output)) && existsSync(stamp) && readFileSync(stamp, 'utf8') === hash;
  if (isCurrent()) return;

  mkdirSync(STAMPS, { recursive: true });
  const lock = join(STAMPS, 'lock');
  while (!tryLock(lock)) await sleep(200);
  try {
    if (isCurrent()) return;
    console.error(`etcd-skew: ${name}…`);
    rmSync(stamp, { force: true });
    await action();
    writeFileSync(stamp, hash);
  } finally {
    rmSync(lock, { force: true });
  }
}

const install = () => run('npm', ['ci', '--include=dev', '--ignore-scripts', '--loglevel=error']);

/**
 * @param {() => void} [action] what installs the dependencies, unless npm itself has just done so
 * @returns {Promise<void>}
 */
export async function ensureInstalled(action = install) {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    console.error(`etcd-skew needs Node 20.19 or later; this is ${process.versions.node}`);
    process.exit(2);
  }
  await ensure({
    name: 'installing dependencies',
    inputs: [],
    output: 'node_modules/next',
    action,
  });
}

/** @returns {Promise<void>} */
export const ensureDatabaseClient = () =>
  ensure({
    name: 'generating the database client',
    inputs: ['prisma/schema.prisma'],
    output: 'lib/store/generated',
    action: () => runTool('prisma/build/index.js', ['generate', '--no-hints']),
  });

/** @returns {Promise<void>} */
export async function ensureCommandLine() {
  await ensureDatabaseClient();
  const archive = 'prisma/empty-database.tar.gz';
  await ensure({
    name: 'making an empty database',
    inputs: ['scripts/empty-database.js'],
    output: archive,
    action: () => run(process.execPath, ['scripts/empty-database.js', archive]),
  });
  await ensure({
    name: 'building the command line',
    inputs: ['lib', 'prisma/schema.prisma', 'scripts/bundle.js'],
    output: 'dist/main.js',
    async action() {
      const { bundle, precompileQuestions } = await import('./bundle.js');
      await bundle(ENTRY_POINTS, 'dist');
      await precompileQuestions('dist');
    },
  });
}

/** @returns {Promise<void>} */
export const ensurePages = () =>
  ensure({
    name: 'building the pages',
    inputs: [...PAGE_SOURCES, 'next.config.ts'],
    output: '.next/BUILD_ID',
    // Turbopack's output has symlinks, which `npm pack` drops.
    action: () => runTool('next/dist/bin/next', ['build', '--webpack'], { NODE_ENV: 'production' }),
  });

/**
 * This must follow `ensureCommandLine`, which empties `dist/`.
 * @returns {Promise<void>}
 */
export function ensurePublishedPages() {
  const inputs = [...PAGE_SOURCES, 'public', 'published', 'scripts/bundle-published.js'];
  return ensure({
    name: 'building the pages for publishing',
    inputs,
    output: 'dist/published/render.js',
    async action() {
      const { bundlePublished } = await import('./bundle-published.js');
      await bundlePublished('dist/published', sourceHash(['package-lock.json', ...inputs]));
    },
  });
}
