import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { readStored, snapshotFile } from '@/lib/cli/snapshot-file';
import { BUNDLED_ADVISORIES } from '@/lib/config/config';
import { Journal } from '@/lib/store/journal';
import { serveControl } from '@/lib/worker/control';
import { tryLockFolder } from '@/lib/worker/folder-lock';
import { temporaryFolder } from '@/test/support/folders';
import { TestRepository } from '@/test/support/git';
import { closeDatabases, Install } from '@/test/support/install';
import { kubernetesFiles } from '@/test/support/kubernetes-tree';
import { skipsPostgres } from '@/test/support/postgres';
import { spawned } from '@/test/support/product';

afterAll(closeDatabases);

const SOURCE = 'github.com/kubernetes/kubernetes';

const ask = ({ settings }: Install, at?: string) => readStored(settings, at);
const fileOf = ({ settings }: Install): string => snapshotFile(settings.dataDir);
/** Whoever opens the database first takes the lock, under a new number. */
const lockOf = ({ settings }: Install): string[] => readdirSync(join(settings.dataDir, 'lock'));

async function opensDatabase(
  install: Install,
  work = (): Promise<unknown> => ask(install),
): Promise<boolean> {
  const [before] = lockOf(install);
  await work();
  return lockOf(install)[0] !== before;
}

/** An installation that has answered one question, and has a release still to read. */
async function asked(): Promise<Install> {
  const files = kubernetesFiles({ line: '1.34', client: '3.6.4', server: '3.6.4-0' });
  const { path } = new TestRepository().commit('master', files).tag('v1.34.0', 'master');
  const config = { projects: ['kubernetes'], mirrors: { [SOURCE]: path } };
  const install = await Install.create('embedded', config);
  await ask(install);
  return install;
}

const refsIn = async (install: Install): Promise<string[] | undefined> =>
  (await ask(install)).snapshot?.releases.map(({ ref }) => ref);

describe('the file of the newest snapshot', () => {
  it('gives what the database gave without opening it, and is written again if damaged or missing', async () => {
    const install = await asked();
    const snapshot = await install.newest();
    await install.close();
    await ask(install);
    expect(await opensDatabase(install)).toBe(false);
    expect(await opensDatabase(install, () => ask(install, snapshot.id))).toBe(false);
    expect(await ask(install)).toEqual({ snapshot, sources: [] });

    const file = fileOf(install);
    for (const damage of [
      () => writeFileSync(file, readFileSync(file, 'utf8').replace('"known-bad"', '"caution"')),
      () => writeFileSync(file, readFileSync(file).subarray(0, 1000)),
      () => rmSync(file),
      () => (rmSync(file), mkdirSync(file)),
    ]) {
      damage();
      expect(await ask(install)).toEqual({ snapshot, sources: [] });
      expect(await opensDatabase(install)).toBe(false);
    }
  });

  it('gives way to an ingest, and is not filled by a question about the past', async () => {
    const install = await asked();
    const past = (await ask(install)).snapshot;
    await install.ingest();
    await install.close();
    expect((await ask(install, past?.id)).snapshot).toEqual(past);
    expect(await refsIn(install)).toContain('v1.34.0');
    await expect(ask(install, 'unheard-of')).rejects.toThrow('There is no snapshot');
  });

  it('gives way to a running server, and to an import of what that read', async () => {
    const [install, copy] = [await asked(), await Install.create('embedded')];
    copy.configure({ projects: ['kubernetes'] });
    cpSync(install.settings.dataDir, copy.settings.dataDir, { recursive: true });
    await ask(copy);

    const lock = tryLockFolder(install.settings.dataDir);
    if (!('release' in lock)) throw new Error('the folder is in use');
    const service = await install.open();
    const control = await serveControl(service);
    lock.advertise(control.address);
    await install.ingest();
    expect(await refsIn(install).finally(() => control.close())).toContain('v1.34.0');
    const exported = join(temporaryFolder(), 'export.ndjson');
    await service.exportTo(exported);
    await install.close();
    lock.release();

    await (await copy.open({ prepare: false })).importFrom(exported);
    await copy.close();
    expect(await refsIn(copy)).toContain('v1.34.0');
  });

  it('gives way when a source fails, though that makes no snapshot', async () => {
    const install = await asked();
    const { snapshot } = await ask(install);
    await install.withDatabase((database) =>
      new Journal(database).saveSources([
        { id: SOURCE, state: 'failing', error: 'refused', lastAttempt: null, lastSuccess: null },
      ]),
    );
    expect(await ask(install)).toMatchObject({ snapshot, sources: [{ id: SOURCE }] });
  });

  it('gives way to a changed config or catalogue', async () => {
    const install = await asked();
    const advisories = temporaryFolder();
    cpSync(BUNDLED_ADVISORIES, advisories, { recursive: true });
    install.configure({ projects: ['kubernetes', 'kind'], advisories });
    const { projects = [], advisories: [first] = [] } = (await ask(install)).snapshot ?? {};
    expect(projects.map(({ id }) => id)).toContain('kind');

    const file = join(advisories, `${first?.id ?? ''}.yaml`);
    writeFileSync(file, readFileSync(file, 'utf8').replace(/^title: .*/m, 'title: Edited'));
    expect((await ask(install)).snapshot?.advisories[0]?.title).toBe('Edited');
  });

  it('is believed only by the code that wrote it', async () => {
    const install = await asked();
    // The built program has a hash of its source where this process has none.
    const built = async (): Promise<void> =>
      expect((await spawned(['verdict', '--server', '3.5.9'], install.env)).stdout).toContain(
        '3.5.9',
      );
    expect(await opensDatabase(install, built)).toBe(true);
    expect(await opensDatabase(install, built)).toBe(false);
  });

  it('does not stand in for a database that was damaged, deleted or replaced', async () => {
    const [install, other] = [await asked(), await asked()];
    rmSync(install.folder, { recursive: true });
    cpSync(other.folder, install.folder, { recursive: true });
    await expect(ask(install)).rejects.toThrow('which its backup has');
    rmSync(install.folder, { recursive: true });
    await expect(ask(install)).rejects.toThrow('which its backup has');
    writeFileSync(join(other.folder, 'etcd-skew.json'), '');
    await expect(ask(other)).rejects.toThrow('it has no readable etcd-skew.json');
  });

  it.skipIf(skipsPostgres)('is neither read nor written with PostgreSQL', async () => {
    const install = await asked();
    const [local, bytes] = [await ask(install), readFileSync(fileOf(install))];
    const { databaseUrl } = (await Install.create('postgres')).settings;
    const remote = await readStored({ ...install.settings, databaseUrl }, undefined);
    expect(remote.snapshot?.id).not.toBe(local.snapshot?.id);
    expect(readFileSync(fileOf(install)).equals(bytes)).toBe(true);
  });
});
