import { afterAll, afterEach, describe, expect, it } from 'vitest';
import { serverPin } from '@/lib/domain/pins';
import { kindFiles } from '@/lib/projects/kind/samples.test';
import { TestRepository } from './support/git';
import { closeDatabases, closeInstalls, Install } from './support/install';
import { kubernetesFiles } from './support/kubernetes-tree';

afterEach(closeInstalls);
afterAll(closeDatabases);

const TALOS = 'github.com/siderolabs/talos';
const FORK = 'git.example.org/acme/talos';

/** Talos's own pin says one version, and a file that only the declaration knows says another. */
function repositoryWith(tags: string[]): string {
  const repository = new TestRepository('main');
  const files = {
    'pkg/machinery/constants/constants.go': 'const DefaultEtcdVersion = "v3.5.20"\n',
    'own.sh': 'ETCD=3.6.6\n',
  };
  for (const tag of tags) repository.release(tag, 'main', files);
  return repository.path;
}

const ORIGINAL_TAGS = ['v1.9.0', 'v1.9.1', 'v1.9.2', 'v1.9.3', 'v1.9.4', 'v1.9.5'];
const mirrors = {
  [TALOS]: repositoryWith([...ORIGINAL_TAGS, 'own-7.0.0']),
  [FORK]: repositoryWith(['v7.0.0']),
};
const pins = [{ role: 'server', file: 'own.sh', format: 'shell', name: 'ETCD' }];
const own = { id: 'talos', name: 'Acme', repository: FORK, pins };

async function factsOfTalos(install: Install) {
  const { projects, releases, changes, supportLines } = await install.newest();
  const ofTalos = ({ project }: { project: string }) => project === 'talos';
  return {
    project: projects.find(({ id }) => id === 'talos'),
    servers: Object.fromEntries(
      releases.filter(ofTalos).map((release) => [release.ref, serverPin(release)?.version]),
    ),
    changes: changes.filter(ofTalos).map(({ toVersion }) => toVersion),
    supportLines: supportLines.filter(ofTalos),
  };
}

async function restartWith(install: Install, project: object | string): Promise<void> {
  await install.close();
  install.configure({ projects: [project] });
}

/** On the embedded database, a start applies the config; on a shared one, the next run does. */
const create = (project: object | string, { baseline = false } = {}): Promise<Install> =>
  Install.create('embedded', { baseline, projects: [project], images: [], mirrors });

describe('a declared project with the id of a built-in one', () => {
  it('has its own name, repository and pins, and nothing from the bundle', async () => {
    const install = await create(own, { baseline: true });
    expect(await factsOfTalos(install)).toMatchObject({ changes: [], supportLines: [] });
    expect((await install.ingest()).outcome).toBe('clean');
    expect(await factsOfTalos(install)).toEqual({
      project: expect.objectContaining({ name: 'Acme', sources: [FORK], bundled: null }),
      servers: { 'v7.0.0': '3.6.6', main: '3.6.6' },
      changes: ['3.6.6'],
      supportLines: [],
    });
  });

  it('can be like the project that it replaces', async () => {
    const install = await create(
      { id: 'talos', like: 'talos', repository: FORK },
      { baseline: true },
    );
    await install.ingest();
    expect((await factsOfTalos(install)).servers).toEqual({ 'v7.0.0': '3.5.20', main: '3.5.20' });
  });

  it.each([
    ['another repository', own, 'v7.0.0'],
    ['the same repository', { ...own, repository: TALOS, tags: 'own-{version}' }, 'own-7.0.0'],
  ])('inherits nothing that was read for the built-in one, in %s', async (_, declared, tag) => {
    const install = await create('talos', { baseline: true });
    await install.ingest();
    const before = structuredClone(await install.newest());

    await restartWith(install, declared);
    expect((await factsOfTalos(install)).servers).toEqual({});
    expect((await factsOfTalos(install)).changes).toEqual([]);
    expect((await install.ingest()).outcome).toBe('clean');
    expect((await factsOfTalos(install)).servers).toEqual({ [tag]: '3.6.6', main: '3.6.6' });
    expect(await (await install.open()).snapshot(before.id)).toEqual(before);
  });

  it('keeps what was read for it when other settings change', async () => {
    const install = await create({ ...own, repository: TALOS });
    await install.ingest();
    const { servers } = await factsOfTalos(install);
    await restartWith(install, { ...own, repository: TALOS, name: 'Renamed' });
    expect(await factsOfTalos(install)).toMatchObject({ project: { name: 'Renamed' }, servers });
    expect(Object.keys(servers)).toEqual(expect.arrayContaining(ORIGINAL_TAGS));
  });

  it.each([true, false])('gives the id back when it is removed (read: %s)', async (isRead) => {
    const install = await create('talos', { baseline: true });
    await install.ingest();
    const builtIn = await factsOfTalos(install);
    await restartWith(install, own);
    await (isRead ? install.ingest() : install.open());

    await restartWith(install, 'talos');
    expect((await factsOfTalos(install)).servers).not.toHaveProperty(['v7.0.0']);
    expect((await install.ingest()).outcome).toBe('clean');
    expect(await factsOfTalos(install)).toEqual(builtIn);
  });
});

describe('an opt-in project', () => {
  const KIND = 'github.com/kubernetes-sigs/kind';
  const KUBERNETES = 'github.com/kubernetes/kubernetes';

  it('is stored only once the config lists it', async () => {
    const install = await create('talos', { baseline: true });
    const ids = async () => (await install.newest()).projects.map(({ id }) => id);
    expect(await ids()).not.toContain('kamaji');
    const run = await install.ingest({ project: 'kamaji' });
    expect(run.log.join()).toContain('kamaji is read only if "projects" in the config lists it');

    await restartWith(install, 'kamaji');
    expect((await ids()).filter((id) => /kamaji|karmada|kind/.test(id))).toEqual(['kamaji']);
    expect(await install.release('v0.17.0', 'kamaji')).toMatchObject({ origin: 'baseline' });
  });

  it('inherits from a Kubernetes release as soon as that is read', async () => {
    const files = kubernetesFiles({ line: '1.40', client: '3.7.1', server: '3.7.1-0' });
    const kubernetes = new TestRepository().release('v1.40.0-rc.0', 'master', files);
    const kind = new TestRepository('main')
      .release('v0.14.0', 'main', kindFiles('v1.24.0'))
      .release('v0.30.0', 'main', kindFiles('v1.34.0'))
      .release('v0.40.0', 'main', kindFiles('v1.40.0'));
    const install = await Install.create('embedded', {
      projects: ['kind', 'kubernetes'],
      images: [],
      mirrors: { [KIND]: kind.path, [KUBERNETES]: kubernetes.path },
    });
    const server = async () =>
      serverPin((await install.release('v0.40.0', 'kind')) ?? { pins: [] });
    await install.ingest();
    expect(await server()).toMatchObject({ version: null });
    expect(await install.release('v0.14.0', 'kind')).toBeUndefined();

    const commit = kubernetes.release('v1.40.0', 'master', {}).commitOf('v1.40.0');
    await install.ingest();
    expect(await server()).toMatchObject({ version: '3.7.1', upstream: { commit } });
    // It has no release branches, so its tags say which line a change belongs to.
    const changes = (await install.newest()).changes.filter(({ project }) => project === 'kind');
    expect(changes.map((each) => [each.line, each.toVersion, each.firstRelease]).sort()).toEqual([
      ['0.30', '3.6.4', 'v0.30.0'],
      ['0.40', '3.7.1', 'v0.40.0'],
    ]);
  });
});

describe('a declaration that changes', () => {
  const acme = { id: 'acme', repository: TALOS, pins };
  const refsOf = async (install: Install) =>
    (await install.newest()).releases
      .filter((each) => each.project === 'acme')
      .map(({ ref }) => ref);

  it('may drop most of its tags with since, which is no loss', async () => {
    const install = await create(acme);
    await install.ingest();
    await restartWith(install, { ...acme, since: 'v1.9.5' });
    expect((await install.ingest()).outcome).toBe('clean');
    expect((await refsOf(install)).sort()).toEqual(['main', 'v1.9.5']);
  });

  it('fails its source, and changes no fact, with a pattern that would never end', async () => {
    const install = await create(acme);
    await install.ingest();
    const before = await refsOf(install);
    const name = '((?:.*)*(?:.*)*(?:.*)*(?:.*)*(?:.*)*(?:.*)*(?:.*)*(?:.*)*(?:.*)*)*!';
    await restartWith(install, { ...acme, pins: [{ ...pins[0], format: 'regex', name }] });
    expect((await install.ingest()).outcome).toBe('partial');
    expect((await install.source(TALOS))?.error).toContain('was stopped after 1 s on own.sh');
    expect(await refsOf(install)).toEqual(before);
  });
});
