import { clipboard, expect, open, test } from './fixtures';

test('a release page proves each pin and says what changed', async ({ page, ingested }) => {
  await open(page, `${ingested}/kubernetes/1.34.2`);
  await expect(page).toHaveURL(/\/kubernetes\/v1\.34\.2\/?$/);
  await expect(page).toHaveTitle(/v1\.34\.2 pins etcd 3\.6\.5: Caution/);
  await expect(page.locator('.findings').first()).toContainText(
    'linux/arm/v7, windows/amd64:10.0.17763 and windows/amd64:10.0.20348',
  );
  const pin = page
    .getByRole('region', { name: 'Pins table' })
    .getByRole('row', { name: /^kubeadm map/ });
  await expect(pin.getByRole('link', { name: /constants\.go:14/ })).toHaveAttribute(
    'href',
    /^https:\/\/github\.com\/kubernetes\/kubernetes\/blob\/[0-9a-f]{40}\/.*#L14$/,
  );
  await expect(page.locator('section', { hasText: 'What changed from v1.34.1' })).toContainText(
    'lost /bin/sh',
  );

  await page.getByRole('button', { name: 'Copy Markdown' }).click();
  await expect(page.getByText('Copied.')).toBeVisible();
  expect(await clipboard(page)).toContain('| Caution | Lost linux/arm and windows/amd64 |');
});

test('a distribution shows the chain to its inherited default', async ({ page, bundled }) => {
  await open(page, `${bundled}/cozystack/v1.5.4`);
  await expect(page.locator('.answer')).toContainText('Known bad');
  await expect(page.locator('.inheritance li')).toContainText([
    'v0.4.5',
    'quay.io/coreos/etcd:v3.5.12',
  ]);
  await expect(page.locator('.inheritance li').last().getByRole('link').last()).toHaveAttribute(
    'href',
    /cozystack\/etcd-operator\/blob\/[0-9a-f]{40}\//,
  );
  await expect(page.locator('.findings').first()).toContainText(/1\.35: streaming watches fail/);
});

test('a line page draws its steps beside the pull requests that made them', async ({
  page,
  ingested,
}) => {
  await open(page, `${ingested}/1.34`);
  await expect(page.getByRole('row', { name: /3\.6\.4-0 → 3\.6\.5-0/ })).toContainText([
    '#103, picked from #102',
  ]);
  await expect(page.locator('.recharts-line')).toHaveCount(2);
  await page.locator('.recharts-surface').hover();
  await expect(page.locator('.tooltip')).toContainText(/server 3\.6\.\d, client 3\.6\.4/);
});

test('comparing two images names the platforms, the shell and the files', async ({
  page,
  ingested,
}) => {
  await open(page, `${ingested}/compare`);
  await page.getByLabel('From').fill('registry.k8s.io/etcd:3.6.4-0');
  await page.getByLabel('To', { exact: true }).fill('3.6.5-0');
  await page.getByRole('button', { name: 'Compare' }).click();
  const problems = page.locator('section', { hasText: 'New problems' });
  await expect(problems).toContainText(
    'lacks linux/arm/v7, windows/amd64:10.0.17763 and windows/amd64:10.0.20348',
  );
  await expect(problems).toContainText('Lost /bin/sh');
  await expect(page.getByRole('row', { name: /^Kind/ })).toContainText('A list of images');
  await expect(page.getByRole('row', { name: /\/usr\/local\/bin\/migrate/ })).toContainText(
    'absent',
  );
  await page.locator('details.indented summary').click();
  await expect(page.locator('details.indented a[href*="CHANGELOG"]')).toHaveAttribute(
    'href',
    /CHANGELOG-3\.6\.md#v365-2025-09-19$/,
  );
});

test('an image page gives its facts, who pins it and how to reproduce them', async ({
  page,
  ingested,
}) => {
  await open(page, `${ingested}/images`);
  await expect(page.getByRole('row', { name: /^3\.6\.7 / })).toContainText(
    'Missing from the registry',
  );
  await page.getByRole('link', { name: '3.6.4-0', exact: true }).click();
  await expect(page.getByRole('row', { name: /^windows\/amd64:10\.0\.17763/ })).toContainText(
    'tier 3',
  );
  await expect(page.getByRole('region', { name: 'Who pins it table' })).toContainText(
    'v1.34.0, v1.34.1',
  );
  await expect(page.getByText('crane digest registry.k8s.io/etcd:3.6.4-0')).toBeVisible();
});

test('the upgrade check marks the dangerous step, and keeps the form after a mistake @both', async ({
  page,
  bundled,
}) => {
  await open(page, `${bundled}/upgrade?from=v1.32.99&to=1.35`);
  await expect(page.locator('.problem')).toContainText('no Kubernetes release "v1.32.99"');
  await page.locator('.problem').getByRole('link', { name: 'v1.32.13' }).click();
  await expect(page.getByLabel('To', { exact: true })).toHaveValue('1.35');
  await expect(page.locator('.step')).toHaveClass(['step ok', 'step known-bad', 'step ok']);
  await expect(page.locator('.step.known-bad')).toContainText('Removed members can reappear');
  await expect(page.locator('.plan')).toContainText('Set etcd 3.5.32');

  await page.getByLabel('The etcd you run now').fill('etcd Version: 3.5.32');
  await page.getByRole('button', { name: 'Check' }).click();
  await expect(page.locator('.step.known-bad')).toHaveCount(0);
  await expect(page.locator('.answer')).toContainText(/^Caution.*On arrival at v1\.35\.7/);
});

test('a question goes along to another project, and a rollback is answered @both', async ({
  page,
  bundled,
}) => {
  await open(page, `${bundled}/upgrade?from=1.34&to=1.33`);
  await expect(page.locator('.answer')).toContainText('then roll back to v1.33.13');
  await page.getByRole('navigation', { name: 'Projects' }).getByText('RKE2').click();
  await expect(page.locator('.stop').first()).toContainText('v1.34.10+rke2r1');

  await open(page, `${bundled}/backports?advisory=CVE-2026-73500&lines=1.36`);
  await page.getByRole('navigation', { name: 'Projects' }).getByText('Talos').click();
  await expect(page.getByLabel('Advisory')).toHaveValue('CVE-2026-73500');
  await expect(page.locator('.problem')).toHaveCount(0);
});

test('the backport planner gives the edits, the command and a checklist @both', async ({
  page,
  ingested,
}) => {
  await open(page, `${ingested}/backports`);
  await page.getByLabel('Advisory').fill('CVE-2026-73500');
  await page.getByLabel('Only these lines').fill('1.34');
  await page.getByLabel('Pull request on master').fill('#4242');
  await page.getByRole('button', { name: 'Update the plan' }).click();
  const plan = page.locator('section', { hasText: '1.34: move the server to 3.6.14' });
  await plan.getByText('file by file').click();
  await expect(plan.getByRole('row', { name: /hack\/lib\/etcd\.sh:2/ })).toContainText('3.6.14');
  await expect(plan).toContainText('hack/cherry_pick_pull.sh upstream/release-1.34 4242');
  await expect(page.locator('main').getByText('1.34 would overtake 1.35')).toHaveCount(1);
  await page.getByRole('button', { name: 'Copy Markdown' }).click();
  await expect.poll(() => clipboard(page)).toContain('- [ ] [`1.34`]');
  await page.keyboard.press('Escape');

  await plan.getByRole('button', { name: 'Copy pull request' }).click();
  const text = await clipboard(page);
  expect(text).toMatch(/^\[release-1\.34] Bump etcd to v3\.6\.14\n\n#### What type/);
  await page.goto(/\[permalink]\((.*)\)/.exec(text)?.[1] ?? '');
  await expect(plan.locator('.pull-request pre')).toHaveText(text);
});

test('search takes pasted output, and an unknown release gets suggestions @both', async ({
  page,
  bundled,
}) => {
  await open(page, bundled);
  await page.keyboard.press('/');
  await page.keyboard.insertText('{"etcdserver":"3.5.12","etcdcluster":"3.5.0"}');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('etcd 3.5.12');
  await expect(page.getByRole('region', { name: 'Who pins it table' })).toContainText(
    'Cozystack 1.5',
  );

  expect((await page.goto(`${bundled}/kubernetes/v1.34.99`))?.status()).toBe(404);
  await page.locator('.problem').getByRole('link', { name: 'v1.34.10' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Kubernetes v1.34.10');
});

test('pasted markup stays text', async ({ page, bundled }) => {
  await page.goto(`${bundled}/search?q=${encodeURIComponent('<img src=x onerror=alert(1)>')}`);
  await expect(page.locator('.subtitle')).toContainText('<img src=x onerror=alert(1)>');
  await expect(page.locator('main img')).toHaveCount(0);
});

test('a known-bad release leads to its plan', async ({ page, bundled }) => {
  await page.goto(`${bundled}/cozystack/v1.5.4`);
  await page.locator('.answer').getByRole('link', { name: 'See the plan' }).click();
  await expect(page.locator('.plan')).toContainText('Upgrade to v1.6.2');
});

test('a line page shows each server, and the first stable release of a change', async ({
  page,
  bundled,
}) => {
  await open(page, `${bundled}/kops/1.35`);
  const servers = page.getByRole('region', { name: 'Servers table' }).locator('tbody tr');
  await expect(servers).toContainText([/1\.34–1\.35 default\s*3\.6\.12/, /1\.29–1\.33\s*3\.5\.31/]);
  await expect(page.locator('.recharts-line-curve')).toHaveCount(2);
  await expect(page.getByRole('row', { name: /3\.5\.30 → 3\.5\.31/ })).toContainText(
    'server for Kubernetes 1.29–1.33',
  );
  await expect(page.getByRole('row', { name: /3\.6\.5 → 3\.6\.6/ })).toContainText(
    /v1\.35\.0\s*first in v1\.35\.0-beta\.1/,
  );
});

test('an advisory that is opened from Talos opens on Talos', async ({ page, bundled }) => {
  for (const from of ['/advisories?project=talos', '/talos/v1.12.0']) {
    await page.goto(bundled + from);
    await page.getByRole('link', { name: 'Stalled TLS handshakes can exhaust the server' }).click();
    await expect(page.locator('main tbody th').first()).toHaveText('Talos');
    await expect(page.locator('.tabs [aria-current]')).toHaveText('Talos');
  }
  await page.locator('.tabs').getByText('k0s').click();
  await expect(page.locator('main tbody th').first()).toHaveText('k0s');
});

test("the API reference's requests can be copied and followed", async ({ page, bundled }) => {
  await open(page, `${bundled}/api`);
  const route = page.locator('.route', { hasText: 'GET /api/v1/verdict' });
  await route.getByRole('button', { name: 'Copy as curl' }).click();
  await expect(route.getByRole('button', { name: 'Copied' })).toBeVisible();
  const [, url] = /^curl '(.+)'$/.exec(await clipboard(page)) ?? [];
  await route.getByRole('link').click();
  await expect(page).toHaveURL(url);
  await expect(page.locator('body')).toContainText('"verdict":');
});
