import { readFileSync } from 'node:fs';
import AxeBuilder from '@axe-core/playwright';
import type { Page } from '@playwright/test';
import { crawl } from '@/test/support/file-host';
import { kubernetesFiles } from '@/test/support/kubernetes-tree';
import { installation, serve } from '@/test/support/product';
import { CLOCK_SCRIPT, scriptForDaysLater } from '@/test/support/clock';
import {
  clipboard,
  expect,
  lineRows,
  open,
  projectsOf,
  shownLines,
  startLiveSite,
  test,
} from './fixtures';

/** A file host spells a permalink so that it leads to a file, and is refreshed by another command. */
const asOnServer = (text: string): string =>
  text
    .replace(
      /\/_\/\?path=([^&)#\s]+)(&?)/g,
      (_, path, more) => decodeURIComponent(path) + (more && '?'),
    )
    .replace(/(\/at\/\w+\/[^?)\s]+)\/(?=[?)])/g, '$1')
    .replaceAll('etcd-skew publish', 'etcd-skew ingest');

test.describe('a published site', { tag: '@published' }, () => {
  async function copyLink(page: Page, url: string): Promise<string> {
    await open(page, url);
    await page.getByRole('button', { name: 'Copy link' }).click();
    await expect(page.getByText('Copied a link')).toBeVisible();
    return clipboard(page);
  }

  test('has no dead link @slow', async ({ bundled, ingested }) => {
    test.slow();
    for (const [url, fewest] of [
      [bundled, 3000],
      [ingested, 200],
    ] as const) {
      const statuses = await crawl(url);
      expect([...statuses].filter(([, status]) => status !== 200)).toEqual([]);
      expect(statuses.size).toBeGreaterThan(fewest);
    }
  });

  test('opens its first links after a pin has changed', async ({ page }) => {
    const site = await startLiveSite();
    try {
      const questions = ['/', '/kubernetes/release-1.34', '/upgrade?from=1.33&to=1.34'];
      const links = new Map<string, string>();
      for (const path of questions)
        links.set(await copyLink(page, site.url + path), await page.locator('main').innerText());

      const files = kubernetesFiles({ line: '1.34', client: '3.6.4', server: '3.6.6-0' });
      site.repository.release('v1.34.3', 'release-1.34', files);
      await site.ingest();
      for (const path of questions) {
        await open(page, site.url + path);
        expect([...links.values()]).not.toContain(await page.locator('main').innerText());
      }
      for (const [link, shown] of links) {
        expect((await fetch(link, { redirect: 'manual' })).status, link).toBe(200);
        await open(page, link);
        await expect(page.locator('.frozen')).toContainText('Changed since: 1 new release');
        expect(await page.locator('main').innerText()).toBe(shown);
      }
    } finally {
      await page.close();
      await site.stop();
    }
  });

  test("gives the server's answers", async ({ context, bundled }) => {
    test.slow();
    const server = await serve(installation());
    const answer = async (origin: string, path: string) => {
      const page = await context.newPage();
      await page.goto(origin + path, { waitUntil: 'networkidle' });
      await expect(page.getByRole('heading', { level: 1 })).toBeVisible();
      const shown = [await page.title(), await page.locator('main').innerText()];
      await page.getByRole('button', { name: 'Copy Markdown' }).click();
      await expect(page.getByText('Copied.')).toBeVisible();
      await page.keyboard.press('Escape');
      const [download] = await Promise.all([
        page.waitForEvent('download'),
        page.locator('.share').getByText('JSON').click(),
      ]);
      const json = readFileSync(await download.path(), 'utf8');
      const markdown = await clipboard(page);
      await page.close();
      return [...shown, markdown, json].map((text) => asOnServer(text.replaceAll(origin, '')));
    };
    try {
      for (const path of [
        '/talos?verdict=caution&open=1.11',
        '/check?server=3.5.12&kubernetes=1.35',
        '/check?clusters=3*reported:3.5.12',
        '/etcd/3.6.14?since=3.6.6',
        '/upgrade?from=1.29&to=1.35',
        '/compare?project=rke2&from=1.33&to=1.34',
        '/backports?advisory=CVE-2026-73500',
        '/images?project=kops',
        '/k3s/v1.34.1+k3s1',
      ])
        expect(await answer(bundled, path), path).toEqual(await answer(server.url, path));
    } finally {
      await server.stop();
    }
  });

  test('says how old it is once it is no longer published', async ({ page, bundled, ingested }) => {
    await page.addInitScript(scriptForDaysLater(30));
    for (const url of [bundled, ingested]) {
      await open(page, url);
      await expect(page.locator('.age.stale')).toContainText('last published 30 days ago');
    }
    await expect(page.locator('.age')).toContainText('stale: 30 days old');
  });

  test('never shows the HTML of one address as the answer to another', async ({
    browser,
    bundled,
  }) => {
    const page = await browser.newPage();
    await page.addInitScript(CLOCK_SCRIPT);
    const { promise: held, resolve: letGo } = deferred();
    await page.route('**/contents.data*', (route) => held.then(() => route.abort()));
    await page.goto(`${bundled}/?verdict=known-bad`);
    await expect(page.locator('.matrix')).toBeHidden();
    letGo();
    await expect(page.getByRole('alert')).toContainText('so this page cannot be shown');
    await expect(page.locator('.matrix')).toHaveCount(0);

    await page.goto(bundled);
    await expect(page.getByRole('alert')).toContainText('so this page may be out of date');
    await expect(shownLines(page)).toHaveCount(22);
    await page.close();
  });

  test('keeps what was typed while its data was loading', async ({ browser, bundled }) => {
    const page = await browser.newPage();
    await page.addInitScript(CLOCK_SCRIPT);
    const { promise: held, resolve: letGo } = deferred();
    await page.route('**/contents.data*', (route) => held.then(() => route.continue()));
    await page.goto(`${bundled}/upgrade/`);
    await page.getByLabel('From').fill('1.33');
    letGo();
    await page.locator('html[data-ready]').waitFor({ state: 'attached' });
    await expect(page.getByLabel('From')).toHaveValue('1.33');
    await page.close();
  });

  test('can be read without JavaScript, and says what is then missing', async ({
    browser,
    bundled,
  }) => {
    const page = await browser.newPage({ javaScriptEnabled: false });
    const { snapshot } = await projectsOf(bundled);
    await page.goto(`${bundled}/at/${snapshot}/?verdict=ok`);
    await expect(page.locator('.frozen')).toContainText('Frozen snapshot');
    await expect(lineRows(page, '1.27').locator('.server')).toContainText('3.5.12-0');
    await expect(page.locator('noscript .problem')).toBeVisible();
    await page.close();
  });

  test('opens a link to a row on that row', async ({ page, bundled }) => {
    const { snapshot } = await projectsOf(bundled);
    await open(page, `${bundled}/at/${snapshot}/?open=1.34#line-1.20`);
    await expect(page.locator(':target')).toContainText('v1.20.15');
    await expect(page.locator(':target')).toBeInViewport();
  });

  test('lists its files on the API page, and says that it has no other', async ({
    page,
    bundled,
  }) => {
    await open(page, `${bundled}/api/v1/verdict?server=3.5.12`);
    await page.getByRole('link', { name: 'API page' }).click();
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('API reference');
    expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
    await page
      .getByRole('row', { name: /^Talos/ })
      .getByRole('link', { name: 'matrix.json' })
      .click();
    await expect(page.locator('body')).toContainText('"project":"talos"');
  });
});

function deferred(): { promise: Promise<void>; resolve: () => void } {
  let resolve = (): void => undefined;
  return { promise: new Promise<void>((done) => (resolve = done)), resolve };
}
