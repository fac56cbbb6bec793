import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeEach, describe, expect, it } from 'vitest';
import { BUNDLED_ADVISORIES } from '@/lib/config/config';
import type { Snapshot } from '@/lib/domain/facts';
import { clientPin, serverPin } from '@/lib/domain/pins';
import { purposeOf } from '@/lib/domain/stored-codes';
import { temporaryFolder } from './support/folders';
import { closeDatabases, closeInstalls, DATABASES, Install } from './support/install';
import { kubernetesFiles, PATHS } from './support/kubernetes-tree';
import { pushEtcd, startWorld, type World } from './support/world';

let world: World;
beforeEach(async () => void (world = await startWorld()));
afterEach(async () => {
  await closeInstalls();
  await world.registry.close();
});
afterAll(closeDatabases);

const findingsOf = ({ judgements }: Snapshot, ref: string) =>
  judgements.find((each) => each.project === 'kubernetes' && each.ref === ref)?.findings ?? [];

function releasePatch(tag: string, server: string): void {
  const files = kubernetesFiles({ line: '1.34', client: '3.6.4', server });
  world.repository.release(tag, 'release-1.34', files).commitOf(tag);
}

const NEW_ADVISORY = `title: A made-up fault
summary: Only for this test.
level: known-bad
severity: high
appliesTo: server
ranges: [{ introduced: 3.6.5, fixed: 3.6.6 }]
references: [https://example.org/fault]
verifiedBy: nobody
confidence: partial
`;

function ownCatalogue(): string {
  const folder = join(temporaryFolder(), 'advisories');
  cpSync(BUNDLED_ADVISORIES, folder, { recursive: true });
  return folder;
}

describe.each(DATABASES)('ingest on the %s database', (kind) => {
  it('stores each pin with its commit, path and line, and the platforms lost at v1.34.2', async () => {
    const install = await Install.create(kind, world.config);
    expect((await install.ingest()).outcome).toBe('clean');
    await install.close();
    const snapshot = await install.newest();

    expect(
      snapshot.releases.map((each) => [
        each.ref,
        each.line,
        clientPin(each)?.version,
        serverPin(each)?.raw,
      ]),
    ).toEqual([
      ['master', '1.35', '3.6.5', '3.6.5-0'],
      ['release-1.33', '1.33', '3.5.21', '3.5.24-0'],
      ['release-1.34', '1.34', '3.6.4', '3.6.5-0'],
      ['v1.33.0', '1.33', '3.5.21', '3.5.21-0'],
      ['v1.33.6', '1.33', '3.5.21', '3.5.24-0'],
      ['v1.34.0', '1.34', '3.6.4', '3.6.4-0'],
      ['v1.34.0-rc.0', '1.34', '3.6.4', '3.6.4-0'],
      ['v1.34.1', '1.34', '3.6.4', '3.6.4-0'],
      ['v1.34.2', '1.34', '3.6.4', '3.6.5-0'],
    ]);
    for (const { ref, commit, pins } of snapshot.releases) {
      expect(commit).toBe(world.repository.commitOf(ref));
      // A need of the image names a platform, and stands at the line that needs it.
      for (const { path, lineNumber, raw } of pins.filter(
        (pin) => purposeOf(pin) !== 'image-need',
      )) {
        const lines = world.repository.git('show', `${commit}:${path}`).split('\n');
        expect(lines[(lineNumber ?? 0) - 1]).toContain(raw);
      }
    }
    const release = await install.release('v1.34.2');
    expect(release).toMatchObject({ date: '2025-11-11', origin: 'ingest' });
    expect(release && serverPin(release)).toMatchObject({ path: PATHS.constants, lineNumber: 14 });

    const lost = (ref: string) =>
      findingsOf(snapshot, ref).find(({ id }) => id === 'platform-lost');
    expect(lost('v1.34.1')).toBeUndefined();
    expect(lost('v1.34.2')?.subjects).toEqual([
      'linux/arm/v7',
      'windows/amd64:10.0.17763',
      'windows/amd64:10.0.20348',
    ]);
  });

  it('downloads no manifest and makes no snapshot when no pin has changed', async () => {
    const install = await Install.create(kind, world.config);
    await install.ingest();
    const first = await install.newest();
    await install.close();
    world.registry.requests.length = 0;
    expect(await install.ingest()).toMatchObject({ outcome: 'clean', snapshot: null });
    const kinds = world.registry.requests.map(
      ({ method, path }) => `${method} ${path.split('/').at(-2)}`,
    );
    expect(new Set(kinds)).toEqual(new Set(['HEAD manifests', 'GET tags']));

    const goMod = world.repository.git('show', `master:${PATHS.goMod}`);
    world.repository
      .commit('release-1.34', { 'README.md': 'Words.' })
      .commit('master', { [PATHS.goMod]: `// Every pin is now a line lower.\n${goMod}\n` })
      .commitOf('master');
    expect(await install.ingest()).toMatchObject({ outcome: 'clean', snapshot: null });
    expect(await install.newest()).toEqual(first);
  });

  it('reads every past snapshot back exactly as it was published', async () => {
    const advisories = ownCatalogue();
    const install = await Install.create(kind, { ...world.config, advisories });
    const steps = [
      () => undefined,
      () => releasePatch('v1.34.3', '3.6.6-0'),
      () => pushEtcd(world.registry, '3.6.5-0', 'kubernetes'),
      () => writeFileSync(join(advisories, 'made-up.yaml'), NEW_ADVISORY),
      () => world.repository.git('tag', '--delete', 'v1.34.1'),
      () => world.registry.remove('etcd', '3.6.6-0'),
      () => releasePatch('v1.34.1', 'latest'),
    ];
    const published = [await install.newest()];
    for (const step of steps) {
      await step();
      expect((await install.ingest()).snapshot).not.toBeNull();
      published.push(structuredClone(await install.newest()));
    }
    await install.close();

    const service = await install.open();
    for (const snapshot of published) {
      const stored = await service.snapshot(snapshot.id);
      expect(stored).toEqual(snapshot);
      // Field order too, since a permalink's bytes depend on it.
      expect(JSON.stringify(stored) === JSON.stringify(snapshot)).toBe(true);
    }
    expect(await service.snapshot('0123456789abcdef')).toBeNull();
  });

  it('judges unchanged releases again after an advisory is edited', async () => {
    const advisories = ownCatalogue();
    const install = await Install.create(kind, { ...world.config, advisories });
    await install.ingest();
    const before = await install.newest();
    const file = join(advisories, 'made-up.yaml');
    writeFileSync(file, NEW_ADVISORY);
    await install.ingest();
    const after = await install.newest();

    const isFlagged = (snapshot: Snapshot, ref: string) =>
      findingsOf(snapshot, ref).some(({ id }) => id === 'made-up');
    expect([isFlagged(before, 'v1.34.2'), isFlagged(after, 'v1.34.2')]).toEqual([false, true]);
    expect(after.releases).toEqual(before.releases);
    const filter = { projects: ['kubernetes'], line: '1.34', limit: 50 };
    const turnedBad = async (upTo: string) =>
      (await (await install.open()).events({ ...filter, upTo })).some(
        (event) => event.kind === 'turned-bad',
      );
    expect([await turnedBad(before.id), await turnedBad(after.id)]).toEqual([false, true]);

    writeFileSync(file, readFileSync(file, 'utf8').replace('known-bad', 'very-bad'));
    const run = await install.ingest();
    expect([run.outcome, run.log.at(-1)]).toEqual(['failed', expect.stringContaining(file)]);
    expect((await install.newest()).id).toBe(after.id);
  });
});

describe('the baseline', () => {
  it('has one id on every installation and database, and reads back as bundled', async () => {
    const snapshots: Snapshot[] = [];
    for (const kind of ['embedded' as const, ...DATABASES]) {
      const install = await Install.create(kind, { baseline: true });
      snapshots.push(await install.newest());
      await install.close();
      snapshots.push(await install.newest());
      await install.close();
    }
    expect(snapshots[0]?.origin).toBe('baseline');
    expect(new Set(snapshots.map((each) => JSON.stringify(each))).size).toBe(1);
  });

  it('gives way to ingested facts release by release, and returns for a withdrawn tag', async () => {
    const install = await Install.create('embedded', { ...world.config, baseline: true });
    const bundled = await install.release('v1.34.1');
    expect(bundled).toMatchObject({ origin: 'baseline', commit: null });
    await install.ingest();

    const commit = world.repository.commitOf('v1.34.1');
    expect(await install.release('v1.34.1')).toMatchObject({ origin: 'ingest', commit });
    expect(await install.release('v1.33.1')).toMatchObject({ origin: 'baseline' });
    expect(
      (await install.newest()).images.find(({ reference }) => reference.endsWith('etcd:3.6.5-0')),
    ).toMatchObject({ origin: 'ingest', basis: 'manifest', sightings: [expect.anything()] });

    world.repository.git('tag', '--delete', 'v1.34.1');
    await install.ingest();
    expect(await install.release('v1.34.1')).toEqual(bundled);
  });
});
