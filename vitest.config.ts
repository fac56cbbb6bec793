import { defineConfig } from 'vitest/config';

/** Tests in test/ need the build or a database, and those of the sources start servers. */
const INTEGRATION = ['test/**/*.test.ts', 'lib/sources/**/*.test.ts'];

/** These kill, damage, fill, stall or restart something many times over, or do all their work on each database. `npm test` leaves them out. */
const SLOW = [
  'damage',
  'database',
  'ingest',
  'ingest-declared',
  'full-disk',
  'github-workflow',
  'processes-kill',
  'processes-load',
  'processes-site',
  'publish',
  'snapshot-file',
  'transports',
].map((name) => `test/${name}.test.ts`);

export default defineConfig({
  resolve: { alias: { '@': import.meta.dirname } },
  test: {
    // These hold a project's sample trees. Their name keeps them out of the build.
    exclude: ['**/samples.test.ts'],
    setupFiles: ['test/support/setup.ts'],
    // `publish` loads the built pages, which Node can run as they are.
    server: { deps: { external: [/\/dist\/published\//] } },
    testTimeout: 180_000,
    hookTimeout: 180_000,
    maxWorkers: 2,
    projects: [
      {
        extends: true,
        // Without isolation the modules and the bundled data are loaded once, not once per file.
        test: { name: 'unit', include: ['lib/**/*.test.ts'], exclude: INTEGRATION, isolate: false },
      },
      { extends: true, test: { name: 'integration', include: INTEGRATION, exclude: SLOW } },
      { extends: true, test: { name: 'slow', include: SLOW } },
    ],
  },
});
