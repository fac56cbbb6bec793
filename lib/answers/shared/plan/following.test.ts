// Plans are followed as a user would follow them: through the product's own questions.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { uniqueBy } from '@/lib/domain/collections';
import type { Finding } from '@/lib/domain/finding';
import { acceptedVersions } from '@/lib/domain/installer-pins';
import { serverPins } from '@/lib/domain/pins';
import type { Release } from '@/lib/domain/release';
import { minorsOffered } from '@/lib/rules/plan/cluster';
import { affectsVerdict, isKnownBad } from '@/lib/rules/verdict';
import { ownVerdict } from '@/lib/answers/verdict/own-versions';
import type { ViewContext } from '@/lib/answers/context';
import { upgradeQuerySchema, type UpgradeQuery } from '@/lib/answers/upgrade/question';
import { upgradeView, type Upgrade } from '@/lib/answers/upgrade/upgrade';
import { baselineContext, contextOf, idsOf, kubernetesRelease } from '@/test/support/contexts';
import { movesOf, outline } from '@/test/support/steps';
import type { PlanStep } from './plan';

const baseline = baselineContext();
const { index } = baseline;
const ETCD = [
  '3.4.13',
  '3.4.45',
  '3.5.9',
  '3.5.21',
  '3.5.26',
  '3.5.32',
  '3.5.33',
  '3.6.3',
  '3.6.5',
  '3.6.14',
  '3.7.1',
];
const anyEtcd = fc.constantFrom(...ETCD);
const RUNS = { numRuns: 60 };

const askAt = (context: ViewContext, path: string): Upgrade =>
  upgradeView(
    context,
    upgradeQuerySchema.parse(Object.fromEntries(new URL(path, 'http://x').searchParams)),
  );

const stoppers = (findings: readonly Finding[]): string[] =>
  idsOf(
    findings.filter(
      (each) => isKnownBad(each) && (each.about === 'upgrade' || !index.advisory(each.id)),
    ),
  );

/** Judges the etcd of each step on its own, and asks again from where the step leaves the cluster. */
function expectSound(
  context: ViewContext,
  project: string,
  start: string | null,
  plan: PlanStep[],
  first?: Upgrade,
) {
  const moves = movesOf(plan);
  for (const [at, step] of moves.entries()) {
    const { action, release, etcd, override, clears, path } = step;
    const label = `${project} ${outline(plan).join(', ')}, at step ${at + 1}`;
    const before = moves[at - 1]?.etcd ?? start;
    const move =
      before && etcd && before !== etcd
        ? upgradeView(context, { from: before, to: etcd }).findings
        : [];
    const waived = action === 'downgrade-etcd' ? ['downgrade-one-minor-at-a-time'] : [];
    expect(stoppers(move), label).toEqual(waived);

    const listed = release && acceptedVersions(context.index.release(project, release) as Release);
    if (action !== 'upgrade' && override && listed) expect(listed, label).toContain(etcd);
    if (override) expect(context.index.project(project)?.packaging, label).not.toBe('embedded');
    const left = idsOf(ownVerdict(context, { server: etcd ?? '' }).findings);
    expect(
      clears.filter((id) => left.includes(id)),
      label,
    ).toEqual([]);

    expect(path === null, label).toBe(at === moves.length - 1);
    if (!path) continue;
    const again = askAt(context, path);
    expect(outline(again.plan), label).toEqual(outline(moves.slice(at + 1)));
    // A rule that it avoids is clear of the rest of the plan, and nothing new stops the cluster.
    const rules = again.findings.filter((each) => each.about === 'upgrade' && affectsVerdict(each));
    if (step.action === 'set-etcd')
      expect(
        idsOf(rules).filter((id) => clears.includes(id)),
        label,
      ).toEqual([]);
    if (first && stoppers(first.findings).length === 0)
      expect(stoppers(again.findings), label).toEqual([]);
  }
}

function follow(context: ViewContext, query: UpgradeQuery): Upgrade {
  const answer = upgradeView(context, query);
  const last = answer.plan.at(-1);
  expect(answer.summary.includes('no safe way'), JSON.stringify(query)).toBe(!last);
  if (!last) return answer;
  expect(last.release ?? last.etcd).toBe(answer.to);
  expectSound(context, answer.project, query.etcd ?? answer.steps[0].before, answer.plan, answer);
  return answer;
}

const pinsOf = (release: Release) =>
  serverPins(release)
    .map(({ version }) => version)
    .join();

describe.each(index.projects.map(({ id }) => id))('a plan for %s can be followed', (project) => {
  const lines = index.lines(project).filter(({ stable }) => stable.length > 0);
  const starts = lines.flatMap(({ stable }) => uniqueBy(stable, pinsOf));

  test('from each release with an etcd of its own, to the newest of its line and of each neighbour', () => {
    const plans = starts.flatMap((start) => {
      const at = lines.findIndex(({ name }) => name === start.line);
      return lines
        .slice(Math.max(at - 1, 0), at + 2)
        .filter(({ newest }) => newest !== start)
        .map(({ newest }) => follow(baseline, { project, from: start.ref, to: newest.ref }).plan);
    });
    expect(plans.some((plan) => plan.length > 0)).toBe(true);
  });

  test('between any two releases, with any etcd and Kubernetes', () => {
    const anyRelease = fc.constantFrom(...lines.slice(-8).flatMap(({ stable }) => stable));
    const owned = fc.constantFrom({}, { override: '1' }, { external: '1' });
    fc.assert(
      fc.property(
        anyRelease,
        anyRelease,
        fc.option(anyEtcd),
        owned,
        fc.nat(),
        (from, to, etcd, how, pick) => {
          fc.pre(from !== to);
          const minorOf = (release: Release) =>
            minorsOffered(release)?.at(-1 - (pick % 2)) ?? minorsOffered(release)?.at(-1);
          const minors = ['kops', 'kubespray'].includes(project) && {
            kubernetes: minorOf(from),
            toKubernetes: minorOf(to),
          };
          const query = {
            project,
            from: from.ref,
            to: to.ref,
            ...(etcd && { etcd, ...how }),
            ...minors,
          } as UpgradeQuery;
          try {
            follow(baseline, query);
          } catch (error) {
            if (!/cannot be set/.test(String(error))) throw error;
          }
        },
      ),
      { numRuns: 25 },
    );
  });
});

test('a plan between two etcd versions can be followed, and on the way up breaks no rule at all', () => {
  fc.assert(
    fc.property(anyEtcd, anyEtcd, (from, to) => {
      fc.pre(from !== to);
      const { plan, rollback } = follow(baseline, { from, to });
      if (!rollback) expect(plan.filter(({ text }) => text.includes('Caution:'))).toEqual([]);
    }),
    RUNS,
  );
});

test('a plan over any pins and minimums can be followed', () => {
  const anyPins = fc.tuple(anyEtcd, fc.constantFrom('3.4.13', '3.5.11', '3.5.24'));
  const anyLines = fc.array(fc.array(anyPins, { minLength: 1, maxLength: 2 }), {
    minLength: 2,
    maxLength: 3,
  });
  fc.assert(
    fc.property(anyLines, anyEtcd, fc.constantFrom('0', '1'), (lines, etcd, external) => {
      const releases = lines.flatMap((pins, line) =>
        pins.map(([server, minimum], patch) =>
          kubernetesRelease(`v1.${30 + line}.${patch}`, `${server}-0`, {
            minimum: `${minimum}-0`,
            client: '3.6.14',
          }),
        ),
      );
      follow(contextOf({ releases }), {
        from: 'v1.30.0',
        to: releases.at(-1)?.ref ?? '',
        etcd,
        external,
      });
    }),
    { numRuns: 30 },
  );
});

test('a remedy can be followed, ends supported and sound, and is the same when asked for again', () => {
  const anyKubernetes = fc.constantFrom(
    ...index
      .lines('kubernetes')
      .slice(-12, -1)
      .map(({ stable }) => stable[0].ref),
  );
  fc.assert(
    fc.property(
      anyEtcd,
      anyKubernetes,
      fc.constantFrom('kubeadm', 'external', undefined),
      (server, kubernetes, installer) => {
        const ask = (etcd: string | null, release: string | null) =>
          ownVerdict(baseline, {
            server: etcd ?? '',
            kubernetes: release ?? kubernetes,
            installer,
          });
        const { plan, verdict, summary } = ask(server, kubernetes);
        const moves = movesOf(plan);
        expect(summary.includes('no safe way')).toBe(moves.length === 0 && verdict === 'known-bad');
        if (moves.length === 0) return;
        expectSound(baseline, 'kubernetes', server, plan);
        const [first, last] = [moves[0], moves.at(-1) as PlanStep];
        expect(ask(last.etcd, last.release)).toMatchObject({ verdict: 'ok', plan: [] });
        if (installer) expect(last.release).toMatch(/^v1\.3[456]\./);
        const next = ask(first.etcd, first.release);
        if (next.plan.length > 0)
          expect(movesOf(next.plan).at(-1)).toMatchObject({
            release: last.release,
            etcd: last.etcd,
          });
      },
    ),
    RUNS,
  );
});
