import { execFileSync } from 'node:child_process';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { loadConfig } from '@/lib/config/config';
import { PACKAGE_ROOT } from '@/lib/config/package-root';
import { orNull } from '@/lib/domain/errors';
import { etcdMirrors, etcdRepository, vulndbRepository } from './support/etcd-sources';
import { hostFolder, type FileHost } from './support/file-host';
import { temporaryFolder } from './support/folders';
import { TestRepository } from './support/git';
import { kubernetesFiles } from './support/kubernetes-tree';
import { startPagesApi, type PagesApi } from './support/pages-api';
import { installation, type Env } from './support/product';
import { checkOut, runStep, yamlAt, type Step } from './support/runner';
import { startWorld, type World } from './support/world';

const workflow = yamlAt('.github/workflows/publish.yml');
const fork = new TestRepository().commit('master', { 'README.md': 'words' });
const pages = temporaryFolder();
let world: World;
let host: FileHost;
let api: PagesApi;
/** Tar files stand in for the artifacts. */
const artifacts: string[] = [];

beforeAll(async () => {
  writeFileSync(join(pages, '404.html'), 'There is no site here yet.');
  [world, host] = await Promise.all([startWorld(), hostFolder(pages)]);
  api = await startPagesApi(
    (version) => orNull(() => fork.git('cat-file', '-t', version)) === 'commit',
    (artifact) => execFileSync('tar', ['-x', '-f', artifacts[artifact], '-C', pages]),
  );
});
afterAll(() => Promise.all([world.registry.close(), host.close(), api.close()]));

/** One job on a new machine. */
function job(name: string, values: Env, config: object = world.config) {
  const [cwd, temp] = [checkOut(fork, 'master'), temporaryFolder()];
  symlinkSync(join(PACKAGE_ROOT, 'scripts'), join(cwd, 'scripts'));
  const { ETCD_SKEW_CONFIG } = installation({ ...config, baseline: false });
  const step = (id: string) =>
    runStep(
      workflow.jobs[name].steps.find((each: Step) => each.id === id),
      {
        cwd,
        values: { 'runner.temp': temp, ...values },
        more: {
          ...workflow.env,
          ...api.env,
          RUNNER_TEMP: temp,
          ETCD_SKEW_CONFIG,
          WAIT_SECONDS: '3',
        },
      },
    );
  return { temp, step };
}

const buildJob = (url = host.url) =>
  job('build', {
    'steps.pages.outputs.base_url': url,
    'github.token': 'the-token',
    'inputs.accept-withdrawals': '',
  });

async function build() {
  const { temp, step } = buildJob();
  const restored = await step('restore');
  expect(restored).toMatchObject({ code: 0 });
  const published = await step('publish');
  expect(published).toMatchObject({ code: 0, summary: expect.stringMatching(/^wrote the site/m) });
  const site = join(temp, 'site');
  const { snapshot } = JSON.parse(readFileSync(join(site, 'api/v1/projects.json'), 'utf8'));
  return {
    site,
    snapshot,
    outputs: published.outputs,
    previous: restored.outputs.commit ?? '',
    log: restored.stdout + published.stdout,
  };
}

type Built = Awaited<ReturnType<typeof build>>;

/** Returns what the job `deploy` is given. Its commit is empty if the site was not stored. */
async function store({ site, previous, outputs }: Built): Promise<Env> {
  const { temp, step } = job('store', { 'needs.build.outputs.previous': previous });
  const artifact = join(temp, 'artifact.tar');
  execFileSync('tar', ['-c', '-f', artifact, '-C', site, '.']);
  const stored = await step('store');
  expect(stored.code === 0).toBe('commit' in stored.outputs);
  return {
    'github.token': 'the-token',
    'needs.build.outputs.url': host.url,
    'needs.build.outputs.artifact': String(artifacts.push(artifact) - 1),
    'needs.build.outputs.snapshot': outputs.snapshot,
    'needs.build.outputs.published-at': outputs['published-at'],
    'needs.store.outputs.commit': stored.outputs.commit ?? '',
  };
}

const deploy = (values: Env) => job('deploy', values).step('deploy');

const storeAndDeploy = async (built: Built) => (await deploy(await store(built))).code;

const stored = () => fork.git('ls-tree', '--name-only', 'published:at').split('\n');

it('keeps every snapshot from run to run, even if the branch is deleted', async () => {
  const first = await build();
  expect(first.log).toContain('::warning::this starts a new history');
  expect(await storeAndDeploy(first)).toBe(0);

  const files = kubernetesFiles({ line: '1.34', client: '3.6.4', server: '3.6.6-0' });
  world.repository.release('v1.34.3', 'release-1.34', files);
  world.registry.fail(403);
  void world.repository.path;
  const second = await build();
  expect(second.log).toContain('::warning::A source failed.');
  expect(await storeAndDeploy(second)).toBe(0);
  expect(stored()).toEqual(expect.arrayContaining([first.snapshot, second.snapshot]));
  expect(fork.git('rev-list', '--count', 'published')).toBe('1');

  // A job of an older run that is started again must not put its history back.
  expect(await storeAndDeploy(first)).not.toBe(0);
  expect(stored()).toContain(second.snapshot);

  fork.git('branch', '--delete', '--force', 'published');
  const third = await build();
  expect(third.log).toContain('so the history was taken from');
  expect(third.log).not.toContain('new history');
  expect(await storeAndDeploy(third)).toBe(0);
  expect(stored()).toEqual(expect.arrayContaining([first.snapshot, second.snapshot]));
}, 600_000);

it('deploys a run that made no snapshot, and fails unless the live site shows it', async () => {
  const earlier = await store(await build());
  expect((await deploy(earlier)).code).toBe(0);
  const later = await store(await build());
  expect(later['needs.build.outputs.snapshot']).toBe(earlier['needs.build.outputs.snapshot']);
  const withCommit = (commit: string) => deploy({ ...later, 'needs.store.outputs.commit': commit });
  const failure = (message: RegExp) => ({ code: 1, stdout: expect.stringMatching(message) });

  expect(await withCommit(earlier['needs.store.outputs.commit'])).toMatchObject(
    failure(/^::error::.* does not show snapshot .*: it has snapshot/),
  );
  expect(await withCommit('unknown')).toMatchObject(failure(/^::error::.* answered 404/));
  expect(await deploy(later)).toMatchObject({ code: 0 });

  api.statuses = ['deployment_content_failed'];
  expect(await deploy(later)).toMatchObject(failure(/ended as deployment_content_failed/));
  api.statuses = ['deployment_queued'];
  expect(await deploy(later)).toMatchObject(
    failure(/did not finish: its status is deployment_queued/),
  );
  expect(api.cancelled).toEqual([later['needs.store.outputs.commit']]);
}, 600_000);

it("puts the catalogue's review in the summary, and goes on whatever it finds", async () => {
  const mirrors = etcdMirrors(etcdRepository(), vulndbRepository());
  expect(await job('build', { 'github.token': '' }, { mirrors }).step('review')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('::warning::The advisory catalogue is behind.'),
    summary: expect.stringMatching(/Review of the advisory catalogue.*3\.6\.92/s),
  });
});

it('fails when the site was not written', async () => {
  const { step } = buildJob('not an address');
  expect((await step('publish')).code).toBe(2);
});

it('does nothing until it is turned on, and reads the sources with a token that cannot write', () => {
  const { build, store, deploy } = workflow.jobs;
  expect([build.if, store.needs, deploy.needs]).toEqual([
    "vars.ETCD_SKEW_PUBLISH == 'true'",
    'build',
    ['build', 'store'],
  ]);
  expect(new Set(Object.values(build.permissions))).toEqual(new Set(['read']));
  const env = {
    ETCD_SKEW_CONFIG: join(PACKAGE_ROOT, '.github/etcd-skew.yaml'),
    GITHUB_TOKEN: 'the-token',
  };
  expect(loadConfig(env).credentials['api.github.com']?.secret).toBe('the-token');
});
