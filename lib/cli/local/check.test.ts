import { describe, expect, it } from 'vitest';
import { projectNamed } from '@/lib/config/config';
import { findingAnnotation } from '@/lib/cli/annotations';
import { toTerminal } from '@/lib/document/terminal';
import { checkReport } from './check-document';
import { judgeRelease } from '@/lib/rules/judge';
import { releaseObject } from '@/lib/answers/shared/release-object';
import { idsOf } from '@/test/support/contexts';
import { TestRepository, type Files } from '@/test/support/git';
import { kubernetesFiles, mapOf, PATHS, type KubernetesPins } from '@/test/support/kubernetes-tree';
import { baseSettings } from './base-settings';
import { checkChange } from './check';
import { openCheckout } from './checkout';

const on134 = (server: string, pins: Partial<KubernetesPins> = {}): Files =>
  kubernetesFiles({ line: '1.34', client: '3.6.14', server, ...pins });

async function check(
  repository: TestRepository,
  head = 'change',
  line?: string,
  accept: string[] = [],
) {
  const directory = repository.path;
  const commits = { base: repository.commitOf('master'), head: repository.commitOf(head) };
  const env = { ETCD_SKEW_CONFIG: '/dev/null', ETCD_SKEW_OFFLINE: '1' };
  const settings = await baseSettings(await openCheckout(directory), commits, 'kubernetes', env);
  const project = projectNamed(settings.config, 'kubernetes');
  const result = await checkChange(
    { ...settings, directory, project, line },
    { base: 'master', head, accept, registry: false },
  );
  const [before, after] = [result.base, result.head].map((release) =>
    releaseObject(result.index, project, release, judgeRelease(result.index, release)),
  );
  const report = checkReport({ ...result, base: before, head: after }, result.exitCode);
  return {
    ...result,
    title: report.title,
    text: toTerminal(report),
    ids: idsOf(result.introduced),
  };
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
    expect(result.title).toMatch(/no new problems; etcd 3\.6\.91 and 3\.6\.90 not reviewed/);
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
    title: expect.stringContaining('no new problems; still known-bad'),
  });
});

describe("kubeadm's map and minimum", () => {
  const withEntries = (
    entries: Record<number, string>,
    pins: Partial<KubernetesPins> = {},
  ): Files =>
    on134('3.6.14-0', { map: mapOf({ 33: '3.5.33-0', 34: '3.6.14-0', ...entries }), ...pins });
  const checkTo = (files: Files, base = withEntries({})) => check(changing(base, files));

  it('fail a known-bad entry for the previous minor, at its line', async () => {
    const { exitCode, text, introduced, head } = await checkTo(withEntries({ 33: '3.5.5-0' }));
    expect([exitCode, introduced[0].level]).toEqual([1, 'known-bad']);
    expect(text).toContain("kubeadm's entry for 1.33 moves from ");
    const { lineNumber } = head.pins.find(({ raw }) => raw === '3.5.5-0') ?? {};
    expect(findingAnnotation('error', introduced[0], head)).toContain(`line=${lineNumber}::`);
  });

  it('fail a known-bad entry for a later minor, which the branch will become', async () => {
    expect((await checkTo(withEntries({ 35: '3.5.1-0' }))).exitCode).toBe(1);
    expect((await checkTo(withEntries({ 35: '3.6.14-0' }))).exitCode).toBe(0);
  });

  it('pass an entry that moves to a later patch which is not reviewed', async () => {
    expect(await checkTo(withEntries({ 33: '3.5.90-0' }))).toMatchObject({
      exitCode: 0,
      title: expect.stringContaining('etcd 3.5.90 not reviewed'),
    });
  });

  it('pass a higher minimum, and the headline says whom kubeadm will refuse', async () => {
    expect(await checkTo(withEntries({}, { minimum: '3.5.24-0' }))).toMatchObject({
      exitCode: 0,
      title: expect.stringContaining('will now refuse an external etcd below 3.5.24'),
    });
  });

  it.each([
    ['that entry', on134('3.6.14-0', { map: '33: tag(),\n34: "3.6.14-0",' })],
    ['refPaths', { ...withEntries({}), [PATHS.dependencies]: 'dependencies: [' }],
  ])('cannot be checked if %s becomes or stays unreadable', async (_, base) => {
    const made = await checkTo(base);
    expect(made).toMatchObject({ exitCode: 2, ids: [] });
    expect(made.text).not.toMatch(/moves from|out of etcd's refPaths/);
    expect((await checkTo({ 'README.md': 'words\n' }, base)).exitCode).toBe(2);
  });
});

it('names the lines that the new image breaks as work to do first', async () => {
  const [base, head] = ['3.6.4-0', '3.6.5-0'].map((tag) => on134(tag, { usesShell: true }));
  const { text } = await check(changing(base, head));
  expect([...text.matchAll(/Do first: (\S+)/g)].map(([, place]) => place)).toEqual([
    `${PATHS.gceManifest}:5`,
    `${PATHS.gceManifest}:9`,
    `${PATHS.testImages}:8`,
  ]);
});

it('passes accepted losses only once the work to do first is done, and says what left refPaths', async () => {
  const base = on134('3.6.4-0', { usesShell: true });
  const accepting = (head: Files) =>
    check(changing(base, head), 'change', undefined, ['platform-lost', 'shell-lost']);
  expect(await accepting(on134('3.6.5-0', { usesShell: true }))).toMatchObject({
    exitCode: 1,
    ids: ['site-broken'],
  });
  const unlisted = [PATHS.testImages, PATHS.sample];
  expect(await accepting(on134('3.6.5-0', { behind: '3.6.4-0', unlisted }))).toMatchObject({
    exitCode: 0,
    text: expect.stringContaining(`takes ${unlisted.join(' and ')} out of etcd's refPaths`),
  });
});

it('could not check a change to the file of a client that was unreadable already', async () => {
  const base = on134('3.6.14-0', { client: 'next' });
  expect(await check(changing(base, on134('3.6.14-0', { client: 'next' })))).toMatchObject({
    exitCode: 0,
  });
  const edited = { [PATHS.goMod]: `${base[PATHS.goMod] ?? ''}// Anything.\n` };
  expect(await check(changing(base, edited))).toMatchObject({
    exitCode: 2,
    couldNotCheck: [expect.stringContaining('cannot be read, at go.mod')],
  });
});

it('could not check a move to a minor whose upgrade rules are not reviewed, unless that is accepted', async () => {
  const repository = changing(on134('3.7.1-0'), on134('3.8.0-0'));
  const accepting = (...ids: string[]) => check(repository, 'change', undefined, ids);
  expect(await accepting('not-reviewed')).toMatchObject({
    exitCode: 2,
    couldNotCheck: [expect.stringMatching(/upgrade rules .* \(not-checked\)$/)],
  });
  expect((await accepting('not-reviewed', 'not-checked')).exitCode).toBe(0);
});

it('shows a note that can stop etcd from starting, though the change passes', async () => {
  const { exitCode, text } = await check(changing(on134('3.5.32-0'), on134('3.6.14-0')));
  expect([exitCode, text]).toEqual([
    0,
    expect.stringMatching(/Note: .*v2.*\n +etcd 3\.5\.32 → 3\.6\.14\. The v2/),
  ]);
});
