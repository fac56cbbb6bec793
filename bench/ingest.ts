import { startGitServer } from '@/test/support/git-server';
import { generatedHistory } from './support/history';
import { cpuTimed, median, repeated } from './support/measure';
import { batchedGitTime, naiveGitTime } from './support/plain-git';
import { command, readingKubernetes, runLengths } from './support/product';
import { forBoth, medianRound, NO_WORSE } from './support/released';
import { against, ratio, type Result } from './support/results';

const ROUNDS = 7;

type Round = Record<'whole' | 'first' | 'again' | 'git' | 'cpu' | 'releasedCpu', number>;

async function oneRound(url: string): Promise<Round> {
  const { ours, released } = await forBoth(async (root) => {
    const install = readingKubernetes(url);
    const startedAt = performance.now();
    const cpu = await cpuTimed(() => command(['ingest'], install.env, root));
    return { install, cpu, whole: performance.now() - startedAt };
  });
  const { install, cpu, whole } = ours;
  await command(['ingest'], install.env);
  const [first = NaN, again = NaN] = await runLengths(install);
  return { whole, first, again, cpu, releasedCpu: released.cpu, git: await batchedGitTime(url) };
}

export async function benchIngest(): Promise<Result[]> {
  const source = generatedHistory();
  const server = await startGitServer(source);
  try {
    const rounds = await repeated(ROUNDS, () => oneRound(server.url));
    const of = (name: keyof Round): number => median(rounds.map((round) => round[name]));
    const { cpu, releasedCpu } = medianRound(rounds, (each) => each.cpu / each.releasedCpu);
    const { first, git } = medianRound(rounds, (each) => each.first / each.git);
    const naive = await naiveGitTime(server.url, source);
    return [
      ratio('a first ingest of 1,000 tags in CPU time, against 0.2.0', cpu, releasedCpu, NO_WORSE),
      {
        work: 'that ingest, against `git show` for each tag and file',
        figures: against(of('whole'), naive),
        value: naive / of('whole'),
        unit: '× faster',
        target: { atLeast: 20 },
      },
      ratio('that ingest without start-up, against bare batched git', first, git, 4),
      ratio('a run with no change, against the first', of('again'), of('first'), 0.1),
    ];
  } finally {
    await server.close();
  }
}
