import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { build } from 'esbuild';
import { ROOT, sourceHash } from './project.js';

/** Every command needs these, and one bundle loads several times faster than their hundreds of files. */
const INLINED = [
  'zod',
  'yaml',
  'commander',
  '@lezer/go',
  '@lezer/common',
  'croner',
  '@exodus/bytes',
  'csv-stringify',
  'env-paths',
  'fastest-levenshtein',
  'p-limit',
];

/** @returns {import('esbuild').BuildOptions} what every bundle for Node has in common */
export function nodeOptions() {
  /** @type {Record<'dependencies' | 'devDependencies', Record<string, string>>} */
  const { dependencies, devDependencies } = JSON.parse(
    readFileSync(join(ROOT, 'package.json'), 'utf8'),
  );
  return {
    absWorkingDir: ROOT,
    bundle: true,
    splitting: true,
    platform: 'node',
    format: 'esm',
    target: 'node20.19',
    external: Object.keys({ ...dependencies, ...devDependencies }).filter(
      (name) => !INLINED.includes(name),
    ),
    banner: {
      js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
    },
    logLevel: 'warning',
  };
}

const CONSTANTS = {
  'process.env.ETCD_SKEW_PUBLISHED': '"no"',
  'process.env.ETCD_SKEW_CODE_VERSION': JSON.stringify(sourceHash(['lib'])),
  'process.env.ETCD_SKEW_EXTRACTOR_VERSION': JSON.stringify(
    sourceHash(['domain', 'projects', 'sources/git', 'ingest'].map((name) => `lib/${name}`)),
  ),
};

/**
 * @param {Record<string, string>} entryPoints
 * @param {string} folder
 * @returns {Promise<void>}
 */
export async function bundle(entryPoints, folder) {
  rmSync(join(ROOT, folder), { recursive: true, force: true });
  await build({ ...nodeOptions(), entryPoints, outdir: folder, define: CONSTANTS });
}

/**
 * Leaves out the other commands, and takes the database from the ordinary bundle when it is needed.
 * @type {import('esbuild').Plugin}
 */
const onlyQuestions = {
  name: 'only-questions',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^[.@]\// }, ({ kind, path }) =>
      kind === 'dynamic-import' && !['./stored-commands', './site'].includes(path)
        ? { path: path.replace('@/lib/worker/connect', './connect.js'), external: true }
        : null,
    ),
};

/**
 * Writes the script and the bytecode that lib/cli/precompiled.ts loads.
 * @param {string} folder
 * @returns {Promise<void>}
 */
export async function precompileQuestions(folder) {
  const outfile = join(ROOT, folder, 'questions.js');
  await build({
    ...nodeOptions(),
    entryPoints: ['lib/cli/run-command-line.ts'],
    outfile,
    splitting: false,
    format: 'cjs',
    minifyWhitespace: true,
    supported: { 'dynamic-import': false },
    plugins: [onlyQuestions],
    define: { ...CONSTANTS, 'import.meta.url': 'scriptUrl' },
    banner: { js: '(function (module, require, scriptUrl) {' },
    footer: { js: '})' },
  });
  // V8 would otherwise leave each function until its first call.
  setFlagsFromString('--no-lazy');
  const script = new Script(readFileSync(outfile, 'utf8'), { filename: outfile });
  setFlagsFromString('--lazy');
  writeFileSync(`${outfile}.${process.version}-${process.arch}`, script.createCachedData());
}
