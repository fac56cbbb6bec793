import type { Locator, Page } from '@playwright/test';
import { SECRET } from '@/test/support/tool-outputs';
import { expect, open, paste, test } from './fixtures';

const COMMAND = `etcdctl --user root:${SECRET} endpoint status`;
const FAILED = `${COMMAND}\nError: context deadline exceeded`;
const ENV_FILE = `ETCD_NAME=cp-0\nETCD_ROOT_PASSWORD=${SECRET}\n`;

const PAGES_WITH_FIELDS = ['/check/', '/upgrade/', '/compare/', '/backports/', '/etcd/3.6.14/'];

const searchBox = (page: Page): Locator => page.getByRole('searchbox', { name: 'Search' });
const textFields = (page: Page): Promise<Locator[]> =>
  page.locator('form input:is(:not([type]), [type=text], [type=search])').all();

function sentBy(page: Page): () => string {
  const sent: string[] = [];
  page.on('request', (request) => sent.push(request.url() + (request.postData() ?? '')));
  return () => sent.join().toLowerCase();
}

async function enter(page: Page, field: Locator, text: string): Promise<void> {
  await field.clear();
  await paste(page, text);
  await page.keyboard.press('Enter');
}

test('no field sends a pasted command or file @both', async ({ page, bundled }) => {
  const sent = sentBy(page);
  for (const path of PAGES_WITH_FIELDS) {
    await open(page, bundled + path);
    for (const field of await textFields(page)) {
      for (const text of [COMMAND, ENV_FILE]) {
        await field.clear();
        await paste(page, text);
        // Several lines are read as they are pasted, and one line when it is to be sent.
        if (text === COMMAND) await page.keyboard.press('Enter');
        await expect
          .poll(() => field.evaluate((input: HTMLInputElement) => input.validationMessage))
          .toContain('it was not sent');
      }
      await field.clear();
    }
  }
  expect(sent()).not.toContain(SECRET.toLowerCase());
});

test('no field sends one before the scripts have loaded, and a version is sent @both', async ({
  context,
  bundled,
}) => {
  const page = await context.newPage();
  await page.route(/\.js(?:\?|$)/, (route) => route.abort());
  const sent = sentBy(page);
  for (const path of PAGES_WITH_FIELDS) {
    await page.goto(bundled + path);
    const fields = await textFields(page);
    expect(fields.length).toBeGreaterThan(1);
    for (const field of fields) {
      await enter(page, field, FAILED);
      await expect(field.and(page.locator(':invalid'))).toHaveValue(new RegExp(SECRET));
      await field.clear();
    }
  }
  await enter(page, searchBox(page), '3.5.12');
  await expect.poll(sent).toContain('q=3.5.12');
  expect(sent()).not.toContain(SECRET.toLowerCase());
});

test('an error message or a version among secrets is still found', async ({ page, bundled }) => {
  const sent = sentBy(page);
  const heading = page.getByRole('heading', { level: 1 });
  await open(page, `${bundled}/`);
  await enter(
    page,
    searchBox(page),
    `${COMMAND}\nthe required storage feature RequestWatchProgress is disabled`,
  );
  await expect(heading).toContainText('kube-apiserver cannot use watch progress requests');

  await open(page, `${bundled}/`);
  await enter(page, searchBox(page), `${COMMAND}: flag provided but not defined: -feature-gates`);
  await expect(page.locator('main')).toContainText('etcd before 3.6 does not start with');

  await open(page, `${bundled}/check`);
  await page.getByLabel('Kubernetes', { exact: true }).fill('it is on 1.35 now');
  await enter(page, page.getByLabel('etcd server'), `${ENV_FILE}ETCD_VERSION=3.5.12`);
  await expect(page).toHaveURL(/server=3\.5\.12&.*kubernetes=1\.35&/);
  expect(sent()).not.toContain(SECRET.toLowerCase());
});
