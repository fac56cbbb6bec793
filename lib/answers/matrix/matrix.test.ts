import { describe, expect, it } from 'vitest';
import type { Release } from '@/lib/domain/release';
import { backportsView } from '@/lib/answers/backports/backports';
import { projectIn, type ViewContext } from '@/lib/answers/context';
import { unpack } from '@/lib/domain/packed';
import { historyView } from '@/lib/answers/history/history';
import { maintainedLines } from '@/lib/rules/support';
import { upgradeView } from '@/lib/answers/upgrade/upgrade';
import { baselineContext, contextOf, kubernetesRelease } from '@/test/support/contexts';
import { headlineOf } from './headline';
import { matrixOf, packedMatrixOf, type MatrixLine } from './matrix';
import { NO_FILTERS, runsIn, selectRows, type MatrixFilters } from './rows';
import { leftOutText, riskText } from './wording';

const baseline = baselineContext();
const matrixIn = (project: string, context = baseline) =>
  matrixOf(context, projectIn(context, project));
const headlineIn = (project: string, context = baseline) =>
  headlineOf(context, projectIn(context, project));
const lineIn = (project: string, name: string, context = baseline) =>
  matrixIn(project, context).lines.find(({ line }) => line === name) as MatrixLine;
const select = (project: string, filters: Partial<MatrixFilters>) =>
  selectRows(matrixIn(project), { ...NO_FILTERS, ...filters });
const withReleases = (...releases: Release[]): ViewContext => contextOf({ releases });

describe('the headline', () => {
  it('leads with what the lines need on the day it is read', () => {
    expect(headlineIn('kubernetes', { ...baseline, day: '2026-12-25' })).toBe(
      '1.36 and 1.35 need etcd 3.6.14 for CVE-2026-73500. 1.37 and 1.38 have come out, but the data has no stable release of them. Releases after 23 Aug 2026 are not in the bundled data. Next cherry-pick deadline: 8 Jan 2027.',
    );
    expect(headlineIn('kubernetes')).toMatch(
      /^1\.36, 1\.35 and 1\.34 need etcd 3\.6\.14 .* Next cherry-pick deadline: \d+ Sep 2026\.$/,
    );
  });

  it('keeps every known-bad line that takes patches in its lead', () => {
    expect(matrixIn('cozystack').headline.lead).toContain(
      'Of the 4 newest lines, 3 are known-bad: 1.5, 1.4 and 1.3.',
    );
  });

  it('says that no bump is needed only with what was not checked', () => {
    expect(headlineIn('rke2')).toMatch(/needs an etcd bump\. Not checked: .*image platforms/);
    expect(headlineIn('k3s')).not.toContain('needs an etcd bump');
  });

  it('invents no support dates for a project that publishes none', () => {
    expect(
      matrixIn('talos').lines.filter(
        ({ support }) => support.endOfLife !== null || support.state === 'ended',
      ),
    ).toEqual([]);
    expect(headlineIn('talos')).not.toMatch(/supported|deadline/);
  });
});

describe('the next step', () => {
  it.each(baseline.projects.map(({ id }) => id))('is what Backports plans for %s', (project) => {
    const planned = backportsView(baseline, { project }).lines;
    const live = matrixIn(project).lines.filter(
      ({ over, support }) => !over && support.state !== 'development',
    );
    expect(live.length).toBeGreaterThan(0);
    expect(
      live.map(({ line, nextStep }) => [line, nextStep?.servers[0], nextStep?.client]),
    ).toEqual(planned.map(({ line, plan }) => [line, plan?.servers[0], plan?.client ?? null]));
  });

  it.each(baseline.projects.map(({ id }) => id))('is an upgrade that %s accepts', (project) => {
    const line = matrixIn(project).lines.find(({ nextStep }) => nextStep?.action === 'upgrade');
    const to = line?.nextStep?.release ?? '';
    const { plan } = upgradeView(baseline, {
      project,
      from: line?.newest.ref ?? '',
      to,
    });
    expect(plan.at(-1)?.release).toBe(to);
    expect(
      maintainedLines(baseline.index, project, baseline.day).map(({ newest }) => newest.ref),
    ).toContain(to);
  });

  it('counts what a bump leaves open', () => {
    const context = withReleases(kubernetesRelease('v1.36.0', '3.6.12-0', { client: 'banana' }));
    expect(lineIn('kubernetes', '1.36', context).nextStep).toMatchObject({
      text: 'Bump to 3.6.14',
      detail: 'fixes 1 of 2 problems',
      clears: ['cve-2026-73500'],
      path: '/backports?project=kubernetes#line-1.36',
    });
  });

  it('does not count as left open what the branch has already cleared', () => {
    const context = withReleases(
      kubernetesRelease('v1.36.0', '3.6.8-0'),
      kubernetesRelease('release-1.36', '3.6.12-0'),
    );
    const { cells, nextStep } = lineIn('kubernetes', '1.36', context);
    expect([cells.open, nextStep?.detail]).toEqual([3, 'fixes the problem left on the branch']);
  });

  it('leads to no warning where the fix is merged on the line in development', () => {
    const context = withReleases(
      kubernetesRelease('v1.37.0-beta.0', '3.7.0-0'),
      kubernetesRelease('release-1.37', '3.7.1-0'),
    );
    const { action, path } = lineIn('kubernetes', '1.37', context).nextStep ?? {};
    expect([action, path]).toEqual([
      'release',
      '/backports?project=kubernetes&lines=1.37#line-1.37',
    ]);
    expect(backportsView(context, { lines: '1.37' }).lines[0].warnings).toEqual([]);
  });

  it('names each server of a release that has several', () => {
    expect(lineIn('kubespray', '2.31').nextStep?.text).toBe('Bump to 3.6.14 and 3.5.33');
  });

  it('leads off an ended line only if that is known-bad', () => {
    expect(lineIn('kubernetes', '1.22').nextStep).toMatchObject({
      text: 'Upgrade to v1.34.10',
      detail: 'via etcd 3.5.32',
    });
    expect(lineIn('kubernetes', '1.33').nextStep).toBeNull();
  });

  it('is to release a fix that is merged', () => {
    const context = withReleases(
      kubernetesRelease('v1.36.0', '3.6.8-0'),
      kubernetesRelease('release-1.36', '3.6.14-0'),
    );
    expect(lineIn('kubernetes', '1.36', context).nextStep).toMatchObject({
      action: 'release',
      detail: 'the fix is merged on release-1.36',
    });
    expect(headlineIn('kubernetes', context)).toMatch(/^The fix is merged but not yet released/);
  });

  it.each([
    [{}, 'No bump needed'],
    [{ client: 'banana' }, 'Check the etcd pin'],
    [{ others: '3.6.8-0' }, 'No etcd bump fixes it'],
  ])('on the newest etcd with %o is "%s"', (pins, text) => {
    const context = withReleases(kubernetesRelease('v1.36.0', '3.6.14-0', pins));
    expect(lineIn('kubernetes', '1.36', context).nextStep?.text).toBe(text);
  });

  it('says that a bump does not mend a server whose minor has no sound patch', () => {
    const context = withReleases(kubernetesRelease('v1.36.0', '3.3.15-0', { client: '3.6.14' }));
    expect(lineIn('kubernetes', '1.36', context).nextStep?.detail).toContain('stays known-bad');
  });

  it('does not vouch for a client that the bundled data lacks', () => {
    const { cells, nextStep } = matrixIn('k3s').lines[0];
    expect(riskText(cells)).toBe('Unknown (client not read, server clear)');
    expect(cells.client?.text).toBe('not in the bundled data');
    expect(nextStep).toMatchObject({ text: 'No server bump needed', detail: 'client not checked' });
  });
});

describe('the rows', () => {
  it('put a line that is over after an older one that is not', () => {
    const dates = { project: 'kubernetes', released: null, maintenanceFrom: null };
    const supportLines = [
      { ...dates, line: '1.35', endOfLife: '2030-01-01', cherryPickDeadlines: [] },
      { ...dates, line: '1.36', endOfLife: '2026-01-01', cherryPickDeadlines: [] },
    ];
    const releases = ['v1.35.0', 'v1.36.0'].map((ref) => kubernetesRelease(ref, '3.6.8-0'));
    const { lines } = matrixIn('kubernetes', contextOf({ releases, supportLines }));
    expect(lines.map(({ line, over }) => [line, over])).toEqual([
      ['1.35', false],
      ['1.36', true],
    ]);
  });

  it('tell a line that took a fix from one that did not, as History does', () => {
    const texts = ['1.32', '1.30'].map((line) => riskText(lineIn('kubernetes', line).cells));
    expect(texts).toEqual(['2 cautions (worst: security)', '9 cautions (worst: security)']);
    const { stretches } = historyView(baseline, projectIn(baseline, 'kubernetes'));
    expect(stretches.filter(({ line }) => line === '1.32').map(({ risk }) => risk.open)).toEqual([
      8, 4, 2,
    ]);
  });

  it("give the range of kube-apiserver's clients where a release runs several", () => {
    expect(lineIn('cozystack', '1.6').cells.apiserverNotes.map(({ text }) => text)).toEqual([
      'kube-apiserver: 3.5.14–3.6.5',
    ]);
  });

  it("flag kube-apiserver's client apart from a distribution's own, and filter by it", () => {
    const { client, apiserverClients } = lineIn('rke2', '1.23').cells;
    expect(client?.flag).toBeNull();
    expect(apiserverClients).toMatchObject([{ text: '3.5.0', flag: { level: 'known-bad' } }]);
    expect(select('rke2', { range: 'client-3.5.0' }).rows.map(({ line }) => line)).toContain(
      '1.23',
    );
  });

  it('name an image that held another etcd', () => {
    expect(lineIn('kubernetes', '1.22').tags.map(({ cells }) => cells.imageFault)).toContain(
      'held etcd 3.4.13 on non-amd64 platforms',
    );
  });

  it('keep the size and direction of a skew', () => {
    expect(lineIn('kubernetes', '1.27').cells.skewText).toBe('5 patches ahead');
    expect(lineIn('cozystack', '1.5').cells.skewText).toBe('1 minor behind');
  });

  it('group only patches that have the same findings', () => {
    const releases = [
      kubernetesRelease('v1.36.0', '3.6.12-0', { others: '3.6.8-0' }),
      kubernetesRelease('v1.36.1', '3.6.12-0'),
      kubernetesRelease('v1.36.2', '3.6.12-0'),
    ];
    const matrix = matrixIn('kubernetes', withReleases(...releases));
    const runs = runsIn(matrix, NO_FILTERS, selectRows(matrix, NO_FILTERS).rows[0]);
    expect(runs.map(({ first, last, cells }) => [first, last, cells.open])).toEqual([
      ['v1.36.1', 'v1.36.2', 1],
      ['v1.36.0', 'v1.36.0', 2],
    ]);
  });

  it('say which current lines have each advisory open', () => {
    const { advisories } = matrixIn('kubernetes');
    const openOn = (wanted: string) => advisories.find(({ id }) => id === wanted)?.openOn;
    expect(openOn('cve-2026-73500')).toEqual(['1.37', '1.36', '1.35', '1.34']);
    expect(advisories.filter(({ openOn }) => openOn.length > 0)).toHaveLength(3);
  });

  it('reach the browser whole', () => {
    expect(unpack(packedMatrixOf(baseline, projectIn(baseline, 'kops')))).toEqual(matrixIn('kops'));
  });
});

describe('a platform filter', () => {
  it.each(['kubernetes', 'rke2', 'kops'])(
    'takes, refuses or leaves out each line of %s',
    (project) => {
      const [has, lacks] = ['', 'no-'].map((no) =>
        select(project, { platform: `${no}windows/amd64` }),
      );
      expect(has.leftOut).toEqual(lacks.leftOut);
      expect([...has.rows, ...lacks.rows, ...has.leftOut].map(({ line }) => line).sort()).toEqual(
        matrixIn(project)
          .lines.map(({ line }) => line)
          .sort(),
      );
    },
  );

  it('gives each reason', () => {
    const { leftOut } = select('kops', { platform: 'linux/arm', lines: ['1.33', '1.26', '1.25'] });
    expect(leftOutText(leftOut)).toBe(
      '1 line is left out because the image has not been read: 1.33. ' +
        '2 lines are left out because no etcd image is named: 1.26 and 1.25.',
    );
  });

  it('does not count a line that another filter refuses, or any without it', () => {
    expect(select('rke2', { platform: 'linux/arm', verdict: 'unknown' }).leftOut).toEqual([]);
    expect(select('rke2', { verdict: 'caution' }).leftOut).toEqual([]);
  });
});
