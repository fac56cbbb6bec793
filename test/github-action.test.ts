import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { PACKAGE_ROOT } from '@/lib/config/package-root';
import { probesByPath, probesOf } from '@/lib/projects/extract/definition';
import { kubernetes } from '@/lib/projects/kubernetes/kubernetes';
import { temporaryFolder } from './support/folders';
import { TestRepository, type Files } from './support/git';
import { kubernetesFiles, PATHS } from './support/kubernetes-tree';
import type { Env } from './support/product';
import { skipsWithout } from './support/programs';
import { checkOut, runStep, yamlAt } from './support/runner';
import { daysLater } from './support/clock';

const action = yamlAt('action.yml');
const examples = [
  ...readFileSync(join(PACKAGE_ROOT, 'docs/ci.md'), 'utf8').matchAll(/```yaml\n(.+?)```/gs),
].map(([, text]) => text);

const pinning = (server: string, more = {}) =>
  kubernetesFiles({ line: '1.34', client: '3.6.14', server: `${server}-0`, ...more });

/** `pull` has two commits, and `merge` is what GitHub makes of it. master has moved on since. */
function pullRequest(base: Files, change: Files): TestRepository {
  return new TestRepository()
    .release('v1.34.0', 'master', base)
    .commit('master', { 'README.md': 'words' })
    .commit('pull', change, { from: 'master' })
    .commit('pull', { 'NOTES.md': 'words' })
    .commit('merge', { ...change, 'NOTES.md': 'words' }, { from: 'master', merge: 'pull' })
    .commit('master', { 'README.md': 'more words' });
}

/** The job runs in `repository`, and checks out `ref` of `origin`. */
function use(
  repository: TestRepository,
  ref: string,
  inputs: Env = {},
  event: Env = {},
  origin = repository,
) {
  const defaults = Object.entries<{ default: string }>(action.inputs).map(([name, input]) => [
    `inputs.${name}`,
    { registry: 'false', ...inputs }[name] ?? input.default,
  ]);
  return runStep(action.runs.steps[0], {
    cwd: checkOut(origin, ref),
    values: {
      ...Object.fromEntries(defaults),
      'github.event.merge_group.base_sha || github.event.before': event.before ?? '',
    },
    more: {
      ...(event.days && daysLater(Number(event.days))),
      GITHUB_ACTION_PATH: PACKAGE_ROOT,
      GITHUB_EVENT_NAME: event.name ?? 'pull_request',
      GITHUB_SHA: repository.commitOf('merge'),
      GITHUB_BASE_REF: 'master',
      GITHUB_SERVER_URL: 'file://',
      GITHUB_REPOSITORY: repository.path.slice(1, -'.git'.length),
    },
  });
}

const AGE = "::notice title=Age of the data::etcd's releases were last read on 23 Aug 2026.\n";

const lineOf = (files: Files, path: string, text: string) =>
  (files[path] ?? '').split('\n').findIndex((line) => line.includes(text)) + 1;

describe('the action checks a change', () => {
  const bad = pinning('3.6.0');
  const repository = pullRequest(pinning('3.6.14'), bad);
  const onPin = `,file=${PATHS.constants},line=${lineOf(bad, PATHS.constants, '34:')}::`;

  it("on the pin's line and in the summary, from a checkout of one commit", async () => {
    const { code, stdout, summary } = await use(repository, 'merge');
    expect(code).toBe(1);
    for (const line of stdout.replace(AGE, '').trim().split('\n'))
      expect(line).toMatch(/^::error title=[^:,]+,file=/);
    expect(stdout).toContain(onPin);
    expect(summary).toMatch(/new problems.*The server moves from `3\.6\.14-0` to `3\.6\.0-0`/s);
  });

  it("in all its commits, when the workflow checks out the pull request's own head", async () => {
    expect(await use(repository, 'pull')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining(onPin),
    });
  });

  it('against the real base, when the workflow checks out a fork that has its own', async () => {
    const fork = pullRequest(pinning('3.6.14'), bad);
    fork.git('update-ref', 'refs/heads/master', 'pull');
    expect((await use(repository, 'pull', {}, {}, fork)).code).toBe(1);
  });

  it.each(['push', 'merge_group'])('against the base that a %s names', async (name) => {
    const before = repository.commitOf('v1.34.0');
    expect((await use(repository, 'merge', {}, { name, before })).code).toBe(1);
  });

  it('and lets through what is accepted', async () => {
    const ids = [...(await use(repository, 'merge')).stdout.matchAll(/\(([\w-]+)\)$/gm)].map(
      ([, id]) => id,
    );
    const { code, stdout } = await use(repository, 'merge', { accept: `${ids.join(',\n ')}\n` });
    expect([code, stdout.includes('::error'), stdout.includes('::notice')]).toEqual([
      0,
      false,
      true,
    ]);
  });

  it('and passes one that moves no pin, whatever config it brings', async () => {
    const harmless = pullRequest(pinning('3.6.14'), { 'etcd-skew.yaml': 'not: valid' });
    expect(await use(harmless, 'merge')).toMatchObject({
      code: 0,
      stdout: AGE,
      summary: expect.stringContaining('no new problems'),
    });
  });

  it('and fails when it cannot read the image', async () => {
    const bump = pullRequest(pinning('3.6.13'), pinning('3.6.14'));
    expect(await use(bump, 'merge', { registry: 'true' })).toMatchObject({
      code: 2,
      stdout: expect.stringContaining('::error title=Could not check::'),
    });
  });

  it('of a declared project, whose line only its tags tell', async () => {
    const config = `projects: [{id: acme, repository: git.example.org/acme/a, pins: [{role: server, file: 'pin.yaml', format: yaml, name: etcd}]}]`;
    const acme = pullRequest(
      { 'skew.yaml': config, 'pin.yaml': '\netcd: 3.5.32' },
      { 'pin.yaml': '\netcd: 3.5.12' },
    );
    expect(await use(acme, 'merge', { project: 'acme', config: 'skew.yaml' })).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/^::error title=Known bad%3A [^:]+,file=pin\.yaml,line=2::/m),
    });
  });

  describe.each(['check', 'inspect'])('with %s', (command) => {
    const declaring = (file: string) =>
      `projects: [{id: acme, repository: git.example.org/acme/a, pins: [{role: server, file: ${file}, format: yaml, name: etcd}]}]`;
    const inputs = { command, project: 'acme', config: 'skew.yaml', line: '1.34' };
    const base = { 'skew.yaml': declaring('pin.yaml'), 'pin.yaml': 'etcd: 3.5.32' };

    it("by the base's config, and says that the change alters it", async () => {
      const acme = pullRequest(base, {
        'skew.yaml': declaring('[good.yaml, pin.yaml]'),
        'good.yaml': 'etcd: 3.5.32',
        'pin.yaml': 'etcd: 3.5.1',
      });
      expect(await use(acme, 'merge', inputs)).toMatchObject({
        code: 1,
        stdout: expect.stringMatching(/^::warning [^:]+,file=skew\.yaml::The change alters/m),
        summary: expect.stringContaining('The change alters skew.yaml'),
      });
    });

    it("on the pin's line in the pull request, when the merge has it on another", async () => {
      const acme = new TestRepository()
        .commit('master', base)
        .commit('pull', { 'pin.yaml': 'etcd: 3.5.1' }, { from: 'master' })
        .commit('master', { 'pin.yaml': '# New\n\netcd: 3.5.32' })
        .commit('merge', { 'pin.yaml': '# New\n\netcd: 3.5.1' }, { from: 'master', merge: 'pull' });
      expect((await use(acme, 'merge', inputs)).stdout).toMatch(/^::error [^:]+,line=1::/);
    });
  });

  it.each<[Env, Env, RegExp]>([
    [{}, { name: 'pull_request_target' }, /does not say what to compare with/],
    [{}, { name: 'push', before: '0'.repeat(40) }, /does not say what to compare with/],
    [{ command: 'chekc' }, {}, /must be check or inspect/],
    [{ registry: 'no' }, {}, /must be true or false/],
    [{ project: 'my project; true' }, {}, /no project "my project; true"/],
  ])('and refuses %j on %j', async (inputs, event, message) => {
    const { code, stdout, stderr } = await use(repository, 'merge', inputs, event);
    expect([code, stdout + stderr]).toEqual([2, expect.stringMatching(message)]);
  });
});

it('the action stops a release that is known bad, and warns of a caution', async () => {
  const gate = (files: Files, more = {}) =>
    use(pullRequest(files, {}), 'v1.34.0', { command: 'inspect', ...more }, { name: 'push' });
  const bad = pinning('3.5.12');
  expect(await gate(bad)).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(
      new RegExp(
        `^::error .*file=${PATHS.constants},line=${lineOf(bad, PATHS.constants, '34:')}::`,
      ),
    ),
    summary: expect.stringContaining('Known bad'),
  });
  expect(await gate(pinning('3.6.13'))).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^::warning /),
  });
  expect((await gate(pinning('3.6.13'), { 'fail-on': 'caution' })).code).toBe(1);
});

it('the Prow example runs for exactly the files that the sites read', () => {
  const paths = [...probesByPath(probesOf(kubernetes.sites)).keys()].sort();
  const example = parse(examples.find((text) => text.startsWith('presubmits')) ?? '');
  expect(example.presubmits['kubernetes/kubernetes'][0].run_if_changed).toBe(
    `^(${paths.join('|').replaceAll('.', '\\.')})$`,
  );
});

it.skipIf(skipsWithout('actionlint', 'shellcheck'))(
  'the workflow, the action and its examples pass actionlint',
  () => {
    // actionlint reads an action only through a workflow that uses it from the same repository.
    const folder = temporaryFolder();
    execFileSync('git', ['init', '--quiet', folder]);
    mkdirSync(join(folder, '.github/workflows'), { recursive: true });
    for (const path of ['action.yml', '.github/workflows'])
      cpSync(join(PACKAGE_ROOT, path), join(folder, path), { recursive: true });
    const workflows = examples.filter((text) => text.includes('OWNER/etcd-skew@COMMIT'));
    expect(workflows).toHaveLength(2);
    for (const [at, text] of workflows.entries())
      writeFileSync(
        join(folder, `.github/workflows/example-${at}.yml`),
        text.replace('OWNER/etcd-skew@COMMIT', './'),
      );
    expect(String(execFileSync('actionlint', { cwd: folder }))).toBe('');
    expect(String(execFileSync('shellcheck', [join(PACKAGE_ROOT, 'scripts/action.sh')]))).toBe('');
  },
);

it.each(['check', 'inspect'])(
  'the action fails %s on old data, and names its own input',
  async (command) => {
    const harmless = pullRequest(pinning('3.6.14'), { 'OTHER.md': 'words' });
    const { code, stdout, summary } = await use(harmless, 'merge', { command }, { days: '181' });
    expect(code).toBe(2);
    expect(stdout).toMatch(/^::error title=Old data::The data is 181 days old.*"site" input.*\n$/);
    expect(summary).toMatch(/last read on 23 Aug 2026. Set the Action's "site" input/);
  },
);
