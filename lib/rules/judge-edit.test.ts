import { describe, expect, test } from 'vitest';
import { fileLocation } from '@/lib/domain/pins';
import { baselineContext, idsOf, kubernetesRelease } from '@/test/support/contexts';
import { mapOf, PATHS, type KubernetesPins } from '@/test/support/kubernetes-tree';
import { judgeEdit, type Edit } from './judge-edit';
import { affectsVerdict, isKnownBad } from './verdict';

const { index } = baselineContext();

type Pins = Partial<KubernetesPins> & { server: string };

const judge = (line: string, ...[before, after]: [Pins, Pins]): Edit => {
  const tree = ({ server, ...pins }: Pins) =>
    kubernetesRelease(`release-${line}`, server, { client: '3.5.21', ...pins });
  return judgeEdit(index, tree(before), tree(after));
};

const blocking = ({ introduced }: Edit): string[] => idsOf(introduced.filter(affectsVerdict));
const places = ({ first }: Edit): string[] => first.map(fileLocation);

describe('a move to an image with no shell and no Windows', () => {
  const before = { server: '3.5.21-0', usesShell: true };
  const unlisted = [PATHS.testImages, PATHS.sample];

  test('names each line that needs one of them', () => {
    const edit = judge('1.33', before, { ...before, server: '3.5.24-0' });
    expect(blocking(edit)).toEqual(['platform-lost', 'shell-lost', 'site-broken']);
    expect(places(edit)).toEqual([
      `${PATHS.gceManifest}:5`,
      `${PATHS.gceManifest}:9`,
      `${PATHS.testImages}:8`,
    ]);
  });

  test.each(['3.5.33-0', '3.6.90-0'])('knows that of the unread %s by its recipe', (server) => {
    const edit = judge('1.33', before, { ...before, server });
    const losses = edit.introduced.filter(({ about }) => about === 'image');
    expect([idsOf(losses), places(edit).length]).toEqual([['platform-lost', 'shell-lost'], 3]);
    for (const { message } of losses) expect(message).toContain('build recipe');
  });

  test('assumes nothing of an unread image from before etcd built it, or from another registry', () => {
    expect(judge('1.33', before, { ...before, server: '3.5.22-9' }).first).toEqual([]);
    const elsewhere = { ...before, server: '3.5.33-0', registry: 'example.org' };
    expect(judge('1.33', before, elsewhere).first).toEqual([]);
  });

  test('says which value leaves the tests behind', () => {
    const { first } = judge('1.33', before, { ...before, server: '3.5.24-0' });
    expect(first.at(-1)?.what).toContain('set this line back to 3.5.21-0');
  });

  test('has no drift and no work once the manifest is rewritten and the tests are left behind', () => {
    const edit = judge('1.33', before, { server: '3.5.24-0', behind: '3.5.21-0', unlisted });
    expect([blocking(edit), places(edit)]).toEqual([['platform-lost', 'shell-lost'], []]);
  });

  test('has drift if the tests are left behind and still listed', () => {
    const edit = judge('1.33', before, { server: '3.5.24-0', behind: '3.5.21-0' });
    expect(blocking(edit)).toContain('pin-drift');
  });

  test('is a loss when only the e2e image makes it', () => {
    const picked = { server: '3.5.24-0', unlisted };
    const edit = judge('1.33', { ...picked, behind: '3.5.21-0' }, picked);
    expect([blocking(edit), places(edit)]).toEqual([
      ['platform-lost', 'site-broken'],
      [`${PATHS.testImages}:8`],
    ]);
  });

  test('asks for nothing in the next move, which loses nothing more', () => {
    const edit = judge('1.34', { ...before, server: '3.6.5-0' }, { ...before, server: '3.6.6-0' });
    expect([blocking(edit), places(edit)]).toEqual([[], []]);
  });
});

describe('a site that refPaths leaves out', () => {
  const listed = { server: '3.5.24-0' };
  const left = { ...listed, unlisted: [PATHS.testImages, PATHS.sample] };

  test.each([
    ['in the change that takes it out', listed],
    ['in a later change', left],
  ])('drifts if it moves away from the server %s', (_, before) => {
    expect(blocking(judge('1.33', before, { ...left, behind: '3.5.1-0' }))).toEqual(['pin-drift']);
  });

  test('does not drift while it stays', () => {
    const behind = { ...left, behind: '3.5.21-0' };
    expect(blocking(judge('1.33', behind, { ...behind, server: '3.5.33-0' }))).toEqual([]);
  });
});

describe("kubeadm's entry for the previous minor", () => {
  const map = { 31: '3.5.24-0', 32: '3.5.24-0', 33: '3.5.24-0', 34: '3.6.5-0' };
  const withMap = (to: Record<number, string> | string, from: Record<number, string> = map): Edit =>
    judge(
      '1.34',
      { server: '3.6.5-0', map: mapOf(from) },
      { server: '3.6.5-0', map: typeof to === 'string' ? to : mapOf(to) },
    );

  test('is judged as a move for that minor', () => {
    const bad = withMap({ ...map, 33: '3.5.5-0' }).introduced.filter(isKnownBad);
    expect(idsOf(bad)).toContain('watch-progress-unsupported');
    for (const { message } of bad) expect(message).toContain('3.5.5-0 for a 1.33 control plane');
  });

  test('resolves what the move fixes', () => {
    const { resolved } = withMap(map, { ...map, 33: '3.5.5-0' });
    expect(idsOf(resolved)).toContain('watch-progress-unsupported');
  });

  test("resolves a fault for that minor, though the line's own server keeps it", () => {
    const { resolved } = withMap({ ...map, 33: '3.5.33-0' });
    expect(resolved.find(({ id }) => id === 'cve-2026-73500')?.label).toContain(
      '(for Kubernetes 1.33)',
    );
  });

  test('is the only other one that kubeadm installs', () => {
    expect(withMap({ ...map, 32: '3.5.5-0' }).introduced).toEqual([]);
  });

  test("is the line's own server once every lower key is gone", () => {
    const edit = withMap({ 34: '3.6.5-0' });
    expect(blocking(edit)).toContain('upgrade-3-6-zombie-members');
  });

  test.each([
    ['is skipped', mapOf({ 32: '3.5.24-0', 34: '3.6.5-0' })],
    ['is not a literal', '33: tag(),\n34: "3.6.5-0",'],
    ['has a key that cannot be evaluated', 'previous(): "3.5.5-0",\n34: "3.6.5-0",'],
    ['is there twice', `${mapOf(map)}\nuint8(getSkewedKubernetesVersion(-1).Minor()): "3.5.5-0",`],
  ])('is unreadable if it %s', (_, body) => {
    expect(blocking(withMap(body))).toEqual(['pin-unreadable']);
  });

  test('adds nothing when it moves with the server', () => {
    const { introduced } = judge('1.33', { server: '3.5.24-0' }, { server: '3.5.5-0' });
    expect(introduced.filter(({ label }) => label.includes('for 1.32'))).toEqual([]);
  });
});

describe("kubeadm's minimum for an external etcd", () => {
  const withMinimum = (from: string, to: string) =>
    judge('1.33', { server: '3.5.24-0', minimum: from }, { server: '3.5.24-0', minimum: to })
      .introduced;

  test('is a note when it rises, which says whom kubeadm will refuse', () => {
    expect(withMinimum('3.5.11-0', '3.5.24-0')).toMatchObject([
      {
        id: 'external-minimum-raised',
        level: 'note',
        message: expect.stringContaining('refuse an external etcd below 3.5.24'),
      },
    ]);
  });

  test('is a caution above the etcd that kubeadm installs itself', () => {
    expect(withMinimum('3.5.24-0', '3.5.42-0')).toMatchObject([
      { level: 'caution', message: expect.stringContaining('That includes 3.5.24') },
    ]);
  });

  test('is nothing when it falls, or only changes its revision', () => {
    expect(withMinimum('3.5.24-0', '3.5.11-0')).toEqual([]);
    expect(withMinimum('3.5.24-0', '3.5.24-1')).toEqual([]);
  });
});
