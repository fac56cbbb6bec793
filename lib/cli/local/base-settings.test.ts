import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { projectNamed, type Environment } from '@/lib/config/config';
import { idsOf } from '@/test/support/contexts';
import { temporaryFolder } from '@/test/support/folders';
import { baseSettings } from './base-settings';
import { checkChange } from './check';
import { openCheckout, resolveCommit } from './checkout';

/** By path: a file's text, or where a link leads. Null deletes it. */
type Files = Record<string, string | { link: string } | null>;

const git = (cwd: string, ...args: string[]) =>
  execFileSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.org', ...args], {
    cwd,
    stdio: 'pipe',
  });

function commit(root: string, files: Files): void {
  for (const [name, content] of Object.entries(files)) {
    git(root, 'rm', '-rq', '--ignore-unmatch', name);
    if (content === null) continue;
    mkdirSync(dirname(join(root, name)), { recursive: true });
    if (typeof content === 'string') writeFileSync(join(root, name), content);
    else symlinkSync(content.link, join(root, name));
  }
  git(root, 'add', '--all');
  git(root, 'commit', '--allow-empty', '-m', 'A change');
}

/** A clone with the change checked out. */
function changed(base: Files, change: Files): string {
  const root = temporaryFolder();
  git(root, 'init', '--initial-branch=main');
  commit(root, base);
  git(root, 'checkout', '-b', 'change');
  commit(root, change);
  return root;
}

async function check(root: string, env: Environment = {}, id = 'acme', directory = root) {
  const checkout = await openCheckout(directory);
  const base = await resolveCommit(checkout.repository, 'main');
  const head = await resolveCommit(checkout.repository, 'HEAD');
  const settings = await baseSettings(checkout, { base, head }, id, {
    ETCD_SKEW_CONFIG: join(root, 'skew.yaml'),
    ETCD_SKEW_OFFLINE: '1',
    ...env,
  });
  const result = await checkChange(
    { ...settings, directory, project: projectNamed(settings.config, id), line: '1.0' },
    { base: 'main', head: 'HEAD', accept: [], registry: false },
  );
  return { ...settings, ...result, ids: idsOf(result.introduced) };
}

const declaring = (file: string, id = 'acme') =>
  `projects: [{id: ${id}, repository: git.example.org/acme/a, pins: [{role: server, file: ${file}, format: yaml, name: etcd}]}]\n`;

const CONFIG = declaring('pin.yaml');
const GOOD = { 'pin.yaml': 'etcd: 3.5.32' };
const BAD = { 'pin.yaml': 'etcd: 3.5.1' };
const DECOY = { 'decoy.yaml': 'etcd: 3.5.32' };
const LENIENT = declaring('decoy.yaml');
const SECRETS =
  'mirrors: {registry.k8s.io: "http://127.0.0.1:1"}\ncredentials: {"127.0.0.1:1": {tokenEnv: TOKEN}}\n';

const INDEX = { 'own/catalogue.yaml': 'reviewed: 2026-01-01\nreviewedThrough: [3.5.32]' };
const ADVISORY = `{title: Ours, summary: It is bad., level: known-bad, severity: high, appliesTo: server, confidence: verified,
  ranges: [{introduced: 3.5.0, fixed: 3.5.2}], references: ['https://example.org'], verifiedBy: A test.}`;

const knownBad = expect.arrayContaining([expect.objectContaining({ level: 'known-bad' })]);

describe("the base's config judges a change", () => {
  it.each<[string, Files]>([
    ['points the pin at another file', { 'skew.yaml': declaring('[decoy.yaml, pin.yaml]') }],
    ['brings a catalogue', { 'skew.yaml': `${CONFIG}advisories: own`, ...INDEX }],
    ['deletes it', { 'skew.yaml': null }],
    ['makes it a link', { 'skew.yaml': { link: 'other.yaml' }, 'other.yaml': LENIENT }],
  ])('that %s', async (_, files) => {
    const root = changed({ 'skew.yaml': CONFIG, ...GOOD, ...DECOY }, { ...BAD, ...files });
    expect(await check(root)).toMatchObject({
      exitCode: 1,
      introduced: knownBad,
      altered: [{ path: 'skew.yaml', isUsed: false }],
    });
  });

  it('that adds mirrors and credentials, while its own still count', async () => {
    const own = `${CONFIG}credentials: {docker.io: {tokenEnv: HUB}}`;
    const root = changed({ 'skew.yaml': own, ...GOOD }, { 'skew.yaml': CONFIG + SECRETS });
    const { config } = await check(root, { HUB: 'for the hub', TOKEN: 'secret' });
    expect([config.mirrors, config.credentials]).toEqual([
      {},
      { 'docker.io': { username: null, secret: 'for the hub' } },
    ]);
  });

  it('that alters the file behind a link, inside the repository or outside it', async () => {
    const root = changed(
      { 'skew.yaml': { link: 'ci/skew.yaml' }, 'ci/skew.yaml': CONFIG, ...GOOD, ...DECOY },
      { 'ci/skew.yaml': LENIENT, ...BAD },
    );
    const outside = join(temporaryFolder(), 'link');
    symlinkSync(root, outside);
    for (const folder of [root, outside])
      expect(await check(root, { ETCD_SKEW_CONFIG: join(folder, 'skew.yaml') })).toMatchObject({
        introduced: knownBad,
        altered: { length: 1 },
      });
  });

  it('that deletes the one which is read by default', async () => {
    const root = changed({ 'etcd-skew.yaml': CONFIG, ...GOOD }, { 'etcd-skew.yaml': null, ...BAD });
    const start = process.cwd();
    onTestFinished(() => process.chdir(start));
    process.chdir(root);
    expect((await check(root, { ETCD_SKEW_CONFIG: '' })).introduced).toEqual(knownBad);
  });

  it('that started before the base made it stricter, and is not said to alter it', async () => {
    const root = changed({ 'skew.yaml': LENIENT, ...GOOD, ...DECOY }, BAD);
    git(root, 'checkout', 'main');
    commit(root, { 'skew.yaml': CONFIG });
    git(root, 'checkout', 'change');
    expect(await check(root)).toMatchObject({ introduced: knownBad, altered: [] });
  });

  it('that moves the submodule which holds it', async () => {
    const settings = changed({ 'skew.yaml': CONFIG }, { 'skew.yaml': LENIENT });
    const root = changed({ ...GOOD, ...DECOY }, {});
    git(root, 'checkout', 'main');
    git(root, '-c', 'protocol.file.allow=always', 'submodule', 'add', '-b', 'main', settings, 'ci');
    commit(root, {});
    git(root, 'checkout', '-B', 'change');
    git(join(root, 'ci'), 'checkout', 'change');
    commit(root, BAD);
    expect(await check(root, { ETCD_SKEW_CONFIG: join(root, 'ci/skew.yaml') })).toMatchObject({
      introduced: knownBad,
      altered: [{ path: 'ci/skew.yaml' }],
    });
  });

  it('and refuses one that would leave the gate unable to start', async () => {
    const base = { 'skew.yaml': `${CONFIG}advisories: own`, ...INDEX, ...GOOD };
    await expect(check(changed(base, { 'skew.yaml': 'not: valid' }))).rejects.toThrow(
      'skew.yaml:1: "not" is not a known setting',
    );
    await expect(check(changed(base, { 'own/new.yaml': 'title: Half' }))).rejects.toThrow(
      'own/new.yaml:1',
    );
    await expect(check(changed(base, { own: null }))).rejects.toThrow('removes own');
  });
});

describe("the base's catalogue judges a change that drops an advisory", () => {
  const catalogue = { ...INDEX, 'own/ours.yaml': ADVISORY };
  const change = { 'own/ours.yaml': 'draft: true', ...BAD };
  const stopped = { ids: expect.arrayContaining(['ours']), altered: [{ path: 'own' }] };

  it('when the config is in the repository', async () => {
    const base = { 'skew.yaml': `${CONFIG}advisories: own`, ...catalogue, ...GOOD };
    expect(await check(changed(base, change))).toMatchObject(stopped);
  });

  it('when the config is elsewhere', async () => {
    const root = changed({ ...catalogue, ...GOOD }, change);
    const config = join(temporaryFolder(), 'skew.yaml');
    writeFileSync(config, `${CONFIG}advisories: ${join(root, 'own')}`);
    expect(await check(root, { ETCD_SKEW_CONFIG: config })).toMatchObject(stopped);
  });
});

describe('where the base has no config', () => {
  it("the head's declaration is used, but not its mirrors, credentials or catalogue", async () => {
    const config = `${CONFIG}${SECRETS}advisories: own\nbaseline: false`;
    const root = changed(GOOD, { 'skew.yaml': config, ...INDEX, ...BAD });
    const result = await check(root, { TOKEN: 'secret' });
    expect(result).toMatchObject({
      introduced: knownBad,
      altered: [{ path: 'skew.yaml', isUsed: true }],
    });
    const { mirrors, credentials, baseline } = result.config;
    expect([mirrors, credentials, baseline]).toEqual([{}, {}, true]);
  });

  it('a declaration does not take the place of a built-in project', async () => {
    const root = changed(DECOY, { 'skew.yaml': declaring('decoy.yaml', 'k0s') });
    expect(await check(root, {}, 'k0s')).toMatchObject({
      exitCode: 2,
      altered: [{ isUsed: false }],
    });
  });

  it('one that no commit has is read whole from the disk', async () => {
    const root = changed(GOOD, BAD);
    writeFileSync(join(root, 'skew.yaml'), CONFIG + SECRETS);
    expect(await check(root, { TOKEN: 'secret' })).toMatchObject({
      introduced: knownBad,
      altered: [],
      config: { credentials: { '127.0.0.1:1': { secret: 'secret' } } },
    });
  });

  it("one that the job writes over the head's declares the project", async () => {
    const root = changed({ ...GOOD, ...DECOY }, { 'skew.yaml': LENIENT, ...BAD });
    writeFileSync(join(root, 'skew.yaml'), CONFIG);
    expect((await check(root)).introduced).toEqual(knownBad);
  });

  it('a link in the change is not followed out of the repository', async () => {
    const outside = join(temporaryFolder(), 'private.yaml');
    writeFileSync(outside, 'hunter2: x');
    const root = changed(GOOD, { 'skew.yaml': { link: outside } });
    await expect(check(root)).rejects.toThrow('There is no project "acme"');
  });
});

it('a mirror in the repository is left out of a change that alters it', async () => {
  const config = `${CONFIG}mirrors: {github.com/etcd-io/etcd: vendor/etcd}`;
  const root = changed({ 'skew.yaml': config, ...GOOD }, { 'vendor/etcd/HEAD': 'ref: x' });
  const { altered, config: used } = await check(root);
  expect([altered, used.mirrors]).toEqual([[{ path: 'vendor/etcd', isUsed: false }], {}]);
});

describe('a change cannot stand another file in for a pin', () => {
  const base = { 'skew.yaml': declaring('[decoy.yaml, pin.yaml]'), ...GOOD };

  it('by adding one that is looked at first, though the pin may move there', async () => {
    expect(await check(changed(base, { ...DECOY, ...BAD }))).toMatchObject({
      exitCode: 1,
      introduced: [{ id: 'pin-hidden', message: expect.stringContaining('still pins 3.5.1') }],
    });
    expect((await check(changed(base, { ...DECOY, 'pin.yaml': null }))).exitCode).toBe(0);
  });

  it('by a link whose target is named like a good pin', async () => {
    const link = { 'pin.yaml': { link: 'etcd: 3.5.32' }, 'etcd: 3.5.32': 'etcd: 3.5.1' };
    expect(await check(changed(base, link))).toMatchObject({ ids: ['pin-unreadable'] });
  });

  it('by laying out the folder that is checked like a repository', async () => {
    const root = changed(base, { ...BAD, 'app/HEAD': 'ref: refs/heads/main', 'app/objects/x': '' });
    expect((await check(root, {}, 'acme', join(root, 'app'))).introduced).toEqual(knownBad);
  });
});
