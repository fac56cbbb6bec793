import { execFileSync } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { hostFolder } from '@/test/support/file-host';
import { Flight, KUBERNETES } from '@/test/support/flight';
import { temporaryFolder } from '@/test/support/folders';
import { installation, spawned } from '@/test/support/product';
import { clipboard, expect, open, test } from './fixtures';
import { startIngestedSite } from './hosting';

/** What a program that follows no redirect and runs no script makes of a link. */
async function previewOf(link: string) {
  const response = await fetch(link, { redirect: 'manual' });
  expect(response.status, link).toBe(200);
  const html = await response.text();
  const tag = (name: string) => new RegExp(`"og:${name}" content="([^"]*)"`).exec(html)?.[1] ?? '';
  expect((await fetch(tag('image'))).headers.get('content-type'), link).toBe('image/png');
  return { title: tag('title'), description: tag('description'), image: tag('image') };
}

async function copied(page: Page, button: string): Promise<string> {
  await page.getByRole('button', { name: button, exact: true }).click();
  await expect(page.getByText(/^Copied/)).toBeVisible();
  return clipboard(page);
}

test.describe('the links of a published site', { tag: '@published' }, () => {
  test('answer 200, and a pull request keeps its own preview once it is merged or closed', async ({
    page,
  }) => {
    test.slow();
    const flight = await Flight.start();
    await flight.publish('3.6.14');
    flight.open(201, '1.35', '3.6.14');
    flight.open(202, '1.34', '3.6.12');
    const site = await startIngestedSite({ ...flight.config, baseline: false });
    const linkOf = async (path: string) => {
      await open(page, site.url + path);
      return copied(page, 'Copy link');
    };
    const linksIn = (text: string) =>
      [...text.replaceAll('&amp;', '&').matchAll(/http:[^\s"<>)]+/g)]
        .map(([link]) => link)
        .filter((link) => link.startsWith(`${site.url}/at/`));
    try {
      const handedOut: string[] = [];
      for (const path of ['/', '/kubernetes/1.35', '/backports?advisory=CVE-2026-73500']) {
        await open(page, site.url + path);
        handedOut.push(...linksIn(await copied(page, 'Copy Markdown')));
      }
      expect(handedOut.length).toBeGreaterThan(3);
      const pulls = [await linkOf('/kubernetes/pull/201'), await linkOf('/kubernetes/pull/202')];
      const previews = await Promise.all(pulls.map(previewOf));
      expect(previews).toMatchObject([
        {
          title: 'etcd in Kubernetes #201: No known issues',
          description: expect.stringMatching(/3\.6\.11 → 3\.6\.14/),
        },
        {
          title: expect.stringMatching(/^etcd in Kubernetes #202: /),
          description: expect.stringMatching(/3\.6\.11 → 3\.6\.12/),
        },
      ]);
      expect(previews[0].image).not.toBe(previews[1].image);

      flight.merge(201, '1.35', '3.6.14');
      flight.github.put({ repository: KUBERNETES, number: 202, state: 'closed' });
      await site.ingest();
      expect(await Promise.all(pulls.map(previewOf))).toEqual(previews);
      await open(page, pulls[1]);
      await expect(page.locator('main')).toContainText('3.6.11 → 3.6.12');
      await expect(page.locator('.frozen')).toContainText('It was closed');

      const merged = await linkOf('/kubernetes/pull/201');
      expect(await previewOf(merged)).toMatchObject({
        title: 'etcd in Kubernetes #201',
        description: expect.stringMatching(/^It was merged on 1\.35/),
      });
      const inFeed = linksIn(await (await fetch(`${site.url}/feed.atom`)).text());
      expect(inFeed).toEqual(expect.arrayContaining(pulls));
      for (const link of new Set([...handedOut, ...inFeed, merged])) {
        await previewOf(link);
        await open(page, link);
        await expect(page.locator('.frozen'), link).toContainText('Frozen snapshot');
        await expect(page.locator('main .problem'), link).toHaveCount(0);
      }
      expect(await copied(page, 'Copy link')).toBe(merged);

      // A plan counts days, so its link names the day on which it was read.
      const later = new Date(Date.now() + 2 * 86_400_000);
      await page.clock.setFixedTime(later);
      const plan = await linkOf('/backports?advisory=CVE-2026-73500');
      expect(new URL(plan).searchParams.get('on')).toBe(later.toISOString().slice(0, 10));
    } finally {
      await page.close();
      await Promise.all([site.stop(), flight.close()]);
    }
  });

  test('still open once a folder of release 0.2.0 is published again', async ({ page }) => {
    const folder = temporaryFolder();
    execFileSync('tar', ['-xzf', 'test/fixtures/published/0.2.0.tar.gz', '-C', folder]);
    const host = await hostFolder(folder);
    try {
      const env = installation({ projects: ['kubernetes'], baseline: false });
      const args = ['publish', folder, '--url', host.url, '--no-ingest'];
      expect(await spawned(args, env)).toMatchObject({ code: 0 });

      const [before, after] = [
        `${host.url}/at/f980efd3fa8289eb`,
        `${host.url}/at/b0ff5cb972170b8f`,
      ];
      for (const [link, shown] of [
        [`${after}/kubernetes/v1.35.1`, /v1\.35\.1.*3\.6\.14/s],
        [`${before}/kubernetes/release-1.35`, /release-1\.35.*3\.6\.11/s],
        [`${before}/kubernetes/pull/202`, /#202.*3\.6\.11 → 3\.6\.12/s],
        [`${before}/backports?advisory=CVE-2026-73500`, /#201/],
        [`${before}/talos`, /Nothing is bundled for Talos/],
        [`${before}/?open=1.35`, /v1\.35\.0/],
      ] as const) {
        await open(page, link);
        await expect(page.locator('.frozen'), link).toContainText('Frozen snapshot');
        await expect(page.locator('main'), link).toContainText(shown);
      }
      await expect(page.locator('main')).not.toContainText('v1.35.1');
      await expect(page.getByRole('navigation', { name: 'Projects' })).toHaveText('Kubernetes');

      for (const name of readdirSync(join(folder, '_site/facts')))
        writeFileSync(join(folder, '_site/facts', name), 'damaged');
      const visitor = await page.context().newPage();
      await visitor.goto(`${before}/kubernetes/pull/202/`);
      await expect(visitor.getByRole('alert')).toContainText('could not be loaded');
      await visitor.close();
    } finally {
      await page.close();
      await host.close();
    }
  });
});
