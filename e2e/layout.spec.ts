import { readdirSync, readFileSync } from 'node:fs';
import AxeBuilder from '@axe-core/playwright';
import type { Page } from '@playwright/test';
import { expect, lineRows, open, startSite, test } from './fixtures';

const PROJECTS = 'kubernetes cozystack rke2 k3s k0s talos kops kubespray'.split(' ');
const LAPTOP = { width: 1280, height: 800 };
const PHONE = { width: 390, height: 800 };

/** The page, if it scrolls sideways, and each box around a table that scrolls in any direction. */
const scrollers = (page: Page): Promise<string[]> =>
  page.evaluate(() =>
    [...document.querySelectorAll('html, main :has(table)')]
      .filter(
        (box) =>
          box.scrollWidth > box.clientWidth &&
          (box.tagName === 'HTML' || getComputedStyle(box).overflowX !== 'visible'),
      )
      .map((box) => box.ariaLabel ?? box.tagName),
  );

test('no two stylesheets define the same class, since every page loads them all', () => {
  const classes = readdirSync('app/styles').flatMap((file) => [
    ...new Set(readFileSync(`app/styles/${file}`, 'utf8').match(/^\.[\w-]+(?= \{)/gm)),
  ]);
  expect(classes).toContain('.matrix');
  expect(classes.filter((name, at) => classes.indexOf(name) < at)).toEqual([]);
});

test('at 1280 × 800 the six lines on 3.5.0–3.5.12 fit, one text line each', async ({
  page,
  bundled,
}) => {
  await page.setViewportSize(LAPTOP);
  await open(page, bundled);
  await page.getByRole('link', { name: '3.5.0–3.5.12', exact: true }).click();
  const rows = page.locator('.matrix .newest');
  await expect(rows).toHaveCount(6);
  for (const row of await rows.all()) {
    await expect(row).toBeInViewport({ ratio: 1 });
    expect((await row.boundingBox())?.height).toBeLessThan(36);
  }
});

test('an ended line with several servers is one text line until it is opened', async ({
  page,
  bundled,
}) => {
  await page.setViewportSize(LAPTOP);
  await open(page, `${bundled}/kops`);
  const row = lineRows(page, '1.26').first();
  await expect(row.locator('.server .known-bad')).toHaveText(['3.5.7', '3.4.13']);
  expect((await row.boundingBox())?.height).toBeLessThan(36);
  await page.getByRole('button', { name: 'Patches of 1.26' }).click();
  await expect(row).toContainText('3.4.13 below 3.4.31 for k8s 1.21');
});

test('no table scrolls sideways at 1280 px, with eleven projects @slow', async ({
  page,
  ingested,
}) => {
  const projects = [...PROJECTS, 'karmada', 'kamaji', 'kind'];
  const server = await startSite({ projects });
  const paths = [
    ...projects.flatMap((id) => [`/${id}?prereleases=1`, `/backports?project=${id}`]),
    ...['/rke2?open=1.33,1.24', '/k0s?open=1.36&prereleases=1', '/cozystack?open=1.5'],
    ...['/rke2/history', '/kops/1.36', '/rke2/1.33', '/rke2/v1.33.13+rke2r2', '/images'],
    ...['/advisories', '/advisories/cve-2026-73500', '/etcd/3.5.12', '/status', '/api'],
    ...['/upgrade?from=1.29&to=1.35', '/compare?from=v1.34.1&to=v1.34.2', '/projects'],
  ];
  const read = ['/?open=1.34', '/kubernetes/1.34', '/kubernetes/v1.33.6', '/images', '/status'];
  try {
    await page.setViewportSize(LAPTOP);
    for (const url of [
      ...read.map((path) => ingested + path),
      ...paths.map((path) => server.url + path),
    ]) {
      expect((await page.goto(url))?.status(), url).toBe(200);
      expect.soft(await scrollers(page), url).toEqual([]);
    }
    await expect(page.locator('.overview thead th')).toHaveCount(12);
    await expect(page.locator('.overview thead th').last()).toBeInViewport({ ratio: 1 });
  } finally {
    // A live page goes on asking its server for the status.
    await page.close();
    await server.stop();
  }
});

test('no table of Images scrolls sideways on a tablet or a phone', async ({
  page,
  bundled,
  ingested,
}) => {
  for (const url of [`${bundled}/images?project=kops`, `${ingested}/images`]) {
    await page.goto(url);
    for (const width of [1024, 390]) {
      await page.setViewportSize({ width, height: 800 });
      expect.soft(await scrollers(page), `${url} at ${width}`).toEqual([]);
    }
  }
});

test('on a phone the first row is on the first screen, and the page keeps its place @both', async ({
  page,
  bundled,
}) => {
  await page.setViewportSize(PHONE);
  await open(page, bundled);
  await expect(page.locator('.newest').first()).toBeInViewport({ ratio: 1 });
  const row = lineRows(page, '1.20').first();
  await row.scrollIntoViewIfNeeded();
  expect(await page.evaluate(() => window.scrollY)).toBeGreaterThan(800);

  await row.getByRole('link', { name: 'v1.20.15' }).click();
  await expect(page).toHaveURL(/v1\.20\.15\/?$/);
  await page.goBack();
  await expect(row).toBeInViewport();
  await page.reload();
  await expect(row).toBeInViewport();
});

test('on a phone every column of these tables is on the screen', async ({ page, bundled }) => {
  await page.setViewportSize(PHONE);
  for (const path of [
    ...PROJECTS,
    'rke2?open=1.33',
    'projects',
    'rke2/history',
    'kubernetes/history',
  ]) {
    await page.goto(`${bundled}/${path}`);
    expect.soft(await scrollers(page), path).toEqual([]);
  }
  const table = page.getByRole('table', { name: 'Fix delays' });
  await table.getByRole('row').last().scrollIntoViewIfNeeded();
  await expect(table.getByRole('rowheader').last()).toBeInViewport({ ratio: 1 });
  await expect(table.getByRole('columnheader', { name: 'Line' })).toBeInViewport();
});

// accessibility.spec.ts has these pages in the other two pairs of scheme and size.
for (const [colorScheme, size] of [
  ['dark', LAPTOP],
  ['light', PHONE],
] as const) {
  test(`the tables pass axe, ${colorScheme} at ${size.width} px @slow`, async ({
    page,
    bundled,
  }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(size);
    for (const path of ['?open=1.34,1.27', 'rke2?lines=1.36,1.23', 'projects', 'talos/history']) {
      await page.goto(`${bundled}/${path}`);
      const { violations } = await new AxeBuilder({ page }).analyze();
      expect
        .soft(
          violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
          path,
        )
        .toEqual([]);
    }
  });
}
