import { expect, test } from 'vitest';
import { k0s } from '@/lib/projects/k0s/k0s';
import { k0sFiles } from '@/lib/projects/k0s/samples.test';
import { FactIndex } from '@/lib/rules/fact-index';
import { bundledFacts, kubernetesRelease } from '@/test/support/contexts';
import { ETCD, goModWith, modulesFrom } from '@/test/support/go-mods';
import { releaseFrom } from '@/test/support/trees';
import { clientCommands, forkSteps, goStep } from './commands';

const index = new FactIndex(bundledFacts(true));
const distribution = releaseFrom(k0s, 'v1.24.12+k0s.1', k0sFiles());
const onGo = (go: string, ...lines: string[]) =>
  modulesFrom({ 'go.mod': goModWith('3.5.16', go, ...lines) });

test("Kubernetes must move to etcd's Go first, which `go get` does by itself elsewhere", () => {
  const tree = kubernetesRelease('release-1.32', '3.5.16-0');
  expect(goStep(index, tree, onGo('1.23.0'), '3.5.33')).toEqual([
    expect.stringMatching(
      /^First move the branch to Go 1.25.0 or later, in .go-version and go.mod:/,
    ),
  ]);
  expect(goStep(index, tree, undefined, '3.5.33')[0]).toContain('unless it is there already');
  expect(goStep(index, tree, onGo('1.25.0'), '3.5.33')).toEqual([]);
  expect(goStep(index, distribution, onGo('1.23.0'), '3.5.33')).toEqual([]);
});

test("a fork of the server's module alone gets a step by hand, and no command", () => {
  const modules = onGo(
    '1.25.0',
    `require ${ETCD}/server/v3 v3.5.16`,
    `replace ${ETCD}/server/v3 => b.org/etcd/server/v3 v3.5.16-b1`,
  );
  expect(clientCommands(index, distribution, modules, '3.5.33')).toEqual([]);
  expect(forkSteps(distribution, modules, '3.5.33')).toMatchObject([
    { path: 'go.mod', what: expect.stringContaining('with b.org/etcd/server/v3') },
  ]);
});
