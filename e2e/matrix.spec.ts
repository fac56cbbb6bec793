import { gzipSync } from 'node:zlib';
import { expect, lineRows, open, shownLines, test } from './fixtures';

test('the first screen says it is bundled and flags the bad range in its own cell', async ({
  page,
  bundled,
}) => {
  await open(page, bundled);
  await expect(
    page.getByRole('link', { name: /Showing bundled data from 23 Aug 2026/ }),
  ).toHaveAttribute('href', '/status');
  await expect(shownLines(page)).toHaveCount(22);
  await expect(lineRows(page, '1.27').locator('.server')).toContainText('3.5.12-0 in 3.5.0–3.5.12');
  await expect(lineRows(page, '1.27').locator('.judged')).toHaveText('Known bad');
  await expect(lineRows(page, '1.23').locator('.client')).toContainText('invalid HTTP/2 authority');
  await expect(lineRows(page, '1.37').first()).toContainText('in development as of 23 Aug 2026');
  await expect(lineRows(page, '1.29').first()).toContainText('not read yet');
  await expect(lineRows(page, '1.30').locator('.mark.known-bad')).toHaveCount(5);
});

test('hazards stand between adjacent lines and lead to their upgrade check', async ({
  page,
  bundled,
}) => {
  await open(page, bundled);
  await expect(page.locator('.hazard strong')).toContainText([
    '1.36 → 1.37',
    '1.33 → 1.34',
    '1.29 → 1.30',
  ]);
  await page.getByRole('link', { name: /1\.33 → 1\.34/ }).click();
  await expect(page.locator('.answer')).toContainText('No 1.33 release is safe');
});

test('filters and open rows apply with no request, and live in the URL', async ({
  page,
  bundled,
}) => {
  await open(page, bundled);
  const requests: string[] = [];
  page.on('request', (request) => requests.push(request.url()));

  await page.getByRole('link', { name: '3.5.0–3.5.12', exact: true }).click();
  await expect(shownLines(page)).toHaveText(['1.27', '1.26', '1.25', '1.24', '1.23', '1.22']);
  await expect(page.locator('.selection')).toContainText(
    'Earlier patches of 1.30, 1.29 and 1.28 match too',
  );
  await page.getByRole('link', { name: 'Clear filters' }).click();
  await page.getByLabel('Platform').selectOption('no-windows/amd64');
  await page.getByLabel('Verdict').selectOption('caution');
  await page.getByRole('button', { name: 'Patches of 1.34' }).press('Space');
  await expect(page).toHaveURL(/\?verdict=caution&platform=no-windows\/amd64&open=1\.34$/);
  expect(
    requests.filter((url) => !url.includes('/api/v1/status') && !url.endsWith('.svg')),
  ).toEqual([]);

  await page.reload();
  await expect(shownLines(page)).toHaveText([
    '1.37',
    '1.36',
    '1.35',
    '1.34',
    '1.33',
    '1.32',
    '1.31',
  ]);
  await expect(lineRows(page, '1.34').locator('th .ref')).toHaveText([
    'v1.34.10',
    '.2–.10',
    '.0–.1',
  ]);
  await expect(lineRows(page, '1.34').nth(1).locator('.platform.lost')).toHaveCount(2);
  await expect(lineRows(page, '1.34').nth(2).locator('.platform.present')).toHaveCount(6);
});

test('a filter that no newest release matches offers the earlier patches', async ({
  page,
  bundled,
}) => {
  await open(page, `${bundled}/?range=server-3.6.0-3.6.3&prereleases=1`);
  await expect(page.getByText('No line’s newest release matches')).toBeVisible();
  await page.getByRole('link', { name: 'Show them' }).click();
  await expect(lineRows(page, '1.34').first()).toContainText('only earlier patches match');
  await expect(lineRows(page, '1.34').nth(1)).toContainText('in 3.6.0–3.6.3');
});

test('it reads, filters and opens rows without JavaScript', async ({ browser, bundled }) => {
  const page = await browser.newPage({ javaScriptEnabled: false });
  await page.goto(bundled);
  await page.getByLabel('Verdict').selectOption('known-bad');
  await page.getByRole('button', { name: 'Apply' }).click();
  await expect(shownLines(page)).toHaveCount(12);
  await page.getByRole('button', { name: 'Patches of 1.27' }).click();
  await expect(lineRows(page, '1.27').nth(1)).toContainText('3.5.12-0');
  await page.close();
});

test('it needs no sideways scroll at 1440 px, and keeps its first column in view at 390 px', async ({
  page,
  bundled,
}) => {
  for (const project of ['', 'cozystack', 'rke2', 'k0s', 'talos', 'kops', 'kubespray']) {
    await page.goto(`${bundled}/${project}?prereleases=1`);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), project).toBe(1440);
  }
  await page.setViewportSize({ width: 390, height: 800 });
  await page.goto(bundled);
  await lineRows(page, '1.36').locator('.judged').scrollIntoViewIfNeeded();
  await expect(page.getByRole('link', { name: 'v1.36.3', exact: true })).toBeInViewport();
});

test('it loads no chart code and at most 180 kB of gzipped JavaScript', async ({
  page,
  bundled,
}) => {
  const scripts: Promise<Buffer>[] = [];
  page.on(
    'response',
    (response) => response.request().resourceType() === 'script' && scripts.push(response.body()),
  );
  await open(page, bundled);
  const bodies = await Promise.all(scripts);
  expect(bodies.length).toBeGreaterThan(0);
  expect(bodies.filter((body) => body.includes('recharts'))).toEqual([]);
  expect(bodies.reduce((sum, body) => sum + gzipSync(body).length, 0)).toBeLessThanOrEqual(180_000);
});

test('once branches are read, master has a row and lost platforms show', async ({
  page,
  ingested,
}) => {
  await open(page, ingested);
  await expect(page.locator('.age')).toContainText('Data as of');
  await expect(lineRows(page, '1.35').first()).toContainText('master');
  await expect(lineRows(page, '1.34').first().locator('.platform.lost')).toHaveCount(2);
});
