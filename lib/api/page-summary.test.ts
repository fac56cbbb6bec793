import { describe, expect, it } from 'vitest';
import { baselineContext, idsOf, kubernetesRelease, contextOf } from '@/test/support/contexts';
import { backportsView } from '@/lib/answers/backports/backports';
import { overviewOf } from '@/lib/answers/projects/overview';
import { momentOf } from '@/lib/answers/moment';
import { projectIn } from '@/lib/answers/context';
import { search } from '@/lib/answers/search/search';
import { liveFreshness } from '@/lib/answers/freshness';
import { upgradeView } from '@/lib/answers/upgrade/upgrade';
import { pageSummary } from './page-summary';

const context = baselineContext();
const kubernetes = projectIn(context, 'kubernetes');

it('puts the day in a link only once a support date has passed since the snapshot', () => {
  expect(momentOf({ ...context, day: '2026-08-24' }).on).toBeNull();
  expect(momentOf({ ...context, day: '2026-10-28' }).on).toBe('2026-10-28');
});

it('gives each Kubernetes minor the server that a release picks for that minor', () => {
  const { projects, rows } = overviewOf(context);
  const cell = (project: string, minor: string) =>
    rows.find((row) => row.minor === minor)?.cells[projects.findIndex(({ id }) => id === project)];
  expect(cell('kubespray', '1.35')).toMatchObject({ ref: 'v2.31.0', server: '3.6.10' });
  expect(cell('kubespray', '1.34')).toMatchObject({ ref: 'v2.31.0', server: '3.5.29' });
  expect(cell('cozystack', '1.30')).toMatchObject({
    ref: 'v1.5.4',
    inherited: true,
    verdict: 'known-bad',
  });
});

it("plans every affected server of a release that has several, without Kubernetes' commands", () => {
  const { plan } =
    backportsView(context, {
      project: 'kops',
      advisory: 'cve-2026-73500',
      lines: '1.36',
    }).lines.find(({ line }) => line === '1.36') ?? {};
  expect(plan).toMatchObject({ servers: ['3.6.14', '3.5.33'], commands: [] });
  expect(plan?.edits.map(({ to }) => to)).toEqual(['3.5.33', '3.6.14']);
  expect(idsOf(plan?.clears ?? [])).toContain('cve-2026-73500');
});

it.each([
  ['/', 'etcd in Kubernetes'],
  ['/talos', 'etcd in Talos'],
  ['/?project=talos', 'etcd in Talos'],
  ['/kops?project=talos', 'etcd in kOps'],
  ['/?project=nothing', 'Not found'],
])('gives %s the title of the project that the page shows', (path, title) => {
  expect(pageSummary(context, new URL(path, 'http://site')).title).toBe(title);
});

it('does not call an upgrade to an unreadable client safe', () => {
  const releases = [
    kubernetesRelease('v1.35.0', '3.6.14-0'),
    kubernetesRelease('v1.36.0', '3.6.14-0', { client: 'banana' }),
  ];
  expect(upgradeView(contextOf({ releases }), { from: '1.35', to: '1.36' }).verdict).toBe(
    'unknown',
  );
});

it('finds the version in the address of an etcd release', () => {
  expect(search(context, 'https://github.com/etcd-io/etcd/releases/tag/v3.5.21')[0]).toMatchObject({
    kind: 'etcd',
    value: '3.5.21',
  });
});

describe('the age of a live page', () => {
  const read = contextOf({ releases: [kubernetesRelease('v1.36.0', '3.6.8-0')] });
  const source = (id: string, state: 'ok' | 'failing', day: string) => ({
    id,
    state,
    lastSuccess: `${day}T10:00:00.000Z`,
    lastAttempt: null,
    error: null,
  });
  const ageWith = (...health: ReturnType<typeof source>[]) =>
    liveFreshness(read, [kubernetes], health);

  it('is the last time that its repository was read, and ignores sources it does not use', () => {
    expect(
      ageWith(
        source(kubernetes.repository, 'ok', '2026-08-23'),
        source('docker.io', 'failing', '2026-01-01'),
      ),
    ).toEqual({ tone: 'fresh', text: 'Data as of 23 Aug 2026, 10:00 UTC' });
  });

  it('says when a release was read but its image facts are still the bundled ones', () => {
    const mixed = contextOf({
      releases: read.index.facts.releases,
      images: context.index.facts.images,
    });
    expect(liveFreshness(mixed, [kubernetes], []).text).toMatch(/; 1 image bundled$/);
  });

  it('names a failing registry, and says when nothing has confirmed the data', () => {
    expect(
      ageWith(
        source(kubernetes.repository, 'ok', '2026-08-23'),
        source('registry.k8s.io', 'failing', '2026-08-22'),
      ).text,
    ).toContain('registry.k8s.io is failing');
    expect(ageWith(source(kubernetes.repository, 'ok', '2026-08-18'))).toMatchObject({
      tone: 'stale',
      text: expect.stringContaining('5 days old'),
    });
  });
});
