import { readdirSync } from 'node:fs';
import { dirname, sep } from 'node:path';
import type { Page } from '@playwright/test';
import { routeOf, ROUTES } from '@/lib/routes/table';
import { expect, isPublished, projectsOf, test, type Sites } from './fixtures';
import AxeBuilder from '@axe-core/playwright';

/** One address for each kind of page, and for each state that changes how a page is built. */
const BUNDLED_PAGES = [
  '/?open=1.34',
  '/k3s',
  '/kops',
  '/projects',
  '/cozystack/v1.5.4',
  '/kubespray/v2.31.0',
  '/kops/1.35',
  '/kubernetes/history',
  '/advisories',
  '/advisories/cve-2026-73500?project=talos',
  '/advisories/upgrade-3-6-zombie-members',
  '/etcd/3.5.12',
  '/etcd/3.6.14?since=3.6.12',
  '/vulnerabilities/GO-2026-4762',
  '/images?project=kops',
  '/images/registry.k8s.io/etcd:3.5.0-0',
  '/upgrade',
  '/upgrade?from=1.29&to=1.35',
  '/check?server=3.5.12&kubernetes=1.35',
  '/check?server=banana',
  '/search',
  '/search?q=1.34',
  '/api',
  '/kubernetes/v9.9.9',
  '/at/nope/',
  '/at/SNAPSHOT/kubernetes/1.34?failing=xmay',
];
const INGESTED_PAGES = [
  '/',
  '/kubernetes/v1.33.6',
  '/kubernetes/1.34',
  '/images',
  '/images/registry.k8s.io/etcd:3.6.4-0',
  '/compare?from=v1.34.1&to=v1.34.2',
  '/backports?etcd=3.6.6&lines=1.34',
  '/status',
];
const IN_FLIGHT_PAGES = ['/', '/backports', '/kubernetes/pull/200', '/kubernetes/pull/202'];
const LISTED_ROUTES = [...BUNDLED_PAGES, ...INGESTED_PAGES, ...IN_FLIGHT_PAGES].map(
  (path) => routeOf(path.split('?')[0])?.path,
);
/** A page that needs no argument is checked even if no list names it. */
const OTHER_PAGES = ROUTES.filter(
  ({ path, title }) => title && !path.includes('[') && !LISTED_ROUTES.includes(path),
).map(({ path }) => path);
/** A published site has the server's markup, but for its header, its share bar and its API page. */
const OWN_WHEN_PUBLISHED = ['/status', '/api', '/check?server=3.5.12'];

test('the pages that are checked cover every page in app/', () => {
  const pages = readdirSync('app', { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('page.tsx'))
    .map((file) => dirname(sep + file).replaceAll(sep, '/'));
  const checked = [...LISTED_ROUTES, ...OTHER_PAGES];
  expect(pages.filter((path) => !checked.includes(path))).toEqual([]);
});

/** Axe skips what is folded away, so this opens the first and the last of a page's folds. */
const unfold = (page: Page) =>
  page.evaluate(() => {
    const folds = [...document.querySelectorAll('details')];
    for (const fold of [folds.at(0), folds.at(-1)]) fold?.setAttribute('open', '');
  });

/** Opens each page in turn, and gives its address. */
async function* everyPage(
  page: Page,
  { bundled, ingested, inFlight }: Sites,
): AsyncGenerator<string> {
  const { snapshot } = await projectsOf(bundled);
  for (const url of [
    ...BUNDLED_PAGES.map((path) => bundled + path.replace('SNAPSHOT', snapshot)),
    ...OTHER_PAGES.map((path) => bundled + path),
    ...INGESTED_PAGES.map((path) => ingested + path),
    ...IN_FLIGHT_PAGES.map((path) => inFlight + path),
  ]) {
    const response = await page.goto(url);
    // A file host's status says only whether there is a file.
    const isAnswered = isPublished()
      ? (await page.locator('main .problem[role=alert]').count()) === 0
      : response?.ok();
    expect.soft(isAnswered, url).toBe(!/banana|v9\.9\.9|nope/.test(url));
    await unfold(page);
    yield url;
  }
}

async function violationsOn(page: Page): Promise<string[]> {
  // No page has a frame, so axe needs no second tab in which to gather its results.
  const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'] });
  return (await axe.analyze()).violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}

const widthOf = (page: Page) => page.evaluate(() => document.documentElement.scrollWidth);

for (const { colorScheme, width } of [
  { colorScheme: 'light', width: 1280 },
  { colorScheme: 'dark', width: 390 },
] as const) {
  test.describe(`${colorScheme} at ${width} px`, () => {
    test.use({ colorScheme, viewport: { width, height: 900 } });

    test('every page passes axe and fits the window @slow', async ({
      page,
      bundled,
      ingested,
      inFlight,
    }) => {
      test.slow();
      for await (const url of everyPage(page, { bundled, ingested, inFlight })) {
        expect.soft(await violationsOn(page), url).toEqual([]);
        expect.soft(await widthOf(page), url).toBe(width);
      }
    });

    test("a published site's own markup passes axe @published", async ({ page, bundled }) => {
      for (const path of OWN_WHEN_PUBLISHED) {
        await page.goto(bundled + path);
        await unfold(page);
        expect.soft(await violationsOn(page), path).toEqual([]);
        expect.soft(await widthOf(page), path).toBe(width);
      }
    });
  });
}

test('every page opens from a published folder, and fits a phone @published', async ({
  page,
  bundled,
  ingested,
  inFlight,
}) => {
  test.slow();
  await page.setViewportSize({ width: 390, height: 900 });
  for await (const url of everyPage(page, { bundled, ingested, inFlight }))
    expect.soft(await widthOf(page), url).toBe(390);
});

test('the Markdown dialog passes axe @both', async ({ page, bundled }) => {
  await page.goto(bundled, { waitUntil: 'networkidle' });
  await page.getByRole('button', { name: 'Copy Markdown' }).click();
  await expect(page.getByRole('textbox', { name: 'Markdown' })).toHaveValue(
    /\| Line \| Release \|/,
  );
  expect((await new AxeBuilder({ page }).include('dialog').analyze()).violations).toEqual([]);
});
