// No circles of imports. `npm run lint` checks this, and eslint.config.js has the layers of lib/.

/** @type {import('dependency-cruiser').IConfiguration} */
export default {
  forbidden: [
    { name: 'no-circle-of-files', severity: 'error', from: {}, to: { circular: true } },
    {
      name: 'no-circle-of-answers',
      comment: 'Move what both need into lib/answers/shared.',
      severity: 'error',
      scope: 'folder',
      from: { path: '^lib/answers/' },
      to: { circular: true },
    },
    {
      name: 'shared-code-imports-no-answer',
      comment: 'Move what it needs into lib/answers/shared.',
      severity: 'error',
      from: { path: '^lib/answers/(arguments/|shared/|[^/]+$)' },
      to: { path: '^lib/answers/(?!arguments/|shared/)[^/]+/' },
    },
  ],
  options: {
    includeOnly: '^(app|components|lib|published)/',
    exclude: ['\\.test\\.ts$', '^lib/store/generated/'],
    tsConfig: { fileName: 'tsconfig.json' },
    // Imports of types count too.
    tsPreCompilationDeps: true,
    skipAnalysisNotInRules: true,
  },
};
