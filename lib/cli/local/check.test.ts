import { describe, expect, it } from 'vitest';
import { projectNamed } from '@/lib/config/config';
import { checkReport } from '@/lib/reports/check-report';
import { judgeRelease } from '@/lib/rules/judge';
import { releaseObject } from '@/lib/views/release/release-object';
import { idsOf } from '@/test/support/contexts';
import { TestRepository, type Files } from '@/test/support/git';
import { kubernetesFiles, type KubernetesPins } from '@/test/support/kubernetes-tree';
import { baseSettings } from './base-settings';
import { checkChange } from './check';
import { openCheckout } from './checkout';

const on134 = (server: string, pins: Partial<KubernetesPins> = {}): Files =>
  kubernetesFiles({ line: '1.34', client: '3.6.14', server, ...pins });

async function check(repository: TestRepository, head = 'change', line?: string) {
  const directory = repository.path;
  const commits = { base: repository.commitOf('master'), head: repository.commitOf(head) };
  const env = { ETCD_SKEW_CONFIG: '/dev/null', ETCD_SKEW_OFFLINE: '1' };
  const settings = await baseSettings(await openCheckout(directory), commits, 'kubernetes', env);
  const project = projectNamed(settings.config, 'kubernetes');
  const result = await checkChange(
    { ...settings, directory, project, line },
    { base: 'master', head, accept: [], registry: false },
  );
  const [before, after] = [result.base, result.head].map((release) =>
    releaseObject(result.index, project, release, judgeRelease(result.index, release)),
  );
  const { title } = checkReport({ ...result, base: before, head: after }, result.exitCode);
  return { ...result, title, ids: idsOf(result.introduced) };
}

const changing = (base: Files, change: Files, branch = 'change') =>
  new TestRepository().commit('master', base).commit(branch, change, { from: 'master' });

describe('a version that the catalogue has not reviewed', () => {
  it('passes as a later patch of the server or the client, and the headline says so', async () => {
    const result = await check(
      changing(on134('3.6.14-0'), on134('3.6.90-0', { client: '3.6.91' })),
    );
    expect(result).toMatchObject({ exitCode: 0, notReviewed: { length: 2 } });
    expect(result.ids).not.toContain('not-reviewed');
    expect(result.title).toMatch(/nothing new; etcd 3\.6\.91 and 3\.6\.90 not reviewed/);
  });

  it.each([
    ['on another minor', '3.5.32-0', '3.6.90-0'],
    ['as a pre-release', '3.6.14-0', '3.6.90-rc.0-0'],
    ['as an earlier patch', '3.6.91-0', '3.6.90-0'],
  ])('fails %s', async (_, from, to) => {
    expect(await check(changing(on134(from), on134(to)))).toMatchObject({
      exitCode: 1,
      ids: expect.arrayContaining(['not-reviewed']),
      notReviewed: [],
    });
  });

  it('does not excuse what else the change does', async () => {
    const partial = changing(on134('3.6.14-0'), on134('3.6.90-0', { others: '3.6.14-0' }));
    expect(await check(partial)).toMatchObject({ exitCode: 1, ids: ['pin-drift'] });
  });
});

describe('the line of a change', () => {
  const disguised = {
    ...on134('3.6.14-0', { map: '34: "3.5.1-0",\n35: "3.6.14-0",' }),
    'CHANGELOG/CHANGELOG-1.35.md': '# 1.35\n',
  };

  it.each(['change', 'release-1.35', 'v1.35.0'])(
    "is the base's, though the branch %s adds the next changelog",
    async (branch) => {
      expect(await check(changing(on134('3.6.14-0'), disguised, branch), branch)).toMatchObject({
        exitCode: 1,
        head: { line: '1.34' },
        ids: expect.arrayContaining(['pin-lowered']),
      });
    },
  );

  it('is that of a release tag, or the one that is given', async () => {
    const repository = changing(on134('3.6.14-0'), disguised).tag('v1.35.0', 'change');
    expect(await check(repository, 'v1.35.0')).toMatchObject({
      base: { line: '1.34' },
      head: { line: '1.35' },
    });
    expect((await check(repository, 'change', '1.35')).head.line).toBe('1.35');
  });

  it('is asked for if the base does not say', async () => {
    const base = { ...on134('3.6.14-0'), 'CHANGELOG/CHANGELOG-1.34.md': null };
    await expect(check(changing(base, disguised))).rejects.toThrow('Give --line');
  });
});

it('tells from the bundled facts what an image loses, when no registry is asked', async () => {
  expect(await check(changing(on134('3.6.4-0'), on134('3.6.5-0')))).toMatchObject({
    exitCode: 1,
    ids: expect.arrayContaining(['platform-lost', 'shell-lost']),
  });
});

it('passes a change that leaves a known-bad server as it is, and does not call that clear', async () => {
  expect(await check(changing(on134('3.5.12-0'), { 'README.md': 'words' }))).toMatchObject({
    exitCode: 0,
    title: expect.stringContaining('nothing new; still known-bad'),
  });
});
