import { daysLater, scriptForDaysLater } from '@/test/support/clock';
import { installation, serve } from '@/test/support/product';
import { clipboard, expect, isPublished, open, projectsOf, test, urlOn } from './fixtures';

const QUESTION = '/check?server=3.6.14';

test('a live page on old data says so once, and its permalink keeps that @both', async ({
  page,
  bundled,
}) => {
  // A published site was written while its data was young, and only the browser knows better.
  const server = isPublished()
    ? null
    : await serve({ ...installation(), ...daysLater(181) }, '--no-ingest');
  const url = server?.url ?? bundled;
  const notice = page.getByText('The data is 181 days old');
  try {
    await page.addInitScript(scriptForDaysLater(181));
    await open(page, urlOn(url, '/etcd/3.6.14'));
    await expect(notice).toHaveCount(1);
    await expect(notice).toContainText(server ? 'etcd-skew ingest' : 'etcd-skew publish');
    await expect(page.locator('main')).not.toContainText('No known issues');
    await expect(page).toHaveTitle(/Caution/);

    await open(page, urlOn(url, QUESTION));
    await expect(notice).toHaveCount(1);
    const live = await page.locator('main').innerText();
    await page.getByRole('button', { name: 'Copy link' }).click();
    await page.goto(await clipboard(page));
    await expect(page.locator('.frozen')).toBeVisible();
    await expect(page.locator('main')).toHaveText(live, { useInnerText: true });

    const { snapshot } = await projectsOf(url);
    await page.goto(urlOn(url, `/at/${snapshot}${QUESTION}`));
    await expect(page.locator('main')).toContainText('No known issues');
    await expect(notice).toHaveCount(0);
  } finally {
    await page.close();
    await server?.stop();
  }
});
