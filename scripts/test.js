// `npm test`: sets itself up, then runs the unit, integration and browser tests.
// With `--all` it runs the slow ones too.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { parseArgs } from 'node:util';
import { ROOT } from './project.js';
import {
  ensureCommandLine,
  ensureInstalled,
  ensurePages,
  ensurePublishedPages,
  run,
  runTool,
} from './steps.js';

const BROWSERS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

/**
 * @param {string} name
 * @returns {string | undefined}
 */
const onPath = (name) =>
  (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find((file) => existsSync(file));

/** @returns {string} a Chromium to use; empty for Playwright's own */
function findBrowser() {
  const { CHROMIUM_PATH: chosen } = process.env;
  if (chosen && !existsSync(chosen)) {
    console.error(`CHROMIUM_PATH: ${chosen} does not exist`);
    process.exit(2);
  }
  const installed = chosen || BROWSERS.map(onPath).find(Boolean);
  if (installed) return installed;

  if (process.getuid?.() === 0 && existsSync('/etc/debian_version')) {
    run('apt-get', ['update', '-qq']);
    run('apt-get', ['install', '-y', '-qq', 'chromium'], { DEBIAN_FRONTEND: 'noninteractive' });
    return onPath('chromium') ?? '';
  }
  runTool('playwright/cli.js', ['install', 'chromium']);
  return '';
}

/**
 * @param {string} script a path under node_modules
 * @param {string[]} command
 * @param {Record<string, string>} more
 * @returns {boolean} whether the tests passed
 */
function passes(script, command, more) {
  const args = [join(ROOT, 'node_modules', script), ...command];
  const env = { ...process.env, ETCD_SKEW_OFFLINE: '1', ...more };
  return spawnSync(process.execPath, args, { cwd: ROOT, stdio: 'inherit', env }).status === 0;
}

const { all } = parseArgs({ options: { all: { type: 'boolean' } } }).values;

await ensureInstalled();
await ensureCommandLine();
await ensurePublishedPages();
await ensurePages();
const browser = findBrowser();

const results = [
  passes('vitest/vitest.mjs', all ? ['run'] : ['run', '--project=!slow'], {}),
  passes(
    '@playwright/test/cli.js',
    all ? ['test'] : ['test', '--project=served', '--grep-invert=@slow'],
    {
      CHROMIUM_PATH: browser,
    },
  ),
];

if (!all)
  console.log(
    'Left out: the slow tests, and the browser tests of a published site. `npm test -- --all` runs them too.',
  );
if (!existsSync('/usr/lib/postgresql')) {
  console.log(
    "Left out: the database tests on a PostgreSQL server. Install Debian's postgresql to run them.",
  );
}
if (!onPath('docker-registry') || !onPath('skopeo')) {
  console.log(
    "Left out: the tests against a real registry. Install Debian's docker-registry and skopeo to run them.",
  );
}
process.exit(results.every(Boolean) ? 0 : 1);
