/* eslint-disable no-empty-pattern -- Playwright reads a fixture's needs from that pattern */
import { test as base, expect, type Locator, type Page } from '@playwright/test';
import { Flight } from '@/test/support/flight';
import { removeTemporaryFolders } from '@/test/support/folders';
import { startWorld, type World } from '@/test/support/world';
import { CLOCK_SCRIPT } from '@/test/support/clock';
import { isPublished, startIngestedSite, startSite, type Site } from './hosting';

export async function startLiveSite(): Promise<World & Site> {
  const world = await startWorld();
  const site = await startIngestedSite({ ...world.config, baseline: false });
  const ingest = (code?: number) => {
    void world.repository.path;
    return site.ingest(code);
  };
  return {
    ...world,
    url: site.url,
    ingest,
    stop: () => Promise.all([site.stop(), world.registry.close()]),
  };
}

/** A published page is ready once the browser has rendered it for its address. */
const ready = (page: Page) => page.locator('html[data-ready]').waitFor({ state: 'attached' });

/** Keep them all here: a file with a worker fixture of its own starts every site once more. */
export type Sites = Record<'bundled' | 'ingested' | 'inFlight', string>;

export const test = base.extend<{ pageErrors: string[] }, Sites>({
  /** A site with the baseline alone. */
  bundled: [
    async ({}, use) => {
      const site = await startSite({}, { ingests: true });
      await use(site.url);
      await site.stop();
      removeTemporaryFolders();
    },
    { scope: 'worker', timeout: 600_000 },
  ],
  /** A site that has read the test repository and registry. Tests must not change them. */
  ingested: [
    async ({}, use) => {
      const site = await startLiveSite();
      await use(site.url);
      await site.stop();
    },
    { scope: 'worker' },
  ],
  /** A site with a merged pull request, an open one, and one that has a warning. */
  inFlight: [
    async ({}, use) => {
      const flight = await Flight.start();
      await flight.release('3.6.14');
      await flight.publish('3.6.14');
      flight.open(200, '1.36', '3.6.14');
      flight.merge(200, '1.36', '3.6.14');
      flight.open(201, '1.35', '3.6.14');
      flight.open(202, '1.34', '3.6.3');
      const site = await startIngestedSite({ ...flight.config, baseline: false });
      await use(site.url);
      await Promise.all([site.stop(), flight.close()]);
    },
    { scope: 'worker' },
  ],
  async context({ context }, use) {
    await context.addInitScript(CLOCK_SCRIPT);
    await use(context);
  },
  async page({ page }, use) {
    const goto = page.goto.bind(page);
    if (isPublished())
      page.goto = async (...args) => {
        const response = await goto(...args);
        await ready(page);
        return response;
      };
    await use(page);
  },
  /** Any script error, hydration mismatch or blocked resource fails the test. */
  pageErrors: [
    async ({ page }, use) => {
      const errors: string[] = [];
      page.on('pageerror', (error) => errors.push(error.message));
      page.on('console', (message) => {
        if (message.type() === 'error' && !/status of 40[04]/.test(message.text()))
          errors.push(message.text());
      });
      await use(errors);
      expect(errors).toEqual([]);
    },
    { auto: true },
  ],
});

/** Waits until a live page has hydrated, which from a server is when it first asks for the status. */
export async function hydrated(page: Page, load: () => Promise<unknown>): Promise<void> {
  if (isPublished()) await load().then(() => ready(page));
  else await Promise.all([page.waitForResponse(/\/api\/v1\/status/), load()]);
}

export const open = (page: Page, url: string): Promise<void> =>
  hydrated(page, () => page.goto(url));

export const lineRows = (page: Page, line: string): Locator =>
  page.locator(`[id="line-${line}"] tr`);

export const shownLines = (page: Page): Locator => page.locator('.matrix .line');

export const clipboard = (page: Page): Promise<string> =>
  page.evaluate(() => navigator.clipboard.readText());

export async function paste(page: Page, text: string): Promise<void> {
  await page.evaluate((each) => navigator.clipboard.writeText(each), text);
  await page.keyboard.press('ControlOrMeta+v');
}

export { expect };
export { hrefOn, isPublished, projectsOf, startSite, urlOn } from './hosting';
