import { describe, expect, test } from 'vitest';
import { upgradeEndpoint } from '@/lib/answers/upgrade/endpoint';
import { toMarkdown } from '@/lib/document/markdown';
import { toTerminal } from '@/lib/document/terminal';
import { momentOf } from '@/lib/answers/moment';
import type { UpgradeQuery } from '@/lib/answers/upgrade/question';
import { upgradeView } from '@/lib/answers/upgrade/upgrade';
import {
  baselineContext,
  contextOf,
  findingIn,
  idsOf,
  kubernetesRelease,
} from '@/test/support/contexts';
import { movesOf, outline } from '@/test/support/steps';

const baseline = baselineContext();
const upgrade = (from: string, to: string, more: Partial<UpgradeQuery> = {}) =>
  upgradeView(baseline, { from, to, ...more });

describe('a plan for kubeadm', () => {
  test('sets etcd for the move to 3.6, and takes the setting out with that move', () => {
    const { plan, steps, summary } = upgrade('v1.33.4', 'v1.34.10');
    expect(movesOf(plan)).toMatchObject([
      { action: 'set-etcd', release: 'v1.33.4', etcd: '3.5.32', override: true },
      { action: 'upgrade', release: 'v1.34.10', etcd: '3.6.5', removesOverride: true },
    ]);
    expect(movesOf(plan)[0].text).toContain('`etcd.local.imageTag: 3.5.32-0`');
    expect(summary).toContain(
      'Set etcd 3.5.32, then upgrade to v1.34.10 and switch to its etcd 3.6.5.',
    );
    expect(summary).not.toMatch(/3\.5\.(13|24|26)/);
    expect(steps).toMatchObject([{ safe: false, installFirst: '3.5.32' }]);
  });

  test('says what a stop leaves open, how to clear what is left at the end, and that the end is out of support', () => {
    const { plan, headline } = upgrade('v1.33.4', 'v1.34.10');
    expect(plan[0]?.title).toContain('the 3.5.32 image');
    expect(plan[1]?.text).toContain('still has “CVE-2026-73500”, which 3.5.33 fixes');
    expect(headline[1]).toMatch(
      /3 cautions left open .* To clear them, set etcd 3\.6\.14 afterwards, with `etcd\.local\.imageRepository: gcr\.io\/etcd-development` and `etcd\.local\.imageTag: v3\.6\.14`\.$/,
    );
    expect(upgrade('v1.32.13', 'v1.33.13').headline[1]).toMatch(
      / The 1\.33 line is out of support\.$/,
    );
  });

  test('has what must be checked before the step that needs it', () => {
    expect(upgrade('v1.33.4', 'v1.34.10').plan.map(({ text }) => text)).toEqual([
      expect.stringMatching(/^Check .* windows\/amd64.* \/bin\/sh/),
      expect.stringMatching(/^Set etcd/),
      expect.stringMatching(/^Check that this does not apply to you: “3\.6 does not start with v2/),
      expect.stringMatching(/^Upgrade to.* Take a snapshot of etcd first\./),
    ]);
  });

  test('moves a set etcd to 3.6 before the kubeadm whose flags 3.5 refuses', () => {
    const answer = upgrade('v1.35.7', 'v1.36.3', { etcd: '3.5.33', override: '1' });
    expect([answer.verdict, findingIn(answer, 'kubeadm-flags')?.subjects]).toEqual([
      'known-bad',
      ['--feature-gates', '--watch-progress-notify-interval'],
    ]);
    expect(outline(answer.plan)).toEqual(['set-etcd v1.35.7 3.6.6 unset', 'upgrade v1.36.3 3.6.8']);
  });

  test("takes an etcd on an older minor than the release's as held in place", () => {
    expect(upgrade('v1.35.7', 'v1.36.3', { etcd: '3.5.33' })).toMatchObject({
      verdict: 'known-bad',
      override: true,
    });
  });

  test('says to remove a setting that any other etcd of your own may come from', () => {
    const { verdict, summary, plan } = upgrade('v1.33.13', 'v1.34.10', { etcd: '3.5.32' });
    expect([verdict, summary]).toEqual([
      'ok',
      expect.stringContaining('stays until you remove that setting'),
    ]);
    expect(plan.at(-1)?.text).toContain('Delete any `etcd.local.imageTag`');
  });

  test("names etcd's own image under etcd.local where the tag was not seen, and says when to remove it", () => {
    const [set, last] = movesOf(upgrade('1.26', '1.27').plan);
    expect(set.text).toContain(
      '`etcd.local.imageRepository: gcr.io/etcd-development` and `etcd.local.imageTag: v3.5.33`',
    );
    expect(last.text).toContain('both settings, so remove them as you upgrade to v1.34.10.');
  });

  test('leaves a lowered pin to kubeadm, unless a node that joins would get a known-bad one', () => {
    const answer = upgrade('v1.32.13', 'v1.33.0');
    expect(outline(answer.plan)).toEqual(['upgrade v1.33.0 3.5.24']);
    expect(answer.summary).toMatch(/from 3\.5\.24 to 3\.5\.21\. kubeadm keeps the newer etcd/);
    expect(outline(upgrade('v1.29.15', 'v1.30.0').plan)).toEqual([
      'set-etcd v1.29.15 3.5.33',
      'upgrade v1.30.0 3.5.33',
    ]);
  });

  test('says not to stay on a client that no way avoids', () => {
    const { plan, steps } = upgrade('1.21', '1.24');
    const warned = plan.filter(({ text }) => text.includes('Do not stay here: the client 3.5.0'));
    expect(warned.map(({ release }) => release)).toEqual(['v1.22.17', 'v1.23.17']);
    expect(
      steps.map((step) => [step.safe, Boolean(findingIn(step, 'client-authority-header'))]),
    ).toEqual([
      [false, true],
      [false, true],
      [false, false],
    ]);
  });

  test('gives an external etcd one version that every minimum on the way takes', () => {
    const query = { external: '1', etcd: '3.5.9' } as const;
    const { plan } = upgrade('v1.31.0', 'v1.35.7', query);
    expect(plan.filter(({ action }) => action === 'set-etcd').map(({ etcd }) => etcd)).toEqual([
      '3.5.33',
    ]);
    expect(upgrade('v1.31.0', 'v1.35.7', { ...query, etcd: '3.5.33' }).overall).toBe('ok');
  });
});

describe('a plan for a distribution', () => {
  test.each([
    ['kubespray', 'v2.30.0', 'v2.31.0'],
    ['cozystack', '1.4', '1.6'],
    ['rke2', '1.27', '1.36'],
    ['talos', '1.8', '1.11'],
  ])('takes the word of a user who has set etcd in %s', (project, from, to) => {
    const { verdict, plan } = upgrade(from, to, { project, etcd: '3.5.32', override: '1' });
    expect(verdict).toBe('ok');
    expect(plan.filter(({ action }) => action === 'set-etcd')).toEqual([]);
    expect(plan.filter(({ removesOverride }) => removesOverride)).toHaveLength(1);
  });

  test("has Talos' reboot", () => {
    const set = upgrade('1.8', '1.11', { project: 'talos' }).plan.find(
      ({ action }) => action === 'set-etcd',
    );
    expect(set?.text).toMatch(/cluster\.etcd\.image: \S+:v3\.5\.32.*talosctl reboot/);
  });

  test.each([
    ['talos', '1.7', '1.13', '1.31'],
    ['kubespray', 'v2.24.0', 'v2.27.0', '1.29'],
  ])(
    'moves Kubernetes where the later %s no longer runs the old one',
    (project, from, to, minor) => {
      expect(upgrade(from, to, { project }).plan.at(-1)?.kubernetes).toBe(minor);
    },
  );

  test('names the release that a run of upgrades ends on', () => {
    expect(upgrade('v1.33.0', '1.35', { project: 'kops' }).headline[0]).toMatch(
      /to v1\.35\.2.* Kubernetes 1\.35/,
    );
  });

  test('lets an older kOps take over', () => {
    expect(upgrade('1.34', '1.33', { project: 'kops' }).plan.at(-1)?.text).toContain(
      '--allow-kops-downgrade',
    );
  });

  test('knows the flags of Talos in both directions', () => {
    const flagged = (from: string, to: string, etcd: string) =>
      idsOf(upgrade(from, to, { project: 'talos', etcd, override: '1' }).findings);
    expect(flagged('1.13', '1.14', '3.5.33')).toEqual(['installer-flags']);
    expect(flagged('1.12', '1.13', '3.7.1')).toEqual(['installer-flags']);
    expect(flagged('1.12', '1.13', '3.5.33')).toEqual([]);
  });

  test("judges Kubespray's step to etcd 3.6, and names the checksum that it lacks", () => {
    const answer = upgrade('v2.31.0', 'v2.31.0', {
      project: 'kubespray',
      kubernetes: '1.34',
      toKubernetes: '1.35',
    });
    expect([answer.verdict, outline(answer.plan)]).toEqual(['caution', ['upgrade v2.31.0 3.6.10']]);
    expect(answer.plan.at(-1)?.text).toContain(
      'Kubespray v2.31.0 has no checksum for etcd 3.5.32.',
    );
  });

  test('takes a later kOps before the Kubernetes minor that brings etcd 3.6', () => {
    const { plan, summary } = upgrade('v1.33.2', 'v1.34.3', { project: 'kops' });
    expect(outline(plan)).toEqual(['upgrade v1.34.3 3.5.30', 'upgrade v1.34.3 3.6.11']);
    expect(summary).toContain(
      'Upgrade to v1.34.3 still on Kubernetes 1.33, then upgrade to Kubernetes 1.34.',
    );
  });

  test('enters the first Cozystack that has the setting with it in place, and replaces the members', () => {
    const { plan } = upgrade('v1.5.4', '1.6', { project: 'cozystack' });
    expect(outline(plan)).toEqual(['upgrade v1.6.2 3.5.32', 'set-etcd v1.6.2 3.6.11 unset']);
    for (const { text } of movesOf(plan)) expect(text).toContain('replace them one at a time');
  });

  test('stops at the last patch on the old etcd minor where etcd is built in', () => {
    const { recommended } = upgrade('v1.33.5+k3s1', 'v1.33.13+k3s2', { project: 'k3s' });
    expect(recommended).toEqual(['v1.33.5+k3s1', 'v1.33.10+k3s1', 'v1.33.13+k3s2']);
  });

  test('is not told of a downgrade that only another Kubernetes version would get', () => {
    expect(upgrade('1.35', '1.36', { project: 'kops', etcd: '3.6.12' }).verdict).toBe('ok');
  });
});

describe('a rollback', () => {
  test('leads with the step at which etcd would not start, and keeps etcd where it is', () => {
    const { summary, plan, rollback } = upgrade('1.34', '1.27');
    expect(summary).toMatch(
      /^At v1\.34\.10 → v1\.33\.13, etcd 3\.5\.24 does not start on the data of 3\.6\.5\./,
    );
    expect([rollback, ...new Set(movesOf(plan).map(({ etcd }) => etcd))]).toEqual([true, '3.6.14']);
  });

  test("follows etcd's procedure where the older release cannot run the newer etcd", () => {
    expect(outline(upgrade('v2.31.0', 'v2.30.0', { project: 'kubespray' }).plan)).toEqual([
      'downgrade-etcd v2.31.0 3.5.29',
      'upgrade v2.30.0 3.5.26 unset',
    ]);
    expect(outline(upgrade('3.7.1', '3.5.33').plan)).toEqual([
      'downgrade-etcd 3.6.14',
      'downgrade-etcd 3.5.33',
    ]);
  });

  test('keeps under kubeadm the newest etcd that a stop on the way brought', () => {
    const { steps, arrival } = upgrade('1.36', '1.33', { etcd: '3.6.5' });
    expect([...steps.map(({ after }) => after), ...arrival.servers]).toEqual(
      Array(4).fill('3.6.6'),
    );
  });
});

test('a skipped etcd minor is entered from the lowest patch that will do', () => {
  const { findings, recommended, summary } = upgrade('3.5.13', '3.7.1');
  expect(idsOf(findings)).toEqual(['upgrade-one-minor-at-a-time']);
  expect(recommended).toEqual(['3.5.13', '3.5.32', '3.6.11', '3.7.1']);
  expect(summary).toContain('Move to etcd 3.5.32, to 3.6.11, then to 3.7.1.');
});

describe('where no safe way exists', () => {
  test.each([
    [{ from: '1.4', to: '1.5', project: 'cozystack' }, 'no safe way to v1.5.4, but one to v1.6.2.'],
    [{ from: '1.6', to: '1.5', project: 'cozystack' }, 'no safe way to v1.5.4.'],
    [{ from: '1.21', to: '1.23' }, 'no safe way to v1.23.17, but one to v1.24.17.'],
    [{ from: '1.34', to: 'v1.33.5+k3s1', project: 'k3s' }, 'but one to v1.33.13+k3s2.'],
    [{ from: '1.34', to: '1.32', project: 'k3s' }, 'k3s has etcd built in'],
    [{ from: '3.4.45', to: '3.5.12' }, 'no safe way to 3.5.12.'],
  ])('%j says so and offers none', (query, said) => {
    expect(upgradeView(baseline, query)).toMatchObject({
      plan: [],
      summary: expect.stringContaining(said),
    });
  });

  test('a pin that could not be read gets no plan', () => {
    const releases = [
      kubernetesRelease('v1.33.0', '3.6.14-0'),
      kubernetesRelease('v1.34.0', '3.6.14-0', { map: '34: tag(),' }),
    ];
    expect(upgradeView(contextOf({ releases }), { from: '1.33', to: '1.34' })).toMatchObject({
      verdict: 'unknown',
      plan: [],
    });
  });
});

describe('in Markdown and the terminal', () => {
  const asker = { context: baseline, moment: momentOf(baseline), origin: 'https://example.org' };
  const reportOf = (from: string, to: string) =>
    upgradeEndpoint.answer(asker, { from, to }).report?.() as never;

  test('a plan is a checklist whose steps link to the rest of it, and a numbered list', () => {
    const report = reportOf('v1.33.4', 'v1.34.10');
    expect(toMarkdown(report)).toMatch(
      /^- \[ \] \[Set etcd 3\.5\.32\]\(https:\/\/example\.org\/at\/test\/upgrade\?.*override=1/m,
    );
    expect(toTerminal(report)).toMatch(/^2\. Set etcd 3\.5\.32$/m);
  });

  test.each([
    ['3.5.32', '3.6.14', 'upgrade-3-6-v2-data'],
    ['3.6.14', '3.7.1', 'upgrade-3-7-experimental-flags'],
  ])('the note that can stop a start from %s to %s is told', (from, to, id) => {
    for (const print of [toMarkdown, toTerminal]) expect(print(reportOf(from, to))).toContain(id);
  });
});
