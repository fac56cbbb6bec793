// What the bundled data answers with no source at hand.
import { describe, expect, test } from 'vitest';
import { BUNDLED_ADVISORIES } from '@/lib/config/config';
import { noFacts } from '@/lib/domain/fact-keys';
import type { Image } from '@/lib/domain/image';
import { blankImage, hasShell, platformsOf } from '@/lib/domain/images';
import { externalMinimumPin, serverVersion } from '@/lib/domain/pins';
import { isOlder } from '@/lib/domain/version';
import { withBundledFacts } from '@/lib/ingest/bundled-facts';
import { knownImageFaults } from '@/lib/rules/checks/image-faults';
import { blockingFindings, objectionsTo } from '@/lib/rules/gate';
import { backportsView } from '@/lib/answers/backports/backports';
import { ownVerdict } from '@/lib/answers/verdict/own-versions';
import { compare } from '@/lib/answers/compare/compare';
import { upgradeView } from '@/lib/answers/upgrade/upgrade';
import { baselineContext, findingIn, idsOf, viewOf } from '@/test/support/contexts';

const baseline = baselineContext();
const { index } = baseline;
const stableOf = (project: string) => index.lines(project).flatMap(({ stable }) => stable);

describe('k3s', () => {
  test.each([
    ['v1.30.1+k3s1', 'v3.5.9-k3s1', 'known-bad'],
    ['v1.35.5+k3s1', 'v3.6.7-k3s1', 'unknown'],
    ['v1.36.2+k3s1', 'v3.6.12-k3s1', 'unknown'],
  ])('%s has the server %s of its release notes', (ref, raw, verdict) => {
    expect(viewOf(baseline, ref, 'k3s').release).toMatchObject({
      server: { raw },
      client: null,
      commit: null,
      verdict,
    });
  });

  test('has no release that is older than its etcd or its Kubernetes', () => {
    const isEarly = stableOf('k3s').filter((release) =>
      [
        index.etcdRelease(serverVersion(release) ?? '')?.date,
        index.release('kubernetes', `v${release.kubernetes[0]}`)?.date,
      ].some((date) => !date || !release.date || release.date < date),
    );
    expect([stableOf('k3s').length, isEarly]).toEqual([193, []]);
  });
});

describe('a client that the bundled data lacks', () => {
  test.each([
    ['kubernetes', 'v1.18.20'],
    ['k3s', 'v1.36.3+k3s1'],
  ])('is said to be so in %s %s, and never to be unreadable', (project, ref) => {
    const { release, sentence } = viewOf(baseline, ref, project);
    expect(sentence).toContain('Not checked: the client (not in the bundled data)');
    expect(JSON.stringify([release.findings, sentence])).not.toMatch(/could not (be )?read/i);
  });

  test('keeps a sound server from showing as clear, and a gate from passing or blaming it', () => {
    const { release } = viewOf(baseline, 'v1.36.3+k3s1', 'k3s');
    expect([release.verdict, release.findings[0].id]).toEqual(['unknown', 'pin-not-bundled']);
    const objections = objectionsTo([release]);
    expect(objections.isUnknown).toBe(true);
    expect(blockingFindings(index, objections, 'caution', [])).toEqual([]);
  });

  test('still lets an upgrade be judged by its servers', () => {
    const { verdict, summary } = upgradeView(baseline, {
      project: 'k3s',
      from: 'v1.33.5+k3s1',
      to: 'v1.33.13+k3s2',
    });
    expect(verdict).toBe('known-bad');
    expect(summary).toMatch(
      /Upgrade to v1\.33\.10\+k3s1, then .* Not checked: the client \(not in/,
    );
  });

  test('is told apart in a backport', () => {
    const query = { project: 'k3s', advisory: 'client-authority-header' };
    const { summary, lines } = backportsView(baseline, query);
    expect(summary).toMatch(/^The client of 1\.36, .* is not in the bundled data\.$/);
    expect(lines[0]).toMatchObject({ state: 'unknown', notBundled: true });
  });
});

describe("kubeadm's minimum", () => {
  test('refuses the external etcd 3.5.0 in 1.31, and not in 1.30', () => {
    const refusalIn = (kubernetes: string) =>
      findingIn(
        ownVerdict(baseline, { server: '3.5.0', kubernetes, installer: 'external' }),
        'external-minimum',
      );
    expect(refusalIn('1.31.0')).toMatchObject({ level: 'known-bad', fixedIn: '3.5.11' });
    expect(refusalIn('1.30.14')).toBeUndefined();
  });

  test('refuses the external etcd 3.5.21 from v1.33.6 on', () => {
    const refuses = (kubernetes: string) =>
      !!findingIn(ownVerdict(baseline, { server: '3.5.21', kubernetes }), 'external-minimum');
    expect(['1.33.5', '1.33.6', '1.35.2'].map(refuses)).toEqual([false, true, true]);
  });

  test('of every stable release names its basis, and is never above the etcd that it pins', () => {
    const odd = stableOf('kubernetes').filter((release) => {
      const { note, version } = externalMinimumPin(release) ?? {};
      return !note || isOlder(serverVersion(release) ?? '0', version ?? '9');
    });
    expect(odd).toEqual([]);
  });
});

test('a supported line has its next cherry-pick deadline, and an ended one has none', () => {
  const deadlineOf = (ref: string) => viewOf(baseline, ref).support?.nextDeadline;
  expect(['v1.36.3', 'v1.33.13'].map(deadlineOf)).toEqual(['2026-09-11', null]);
});

describe('the bundled images', () => {
  test('have platforms for every stable release from 1.28 on', () => {
    const unknown = stableOf('kubernetes').filter(
      (release) => !isOlder(release.line, '1.28') && !platformsOf(index.shippedImage(release)),
    );
    expect(unknown).toEqual([]);
  });

  test('show that 3.6.5-0 lost the shell, and say how that is known', () => {
    const { introduced, shell, files } = compare(baseline, { from: '3.6.4-0', to: '3.6.5-0' });
    expect([shell, files]).toEqual([{ from: true, to: false }, null]);
    for (const findings of [introduced, viewOf(baseline, 'v1.34.2').release.findings])
      expect(findingIn({ findings }, 'shell-lost')?.message).toContain('build recipe');
  });

  test('lend their shell to a tag that was read only while it has their digest and is not inspected', () => {
    const { reference, digest } = index.image('registry.k8s.io/etcd:3.6.4-0') as Image;
    const shellOf = (read: Partial<Image>) => {
      const images = [{ ...blankImage(reference, 'found'), ...read }];
      const config = { projects: [], baseline: true, advisories: BUNDLED_ADVISORIES };
      const merged = withBundledFacts({ ...noFacts(), images }, config).images;
      return hasShell(merged.find((image) => image.reference === reference));
    };
    expect(shellOf({ digest })).toBe(true);
    expect(shellOf({ digest: `sha256:${'0'.repeat(64)}` })).toBeNull();
    expect(shellOf({ digest, contents: { shell: false, files: [] } })).toBe(false);
  });
});

describe('an image that is known to be wrong', () => {
  test.each([
    ['k8s.gcr.io/etcd:3.5.0-0', 'held etcd 3.4.13 on non-amd64 platforms'],
    [
      `registry.k8s.io/etcd:3.6.1-0@sha256:${'0'.repeat(64)}`,
      'held etcd 3.5.21 on non-amd64 platforms',
    ],
    ['registry.k8s.io/etcd:3.6.1-1', undefined],
    ['quay.io/coreos/etcd:v3.5.7-arm64', 'labelled amd64'],
    ['gcr.io/etcd-development/etcd:v3.4.24-ppc64le', 'labelled amd64'],
    ['gcr.io/etcd-development/etcd:v3.4.25-ppc64le', undefined],
    ['quay.io/coreos/etcd:v3.5.8-arm64', undefined],
    ['example.org/etcd:v3.5.7-arm64', undefined],
  ])('%s has the note %j', (image, label) => {
    expect(knownImageFaults(image)[0]?.label).toBe(label);
  });

  test('is noted on a release that pins it, and when it is typed', () => {
    expect(idsOf(viewOf(baseline, 'v1.22.0').release.findings)).toContain('image-known-wrong');
    expect(
      findingIn(ownVerdict(baseline, { server: '3.6.1-0' }), 'image-known-wrong'),
    ).toMatchObject({ level: 'note' });
  });
});
