import AxeBuilder from '@axe-core/playwright';
import type { Page } from '@playwright/test';
import {
  apiserverPod,
  asJson,
  asYaml,
  endpointStatus,
  hostedPod,
  kubeadmPod,
  kubectlVersion,
  list,
  pod,
  SECRET,
  upgradePlan,
} from '@/test/support/tool-outputs';
import { expect, open, paste, test } from './fixtures';

const MIXED = endpointStatus(['3.5.16', '3.5.12', '3.5.16']);
const PODS = asYaml(
  list(apiserverPod('1.33.4'), kubeadmPod('3.5.21-0'), hostedPod('tenant', '3.6.14')),
);

const box = (page: Page) => page.getByLabel('Paste a tool’s output');
const rows = (page: Page) =>
  page.getByRole('region', { name: 'Clusters table' }).locator('tbody tr');
const file = (name: string, text: string) => ({
  name,
  mimeType: 'text/plain',
  buffer: Buffer.from(text),
});

test('pasted output is read in the browser, and only its versions are sent @both', async ({
  page,
  bundled,
  context,
}) => {
  const sent: string[] = [];
  page.on('request', (request) => sent.push(request.url() + (request.postData() ?? '')));
  await open(page, `${bundled}/check`);
  await expect(page.getByText('It is read in your browser')).toBeVisible();
  await box(page).fill(PODS);
  await page.getByRole('button', { name: 'Read output' }).click();

  await expect(rows(page)).toHaveText([
    /Paste 11\.33\.43\.5\.21 by image tag etcd-cp-0Caution.*known bad/,
    /Paste 1\/tenant\/etcd.*3\.6\.14 by image tag etcd-0No known issues/,
  ]);
  await expect(page.locator('main')).toContainText(
    'etcd 3.7 does not start with --experimental-initial-corrupt-check',
  );
  expect(sent.join()).not.toMatch(new RegExp(`${SECRET}|cp-0|tenant|192\\.0\\.2|pki`));
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

  const other = await context.newPage();
  await other.goto(page.url());
  await expect(rows(other).first()).toHaveText(/cluster 1.*3\.5\.21 by image tag member 1Caution/);
});

test('dropped files of two clusters get a row each, worst first, and can be joined', async ({
  page,
  bundled,
}) => {
  await open(page, `${bundled}/check`);
  const texts = { 'eks.txt': kubectlVersion('v1.31.4-eks-2d5f260'), 'mixed.txt': MIXED };
  const dataTransfer = await page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const [name, text] of Object.entries(files)) transfer.items.add(new File([text], name));
    return transfer;
  }, texts);
  await box(page).dispatchEvent('drop', { dataTransfer });
  await expect(rows(page)).toHaveText([
    /mixed\.txt.*3\.5\.12 192\.0\.2\.12:2379Known bad/,
    /eks\.txt1\.31\.4unknown/,
  ]);

  expect(await rows(page).first().innerText()).toContain('192.0.2.13:2379\n3.5.12');

  await page.getByRole('button', { name: 'Join' }).click();
  await expect(rows(page)).toHaveText([/eks\.txt and mixed\.txt1\.31\.4.*Known bad/]);
});

test('the next paste is about the same cluster, until it is separated or removed @both', async ({
  page,
  bundled,
}) => {
  const sent: string[] = [];
  page.on('request', (request) => sent.push(request.url() + (request.postData() ?? '')));
  const add = async (text: string): Promise<void> => {
    await page.getByLabel('to add to this answer').fill(text);
    await page.getByRole('button', { name: 'Add output' }).click();
  };
  await open(page, `${bundled}/check`);
  await page.getByLabel('own auth').check();
  await box(page).fill(kubectlVersion('v1.33.4'));
  await page.getByRole('button', { name: 'Read output' }).click();
  await expect(rows(page)).toHaveText([/1\.33\.4unknown/]);

  await add(MIXED);
  await expect(rows(page)).toHaveText([/Paste 1 and Paste 21\.33\.4.*Known bad/]);
  await expect(page.getByLabel('own auth')).toBeChecked();
  await expect(page.locator('.findings > li', { hasText: 'cve-2026-73500' })).toHaveText([
    /Members: 192\.0\.2\.11:2379, 192\.0\.2\.13:2379 \(3\.5\.16\); 192\.0\.2\.12:2379/,
  ]);

  await add(`CVE-2026-73500 ${SECRET}`);
  await expect(page.locator('main')).toContainText('CVE-2026-73500: Affects this cluster.');
  await expect(page.getByRole('button', { name: 'Remove Paste 3' })).toBeVisible();
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

  await page.getByRole('button', { name: 'Separate Paste 1' }).click();
  await expect(rows(page)).toHaveCount(2);
  await page.getByRole('button', { name: 'Remove Paste 1' }).click();
  await expect(rows(page)).toHaveText([/Paste 2 and Paste 3unknown.*Known bad/]);
  expect(sent.join()).not.toMatch(new RegExp(`${SECRET}|192\\.0\\.2|Paste`));
});

test('the header has six links, on one line of a phone', async ({ page, bundled }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await open(page, `${bundled}/check`);
  const links = page.getByRole('navigation', { name: 'Sections' }).getByRole('link');
  await expect(links).toHaveText([
    'Matrix',
    'Backports',
    'Upgrade',
    'Check',
    'Advisories',
    'Images',
  ]);
  const tops = await links.evaluateAll((all) =>
    all.map((link) => link.getBoundingClientRect().top),
  );
  expect(new Set(tops).size).toBe(1);
});

test('the box is disabled until the scripts have loaded @both', async ({ context, bundled }) => {
  const page = await context.newPage();
  await page.route(/\.js(?:\?|$)/, (route) => route.abort());
  await page.goto(`${bundled}/check/`);
  await expect(box(page)).toBeDisabled();
  await expect(page.getByLabel('Choose files')).toBeDisabled();
});

test('a doubt about the members is settled on the page, and the names stay', async ({
  page,
  bundled,
}) => {
  await open(page, `${bundled}/check`);
  await box(page).fill(endpointStatus(['3.6.14', '3.6.14']));
  await page.getByRole('button', { name: 'Read output' }).click();
  await expect(page.locator('.answer')).toContainText('An even number may be incomplete');

  await page.getByLabel('Number of members').fill('2');
  await page.getByRole('button', { name: 'Check again' }).click();
  await expect(rows(page)).toHaveText([/192\.0\.2\.12:2379No known issues/]);
});

test('a file that cannot be read is named, and keeps its cluster from being green', async ({
  page,
  bundled,
}) => {
  await open(page, `${bundled}/check`);
  const sound = endpointStatus(['3.6.14', '3.6.14', '3.6.14']);
  await page.getByLabel('Choose files').setInputFiles([file('a.txt', sound), file('b.txt', '')]);
  await expect(rows(page)).toHaveText([/a\.txt and b\.txt.*Unknown/]);
  await expect(page.locator('main')).toContainText('b.txt: It is empty.');
  expect(page.url()).not.toContain('b.txt');
});

test('the pods of a large cluster are read as they are pasted', async ({ page, bundled }) => {
  const others = Array.from({ length: 5000 }, (_, at) =>
    pod(`web-${at}`, 'nginx:1', { container: 'web' }),
  );
  await open(page, `${bundled}/check`);
  await box(page).focus();
  await paste(page, asJson(list(...others, kubeadmPod('3.5.12-0'))));
  await expect(rows(page)).toHaveText([/3\.5\.12 by image tag etcd-cp-0Known bad/]);
});

test('text that is not recognised says what is, and is not sent', async ({ page, bundled }) => {
  await open(page, `${bundled}/check`);
  await box(page).fill('Calico 3.29.1');
  await page.getByRole('button', { name: 'Read output' }).click();
  await expect(page.locator('.output-box').getByRole('alert')).toContainText(
    'etcdctl endpoint status',
  );
  expect(new URL(page.url()).search).toBe('');
});

test('output pasted into the search box opens its answer @both', async ({ page, bundled }) => {
  await open(page, `${bundled}/`);
  await page.getByRole('searchbox', { name: 'Search' }).focus();
  await paste(page, upgradePlan('1.33.4', '1.34.2', '3.5.21', '3.6.5'));
  await expect(page.locator('.answer')).toContainText(
    'The upgrade from v1.33.4 to v1.34.2 is known-bad',
  );
});

test('Enter sends no output from a one-line field, be it whole or cut off', async ({
  page,
  bundled,
}) => {
  const sent: string[] = [];
  page.on('request', (request) => sent.push(request.url()));
  const search = page.getByRole('searchbox', { name: 'Search' });
  await open(page, `${bundled}/`);
  await search.focus();
  await paste(page, PODS.slice(0, PODS.indexOf('kind: List')));
  await page.keyboard.press('Enter');
  await expect(search).toHaveJSProperty(
    'validationMessage',
    'The YAML that starts on line 1 is cut off or damaged. Save the whole output again.',
  );
  await page.keyboard.press('Enter');

  await search.fill('');
  await paste(page, PODS);
  await page.keyboard.press('Enter');
  await expect(rows(page)).toHaveCount(2);
  await open(page, `${bundled}/check`);
  await page.getByLabel('etcd server').focus();
  await paste(page, PODS);
  await page.keyboard.press('Enter');
  await expect(rows(page)).toHaveCount(2);
  expect(sent.join()).not.toContain(SECRET);
});

test.describe('without JavaScript', () => {
  test.use({ javaScriptEnabled: false });
  test('typed versions work, and so does a link to an answer', async ({ page, bundled }) => {
    await page.goto(`${bundled}/check`);
    await expect(box(page)).toBeHidden();
    await page.getByLabel('etcd server').fill('3.5.16, 3.5.12');
    await page.getByRole('button', { name: 'Check', exact: true }).click();
    await expect(page.locator('.answer')).toContainText('Known bad');
    await page.goto(`${bundled}/check?clusters=3*reported:3.6.14`);
    await expect(rows(page)).toHaveText([/No known issues/]);
  });
});
