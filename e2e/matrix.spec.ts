import { gzipSync } from 'node:zlib';
import {
  expect,
  hrefOn,
  hydrated,
  lineRows,
  open,
  projectsOf,
  shownLines,
  test,
  urlOn,
} from './fixtures';

test('the first screen says it is bundled and flags the bad range in its own cell', async ({
  page,
  bundled,
}) => {
  await open(page, bundled);
  await expect(
    page.getByRole('link', { name: /Data bundled with etcd-skew on 23 Aug 2026/ }),
  ).toHaveAttribute('href', hrefOn(bundled, '/status'));
  await expect(shownLines(page)).toHaveCount(22);
  await expect(lineRows(page, '1.27').locator('.server')).toContainText('3.5.12-0 in 3.5.0–3.5.12');
  await expect(lineRows(page, '1.27').locator('.judged')).toHaveText('Known bad wrong results');
  await expect(lineRows(page, '1.23').locator('.client .known-bad')).toHaveAttribute(
    'title',
    /invalid HTTP\/2 authority/,
  );
  await expect(lineRows(page, '1.37').first()).toContainText('in development as of 23 Aug 2026');
  await expect(lineRows(page, '1.16').first()).toContainText('not in the bundled data');
  await expect(lineRows(page, '1.30').locator('.mark.known-bad')).toHaveAttribute(
    'title',
    /^v1\.30\.0 to v1\.30\.4\. Known bad/,
  );
});

test('a line that can change leads to its plan, and the ended ones come after', async ({
  page,
  bundled,
}) => {
  const { snapshot } = await projectsOf(bundled);
  await page.goto(`${bundled}/at/${snapshot}/?on=2026-08-23`);
  await expect(page.locator('.headline')).toContainText('1.36, 1.35 and 1.34 need etcd 3.6.14');
  await expect(page.locator('tbody:has(.divider) + tbody .line')).toHaveText('1.33');
  await expect(lineRows(page, '1.27').locator('.next')).toHaveText('Upgrade path to v1.34.10');
  await lineRows(page, '1.35').getByRole('link', { name: 'Bump to 3.6.14' }).click();
  await expect(page.getByRole('heading', { name: /^1\.35: move .*3\.6\.14/ })).toBeVisible();
});

test('the bars of a line that took a fix are lower after it', async ({ page, bundled }) => {
  await page.goto(bundled);
  const heights = await lineRows(page, '1.31')
    .locator('.strip .mark')
    .evaluateAll((marks) => marks.map((mark) => mark.getBoundingClientRect().height));
  expect(heights.at(-1)).toBeLessThan(heights[0]);
});

test('a middle patch is opened by its name', async ({ page, bundled }) => {
  await open(page, bundled);
  await lineRows(page, '1.34').locator('.strip').click();
  const patch = page.getByRole('link', { name: 'v1.34.2', exact: true });
  expect((await patch.boundingBox())?.height).toBeGreaterThanOrEqual(24);
  await patch.press('Enter');
  await expect(page).toHaveURL(urlOn(bundled, '/kubernetes/v1.34.2'));
});

test('Back and Forward past the skip link show the filters of the address @both', async ({
  page,
  bundled,
}) => {
  await open(page, bundled);
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(/#content$/);
  await page.getByLabel('Verdict').selectOption('known-bad');
  await expect(shownLines(page)).toHaveCount(12);
  await page.goBack();
  await expect(page).toHaveURL(`${bundled}/`);
  await expect(shownLines(page)).toHaveCount(22);
  await expect(page.getByLabel('Verdict')).toHaveValue('');
  await page.goForward();
  await expect(shownLines(page)).toHaveCount(12);

  // After a reload, the page has never seen the address that Back leads to.
  await hydrated(page, () => page.reload());
  await page.goBack();
  await expect(shownLines(page)).toHaveCount(22);
});

test('a link that removes itself leaves the focus on the filters', async ({ page, bundled }) => {
  for (const name of ['Clear filters', 'Show them', 'Show all lines']) {
    await open(page, `${bundled}/?range=server-3.6.0-3.6.3&prereleases=1`);
    await page.getByRole('link', { name }).press('Enter');
    await expect(page.getByRole('link', { name })).toHaveCount(0);
    await expect(page.getByRole('form', { name: 'Filters' })).toBeFocused();
    await page.keyboard.press('Tab');
    await expect(page.getByLabel('Support')).toBeFocused();
  }
});

test('Clear filters leaves open rows and pre-releases as they are', async ({ page, bundled }) => {
  await open(page, `${bundled}/?verdict=caution&prereleases=1&open=1.34`);
  await page.getByRole('link', { name: 'Clear filters' }).click();
  await expect(page).toHaveURL(`${bundled}/?prereleases=1&open=1.34`);
});

test('before the scripts are ready, a filter is kept and Copy link is disabled @both', async ({
  page,
  ingested,
}) => {
  let letGo = (): void => undefined;
  const held = new Promise<void>((resolve) => (letGo = resolve));
  await page.route(/\.js(\?|$)/, (route) => held.then(() => route.continue()));
  // `goto` would wait for the scripts.
  await page.evaluate((url) => void setTimeout(() => location.assign(url)), `${ingested}/`);
  await page.getByLabel('Verdict').selectOption('known-bad');
  await page.getByRole('searchbox').fill('3.5');
  await expect(page.getByRole('button', { name: 'Copy link' })).toBeDisabled();
  letGo();
  await expect(page.locator('.selection')).toContainText(/\d+ of \d+ lines/);
  await expect(page).toHaveURL(`${ingested}/?verdict=known-bad`);
  await expect(page.getByRole('searchbox')).toHaveValue('3.5');
  await expect(page.getByRole('button', { name: 'Copy link' })).toBeEnabled();
});

test('a verdict and a known-bad version lead to their release', async ({ page, bundled }) => {
  await page.goto(bundled);
  for (const name of ['Known bad', '3.5.12-0'])
    await expect(lineRows(page, '1.27').getByRole('link', { name })).toHaveAttribute(
      'href',
      hrefOn(bundled, '/kubernetes/v1.27.16'),
    );
});

test('a platform filter says which lines it could not judge', async ({ page, bundled }) => {
  await open(page, `${bundled}/rke2`);
  const count = await shownLines(page).count();
  await page.getByLabel('Platform').selectOption('no-windows/amd64');
  await expect(page.locator('.selection')).toContainText(
    `${count} lines are left out because the image has not been read`,
  );
  await expect(page.locator('.empty')).toContainText('No line is known to match');
});

test('All projects says what is behind each caution', async ({ page, bundled }) => {
  await page.goto(`${bundled}/projects`);
  const row = page.getByRole('row', { name: /^1\.36/ });
  await expect(row.locator('[data-project=Kubernetes]')).toContainText('3 cautions');
  await expect(row.locator('[data-project=k3s]')).toContainText('Unknown');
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
  await expect(page.locator('.answer')).toContainText('Set etcd 3.5.32, then upgrade');
});

test('filters and open rows apply with no request, and live in the URL @both', async ({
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
    requests.filter((url) => !/\/api\/v1\/status|\/state\.json/.test(url) && !url.endsWith('.svg')),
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
  await expect(lineRows(page, '1.34').locator('th')).toContainText([
    'v1.34.10',
    'v1.34.3 to v1.34.10',
    'v1.34.2',
    'v1.34.0 to v1.34.1',
  ]);
  await expect(lineRows(page, '1.34').nth(1).locator('.platform.lost')).toHaveCount(2);
  await expect(lineRows(page, '1.34').nth(3).locator('.platform.present')).toHaveCount(6);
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

test('its HTML is under 120 kB for every project @both', async ({ request, bundled }) => {
  const { projects } = await projectsOf(bundled);
  for (const { id } of projects)
    expect
      .soft((await (await request.get(`${bundled}/${id}`)).body()).length, id)
      .toBeLessThan(120_000);
});

test('it loads no chart code and at most 150 kB of gzipped JavaScript', async ({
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
  expect(bodies.reduce((sum, body) => sum + gzipSync(body).length, 0)).toBeLessThanOrEqual(150_000);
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
