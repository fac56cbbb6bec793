import fc from 'fast-check';
import { marked } from 'marked';
import { describe, expect, test } from 'vitest';
import { projectIn, type ViewContext } from '@/lib/answers/context';
import type { Signature } from '@/lib/document/report';
import type { Facts } from '@/lib/domain/facts';
import { bumped, movesTo } from '@/lib/rules/bump';
import {
  baselineContext,
  bundledFacts,
  contextOf,
  kubernetesRelease,
} from '@/test/support/contexts';
import { modulesFrom } from '@/test/support/go-mods';
import { kubernetesPull } from '@/test/support/pulls';
import { backportsView } from '../backports';
import type { BackportsQuery } from '../schema';
import type { Proposal } from './moves';
import { pullRequestsOf } from './of-plan';
import { pullRequestText, type PullRequestText } from './text';

const SIGNED = {
  provenance: 'etcd-skew · today',
  permalink: 'https://skew.example/at/1/backports',
};

function textsIn(
  context: ViewContext,
  query: BackportsQuery,
  signature: Signature = SIGNED,
): PullRequestText[] {
  const line = backportsView(context, query).lines.find(({ plan }) => plan);
  return line ? pullRequestsOf(context, projectIn(context, query.project), line, signature) : [];
}

/** Kubernetes 1.35 on etcd 3.6.6, with a master that has this server. */
function lineWith(master: string, facts: Partial<Facts> = {}): ViewContext {
  const development = kubernetesRelease('release-1.36', master, { client: '3.6.14' });
  const releases = [
    ...['v1.35.0', 'release-1.35'].map((ref) => kubernetesRelease(ref, '3.6.6-0')),
    { ...development, ref: 'master' },
  ];
  return contextOf({ releases, ...facts });
}

const bodyIn = (context: ViewContext, signature?: Signature): string =>
  textsIn(context, { etcd: '3.6.14', lines: '1.35' }, signature)[0]?.body ?? '';

/** As Prow finds them. */
const releaseNote = (body: string): string | undefined =>
  /```release-note(.+?)```/s.exec(body)?.[1]?.trim();
const NOTE =
  /^Updated the default etcd version to v3.6.14. This fixes (?:CVE-[\d-]+(?:, | and )?)+\.$/;
const commands = (body: string): string[] => body.match(/^\/.*/gm) ?? [];

describe('the pull request of a Kubernetes release branch', () => {
  test('has its title, kind, grounds, release note and permalink', () => {
    const [text] = textsIn(lineWith('3.7.1-0'), { etcd: '3.6.14', lines: '1.35' });
    const body = text?.body ?? '';
    expect(text?.title).toBe('[release-1.35] Bump etcd to v3.6.14');
    expect(commands(body)).toEqual(['/kind bug']);
    expect(body).toContain('Updates the etcd server from 3.6.6 to 3.6.14, released on 23 Jul 2026');
    expect(body).toMatch(/eligible for a patch release, as it is a security fix/);
    expect(body).toContain('[CVE-2026-73500](');
    expect(body).toContain('This is not a cherry-pick, as `master` is on etcd 3.7.');
    expect(body).toContain(`[permalink](${SIGNED.permalink})`);
    expect(releaseNote(body)).toMatch(NOTE);
  });

  test('is for the release branch once the schedule says that the line is out', () => {
    const titleOn = (day: string): string | undefined =>
      textsIn({ ...baselineContext(), day }, { etcd: '3.7.1' })[0]?.title;
    expect(titleOn('2026-08-23')).toBe('Bump etcd to v3.7.1');
    expect(titleOn('2026-10-01')).toBe('[release-1.37] Bump etcd to v3.7.1');
  });

  test('names the promotion and the bump on master that must merge first', () => {
    const promotions = [{ tag: '3.6.14-0', digest: `sha256:${'a'.repeat(64)}`, pull: 9119 }];
    const pulls = [{ ...kubernetesPull(7, '1.36', '3.6.8', '3.6.14'), branch: 'master' }];
    expect(bodyIn(lineWith('3.6.8-0', { promotions, pulls }))).toContain(
      '**Must merge first:** the promotion of `registry.k8s.io/etcd:3.6.14-0` in kubernetes/k8s.io ([PR 9119](https://redirect.github.com/kubernetes/k8s.io/pull/9119)); the same bump on `master`, which has 3.6.8 ([PR 7](https://redirect.github.com/kubernetes/kubernetes/pull/7)).',
    );
  });

  test('claims no more than the data shows', () => {
    const context = lineWith('3.6.14-0', { advisories: [] });
    const unsigned = { ...SIGNED, permalink: null };
    const [text] = textsIn(context, { etcd: '3.6.14', lines: '1.35' }, unsigned);
    expect(text?.body).not.toMatch(/eligible|permalink|tested/i);
    expect(text?.body).toContain(
      'Not checked: whether `registry.k8s.io/etcd:3.6.14-0` can be pulled',
    );
    expect(commands(text?.body ?? '')).toEqual(['/kind dependency']);
    expect(text?.toAdd).toContain('no reason that makes this eligible');
  });

  test('says what is lost, gives the client its own, and calls nothing eligible on an ended line', () => {
    const [server, client] = textsIn(baselineContext(), { lines: '1.23' });
    expect(server?.body).toContain(
      '**New problems:** lost linux/arm and windows/amd64; lost /bin/sh.',
    );
    expect(server?.body).toContain(
      'It would need an exception, as 1.23 has reached its end of life.',
    );
    expect(server?.body).not.toContain('eligible');
    expect(client?.title).toBe('[release-1.23] Bump the etcd client to v3.5.1');
    expect(releaseNote(client?.body ?? '')).toBe('Updated the etcd client library to v3.5.1.');
  });

  const proposed = (
    to: string,
    raisesMinimum = false,
    more: Partial<Proposal> = {},
  ): PullRequestText | null => {
    const context = lineWith('3.7.1-0');
    const before = kubernetesRelease('v1.33.4', '3.5.21-0', { minimum: '3.5.11-0' });
    const servers = movesTo(before, { prefix: '', version: to, suffix: '' });
    const after = { ...before, ...bumped(before, { servers, client: null, raisesMinimum }) };
    const place = {
      releaseLine: '1.33',
      hasEnded: false,
      development: undefined,
      newerLines: [],
      freeze: null,
      modules: undefined,
    };
    const project = projectIn(context, 'kubernetes');
    return pullRequestText(context.index, { ...place, project, before, after, ...more }, SIGNED);
  };

  test('calls a downgrade a downgrade, and tells of a freeze', () => {
    const text = proposed('3.5.20', false, { freeze: 'A code freeze may apply.' });
    expect(text?.title).toBe('[release-1.33] Downgrade etcd to v3.5.20');
    expect(text?.body).toMatch(
      /Downgrades the etcd server.*- A code freeze may apply.*Downgraded/s,
    );
  });

  test('does not call a go.mod that it cannot read free of faults', () => {
    const body = proposed('3.5.22', false, {
      modules: modulesFrom({ 'go.mod': 'require (' }),
    })?.body;
    expect(body).not.toContain('No new fault');
    expect(body).toMatch(/Not checked: .*go.mod:1 does not parse/);
  });

  test('names every CVE that it clears, in the list and in the release note', () => {
    const context = baselineContext();
    const { plan } =
      backportsView(context, { lines: '1.35' }).lines.find((each) => each.plan) ?? {};
    const cves = plan?.clears.flatMap(({ id }) => context.index.advisory(id)?.aliases ?? []);
    const [list, note] = (textsIn(context, { lines: '1.35' })[0]?.body ?? '').split(
      '```release-note',
    );
    const named = (text = ''): string[] => [...new Set(text.match(/CVE-\d+-\d+/g))].sort();
    expect(named(note)).toEqual(expect.arrayContaining(named(cves?.join())));
    expect(named(note).length).toBeGreaterThan(2);
    expect(named(list)).toEqual(named(note));
  });

  test('names the newer line that it would overtake', () => {
    expect(bodyIn(baselineContext())).toMatch(
      /Must merge first:.*the same bump on `release-1.36`, which had 3.6.8 in `v1.36.3`/,
    );
  });

  test('agrees with its plan that an ended line needs an exception', () => {
    const context = { ...baselineContext(), day: '2026-12-31' };
    const { plan } =
      backportsView(context, { lines: '1.34' }).lines.find((each) => each.plan) ?? {};
    const eligibility = 'It would need an exception, as 1.34 has reached its end of life.';
    expect(plan).toMatchObject({ isEligible: false, eligibility });
    expect(textsIn(context, { lines: '1.34' })[0]?.body).toContain(eligibility);
  });

  test('asks for action if it raises the minimum for an external etcd', () => {
    expect(releaseNote(proposed('3.5.24', true)?.body ?? '')).toBe(
      'Updated the default etcd version to v3.5.24. Action required: kubeadm now refuses an external etcd below v3.5.24.',
    );
  });

  test("says of an entry of kubeadm's map only what stays open in that entry", () => {
    const map = '33: "3.5.21-0",\n34: "3.6.4-0",';
    const context = contextOf({ releases: [kubernetesRelease('v1.34.1', '3.6.4-0', { map })] });
    const [text] = textsIn(context, { etcd: '3.5.24' });
    const stillOpen = /Still open.*/.exec(text?.body ?? '')?.[0];
    expect(text?.title).toBe("[release-1.34] Bump etcd to v3.5.24 in kubeadm's map");
    expect(text?.body).toContain('Defragmenting');
    expect(stillOpen).toContain('CVE-2026-73500');
    expect(stillOpen).not.toContain('Defragmenting');
  });

  test('is not called eligible on another etcd minor, and is not written if nothing moves', () => {
    expect(proposed('3.6.14')?.body).toContain('as a release branch stays on its etcd minor');
    expect(proposed('3.5.21')).toBeNull();
  });
});

test.each([
  ['talos', 'feat: update etcd to v3.6.14', '## Why? (reasoning)'],
  ['cozystack', 'chore(etcd): bump etcd to v3.6.14', '```release-note\nchore(etcd): '],
  ['kops', 'Update etcd to v3.6.14 and v3.5.33', '**Special notes for your reviewer**:'],
])('%s gets one pull request, in its own form', (project, title, part) => {
  const texts = textsIn(baselineContext(), { project });
  expect(texts.map((text) => text.title)).toEqual([title]);
  expect(texts[0]?.body).toContain(part);
  expect(texts[0]?.body).not.toContain('eligible');
});

test('text from the data mentions nobody, links no issue, and commands nothing', () => {
  const pieces = [
    ...['@ahrtr', 'Fixes #12', 'closes kubernetes/kubernetes#12', 'GH-12', '<!--', '<img src=x>'],
    ...['https://github.com/kubernetes/kubernetes/issues/12', '[x](https://evil.example)'],
    ...[
      '\n/close\n',
      '\r/approve',
      '\u2028/hold',
      '```release-note',
      '```',
      '`',
      '\\',
      ' ',
      'Release note**:',
    ],
  ];
  const hostile = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 6 });
  const check = (words: string[]): void => {
    const text = words.join('');
    const advisories = bundledFacts(false).advisories.map((each) => ({
      ...each,
      title: text,
      condition: text,
    }));
    const body = bodyIn(lineWith('3.7.1-0', { advisories }), { ...SIGNED, provenance: text });
    expect(commands(body)).toEqual(['/kind bug']);
    expect(releaseNote(body)).toMatch(NOTE);
    const live = marked.parse(body, { async: false }).replace(/<code.*?<\/code>/gs, '');
    expect(live).not.toMatch(
      /<img|<!--|href="https:\/\/(?:evil|github\.com\/[^"]*\/(?:issues|pull)\/)/,
    );
    expect(live.replace(/<[^>]*>|&#\d+;/g, '')).not.toMatch(/@\w|#\d|GH-\d/);
  };
  fc.assert(fc.property(hostile, check), { seed: 1, numRuns: 60 });
});
