import { describe, expect, it } from 'vitest';
import { projectIn, type ViewContext } from '@/lib/answers/context';
import { lineDocument } from '@/lib/answers/line/document';
import { lineView } from '@/lib/answers/line/line';
import { versionText } from '@/lib/answers/shared/cells';
import { changesOf } from '@/lib/answers/shared/pin-changes';
import { minorsText } from '@/lib/answers/shared/servers';
import type { AnswerDocument } from '@/lib/document/blocks';
import { toMarkdown } from '@/lib/document/markdown';
import { shorten } from '@/lib/document/shorten';
import { clientPin, isStableTag, serverPins } from '@/lib/domain/pins';
import type { PinChange } from '@/lib/domain/release';
import { whyUnknown } from '@/lib/domain/stored-codes';
import type { Line } from '@/lib/rules/fact-index';
import { baselineContext, contextOf, kubernetesRelease, viewOf } from '@/test/support/contexts';
import { releaseDocument } from './document';
import { firstNotKnownBad, wayOutOf } from './way-out';

const baseline = baselineContext();
const permalink = (path: string) => `https://skew.example${path}`;
const markdownOf = (document: AnswerDocument) =>
  toMarkdown(shorten(document, undefined, permalink));
const lineOf = (context: ViewContext, project: string, name: string) =>
  lineView(context, projectIn(context, project), context.index.line(project, name) as Line);

const firstSound = ({ index }: ViewContext, ref: string) =>
  wayOutOf(index, index.release('kubernetes', ref) as never);

describe('a known-bad release', () => {
  it('leads with the plan to a supported release, and links to it', () => {
    const view = viewOf(baseline, 'v1.5.4', 'cozystack');
    const named =
      /Upgrade to v1\.6\.2 with etcd set to 3\.5\.32, then .* \[See the plan\]\(https:\/\/skew\.example\/upgrade\?project=cozystack&from=v1\.5\.4&to=v1\.6\.2\)/;
    expect(markdownOf(releaseDocument(baseline.index, view))).toMatch(named);
    expect(markdownOf(lineDocument(baseline.index, lineOf(baseline, 'cozystack', '1.5')))).toMatch(
      named,
    );
    expect(viewOf(baseline, 'v1.34.2').planPath).toBeNull();
  });

  it('has the first later release that is not, in JSON', () => {
    expect([firstSound(baseline, 'v1.27.16')?.ref, firstSound(baseline, 'v1.34.2')]).toEqual([
      'v1.28.14',
      null,
    ]);
  });

  it('is never sent to a pre-release, an older release or one that could not be read', () => {
    const context = contextOf({
      releases: [
        kubernetesRelease('v1.30.0', '3.5.21-0'),
        kubernetesRelease('v1.30.1', '3.5.12-0'),
        kubernetesRelease('v1.30.2', '3.5.21-0', { client: 'banana' }),
        kubernetesRelease('v1.31.0-rc.0', '3.5.21-0'),
      ],
    });
    expect(firstSound(context, 'v1.30.1')).toEqual({ ref: null, verdict: null, servers: [] });
    expect(viewOf(context, 'v1.30.1')).toMatchObject({
      planPath: null,
      sentence: expect.stringMatching(/^Move the server to etcd 3\.5\.33\./),
    });
  });

  it('always gets a stable release of its own project with a better verdict', () => {
    const { index } = baseline;
    const ways = index.facts.releases.flatMap((release) => {
      const next = firstNotKnownBad(index, release);
      return next ? { release, next } : [];
    });
    expect(ways.length).toBeGreaterThan(1000);
    for (const { release, next } of ways) {
      expect([next.project, isStableTag(next)]).toEqual([release.project, true]);
      const lacksClient = whyUnknown(clientPin(next)) === 'not-bundled';
      expect(lacksClient ? ['unknown'] : ['ok', 'caution']).toContain(
        index.assessment(next).verdict,
      );
    }
  });
});

it('titles a finding by its label, and gives its id after the detail', () => {
  expect(markdownOf(releaseDocument(baseline.index, viewOf(baseline, 'v1.34.2')))).toMatch(
    /\| Caution \| Lost [^|]*windows\/amd64 \| [^|]+ \(`platform-lost`\) \|/,
  );
});

describe('a line with several servers', () => {
  it.each(['kops', 'kubespray'])('shows each of %s with its Kubernetes versions', (project) => {
    const lines = baseline.index
      .lines(project)
      .filter(({ newest }) => serverPins(newest).length > 1);
    expect(lines.length).toBeGreaterThan(0);
    for (const { name, newest } of lines) {
      const view = lineOf(baseline, project, name);
      const markdown = markdownOf(lineDocument(baseline.index, view));
      const drawn = view.chart.points.flatMap(({ server, others }) => [server, ...others]);
      for (const [at, pin] of serverPins(newest).entries()) {
        expect(markdown).toContain(
          `| Kubernetes ${minorsText(pin.kubernetes)}${at === 0 ? ' (default)' : ''} | \`${versionText(pin)}\` |`,
        );
        expect(drawn).toContain(pin.version);
      }
    }
  });

  it('lists a move of a server that is not the default', () => {
    const template = baseline.index.line('kops', '1.36')?.newest;
    if (!template) throw new Error('kOps 1.36 is not bundled');
    const [first, second] = serverPins(template);
    const release = (ref: string, date: string, version: string) => ({
      ...{ ...template, ref, date },
      pins: [first, { ...second, raw: version, version, kubernetes: ['1.32', '1.33'] }],
    });
    const context = contextOf({
      releases: [
        release('v1.36.0', '2026-06-01', '3.5.25'),
        release('v1.36.1', '2026-07-01', '3.5.30'),
      ],
    });
    expect(markdownOf(lineDocument(context.index, lineOf(context, 'kops', '1.36')))).toContain(
      '| 1 Jul 2026 | server for Kubernetes 1.32–1.33 | `3.5.25` → `3.5.30` | `v1.36.1` |',
    );
  });

  it('writes a gap in the Kubernetes versions as a gap', () => {
    expect(minorsText(['1.12', '1.9', '1.10'])).toBe('1.9–1.10, 1.12');
  });
});

it('gives a change its first stable release, unless it was replaced before one', () => {
  const change = (position: number, toRaw: string, firstRelease: string): PinChange => ({
    ...{ project: 'kubernetes', line: '1.34', role: 'server', position, date: '2025-08-01' },
    ...{ commit: String(position).repeat(40), pullRequest: null, cherryPickOf: null },
    ...{ fromRaw: null, fromVersion: null, toRaw, toVersion: toRaw.slice(0, -2), firstRelease },
  });
  const changes = [
    change(1, '3.6.1-0', 'v1.34.0-alpha.1'),
    change(2, '3.6.4-0', 'v1.34.0-rc.0'),
    change(3, '3.6.5-0', 'v1.34.1'),
    change(4, '3.6.6-0', 'v1.34.2-rc.0'),
  ];
  const releases = [
    ...changes.map(({ firstRelease, toRaw }) => kubernetesRelease(firstRelease ?? '', toRaw ?? '')),
    kubernetesRelease('v1.34.0', '3.6.4-0'),
  ];
  const context = contextOf({ releases, changes });
  expect(changesOf(context.index, 'kubernetes').map((each) => each.firstStableRelease)).toEqual([
    null,
    'v1.34.0',
    'v1.34.1',
    null,
  ]);
  const markdown = markdownOf(lineDocument(context.index, lineOf(context, 'kubernetes', '1.34')));
  expect(markdown).toContain('| `v1.34.0` (first in `v1.34.0-rc.0`) |');
  expect(markdown).toContain('| replaced before `v1.34.0` (first in `v1.34.0-alpha.1`) |');
  expect(markdown).toContain('| no stable release yet (first in `v1.34.2-rc.0`) |');
});
