import { marked, type Tokens } from 'marked';
import { kubernetesFiles } from '@/test/support/kubernetes-tree';
import {
  clipboard,
  expect,
  hrefOn,
  isPublished,
  lineRows,
  open,
  projectsOf,
  shownLines,
  startLiveSite,
  startSite,
  test,
} from './fixtures';

const tableIn = (markdown: string) =>
  marked.lexer(markdown).find((token) => token.type === 'table') as Tokens.Table;

test('a copied link and table still say the same after the data has changed @both', async ({
  page,
}) => {
  const site = await startLiveSite();
  try {
    await open(page, site.url);
    await page.getByLabel('Platform').selectOption('linux/s390x');
    await page.getByRole('button', { name: 'Patches of 1.34' }).click();
    await page.getByRole('button', { name: 'Copy link' }).click();
    await expect(page.getByText('Copied a link')).toBeVisible();
    const link = await clipboard(page);
    expect(link).toMatch(new RegExp(`^${site.url}/at/\\w+/\\?platform=linux/s390x&open=1\\.34$`));

    await page.getByRole('button', { name: 'Copy Markdown' }).click();
    await page.getByRole('checkbox', { name: /^Include 1\.33/ }).uncheck();
    await page.getByRole('button', { name: 'Copy', exact: true }).click();
    await expect(page.getByText('4 of 5 rows')).toContainText('Copied.');
    const markdown = await clipboard(page);
    const table = tableIn(markdown);
    expect(table.header.map(({ text }) => text)).toEqual([
      'Line',
      'Release',
      'Client',
      'Server',
      'Skew',
      'Platforms',
      'Verdict',
      'Next step',
    ]);
    expect(table.rows.map(([line]) => line.text.slice(0, 4))).toEqual([
      '1.35',
      '1.34',
      '1.34',
      '1.34',
    ]);
    expect(table.rows[1][3].text).toContain(
      `/blob/${site.repository.commitOf('v1.34.2')}/cmd/kubeadm/app/constants/constants.go#L14`,
    );
    expect(markdown).toContain(`[permalink](${link})`);
    await page.keyboard.press('Escape');

    site.repository.release(
      'v1.34.3',
      'release-1.34',
      kubernetesFiles({ line: '1.34', client: '3.6.4', server: '3.6.6-0' }),
    );
    site.repository.commit(
      'release-1.33',
      kubernetesFiles({ line: '1.33', client: '3.5.21', server: '3.5.26-0' }),
    );
    await site.ingest();
    // The open page follows by itself, and keeps its filters.
    await expect(lineRows(page, '1.34').first()).toContainText('v1.34.3', { timeout: 30_000 });
    await page.getByRole('button', { name: 'Patches of 1.33' }).click();
    await expect(lineRows(page, '1.33').nth(1)).toContainText('changed since the release');
    await expect(page.getByLabel('Platform')).toHaveValue('linux/s390x');

    await page.goto(link);
    await expect(lineRows(page, '1.34').first()).toContainText('v1.34.2');
    await expect(lineRows(page, '1.34').first()).toContainText('3.6.5-0');
    await expect(page.locator('.frozen')).toContainText(
      /Frozen snapshot, taken .* UTC\. Changed since: 1 new release(,| and) \d updated releases/,
    );
    await expect(page.getByRole('link', { name: 'Live Atom feed' })).toHaveAttribute(
      'href',
      hrefOn(site.url, '/feed.atom?project=kubernetes'),
    );
    const inner = await page
      .locator('a[href^="/"]:not(.frozen a, [href*="/feed.atom"])')
      .evaluateAll((links) => links.map((each) => each.getAttribute('href')));
    expect(inner.length).toBeGreaterThan(30);
    expect(inner.filter((href) => !/\/at\/|[?&]at=/.test(href ?? ''))).toEqual([]);

    await page.getByRole('link', { name: 'See it as it is now' }).click();
    await expect(lineRows(page, '1.34').first()).toContainText('v1.34.3');
    await expect(page.locator('.frozen')).toHaveCount(0);
  } finally {
    // A live page goes on asking its server for the status.
    await page.close();
    await site.stop();
  }
});

test('a row link copies on plain HTTP, and opens on that row with the same lines shown', async ({
  page,
  bundled,
}) => {
  await open(page, `${bundled.replace('127.0.0.1', 'skew.test')}/?support=supported`);
  expect(await page.evaluate(() => window.isSecureContext)).toBe(false);
  const lines = await shownLines(page).allTextContents();
  await page.getByRole('button', { name: 'Link to the 1.37 row' }).click();
  await expect(page.getByText('Copied a link to this row')).toBeVisible();

  await page.keyboard.press('/');
  await page.keyboard.press('ControlOrMeta+V');
  const link = await page.getByRole('searchbox').inputValue();
  expect(link).toMatch(/^http:\/\/skew\.test:\d+\/at\/\w+\/\?support=supported.*#line-1\.37$/);
  await page.goto(link);
  await expect(page.locator(':target')).toContainText('v1.37.0-beta.0');
  await expect(shownLines(page)).toHaveText(lines);
});

test('a form in a frozen page answers from the same snapshot @both', async ({ page, bundled }) => {
  const { snapshot } = await projectsOf(bundled);
  await page.goto(`${bundled}/at/${snapshot}/upgrade?on=2026-09-01`);
  await page.getByRole('searchbox').fill('`3.5.21-0`');
  await page.keyboard.press('Enter');
  const found = isPublished() ? '/_/?path=/etcd/3.5.21&' : '/etcd/3.5.21?';
  await expect(page).toHaveURL(`${bundled}/at/${snapshot}${found}on=2026-09-01`);
});

test('the feed parses as Atom in a browser @both', async ({ page, bundled }) => {
  await open(page, bundled);
  const feed = await page.evaluate(
    async (href) => {
      const xml = new DOMParser().parseFromString(
        await (await fetch(href)).text(),
        'application/xml',
      );
      return {
        namespace: xml.documentElement.namespaceURI,
        titles: [...xml.querySelectorAll('entry > title')].map((title) => title.textContent),
      };
    },
    hrefOn(bundled, '/feed.atom?project=kubernetes&line=1.36'),
  );
  expect(feed.namespace).toBe('http://www.w3.org/2005/Atom');
  expect(feed.titles[0]).toBe('Kubernetes v1.36.3 came out with etcd 3.6.8 (Caution)');
});

test("a link names its project when the site's first project is not Kubernetes @both", async ({
  page,
}) => {
  const site = await startSite({ projects: ['talos'] });
  try {
    await open(page, site.url);
    await page.getByRole('button', { name: 'Copy link' }).click();
    await expect(page.getByText('Copied a link')).toBeVisible();
    const link = await clipboard(page);
    // A chat makes its preview from the HTML alone.
    expect(await (await fetch(link)).text()).toContain('<title>etcd in Talos');
    await page.goto(link);
    await expect(page).toHaveTitle(/^etcd in Talos/);
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('etcd in Talos');
  } finally {
    await page.close();
    await site.stop();
  }
});

test('what is copied during a failure keeps the warning, and an open badge follows the data @both', async ({
  page,
}) => {
  const site = await startLiveSite();
  const age = page.locator('.age');
  const copyBoth = async () => {
    await page.getByRole('button', { name: 'Copy link' }).click();
    await expect(page.getByText('Copied a link')).toBeVisible();
    const link = await clipboard(page);
    await page.getByRole('button', { name: 'Copy Markdown' }).click();
    await expect(page.getByText('Copied.')).toBeVisible();
    await page.keyboard.press('Escape');
    return { link, markdown: await clipboard(page) };
  };
  const badge = async () => {
    const source = await page.getByRole('img', { name: /^Badge/ }).getAttribute('src');
    return (await page.request.get(new URL(source ?? '', site.url).href)).text();
  };
  try {
    // This run changes no fact, so the snapshot knows nothing of the failure.
    site.registry.fail(403);
    await site.ingest(1);
    await open(page, `${site.url}/kubernetes/1.34`);
    await expect(age).toContainText('registry.k8s.io is failing');
    const during = await copyBoth();
    expect(during.markdown).toContain('registry.k8s.io was failing');
    expect(during.markdown).toContain(`[permalink](${during.link})`);

    // This one makes a snapshot during the failure, which then outlasts it.
    site.repository.release(
      'v1.34.3',
      'release-1.34',
      kubernetesFiles({ line: '1.34', client: '3.6.5', server: '3.6.5-0' }),
    );
    await site.ingest(1);
    await expect(page.locator('.answer')).toContainText('v1.34.3', { timeout: 30_000 });
    expect(await badge()).toContain('Kubernetes v1.34.3');
    site.registry.fail(null);
    await site.ingest();
    await expect(age).not.toContainText('failing', { timeout: 30_000 });
    const after = await copyBoth();
    expect(after.link).toMatch(/[?&]failing=none$/);
    expect(after.markdown).not.toContain('was failing');
    await page.goto(after.link);
    await expect(age).toHaveText(/^Data as of [^;]+$/);

    await page.goto(during.link);
    await expect(age).toContainText('registry.k8s.io was failing');
    await page.getByText('What changed').click();
    await expect(page.locator('.frozen')).toContainText(
      /v1\.34\.3: new, with server 3\.6\.5-0, client v3\.6\.5: Caution/,
    );
    // A published site has only the live badge, which would not be true of this page.
    if (isPublished()) await expect(page.getByRole('img', { name: /^Badge/ })).toHaveCount(0);
    else expect(await badge()).toContain('Kubernetes v1.34.2');
    await expect(page.locator('pre')).toHaveText(
      `[![etcd](${site.url}/badge/kubernetes/1.34.svg)](${site.url}/kubernetes/1.34)`,
    );
    await expect(page.getByRole('link', { name: 'live feed' })).toHaveAttribute(
      'href',
      hrefOn(site.url, '/feed.atom?project=kubernetes&line=1.34'),
    );
    await page.getByRole('link', { name: 'Images', exact: true }).click();
    await expect(age).toContainText('registry.k8s.io was failing');
  } finally {
    await page.close();
    await site.stop();
  }
});

test('"See it as it is now" keeps a filter that was set on the frozen page @both', async ({
  page,
  bundled,
}) => {
  const { snapshot } = await projectsOf(bundled);
  const today = new Date().toISOString().slice(0, 10);
  await page.goto(`${bundled}/at/${snapshot}/?on=${today}&failing=none`);
  await expect(page.locator('.frozen')).toContainText('Nothing has changed since.');
  await page.getByLabel('Verdict').selectOption('known-bad');
  await expect(page).toHaveURL(
    new RegExp(`^(?=.*failing=none)(?=.*on=${today}).*verdict=known-bad`),
  );
  await expect(page.getByRole('link', { name: 'See it as it is now' })).toHaveAttribute(
    'href',
    hrefOn(bundled, '/?verdict=known-bad'),
  );
});
