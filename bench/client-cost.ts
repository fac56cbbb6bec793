import { PACKAGE_ROOT } from '@/lib/config/package-root';
import { ETCD_REPOSITORY } from '@/lib/domain/source';
import { TestRepository } from '@/test/support/git';
import { startGitServer } from '@/test/support/git-server';
import { installation } from '@/test/support/product';
import { generatedEtcdSources } from './support/etcd-sources';
import { generatedHistory } from './support/history';
import { cpuTimed } from './support/measure';
import { pinFiles } from './support/pin-files';
import { command } from './support/product';
import { builtAt, inTurns } from './support/released';
import { ratio, type Result } from './support/results';

/** The last commit that read no go.mod beyond its pins. All that came later counts against the cost. */
const COMMIT = '0909fd8';
const AT_MOST = 1.1;

/** A change that moves the client alone, so that all of go.mod is read and judged. */
function clientBump(): string[] {
  const filesWith = (client: string, revision: number): Record<string, string> =>
    pinFiles({ line: '1.34', client, server: '3.6.14-0' }, revision);
  const { path } = new TestRepository()
    .commit('master', filesWith('3.6.4', 0))
    .commit('change', { 'go.mod': filesWith('3.6.5', 1)['go.mod'] ?? '' }, { from: 'master' });
  return ['check', path, '--base', 'master', '--head', 'change', '--line', '1.34'];
}

export async function benchClientCost(): Promise<Result[]> {
  const roots = {
    ours: PACKAGE_ROOT,
    released: await builtAt(COMMIT, process.env.BENCH_BEFORE_COST),
  };
  const server = await startGitServer(generatedHistory());
  const config = {
    baseline: false,
    projects: ['kubernetes'],
    mirrors: {
      'github.com/kubernetes/kubernetes': server.url,
      [ETCD_REPOSITORY]: generatedEtcdSources()[ETCD_REPOSITORY],
    },
  };
  const ingest = await inTurns(3, roots, (root) =>
    cpuTimed(() => command(['ingest'], installation(config), root)),
  ).finally(() => server.close());
  const args = clientBump();
  const check = await inTurns(21, roots, (root) =>
    cpuTimed(() => command(args, installation(), root)),
  );
  return Object.entries({
    'a first ingest with etcd': ingest,
    '`check` of a client bump': check,
  }).map(([work, { ours, released }]) =>
    ratio(`${work} in CPU time, against ${COMMIT}`, ours, released, AT_MOST),
  );
}
