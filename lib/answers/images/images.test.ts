import { describe, expect, it } from 'vitest';
import { compare } from '@/lib/answers/compare/compare';
import { projectIn, type ViewContext } from '@/lib/answers/context';
import { shorten } from '@/lib/document/shorten';
import { toTerminal } from '@/lib/document/terminal';
import { blankImage } from '@/lib/domain/images';
import { serverPins } from '@/lib/domain/pins';
import { minorOf } from '@/lib/domain/version';
import {
  baselineContext,
  bundledFacts,
  contextOf,
  kubernetesRelease,
  viewOf,
} from '@/test/support/contexts';
import { imagesDocument } from './document';
import { imagesView } from './images';

const baseline = baselineContext();
const imagesOf = (context: ViewContext, project: string) =>
  imagesView(context, projectIn(context, project));

describe("a project's own images", () => {
  const releases = [kubernetesRelease('v1.36.0', '3.6.8-0')];

  it('are called not read when they are not, on the page and in Markdown', () => {
    const context = contextOf({ releases });
    const view = imagesOf(context, 'kubernetes');
    expect(view.summary).toMatch(/^Not read: 1 of the 1 image/);
    const document = imagesDocument(context.index, projectIn(context, 'kubernetes'), view);
    expect(toTerminal(shorten(document)).split('\n')).toEqual(
      expect.arrayContaining([
        view.summary,
        expect.stringMatching(/^v1\.36\.0 ships registry\.k8s\.io\/etcd:3\.6\.8-0: image not read/),
      ]),
    );
  });

  it('name the registry that is failing, and tell a 404 from it', () => {
    expect(
      imagesOf(contextOf({ releases }, undefined, ['registry.k8s.io']), 'kubernetes').summary,
    ).toContain('registry.k8s.io is failing');
    const images = [blankImage('registry.k8s.io/etcd:3.6.8-0', 'missing')];
    expect(imagesOf(contextOf({ releases, images }), 'kubernetes').summary).toMatch(
      /^Missing from the registry/,
    );
  });

  it.each(['kops', 'kubespray'])('cover each server of a %s release', (project) => {
    const { own, candidates } = imagesOf(baseline, project);
    const { release, servers } = viewOf(baseline, own[0].ref, project);
    const pins = serverPins(release);
    const images = pins.map(({ image }) => image);
    expect(pins.length).toBeGreaterThan(1);
    expect(own.filter(({ ref }) => ref === release.ref).map(({ image }) => image)).toEqual(images);
    expect(servers.map(({ pin }) => pin.image)).toEqual(images);
    const offered = candidates.filter(({ lines }) => lines.includes(release.line));
    expect(new Set(offered.map(({ version }) => minorOf(version)))).toEqual(
      new Set(pins.map(({ version }) => minorOf(version ?? ''))),
    );
  });
});

describe('the etcd that a project could move to', () => {
  it('does not call a line that has come out one in development', () => {
    const context = contextOf(bundledFacts(true), '2026-12-31');
    const view = imagesOf(context, 'kubernetes');
    const document = imagesDocument(context.index, projectIn(context, 'kubernetes'), view);
    expect(toTerminal(shorten(document), 200)).toContain('1.37 (pre-release)');
  });

  it('is led by what can be pulled, and tells a missing image from an unchecked one', () => {
    const context = contextOf({
      releases: [
        kubernetesRelease('v1.36.0', '3.6.12-0'),
        kubernetesRelease('v1.37.0-alpha.1', '3.6.13-0'),
      ],
      images: [
        blankImage('registry.k8s.io/etcd:3.6.13-0', 'found'),
        blankImage('registry.k8s.io/etcd:3.6.14-0', 'missing'),
      ],
    });
    const view = imagesOf(context, 'kubernetes');
    expect(view.candidates.map(({ version, lines }) => `${version} ${lines.join()}`)).toEqual([
      '3.7.1 1.37',
      '3.6.14 1.37,1.36',
      '3.6.13 1.36',
    ]);
    const document = imagesDocument(context.index, projectIn(context, 'kubernetes'), view);
    expect(toTerminal(shorten(document)).split('\n')[1]).toBe(
      'etcd 3.6.13 can be pulled. The registry does not have 3.6.14, and was not checked for 3.7.1.',
    );
  });
});

describe('comparing two bare versions', () => {
  it('finds the images that Kubernetes ships', () => {
    const { from, to, platforms } = compare(baseline, { from: '3.6.4', to: '3.6.5' });
    expect([from.ref, to.ref]).toEqual([
      'registry.k8s.io/etcd:3.6.4-0',
      'registry.k8s.io/etcd:3.6.5-0',
    ]);
    expect(platforms.lost).toContain('linux/arm/v7');
  });

  it("takes the last revision of a version that no release pins, and another registry's only if it must", () => {
    const images = [
      'quay.io/coreos/etcd:v3.6.4',
      ...['3.6.4-2', '3.6.4-10'].map((tag) => `registry.k8s.io/etcd:${tag}`),
      'quay.io/coreos/etcd:v3.6.5',
    ].map((reference) => blankImage(reference, 'found'));
    const context = contextOf({ images });
    const { from, to } = compare(context, { from: '3.6.4', to: '3.6.5' });
    expect([from.ref, to.ref]).toEqual([
      'registry.k8s.io/etcd:3.6.4-10',
      'quay.io/coreos/etcd:v3.6.5',
    ]);
    expect(() => compare(context, { from: '3.6.4', to: '3.6.6' })).toThrow(
      '"3.6.6" has not been read',
    );
  });
});
