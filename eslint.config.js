import { builtinModules } from 'node:module';
import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig, globalIgnores } from 'eslint/config';
import typescript from 'typescript-eslint';

/** What each folder of lib/ may import besides `domain`. Data flows one way. */
const LAYERS = {
  domain: [],
  sources: [],
  projects: [],
  rules: [],
  outputs: [],
  store: [],
  config: ['projects'],
  ingest: ['sources', 'projects', 'rules', 'store', 'config'],
  worker: ['store', 'config', 'ingest'],
  document: [],
  answers: ['rules', 'outputs', 'document'],
  routes: ['rules', 'answers'],
  api: ['answers', 'document', 'routes'],
  server: ['rules', 'config', 'worker', 'answers', 'api'],
  publish: ['rules', 'store', 'config', 'ingest', 'worker', 'answers', 'api'],
  cli: [
    'sources',
    'projects',
    'rules',
    'outputs',
    'config',
    'ingest',
    'worker',
    'answers',
    'document',
    'api',
    'server',
    'publish',
  ],
};

/** Packages and modules that one place alone may use. */
const OWNERS = [
  { owners: ['sources'], group: ['node:child_process', 'undici'] },
  { owners: ['store'], group: ['@prisma/*', '@electric-sql/*', 'pg'] },
];

/** These must also run in a browser. */
const PORTABLE = ['rules', 'outputs', 'document', 'answers', 'routes'];
const NO_NODE = {
  regex: `^(node:|(${builtinModules.join('|')})$|@/lib/domain/hash$)`,
  message: 'This code must also run in a browser.',
};

const onlyFrom = (allowed) => ({
  regex: `^@/(?!lib/(${['domain', ...allowed].join('|')})/)`,
  message: 'See the layers in docs/design.md.',
});

const restrictImports = (files, patterns) => ({
  files,
  ignores: ['**/*.test.ts'],
  rules: { 'no-restricted-imports': ['error', { patterns }] },
});

export default defineConfig(
  globalIgnores(['.next', '.build', 'dist', 'lib/store/generated', 'next-env.d.ts']),
  js.configs.recommended,
  typescript.configs.strict,
  { rules: { 'no-undef': 'off', eqeqeq: 'error' } },
  {
    files: ['{app,components,published,lib,bench,scripts}/**/*.{ts,tsx}'],
    ignores: ['**/*.test.ts'],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
    },
  },
  {
    files: ['{app,components,published}/**/*.{ts,tsx}'],
    extends: [reactHooks.configs.flat.recommended],
  },
  ...Object.entries(LAYERS).map(([layer, allowed]) =>
    restrictImports(
      [`lib/${layer}/**`],
      [
        onlyFrom([layer, ...allowed]),
        { group: ['../*'], message: 'Import from @/lib/… so that the layers are checked.' },
        ...(PORTABLE.includes(layer) ? [NO_NODE] : []),
        ...OWNERS.filter(({ owners }) => !owners.includes(layer)).map(({ group }) => ({ group })),
      ],
    ),
  ),
  restrictImports(
    ['app/**', 'components/**'],
    [{ regex: '^@/(?!components/|lib/(domain|document|answers|routes|api)/)' }, NO_NODE],
  ),
  {
    files: [`lib/{${PORTABLE.join()}}/**`, 'components/**'],
    ignores: ['**/*.test.ts'],
    rules: { 'no-restricted-globals': ['error', 'Buffer', 'process'] },
  },
  restrictImports(
    ['lib/server/cache/**'],
    [
      {
        regex:
          '^(\\.\\./|@/(?!lib/(domain/(errors|limits)|config/(package-root|tuning)|server/(listen|replies))$))',
        message: 'The cache knows only HTTP.',
      },
    ],
  ),
);
