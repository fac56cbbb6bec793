import AxeBuilder from '@axe-core/playwright';
import { marked } from 'marked';
import { Flight } from '@/test/support/flight';
import { clipboard, expect, open, projectsOf, startSite, test } from './fixtures';

test('a bump is followed from its etcd release to a Kubernetes patch', async ({ page }) => {
  test.slow();
  const flight = await Flight.start();
  const site = await startSite({ ...flight.config, baseline: false });
  const current = page.getByRole('list', { name: 'Progress on 1.35' }).locator('[aria-current]');
  const standsAt = async (text: RegExp) => {
    await site.ingest();
    await open(page, `${site.url}/backports?advisory=cve-2026-73500`);
    await expect(current).toContainText(text);
  };
  const hasNoViolation = async () =>
    expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  try {
    const { digest } = await flight.release('3.6.14');
    await standsAt(/Image promoted.*not promoted/);
    await expect(page.getByText(`"${digest}": ["v3.6.14", "3.6.14-0"]`).first()).toBeVisible();
    flight.proposePromotion(9119, '3.6.14');
    flight.open(200, '1.36', '3.6.14');
    await standsAt(/k8s\.io#9119, promotion proposed/);
    flight.promote(9119, '3.6.14');
    await flight.publish('3.6.14');
    await standsAt(/On master.*#200, in review/);
    flight.merge(200, '1.36', '3.6.14');
    flight.open(201, '1.35', '3.6.14', {
      title: 'etcd <b>3.6.14</b>',
      labels: ['lgtm', 'approved'],
    });
    await standsAt(/Pull request.*#201, awaiting release managers/);
    await hasNoViolation();

    await page.getByRole('button', { name: 'Copy Markdown' }).click();
    await expect(page.getByText('Copied.')).toBeVisible();
    const checklist = await marked(await clipboard(page));
    expect(checklist).toMatch(/<strong>▶ Pull request<\/strong> \(<a href="[^"]+\/pull\/201">/);

    const feed = await (await fetch(`${site.url}/feed.atom`)).text();
    expect(feed).toContain('#201 would move the etcd server');
    expect(feed).toContain('/kubernetes/pull/201');

    await open(page, `${site.url}/advisories/cve-2026-73500`);
    await expect(current).toContainText('#201');
    await open(page, site.url);
    await page.getByRole('link', { name: '#201 awaiting release managers' }).click();
    await expect(page.getByRole('link', { name: 'etcd <b>3.6.14</b>' })).toBeVisible();
    await hasNoViolation();
    await page.getByRole('button', { name: 'Copy link' }).click();
    await expect(page.getByText('Copied a link')).toBeVisible();
    const link = await clipboard(page);

    flight.merge(201, '1.35', '3.6.14');
    await standsAt(/Released.*with the next patch/);
    flight.repository.git('tag', 'v1.35.1', 'release-1.35');
    await site.ingest();
    await open(page, `${site.url}/search?q=%23201`);
    await expect(page.getByText('v1.35.1 was the first release with it')).toBeVisible();
    await page.goto(link, { waitUntil: 'networkidle' });
    await expect(
      page.getByText('It waits for a release manager to add the label cherry-pick-approved.'),
    ).toBeVisible();
    await expect(page.locator('.frozen')).toContainText('This page now: It was merged on 1.35');

    flight.open(202, '1.34', '3.6.14');
    await site.ingest();
    const { snapshot } = await projectsOf(site.url);
    flight.open(202, '1.34', '3.5.12');
    await site.ingest();
    await page.goto(`${site.url}/at/${snapshot}/kubernetes/pull/202`);
    await expect(page.locator('.answer')).toContainText('No known issues');
    await expect(page.locator('.frozen p')).toContainText(/This page now: Known bad .*→ 3\.5\.12/);
    await hasNoViolation();
    await page.goto(`${site.url}/at/${snapshot}/`);
    await expect(page.locator('.frozen li').getByText('Known bad', { exact: true })).toBeVisible();
  } finally {
    await Promise.all([site.stop(), flight.close()]);
  }
});
