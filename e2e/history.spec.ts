import { expect, open, test, urlOn } from './fixtures';

test('History is a tab beside the matrix, and keeps the project', async ({ page, bundled }) => {
  await page.goto(`${bundled}/talos`);
  const tabs = page.getByRole('navigation', { name: 'Views' });
  await tabs.getByRole('link', { name: 'History' }).click();
  await expect(page).toHaveURL(urlOn(bundled, '/talos/history'));
  await expect(tabs.locator('[aria-current]')).toHaveText('History');
  await tabs.getByRole('link', { name: 'Matrix' }).click();
  await expect(page).toHaveURL(urlOn(bundled, '/talos'));
});

test('its chart has a bar for each dated release, and its tooltip names the harm', async ({
  page,
  bundled,
}) => {
  await open(page, `${bundled}/kubernetes/history`);
  await expect(page.locator('.release-bar')).toHaveCount(316);
  await expect(page.locator('.release-bar').last()).toHaveText('Known bad');
  await page.locator('.release-bar line').last().hover({ force: true });
  await expect(page.locator('.tooltip')).toContainText(/v1\.16\.\d+.*Known bad \(wrong results\)/);
});

test('its tables are there without JavaScript', async ({ browser, bundled }) => {
  const page = await browser.newPage({ javaScriptEnabled: false });
  await page.goto(`${bundled}/kubernetes/history`);
  await expect(page.getByRole('row', { name: /^1\.34 3\.6\.5/ })).toContainText('53');
  await expect(page.getByRole('row', { name: /^1\.31 4 cautions/ }).last()).toContainText(
    /worst: security.*v1\.31\.14/,
  );
  await page.close();
});

test('it can be narrowed to one fix, and names the lines that lack it', async ({
  page,
  bundled,
}) => {
  await open(page, `${bundled}/kubernetes/history`);
  await page.getByRole('combobox', { name: 'Fix', exact: true }).selectOption('cve-2026-73500');
  await page.getByRole('button', { name: 'Show' }).click();
  await expect(page.getByText('1.36, 1.35 and 1.34 still lack the fix.')).toBeVisible();
  await page.getByRole('navigation', { name: 'Projects' }).getByText('k3s').click();
  await expect(page.getByText('No current line in the data lacks the fix.')).toBeVisible();
});
