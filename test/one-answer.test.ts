// The properties that tie every kind of answer together, swept over the bundled data and seeded.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { upgradeEndpoint } from '@/lib/answers/upgrade/endpoint';
import { compareEndpoint } from '@/lib/answers/compare/endpoint';
import { verdictEndpoint } from '@/lib/answers/verdict/endpoint';
import { matrixEndpoint } from '@/lib/answers/matrix/endpoint';
import { remembered, unique, uniqueBy } from '@/lib/domain/collections';
import type { Finding } from '@/lib/domain/finding';
import { serverVersion } from '@/lib/domain/pins';
import type { Release } from '@/lib/domain/release';
import { isOlder, isPrerelease, minorOf } from '@/lib/domain/version';
import { toMarkdown } from '@/lib/document/markdown';
import { toTerminal } from '@/lib/document/terminal';
import { judgeChange } from '@/lib/rules/judge-change';
import { stateOf } from '@/lib/rules/state';
import { affectsVerdict, isKnownBad, worstVerdict } from '@/lib/rules/verdict';
import { ownVerdict, type OwnVerdict } from '@/lib/answers/verdict/own-versions';
import { compare } from '@/lib/answers/compare/compare';
import { momentOf } from '@/lib/answers/moment';
import type { ViewContext } from '@/lib/answers/context';
import type { UpgradeQuery } from '@/lib/answers/upgrade/question';
import { upgradeView, type Upgrade } from '@/lib/answers/upgrade/upgrade';
import { baselineContext, contextOf, idsOf, kubernetesRelease } from './support/contexts';

fc.configureGlobal({ ...fc.readConfigureGlobal(), numRuns: 40 });

const baseline = baselineContext();
const stable = baseline.index.etcdReleases
  .map(({ version }) => version)
  .filter((version) => !isPrerelease(version) && !isOlder(version, '3.3.0'));
const anyEtcd = fc.constantFrom(...stable);

/** Each stable release with the one before it, and each line's newest with the previous line's. */
const neighbours = baseline.projects.flatMap(({ id: project }) =>
  baseline.index.lines(project).flatMap(({ stable: releases, previous, newest }) => [
    ...releases.slice(1).map(({ ref }, at) => ({ project, from: releases[at].ref, to: ref })),
    ...(previous
      ? unique([releases[0] ?? newest, newest]).map(({ ref }) => ({
          project,
          from: previous.newest.ref,
          to: ref,
        }))
      : []),
  ]),
);
const serverOf = (project: string, ref: string) =>
  serverVersion(baseline.index.release(project, ref) as Release);
const rollbacks = neighbours
  .filter(({ project, from, to }) => serverOf(project, from) !== serverOf(project, to))
  .map(({ project, from, to }) => ({ project, from: to, to: from }));
const answers = new Map<string, Upgrade>();
const answerTo = (query: UpgradeQuery): Upgrade =>
  remembered(answers, JSON.stringify(query), () => upgradeView(baseline, query));

/** Most neighbours pin the same versions, and what is asked of their versions alone is asked once. */
const verdicts = new WeakMap<ViewContext, Map<string, OwnVerdict>>();
const verdictOf = (context: ViewContext, query: Parameters<typeof ownVerdict>[1]): OwnVerdict =>
  remembered(
    remembered(verdicts, context, () => new Map()),
    JSON.stringify(query),
    () => ownVerdict(context, query),
  );

const made = new Map<string, Release>();
const NEAR_BOUNDS = [
  '3.4.13',
  '3.4.45',
  '3.5.9',
  '3.5.21',
  '3.5.24',
  '3.5.26',
  '3.5.33',
  '3.6.3',
  '3.6.5',
  '3.6.14',
  '3.7.1',
];

/** Two to four lines of up to three releases, with any etcd and any minimum for an external one. */
const anyLines = fc
  .array(
    fc.array(
      fc.tuple(fc.constantFrom(...NEAR_BOUNDS), fc.constantFrom('3.4.13', '3.5.11', '3.5.24')),
      { minLength: 1, maxLength: 3 },
    ),
    { minLength: 2, maxLength: 4 },
  )
  .map((lines) =>
    lines.map((pins, line) =>
      pins.map(([server, minimum], patch) => {
        const ref = `v1.${30 + line}.${patch}`;
        return remembered(made, ref + server + minimum, () =>
          kubernetesRelease(ref, `${server}-0`, { minimum: `${minimum}-0` }),
        );
      }),
    ),
  );

const ofTheMove = (findings: readonly Finding[]): string[] =>
  findings
    .filter(({ about, id }) => about === 'upgrade' || ['platform-lost', 'shell-lost'].includes(id))
    .map(({ level, message }) => `${level} ${message}`)
    .sort();

function expectOneAnswer(
  context: ViewContext,
  query: { project: string; from: string; to: string },
  answer: Upgrade,
): void {
  const { index } = context;
  const [from, to] = [query.from, query.to].map((ref) =>
    stateOf(index, index.release(query.project, ref) as Release),
  );
  const rules = ofTheMove(answer.findings);
  // `check` prints this very judgement of two work trees.
  expect([query, ofTheMove(judgeChange(index, from, to).introduced)]).toEqual([query, rules]);
  expect([query, ofTheMove(compare(context, query).introduced)]).toEqual([query, rules]);

  const { servers, client, apiserverClients, kubernetes, installer, verdict } = answer.arrival;
  if (to.client === null || servers.includes(null)) return;
  const isUpstream = apiserverClients.length > 0;
  const newest = kubernetes.at(-1) ?? '1.30';
  const typed = servers.map((server) =>
    verdictOf(context, {
      server: server ?? '',
      client: client ?? undefined,
      kubernetes: installer === 'kubeadm' || isUpstream ? newest : minorOf(newest),
      installer: installer ?? undefined,
      upstreamApiserver: isUpstream ? '1' : undefined,
    }),
  );
  const ofClients = (findings: readonly Finding[]) =>
    findings.flatMap(({ about, message }) => (about === 'client' ? message : []));
  if (apiserverClients.length <= 1)
    expect([query, ofClients(typed[0].findings)]).toEqual([
      query,
      ofClients(answer.arrival.findings),
    ]);
  expect([query, worstVerdict(typed.map((each) => each.verdict))]).toEqual([query, verdict]);
}

describe('check, upgrade and Compare agree on a move, and Check on where it arrives', () => {
  test('for all neighbouring releases, and back again where etcd moves', () => {
    expect(neighbours.length).toBeGreaterThan(1000);
    for (const query of [...neighbours, ...rollbacks])
      expectOneAnswer(baseline, query, answerTo(query));
  });

  test('for any two etcd versions', () => {
    fc.assert(
      fc.property(anyEtcd, anyEtcd, (before, after) => {
        fc.pre(before !== after);
        const context = contextOf({
          releases: [
            kubernetesRelease('v1.30.0', `${before}-0`),
            kubernetesRelease('v1.31.0', `${after}-0`),
          ],
        });
        const query = { project: 'kubernetes', from: 'v1.30.0', to: 'v1.31.0' };
        const answer = upgradeView(context, query);
        expectOneAnswer(context, query, answer);
        const rules = ({ findings }: Upgrade) =>
          idsOf(findings.filter(({ about }) => about === 'upgrade'));
        expect(rules(upgradeView(context, { from: before, to: after }))).toEqual(rules(answer));
      }),
    );
  });
});

describe('a fix that is followed', () => {
  test('on any release moves its server and client to versions that are not known-bad', () => {
    for (const query of neighbours) {
      const { servers, client, kubernetes, verdict } = answerTo(query).arrival;
      if (verdict !== 'known-bad') continue;
      const asked = {
        server: servers[0] ?? undefined,
        client: client ?? undefined,
        kubernetes: minorOf(kubernetes.at(-1) ?? '1.30'),
      };
      const fixed = Object.fromEntries(
        verdictOf(baseline, asked).fixes.map(({ role, to }) => [role, to]),
      );
      expect([
        query,
        verdictOf(baseline, { ...asked, ...fixed }).findings.filter(isKnownBad),
      ]).toEqual([query, []]);
    }
  });

  test('on typed versions names no version that is then known-bad', () => {
    fc.assert(
      fc.property(anyLines, anyEtcd, anyEtcd, (lines, server, client) => {
        const context = contextOf({ releases: lines.flat() });
        const asked = { server, client, kubernetes: '1.30' };
        const { fixes, verdict } = ownVerdict(context, asked);
        expect(fixes.length > 0).toBe(verdict === 'known-bad');
        const fixed = { ...asked, ...Object.fromEntries(fixes.map(({ role, to }) => [role, to])) };
        expect(ownVerdict(context, fixed).verdict).not.toBe('known-bad');
      }),
    );
  });

  test("on kube-apiserver's client names a Kubernetes release that clears it and breaks nothing else", () => {
    const anyKubernetes = fc.constantFrom('1.22.0', '1.22.17', '1.23', '1.23.5');
    fc.assert(
      fc.property(fc.constantFrom(...NEAR_BOUNDS), anyKubernetes, (server, kubernetes) => {
        const { fixes } = verdictOf(baseline, { server, kubernetes });
        const fixed = {
          server: fixes.find(({ role }) => role === 'server')?.to ?? server,
          kubernetes: fixes.find(({ role }) => role === 'client')?.kubernetes ?? kubernetes,
        };
        const left = idsOf(verdictOf(baseline, fixed).findings.filter(isKnownBad));
        expect([fixed, left]).toEqual([fixed, []]);
      }),
    );
  });
});

describe('a check that could not be made', () => {
  test('is in the headline of every answer that has one', () => {
    for (const query of neighbours)
      for (const { gaps, summary } of [answerTo(query), compare(baseline, query)])
        expect([query, /Not checked: |not in the data/i.test(summary)]).toEqual([
          query,
          gaps.length > 0,
        ]);
  });

  test('is only a remark where nothing shows that it applies', () => {
    const { verdict, summary } = ownVerdict(baseline, {
      server: '3.6.14',
      kubernetes: '1.35.0-rc.1',
    });
    expect([verdict, summary]).toEqual([
      'ok',
      expect.stringContaining("Not checked: kubeadm's minimum for an external etcd."),
    ]);
  });

  test.each([
    [{ client: 'broken' }, 'The client of v1.34.0 could not be read.'],
    [{ map: '34: tag(),' }, 'A server pin could not be read'],
  ])('makes the answer unknown when it is a version: %j', (pins, reason) => {
    const context = contextOf({
      releases: [
        kubernetesRelease('v1.33.0', '3.6.14-0'),
        kubernetesRelease('v1.34.0', '3.6.14-0', pins),
      ],
    });
    expect(upgradeView(context, { from: '1.33', to: '1.34' })).toMatchObject({
      verdict: 'unknown',
      summary: expect.stringContaining(reason),
      steps: [{ safe: false, complete: false }],
    });
  });
});

describe('Markdown and the terminal carry the findings of the JSON', () => {
  const asker = { context: baseline, moment: momentOf(baseline), origin: 'https://example.org' };
  const textsOf = (answer: ReturnType<typeof upgradeEndpoint.answer>): string[] => {
    const report = answer.report?.();
    return report ? [toMarkdown(report), toTerminal(report)] : [''];
  };
  const expectAllIn = (texts: string[], findings: Finding[]): void => {
    const ids = idsOf(findings.filter(affectsVerdict));
    for (const text of texts) expect(ids.filter((id) => !text.includes(id))).toEqual([]);
  };

  test('for an upgrade and a comparison of neighbouring releases', () => {
    const outcome = (query: UpgradeQuery) =>
      JSON.stringify([answerTo(query).findings, answerTo(query).arrival.findings].map(idsOf));
    for (const query of uniqueBy(neighbours, outcome)) {
      const { findings, arrival } = answerTo(query);
      expectAllIn(textsOf(upgradeEndpoint.answer(asker, query)), [
        ...findings,
        ...arrival.findings,
      ]);
      const { introduced, resolved } = compare(baseline, query);
      expectAllIn(textsOf(compareEndpoint.answer(asker, query)), [...introduced, ...resolved]);
    }
  });

  test('for typed versions', () => {
    fc.assert(
      fc.property(anyEtcd, anyEtcd, (server, client) =>
        expectAllIn(
          textsOf(verdictEndpoint.answer(asker, { server, client })),
          ownVerdict(baseline, { server, client }).findings,
        ),
      ),
    );
  });

  test.each(baseline.projects.map(({ id }) => id))(
    'for the hazards in the matrix of %s',
    async (project) => {
      const answer = matrixEndpoint.answer(asker, { project });
      const { rows } = (await answer.json()) as {
        rows: { line: string; hazard: { fromLine: string } | null }[];
      };
      const hazards = rows.flatMap(({ line, hazard }) =>
        hazard ? `${hazard.fromLine} → ${line}` : [],
      );
      for (const text of textsOf(answer))
        expect(
          [...text.matchAll(/^Upgrade \[?([\d.]+ → [\d.]+)/gm)].map(([, step]) => step),
        ).toEqual(hazards);
    },
  );
});
