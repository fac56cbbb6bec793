import { expect, test } from 'vitest';
import { toTerminal } from '@/lib/document/terminal';
import { shorten } from '@/lib/document/shorten';
import { clientPin, serverPin, serverVersion } from '@/lib/domain/pins';
import { bumped } from '@/lib/rules/bump';
import {
  baselineContext,
  bundledFacts,
  contextOf,
  kubernetesRelease,
} from '@/test/support/contexts';
import { GRPC } from '@/test/support/etcd-sources';
import { ETCD, goModWith, modulesFrom } from '@/test/support/go-mods';
import { backportsView } from './backports';
import { backportsDocument } from './document';

function planFor(client: string, server: string, etcd: string) {
  const { etcdBuilds, etcdGoMods } = bundledFacts(true);
  const goMod = goModWith(client, '1.24.0', `require ${GRPC} v1.38.0`);
  const context = contextOf({
    ...{ etcdBuilds, etcdGoMods, lineModules: [modulesFrom({ 'go.mod': goMod })] },
    releases: ['v1.34.0', 'release-1.34'].map((ref) =>
      kubernetesRelease(ref, `${server}-0`, { client }),
    ),
  });
  const view = backportsView(context, { etcd, lines: '1.34' });
  const text = toTerminal(shorten(backportsDocument(context, 'Kubernetes', view)));
  return { plan: view.lines[0]?.plan, text };
}

test("names the lowest client with the fix and its cost, beside the server's version and its cost", () => {
  const { plan, text } = planFor('3.5.0', '3.5.13', '3.5.33');
  expect(plan?.clientPlan).toMatchObject({
    advice: '3.5.1 is the lowest client to take for the fix, and 3.5.33 matches the server.',
    costs: [
      { to: '3.5.1', needs: { go: null } },
      { to: '3.5.33', needs: { go: { to: '1.25.0' } } },
    ],
  });
  expect(text).toMatch(/Client 3.5.1 requires no newer Go.*\s+Client 3.5.33 needs Go 1.25.0/);
});

test('says that the client can stay only where no client code changed', () => {
  expect(planFor('3.6.5', '3.6.5', '3.6.7').plan?.clientPlan?.advice).toBe(
    'The client can stay on 3.6.5: no client code changed up to 3.6.7.',
  );
  expect(planFor('3.6.4', '3.6.4', '3.6.14').plan?.clientPlan).toMatchObject({
    advice: 'This plan leaves the client on 3.6.4. Client code changed up to 3.6.14.',
    costs: [{ to: '3.6.14', needs: { go: { from: '1.24.0', to: '1.25.0' } } }],
  });
});

test("offers no client of the server's minor to a branch whose client is on another", () => {
  expect(planFor('3.5.21', '3.6.4', '3.6.14').plan?.clientPlan).toBeNull();
});

test('gives a distribution no command and an unknown cost where its go.mod is not in the data', () => {
  const planOf = (project: string, lines: string) =>
    backportsView(baselineContext(), { project, lines, etcd: '3.6.14' }).lines.find(
      ({ line }) => line === lines,
    )?.plan;
  expect(planOf('talos', '1.12')).toMatchObject({
    commands: [],
    notes: expect.arrayContaining([expect.stringContaining('--client --to 3.6.14')]),
    clientPlan: { costs: [{ needs: null, problem: "the line's go.mod is not in the data" }] },
  });
});

test('moves the server and the client of one go.mod to one version that is not known-bad', () => {
  const context = baselineContext();
  const advisory = context.index.advisories.find(
    ({ appliesTo, ranges }) =>
      appliesTo === 'client' && ranges.some(({ fixed }) => fixed === '3.5.1'),
  )?.id;
  const goMod = goModWith('3.5.0', '1.16', `require ${ETCD}/server/v3 v3.5.0`);
  const tag = kubernetesRelease('v1.34.0', '3.5.0-0');
  const pins = [clientPin(tag), serverPin(tag)].flatMap((pin) =>
    pin ? { ...pin, path: 'go.mod' } : [],
  );
  const lineModules = [modulesFrom({ 'go.mod': goMod }, { project: 'kubernetes', ref: tag.ref })];
  const tree = { ...tag, pins };
  for (const query of [{}, { advisory }]) {
    const view = backportsView(contextOf({ releases: [tree], lineModules }), {
      ...query,
      lines: '1.34',
    });
    const { plan, recommended } = view.lines[0] ?? {};
    expect([plan?.servers, plan?.client]).toEqual([[recommended], recommended]);
    expect(plan?.notes.join()).not.toContain('still known-bad');
  }
  expect(serverVersion(bumped(tree, { servers: [], client: '3.5.33' }))).toBe('3.5.33');
});
