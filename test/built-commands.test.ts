// Other tests call commands from the source. These run each as it is built, in a process of its own.
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { createProgram } from '@/lib/cli/program';
import { temporaryFolder } from './support/folders';
import { closeDatabases, Install, QUICKEST } from './support/install';
import { spawned } from './support/product';
import { kubernetesRepository } from './support/world';

const repository = kubernetesRepository();
const clone = repository.checkout('release-1.34');
const exported = join(temporaryFolder(), 'export.ndjson');

/** In this order, since some read what others stored. Each has its exit code and words that it prints. */
const CALLS: [string[], number, string | RegExp][] = [
  [['ingest'], 0, 'published snapshot'],
  [['export', exported], 0, 'exported 2 snapshots'],
  [['import', exported], 0, 'already has every snapshot'],
  [['releases', 'kubernetes'], 0, 'v1.34.2'],
  [['matrix', '--fail-on', 'caution'], 1, 'v1.34.2'],
  [['backports', '--etcd', '3.6.6'], 0, '3.6.6'],
  [['pulls'], 0, /pull request/i],
  [['upgrade', 'v1.34.1', 'v1.34.2'], 0, '3.6.5'],
  [['verdict', '--server', '3.5.12', '--fail-on', 'known-bad'], 1, 'watch-progress-unsupported'],
  [['baseline', temporaryFolder()], 0, 'kubernetes: wrote'],
  [['inspect', clone], 0, '3.6.5-0'],
  [['check', clone, '--base', 'HEAD', '--no-registry', '--json'], 0, '"introduced": []'],
  [['bump', clone, '--to', '3.6.6'], 0, /^\+.*3\.6\.6-0/m],
  [['init', clone], 0, 'projects:'],
];

/** Their own tests start them, or a workflow's step that does. */
const STARTED_ELSEWHERE = ['serve', 'worker', 'publish', 'review', 'scan'];

afterAll(closeDatabases);

it('leaves out no command', () => {
  const tested = [...CALLS.map(([[name]]) => name), ...STARTED_ELSEWHERE];
  const names = createProgram().commands.map((command) => command.name());
  expect(tested.sort()).toEqual(names.sort());
});

it('runs each command', async () => {
  const mirrors = { 'github.com/kubernetes/kubernetes': repository.path };
  const { env } = await Install.create(QUICKEST, { projects: ['kubernetes'], mirrors });
  for (const [args, expected, words] of CALLS) {
    const { code, stdout, stderr } = await spawned(args, env);
    expect.soft(code, `${args[0]}: ${stderr}`).toBe(expected);
    expect.soft(stdout + stderr, args[0]).toMatch(words);
  }
});
