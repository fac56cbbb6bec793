import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { costSentence } from '@/lib/answers/shared/client-cost';
import { noFacts } from '@/lib/domain/fact-keys';
import { compareGo, packGoMods, unpackGoMods } from '@/lib/domain/go-mod';
import { FactIndex } from '@/lib/rules/fact-index';
import { bundledFacts } from '@/test/support/contexts';
import { GRPC } from '@/test/support/etcd-sources';
import { ETCD, goModWith, modulesFrom } from '@/test/support/go-mods';
import { clientCost, keptFor } from './cost';

const tag = (modules: Record<string, Record<string, string>>) =>
  new Map(Object.entries(modules).map(([name, each]) => [name, new Map(Object.entries(each))]));

const TAGS = new Map([
  ['3.5.1', tag({ 'client/v3': { go: '1.16' } })],
  ['3.5.2', tag({ 'client/v3': { go: '1.20' } })],
  [
    '3.6.1',
    tag({
      'client/v3': {
        go: '1.23.0',
        [GRPC]: '1.70.0',
        'a.org/tests': '1.0.0',
        'a.org/gone': '1.0.0',
      },
      'server/v3': { go: '1.23.0', 'a.org/store': '1.0.0' },
    }),
  ],
  [
    '3.6.2',
    tag({
      'api/v3': { go: '1.24.0', [GRPC]: '1.79.0' },
      'client/v3': { go: '1.24.0', [GRPC]: '1.80.0', 'a.org/tests': '1.1.0', 'a.org/new': '0.1.0' },
      'server/v3': { go: '1.25.0', 'a.org/store': '1.10.0' },
    }),
  ],
]);
const index = new FactIndex({ ...noFacts(), etcdGoMods: packGoMods(TAGS) });

const OLD_GRPC = `require ${GRPC} v1.72.1`;
const STORE = 'require a.org/store v1.9.0 // indirect';
const SERVER = `require ${ETCD}/server/v3 v3.6.1 // indirect`;

const costOf = (goMod: string, to = '3.6.2', files = {}) =>
  clientCost(index, modulesFrom({ 'go.mod': goMod, ...files }), to);
const needsOf = (...lines: string[]) => costOf(goModWith('3.6.1', '1.24.0', ...lines)).needs;
const grpcIn = (...lines: string[]) => needsOf(...lines)?.modules.find(({ path }) => path === GRPC);

describe('a cost', () => {
  test('has the highest version that a module requires, and only what etcd did not require before as new', () => {
    expect(needsOf(OLD_GRPC, STORE)).toMatchObject({
      go: null,
      modules: [
        { path: 'a.org/new', from: null, to: '0.1.0' },
        { path: GRPC, from: '1.72.1', to: '1.80.0' },
      ],
    });
  });

  test('covers each etcd module that go.mod requires', () => {
    expect(needsOf(STORE, SERVER)).toMatchObject({
      go: { from: '1.24.0', to: '1.25.0' },
      modules: [{ path: 'a.org/new' }, { path: 'a.org/store', from: '1.9.0', to: '1.10.0' }],
    });
  });

  test('leaves out a module that is new enough', () => {
    expect(grpcIn(`require ${GRPC} v1.80.0`)).toBeUndefined();
    expect(grpcIn(OLD_GRPC, `require ${GRPC} v1.81.0`)).toBeUndefined();
    expect(grpcIn(OLD_GRPC, `replace ${GRPC} => ${GRPC} v1.81.0`)).toBeUndefined();
  });

  test('ignores a requirement on an excluded version', () => {
    expect(grpcIn(OLD_GRPC, `exclude ${GRPC} v1.80.0`)?.to).toBe('1.79.0');
  });

  test.each([
    [`${GRPC} => ${GRPC} v1.60.0`, '1.60.0', `${GRPC} v1.60.0`],
    [`${GRPC} => b.org/grpc v9.0.0`, '1.72.1', 'b.org/grpc v9.0.0'],
    [`${GRPC} => ./grpc`, '1.72.1', './grpc'],
    [`${GRPC} v1.72.1 => b.org/grpc v9.0.0`, '1.72.1', null],
  ])('says whether "replace %s" holds a module back', (replace, from, replacedBy) => {
    expect(grpcIn(OLD_GRPC, `replace ${replace}`)).toMatchObject({ from, replacedBy });
  });

  test('marks the modules that Kubernetes lists', () => {
    const spec = { unwantedModules: { 'a.org/new': 'why' }, pinnedModules: { [GRPC]: {} } };
    const cost = costOf(goModWith('3.6.1', '1.23.0', OLD_GRPC), '3.6.2', {
      'hack/pin-dependency.sh': '',
      'hack/unwanted-dependencies.json': JSON.stringify({ spec }),
    });
    expect(cost.needs?.modules.map(({ listedAs }) => listedAs)).toEqual(['unwanted', 'pinned']);
    expect(costSentence(cost)).toBe(
      'Client 3.6.2 needs Go 1.24.0 (go.mod has 1.23.0), raises at least 1 module (gRPC 1.72.1 → 1.80.0) and may add 1 module that etcd newly requires; hack/unwanted-dependencies.json lists 2.',
    );
  });

  test('asks for no Go where the line of a dependency was only advice', () => {
    expect(costOf(goModWith('3.5.1', '1.17'), '3.5.2').needs).toEqual({ go: null, modules: [] });
  });
});

test('a language version comes before its candidates and its first release', () => {
  const ordered = ['1.9', '1.21', '1.21beta1', '1.21rc2', '1.21rc10', '1.21.0', '1.21.10', '1.22'];
  expect(ordered.toReversed().sort(compareGo)).toEqual(ordered);
});

describe('a cost is unknown, with its cause, for', () => {
  const on = (...lines: string[]): string => goModWith('3.6.1', '1.24.0', ...lines);
  test.each([
    ['a fork', on(`replace ${ETCD}/api/v3 => b.org/etcd/api/v3 v3.6.1-b1`), 'with b.org/etcd'],
    ['a local copy', on(`replace ${ETCD}/client/v3 => ../etcd`), 'with ../etcd'],
    ['a commit', goModWith('3.6.1-0.20250101000000-0123456789ab', '1.24'), 'at a commit'],
    ['an open block', on('require ('), 'go.mod:11 does not parse'],
    ['a branch for a version', on('require a.org/b main'), 'not a module and a version'],
    ['a path with a command in it', on(`require "${ETCD}/$(id)" v3.6.1`), 'not a module'],
    ['two go lines', on('go 1.25'), 'one Go version'],
    ['an etcd that was not read', goModWith('3.6.0', '1.24'), 'etcd 3.6.0 are not in the data'],
    ['an etcd of one module', `module a.org/b\nrequire ${ETCD} v0.5.0`, '3.5 or later'],
  ])('%s', (_, goMod, cause) => {
    expect(costOf(goMod)).toMatchObject({ needs: null, problem: expect.stringContaining(cause) });
  });

  test('a step back, a missing go.mod and a list that does not parse', () => {
    const files = { 'hack/pin-dependency.sh': '', 'hack/unwanted-dependencies.json': '{' };
    expect(
      [
        costOf(goModWith('3.6.2', '1.24.0'), '3.6.1'),
        clientCost(index, undefined, '3.6.2'),
        costOf(on(), '3.6.2', files),
      ].map(costSentence),
    ).toEqual([
      expect.stringMatching(/not known: .* would go back from 3.6.2/),
      expect.stringMatching(/not known: the line's go.mod is not in the data/),
      expect.stringMatching(/not known: hack.* could not be read/),
    ]);
  });
});

test("etcd's tags come back whole from their differences", () => {
  expect(unpackGoMods(packGoMods(TAGS))).toEqual(TAGS);
});

describe('with the bundled tags', () => {
  const bundled = new FactIndex(bundledFacts(true));
  const patches = bundled.newerPatches('3.6.4').map(({ version }) => version);

  test('the stored part of a go.mod gives the costs of the whole, and no others', () => {
    const known = patches.flatMap((each) => [
      ...(bundled.etcdRequirements(each)?.get('server/v3') ?? []),
    ]);
    const lines = known.flatMap(([path, version]) =>
      path === 'go' ? [] : `require ${path} v${version}`,
    );
    fc.assert(
      fc.property(fc.uniqueArray(fc.constantFrom(...lines), { maxLength: 40 }), (some) => {
        const goMod = goModWith('3.6.4', '1.24.0', `require ${ETCD}/server/v3 v3.6.4`, ...some);
        const whole = modulesFrom({ 'go.mod': goMod });
        const part = keptFor(bundled, whole, patches);
        for (const to of patches)
          expect(clientCost(bundled, part, to)).toEqual(clientCost(bundled, whole, to));
        expect(clientCost(bundled, whole, '3.7.1').problem).toBeNull();
        expect(clientCost(bundled, part, '3.7.1').needs).toBeNull();
      }),
      { seed: 1, numRuns: 20 },
    );
  });

  test("a late patch needs a newer Go and gRPC than Kubernetes' branch has", () => {
    const modules = modulesFrom({ 'go.mod': goModWith('3.6.4', '1.24.0', OLD_GRPC) });
    expect(costSentence(clientCost(bundled, modules, '3.6.14'))).toBe(
      'Client 3.6.14 needs Go 1.25.0 (go.mod has 1.24.0) and raises at least 1 module (gRPC 1.72.1 → 1.82.1).',
    );
  });
});
