import { afterAll, afterEach, describe, expect, it, onTestFinished } from 'vitest';
import { closeDatabases, closeInstalls, Install, QUICKEST } from './support/install';
import { kubernetesFiles } from './support/kubernetes-tree';
import { startRegistry, type Fault } from './support/registry';
import { pushEtcd, startWorld } from './support/world';

afterEach(closeInstalls);
afterAll(closeDatabases);

const HOST = 'registry.k8s.io';
const UNHARMED = { outcome: 'partial', snapshot: null };

async function afterFirstRun() {
  const world = await startWorld();
  onTestFinished(() => world.registry.close());
  const install = await Install.create(QUICKEST, world.config);
  expect((await install.ingest()).outcome).toBe('clean');
  const imageOf = async (tag: string) =>
    (await install.newest()).images.find(({ reference }) => reference === `${HOST}/etcd:${tag}`);
  return { ...world, install, imageOf };
}

describe('a registry that misbehaves', () => {
  const PROXY_404: Fault = { status: 404, body: '<html>No such site</html>' };

  it.each<Fault>([401, 403, 429, 500, 'html', 'cut-off', 'hang', PROXY_404])(
    'changes no fact when it answers %j',
    async (fault) => {
      const { registry, install, imageOf } = await afterFirstRun();
      await pushEtcd(registry, '3.6.4-0', 'etcd');
      // Two images are enough, and every failing one is retried after a pause.
      registry.fail(fault, /manifests\/3\.6\.[45]-0$/);
      install.configure({ timeoutSeconds: fault === 'hang' ? 1 : 30 });
      expect(await install.ingest()).toMatchObject(UNHARMED);
      expect(await install.source(HOST)).toMatchObject({ state: 'failing' });

      registry.fail(null);
      install.configure({ timeoutSeconds: 30 });
      expect((await install.ingest()).outcome).toBe('clean');
      expect((await imageOf('3.6.4-0'))?.sightings).toHaveLength(2);
    },
  );

  it('loses no platform when one child of a new list fails, and holds no other source up', async () => {
    const { registry, repository, install, imageOf } = await afterFirstRun();
    const before = await imageOf('3.6.5-0');
    await pushEtcd(registry, '3.6.5-0', 'kubernetes');
    const files = kubernetesFiles({ line: '1.34', client: '3.6.4', server: '3.6.6-0' });
    repository.release('v1.34.3', 'release-1.34', files).commitOf('v1.34.3');
    registry.fail(403, /manifests\/sha256:/, 1);

    expect((await install.ingest()).outcome).toBe('partial');
    expect(await imageOf('3.6.5-0')).toEqual(before);
    expect(await install.release('v1.34.3')).toBeDefined();
    expect((await install.newest()).failingSources).toEqual([HOST]);
  });

  it('is believed when one image goes, but not when nearly all do', async () => {
    const { registry, install, imageOf } = await afterFirstRun();
    registry.remove('etcd', '3.6.6-0');
    expect((await install.ingest()).outcome).toBe('clean');
    expect((await imageOf('3.6.6-0'))?.state).toBe('missing');

    registry.fail(404);
    expect(await install.ingest()).toMatchObject(UNHARMED);
    expect((await install.source(HOST))?.error).toContain('--accept-withdrawals');
    await install.ingest({ acceptWithdrawals: true });
    expect((await imageOf('3.6.5-0'))?.state).toBe('missing');
  });
});

describe('a private registry', () => {
  it('is read with its password, which no log repeats', async () => {
    const { install, config, imageOf } = await afterFirstRun();
    const login = { username: 'reader', password: 'made-up-password' };
    const registry = await startRegistry({
      auth: { kind: 'token', login },
      headers: { warning: `299 - "${login.password} expires soon"` },
    });
    onTestFinished(() => registry.close());
    await pushEtcd(registry, '3.6.5-0', 'kubernetes');
    const url = registry.url.replace('//', `//${login.username}:${login.password}@`);
    install.configure({ mirrors: { ...config.mirrors, [HOST]: url } });

    const { log } = await install.ingest({ acceptWithdrawals: true });
    expect((await imageOf('3.6.5-0'))?.contents?.shell).toBe(true);
    expect(log).toContain(`${HOST} warns: *** expires soon`);
  });
});
