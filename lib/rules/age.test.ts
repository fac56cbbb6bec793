import { describe, expect, it } from 'vitest';
import { ETCD_REPOSITORY, type SourceHealth } from '@/lib/domain/source';
import { bundledFacts } from '@/test/support/contexts';
import { dayRead, lastReadOf, staleFinding } from './age';

const snapshot = { ...bundledFacts(true), takenAt: '2028-01-01T00:00:00.000Z' };

const source = (id: string, state: SourceHealth['state'], lastSuccess: string | null) => ({
  id,
  state,
  lastSuccess,
  lastAttempt: snapshot.takenAt,
  error: null,
});

describe("etcd's releases were last read", () => {
  const JUNE = '2027-06-01T10:00:00.000Z';

  it.each([
    ['by the bundle, however late a snapshot was made', [], '2026-08-23'],
    ['by the last run that reached them', [source(ETCD_REPOSITORY, 'failing', JUNE)], '2027-06-01'],
    ['not by a run that skipped them', [source(ETCD_REPOSITORY, 'skipped', null)], '2026-08-23'],
    [
      'not by a run that read something else',
      [source('registry.k8s.io', 'ok', JUNE)],
      '2026-08-23',
    ],
    [
      'by a bundle that is newer than the last run',
      [source(ETCD_REPOSITORY, 'ok', '2026-01-01T00:00:00.000Z')],
      '2026-08-23',
    ],
  ])('%s', (_, health, day) => {
    expect(dayRead(lastReadOf(snapshot, health))).toBe(day);
  });

  it('no earlier than the newest of them, unless its tag is dated ahead', () => {
    const etcdReleases = ['2027-03-01', '2099-01-01'].map((date) => ({
      version: '3.7.9',
      commit: '',
      date,
    }));
    expect(dayRead(lastReadOf({ ...snapshot, etcdReleases }))).toBe('2027-03-01');
  });
});

it('calls data stale from the day after its last good one', () => {
  const lastRead = { at: '2027-01-01T23:59:00.000Z', site: null };
  expect(staleFinding(lastRead, '2027-06-30')).toBeNull();
  expect(staleFinding(lastRead, '2027-07-01')?.message).toMatch(/181 days old.*etcd-skew ingest/);
});

it("sends a site's stale data back to that site", () => {
  const lastRead = { at: '2027-01-01T00:00:00.000Z', site: 'https://skew.example' };
  expect(staleFinding(lastRead, '2028-01-01')?.message).toContain(
    'https://skew.example must be published again',
  );
});
