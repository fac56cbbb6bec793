import { join } from 'node:path';
import { z } from 'zod';
import { PACKAGE_ROOT } from '@/lib/config/package-root';
import { temporaryFolder } from '@/test/support/folders';
import { TestRepository, type Files } from '@/test/support/git';
import { median, repeated, run, timed } from './support/measure';
import { PIN_PATHS, pinFiles } from './support/pin-files';
import { against, type Result } from './support/results';

const FILES = 25_000;
const ROUNDS = 11;
const [BASE, HEAD] = ['release-1.34', 'bump'];

const answerSchema = z.object({
  ms: z.number(),
  servers: z.tuple([z.literal('3.6.4'), z.literal('3.6.5')]),
});

function pullRequest(): string {
  const tree: Files = {};
  const tops = ['cmd', 'pkg', 'test', 'vendor', 'staging/src/k8s.io'];
  for (let at = 0; at < FILES; at++)
    tree[`${tops[at % 5] ?? ''}/area-${at % 41}/part-${at % 23}/file-${at}.go`] =
      `package part // ${at}\n`;
  const pinning = (server: string): Files => pinFiles({ line: '1.34', client: '3.6.4', server }, 1);
  return new TestRepository()
    .commit(BASE, { ...tree, ...pinning('3.6.4-0') })
    .commit(HEAD, pinning('3.6.5-0'), { from: BASE }).path;
}

export async function benchCheck(): Promise<Result[]> {
  const directory = pullRequest();
  const node = (...args: string[]): Promise<string> =>
    run(process.execPath, args, temporaryFolder());
  const change = [directory, BASE, HEAD];
  await node(join(PACKAGE_ROOT, 'scripts', 'run-script.js'), 'bench/read-change.ts', ...change);
  const script = join(PACKAGE_ROOT, '.build', 'read-change', 'script.js');

  const shows = [BASE, HEAD].flatMap((ref) => PIN_PATHS.map((path) => `git show ${ref}:${path}`));
  const rounds = await repeated(ROUNDS, async () => ({
    ours: answerSchema.parse(JSON.parse(await node(script, ...change))).ms,
    plain:
      (await timed(() => run('sh', ['-ec', shows.join('\n')], directory))) +
      (await timed(() => node('-e', ''))),
    whole: await timed(() =>
      node(
        join(PACKAGE_ROOT, 'bin', 'etcd-skew.js'),
        'check',
        directory,
        '--base',
        BASE,
        '--head',
        HEAD,
        '--no-registry',
      ),
    ),
  }));
  const of = (name: keyof (typeof rounds)[number]): number =>
    median(rounds.map((round) => round[name]));
  const result = (work: string, ms: number, target: Result['target']): Result => ({
    work,
    figures: against(ms, of('plain')),
    value: ms / of('plain'),
    unit: '×',
    target,
  });
  return [
    result("the git part of `check`, against `git show` and Node's start-up", of('ours'), {
      atMost: 3,
    }),
    result('the whole `check --no-registry` command, against the same', of('whole'), null),
  ];
}
