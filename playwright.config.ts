import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'e2e',
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 15_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  // See e2e/hosting.ts. A test runs on a server, unless its tag is @published or @both.
  projects: [
    {
      name: 'published',
      // Each worker would publish the bundled data for itself.
      workers: 1,
      grep: /@published|@both/,
    },
    { name: 'served', grepInvert: /@published/ },
  ],
  use: {
    viewport: { width: 1440, height: 900 },
    permissions: ['clipboard-read', 'clipboard-write'],
    launchOptions: {
      // `npm test` finds or installs a browser; without one, this is Playwright's own download.
      executablePath: process.env.CHROMIUM_PATH || undefined,
      args: [
        // `skew.test` is a name that is not a secure context. No other name resolves.
        '--host-resolver-rules=MAP skew.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
        '--disable-background-networking',
        '--disable-component-update',
        '--disable-sync',
      ],
    },
  },
});
