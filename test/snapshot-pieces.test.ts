import { expect, it } from 'vitest';
import { mergeByKey } from '@/lib/domain/fact-keys';
import type { Snapshot } from '@/lib/domain/facts';
import { SITE_FILES } from '@/lib/domain/site-files';
import { snapshotReader } from '@/published/join-snapshot';
import { splitSnapshot } from '@/published/split-snapshot';
import { baselineContext } from './support/contexts';

type Files = Map<string, Buffer>;

function write(files: Files, snapshot: Snapshot): string[] {
  const added = [...splitSnapshot(snapshot, ['k3s'], (path) => files.has(path))];
  for (const { path, content } of added) files.set(path, Buffer.from(content));
  return added.map(({ path }) => path);
}

const readerOf = (files: Files) =>
  snapshotReader(async (path) => {
    const bytes = files.get(path);
    return bytes ? new Response(new Uint8Array(bytes)) : new Response('', { status: 404 });
  });

const first = { ...baselineContext().index.facts, id: 'first' };
const release = { ...first.releases[100], ref: `${first.releases[100].ref}00` };
const second = {
  ...first,
  id: 'second',
  releases: mergeByKey('releases', first.releases, [release]),
};
const site: Files = new Map();
const [piece = '', otherPiece = ''] = write(site, first);
const added = write(site, second);

it('reads each snapshot back as it was, and knows of no other', async () => {
  const read = readerOf(site);
  for (const snapshot of [first, second])
    expect(await read(snapshot.id)).toEqual({ snapshot, projects: ['k3s'] });
  expect(await read('third')).toBeNull();
});

it('writes one piece for a new fact, and the list of pieces', () => {
  expect(added).toEqual([expect.stringContaining('/facts/'), SITE_FILES.contents('second')]);
});

const flipped = (bytes: Buffer) => bytes.map((byte, at) => (at === 200 ? byte ^ 1 : byte));
const contents = SITE_FILES.contents('first');

it.each<[string, string, (bytes: Buffer) => Uint8Array | undefined]>([
  ['a piece is lost', piece, () => undefined],
  ['a piece is cut', piece, (bytes) => bytes.subarray(0, -9)],
  ['a piece is changed', piece, flipped],
  ['a piece is in the place of another', piece, () => site.get(otherPiece)],
  ['the list is changed', contents, flipped],
  ["the list is another snapshot's", contents, () => site.get(SITE_FILES.contents('second'))],
])('gives an error while %s', async (_, path, spoil) => {
  const files = new Map(site);
  const whole = site.get(path) ?? Buffer.of();
  const spoilt = spoil(whole);
  if (spoilt) files.set(path, Buffer.from(spoilt));
  else files.delete(path);
  const read = readerOf(files);
  await expect(read('first')).rejects.toThrow();
  files.set(path, whole);
  expect((await read('first'))?.snapshot.releases).toHaveLength(first.releases.length);
});
