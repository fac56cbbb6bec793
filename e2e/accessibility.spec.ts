import AxeBuilder from '@axe-core/playwright';
import { expect, test } from './fixtures';

const BUNDLED_PAGES = [
  '/?open=1.34',
  '/k3s',
  '/kops',
  '/projects',
  '/cozystack/v1.5.4',
  '/kubernetes/history',
  '/advisories',
  '/advisories/cve-2026-73500',
  '/etcd/3.5.12',
  '/upgrade?from=1.29&to=1.35',
  '/check?server=3.5.12&kubernetes=1.35',
  '/search?q=1.34',
  '/api',
  '/kubernetes/v9.9.9',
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

for (const { colorScheme, width } of [
  { colorScheme: 'light', width: 1440 },
  { colorScheme: 'dark', width: 390 },
] as const) {
  test(`every page passes axe and fits the window, ${colorScheme} at ${width} px`, async ({
    page,
    bundled,
    ingested,
  }) => {
    test.slow();
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 900 });
    for (const url of [
      ...BUNDLED_PAGES.map((path) => bundled + path),
      ...INGESTED_PAGES.map((path) => ingested + path),
    ]) {
      await page.goto(url);
      const { violations } = await new AxeBuilder({ page }).analyze();
      expect
        .soft(
          violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
          url,
        )
        .toEqual([]);
      expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), url).toBe(width);
    }
  });
}

test('the Markdown dialog passes axe', async ({ page, bundled }) => {
  await page.goto(bundled, { waitUntil: 'networkidle' });
  await page.getByRole('button', { name: 'Copy Markdown' }).click();
  await expect(page.getByRole('textbox', { name: 'Markdown' })).toHaveValue(
    /\| Line \| Release \|/,
  );
  expect((await new AxeBuilder({ page }).include('dialog').analyze()).violations).toEqual([]);
});
