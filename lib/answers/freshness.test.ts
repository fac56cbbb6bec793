import { describe, expect, it } from 'vitest';
import type { SourceHealth } from '@/lib/domain/source';
import { baselineContext, contextOf, kubernetesRelease } from '@/test/support/contexts';
import { frozenContext, momentOf } from './moment';
import { projectIn, type ViewContext } from './context';
import { sourcesBehind } from './sources';
import { liveFreshness, snapshotFreshness } from './freshness';

const baseline = baselineContext();
const KUBERNETES = 'github.com/kubernetes/kubernetes';
const source = (id: string, state: SourceHealth['state']): SourceHealth => ({
  ...{ id, state },
  ...{ lastSuccess: null, lastAttempt: null, error: null },
});
const ageOf = (context: ViewContext, project: string, ...health: SourceHealth[]) =>
  liveFreshness(context, [projectIn(context, project)], health);

describe('a live page', () => {
  it("names Kubernetes' repository where kube-apiserver's client comes from it", () => {
    const releases = baseline.index
      .line('talos', '1.11')
      ?.tags.map((each) => ({ ...each, origin: 'ingest' as const }));
    const read = contextOf({ releases: releases ?? [] });
    expect(ageOf(read, 'talos').tone).toBe('fresh');
    expect(ageOf(read, 'talos', source(KUBERNETES, 'failing'))).toMatchObject({
      tone: 'stale',
      text: expect.stringContaining(`${KUBERNETES} is failing`),
    });
    expect(ageOf(read, 'k3s', source(KUBERNETES, 'failing')).text).not.toContain('failing');
  });

  it('does not call a failing registry skipped while it shows bundled data', () => {
    const health = [source(KUBERNETES, 'skipped'), source('registry.k8s.io', 'failing')];
    expect(ageOf(baseline, 'kubernetes', ...health).text).toMatch(
      /^Data bundled with etcd-skew on [^;]+; registry\.k8s\.io is failing$/,
    );
  });

  it('names every failing source, however many', () => {
    const sources = sourcesBehind(baseline, baseline.projects);
    const health = sources.map((id) => source(id, 'failing'));
    const { text } = liveFreshness(baseline, baseline.projects, health);
    expect(sources.length).toBeGreaterThan(10);
    expect(sources.filter((id) => !text.includes(id))).toEqual([]);
  });
});

describe('a link', () => {
  const releases = [kubernetesRelease('v1.36.0', '3.6.8-0')];
  const followed = (context: ViewContext) => {
    const { on, failing } = momentOf(context);
    const frozen = frozenContext(context.index, on, failing);
    return snapshotFreshness(frozen, [projectIn(frozen, 'kubernetes')]).text;
  };

  it('made during a failure keeps the warning, though the snapshot is older', () => {
    const during = { ...contextOf({ releases }), failingSources: ['registry.k8s.io'] };
    // Links that have been shared hold this code.
    expect(momentOf(during).failing).toBe('xmay');
    expect(followed(during)).toContain('registry.k8s.io was failing');
  });

  it('made after a failure has no warning, though the snapshot was taken during it', () => {
    const during = contextOf({ releases }, undefined, ['registry.k8s.io']);
    expect(momentOf(during).failing).toBeNull();
    expect(followed(during)).toContain('was failing');
    expect(followed({ ...during, failingSources: [] })).not.toContain('failing');
  });

  it('tells each bundled source from the others, and refuses a code that names none', () => {
    for (const id of sourcesBehind(baseline, baseline.projects)) {
      const { failing } = momentOf({ ...baseline, failingSources: [id] });
      expect(frozenContext(baseline.index, null, failing).failingSources).toEqual([id]);
    }
    expect(() => frozenContext(baseline.index, null, 'zz')).toThrow('"zz" names no source');
  });
});

const context = baselineContext();
const kubernetes = projectIn(context, 'kubernetes');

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
    expect(liveFreshness(mixed, [kubernetes], []).text).toMatch(
      /; 1 image known only from this tool’s built-in copy$/,
    );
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
