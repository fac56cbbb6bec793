import { execFileSync, spawn } from 'node:child_process';
import {
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '@/lib/config/package-root';
import { temporaryFolder } from '@/test/support/folders';
import { isolated, running, served } from '@/test/support/product';
import { expect, open, shownLines, test } from './fixtures';

const MADE_HERE = ['.git', '.next', '.build', 'dist', 'node_modules', 'test-results'];

/** A copy of the work tree with nothing built. It borrows the installed dependencies. */
function freshCopy(): string {
  const copy = join(temporaryFolder(), 'copy');
  mkdirSync(copy);
  for (const name of readdirSync(PACKAGE_ROOT).filter((each) => !MADE_HERE.includes(each)))
    cpSync(join(PACKAGE_ROOT, name), join(copy, name), { recursive: true });
  rmSync(join(copy, 'lib', 'store', 'generated'), { recursive: true, force: true });
  symlinkSync(join(PACKAGE_ROOT, 'node_modules'), join(copy, 'node_modules'), 'junction');
  const markInstalled = "(await import('./scripts/steps.js')).ensureInstalled(() => {})";
  execFileSync(process.execPath, ['--input-type=module', '-e', markInstalled], { cwd: copy });
  return copy;
}

test('under `npm run dev` an edited component shows without a reload @slow', async ({ page }) => {
  test.setTimeout(600_000);
  const copy = freshCopy();
  const dev = running(spawn('npm', ['run', 'dev'], { cwd: copy, env: isolated({}) }));
  try {
    const { url } = await served(dev);
    // The first request for each route compiles it.
    for (const path of ['/', '/api/v1/status']) expect((await fetch(url + path)).status).toBe(200);
    await open(page, url);
    await expect(shownLines(page)).toHaveCount(22);
    await page.evaluate(() => Object.assign(window, { wasNotReloaded: true }));

    const edit = (file: string, from: string, to: string) =>
      writeFileSync(join(copy, file), readFileSync(join(copy, file), 'utf8').replace(from, to));
    edit('components/share/share-bar.tsx', 'Copy link', 'Edited in the browser');
    await expect(page.getByText('Edited in the browser')).toBeVisible({ timeout: 120_000 });
    edit('components/shell/shell.tsx', 'Dates are UTC.', 'Edited on the server.');
    await expect(page.getByText('Edited on the server.')).toBeVisible({ timeout: 120_000 });
    expect(await page.evaluate(() => 'wasNotReloaded' in window)).toBe(true);
  } finally {
    await page.close();
    await dev.stop();
    rmSync(copy, { recursive: true, force: true });
  }
});
