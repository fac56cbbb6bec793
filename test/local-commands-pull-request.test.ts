import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from './support/folders';
import { TestRepository } from './support/git';
import { kubernetesFiles, PATHS } from './support/kubernetes-tree';
import { cli } from './support/product';

const filesOf = (line: string, etcd: string): Record<string, string> =>
  kubernetesFiles({ line, server: `${etcd}-0`, client: etcd });

const workTree = (files = filesOf('1.34', '3.6.4')): string =>
  new TestRepository().commit('release-1.34', files).checkout('release-1.34');

async function propose(folder: string, ...args: string[]) {
  const file = join(temporaryFolder(), 'pr.md');
  const run = await cli(['bump', folder, '--pull-request', file, ...args]);
  return { ...run, text: existsSync(file) ? readFileSync(file, 'utf8') : null };
}

test('the file has a title, an empty line and a body, and the patch is printed as before', async () => {
  const folder = workTree();
  const { code, stdout, stderr, text } = await propose(folder, '--to', '3.6.14');
  expect(code).toBe(0);
  expect(stdout).toBe((await cli(['bump', folder, '--to', '3.6.14'])).stdout);
  expect(text).toMatch(/^\[release-1\.34] Bump etcd to v3\.6\.14\n\n#### What type/);
  expect(text).not.toContain('permalink');
  expect(stderr).toMatch(/etcd 3\.6\.14 has been out for \d+ days/);
});

test("the client's text has its cost, and the Go that must come first", async () => {
  const files = filesOf('1.34', '3.6.4');
  const modules = ['api', 'client/pkg', 'client'].map(
    (name) => `go.etcd.io/etcd/${name}/v3 v3.6.4`,
  );
  files['go.mod'] =
    `module k8s.io/kubernetes\n\ngo 1.24.0\n\nrequire (\n${modules.join('\n')}\ngoogle.golang.org/grpc v1.72.1\n)\n`;
  const { text } = await propose(workTree(files), '--client', '--to', '3.6.14');
  expect(text).toMatch(/^\[release-1\.34] Bump the etcd client to v3\.6\.14\n/);
  expect(text).toContain(
    '**Must merge first:** the move to Go 1.25.0, as go.mod has 1.24.0; the same bump on `release-1.36`',
  );
  expect(text).toContain('- `google.golang.org/grpc 1.72.1 → 1.82.1`');
});

test("the checkout's own refs say whether it is for a release branch, and whether that may be frozen", async () => {
  const files = filesOf('1.40', '3.7.0');
  const repository = new TestRepository().commit('master', files);
  repository.git('branch', 'release-1.40', 'master');
  repository.commit('release-1.40', { 'CUT.md': '' }).git('tag', 'v1.40.0-rc.0', 'release-1.40');
  const onMaster = await propose(repository.checkout('master'), '--to', '3.7.1');
  expect(onMaster.text).toMatch(/^Bump etcd/);
  expect(onMaster.stderr).toContain('A code freeze may apply: 1.40 is at v1.40.0-rc.0');

  repository.git('tag', 'v1.40.0', 'release-1.40');
  const released = await propose(repository.checkout('release-1.40'), '--to', '3.7.1');
  expect(released.text).toMatch(/^\[release-1\.40] Bump etcd/);
  expect(released.stderr).not.toContain('freeze');
});

test('nothing is changed if nothing moves, or the file cannot be written or holds a pin', async () => {
  const folder = workTree();
  const pinFile = join(folder, PATHS.constants);
  const held = readFileSync(pinFile, 'utf8');
  expect(await propose(folder, '--to', '3.6.4')).toMatchObject({ code: 2, text: null });
  for (const file of [join(folder, 'no/such/pr.md'), pinFile]) {
    const run = await cli(['bump', folder, '--to', '3.6.14', '--write', '--pull-request', file]);
    expect(run.code).toBe(2);
    expect(run.stderr).toMatch(/--pull-request: .*Nothing was changed\./);
  }
  expect(readFileSync(pinFile, 'utf8')).toBe(held);
});
