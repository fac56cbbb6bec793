import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { backportsView } from '@/lib/answers/backports/backports';
import { projectIn } from '@/lib/answers/context';
import { pullPage } from '@/lib/answers/pulls/pull-page';
import { ETCD_REPOSITORY } from '@/lib/domain/source';
import { k0sFiles } from '@/lib/projects/k0s/samples.test';
import { contextOf, idsOf } from './support/contexts';
import { etcdRepository, GRPC } from './support/etcd-sources';
import { Flight } from './support/flight';
import { TestRepository, type Files } from './support/git';
import { ETCD, goModWith } from './support/go-mods';
import { closeDatabases, closeInstalls, Install, QUICKEST } from './support/install';
import { kubernetesFiles } from './support/kubernetes-tree';
import { cli } from './support/product';

afterAll(closeDatabases);

const grpc = (version: string): string => `require ${GRPC} v${version}`;
const BEFORE = goModWith('3.6.4', '1.24.0', grpc('1.72.1'));
const WHOLE = goModWith('3.6.14', '1.25.0', grpc('1.82.1'));
const HALF = BEFORE.replace('client/v3 v3.6.4', 'client/v3 v3.6.14');
const ON_1_34 = kubernetesFiles({ line: '1.34', client: '3.6.4', server: '3.6.14-0' });

describe('bump --client', () => {
  const bump = (files: Files, ...args: string[]) => {
    const folder = new TestRepository().commit('master', files).checkout('master');
    return cli(['bump', folder, '--client', '--line', '1.34', '--to', '3.6.14', ...args]);
  };
  const inK0s = (goMod: string, more: Files = {}) =>
    bump({ ...k0sFiles(), 'go.mod': goMod, ...more }, '--project', 'k0s');
  const commandsIn = (stdout: string): string[] =>
    stdout.split('\n').filter((line) => /^[^#]/.test(line));

  it("prints the cost as comments, and Kubernetes' scripts for each module that it requires", async () => {
    const goMod = `${BEFORE}require ${ETCD}/etcdutl/v3 v3.6.4\n`;
    const { code, stdout } = await bump({ ...ON_1_34, 'go.mod': goMod });
    expect(code).toBe(0);
    expect(stdout).toContain(`# - ${GRPC} 1.72.1 → 1.82.1\n# This is a lower bound`);
    expect(commandsIn(stdout)).toEqual([
      ...['api', 'client/pkg', 'client', 'etcdutl'].map(
        (name) => `hack/pin-dependency.sh ${ETCD}/${name}/v3 v3.6.14`,
      ),
      'hack/update-vendor.sh',
    ]);
  });

  it('elsewhere moves a replace too, renews vendored code, and drops the modules that etcd dropped', async () => {
    const { stdout, stderr } = await inK0s(
      goModWith(
        '3.5.21',
        '1.24.0',
        `require ${ETCD}/raft/v3 v3.5.21`,
        `replace ${ETCD}/api/v3 => ${ETCD}/api/v3 v3.5.21`,
      ),
      { 'vendor/modules.txt': '' },
    );
    expect(commandsIn(stdout)).toEqual([
      `go mod edit -replace=${ETCD}/api/v3=${ETCD}/api/v3@v3.6.14`,
      `go get ${ETCD}/api/v3@v3.6.14 ${ETCD}/client/pkg/v3@v3.6.14 ${ETCD}/client/v3@v3.6.14`,
      'go mod tidy',
      'go mod vendor',
    ]);
    expect(stderr).toContain("keeps etcd's modules at the server's version");
  });

  it.each([
    ['a fork', `replace ${ETCD}/client/v3 => b.org/etcd/client/v3 v3.6.4`, 'with b.org/etcd'],
    ['a file that does not parse', 'require a.org/b', 'go.mod:12 does not parse'],
  ])('gives no command and an unknown cost for %s', async (_, line, cause) => {
    const { code, stdout } = await inK0s(`${BEFORE}${line}\n`);
    expect([code, commandsIn(stdout)]).toEqual([1, []]);
    expect(stdout).toMatch(new RegExp(`is not known: .*${cause}`));
  });

  it('finishes a bump that is half done, and has nothing to do after it', async () => {
    expect((await bump({ ...ON_1_34, 'go.mod': HALF })).stdout).toContain('needs Go 1.25.0');
    expect(await bump({ ...ON_1_34, 'go.mod': WHOLE })).toMatchObject({ code: 0, stdout: '' });
  });
});

describe('check', () => {
  async function check(before: string, after: string, format = 'text') {
    const { path } = new TestRepository()
      .commit('master', { ...ON_1_34, 'go.mod': before })
      .commit('change', { 'go.mod': after }, { from: 'master' });
    return cli(['check', path, '--base', 'master', '--head', 'change', '--format', format]);
  }

  it('passes a whole bump, and says what moved with it and that client code changed', async () => {
    const { code, stdout } = await check(BEFORE, WHOLE);
    expect(code).toBe(0);
    expect(stdout).toMatch(/client 3.6.4 → 3.6.14: .*; client code changed/);
    expect(stdout).toContain('The Go version in go.mod moves from 1.24.0 to 1.25.0');
    expect(stdout).toContain(`moves with the client: ${GRPC} 1.72.1 → 1.82.1`);
  });

  it.each([
    [
      'the client alone',
      BEFORE,
      HALF,
      ['client-modules-differ', 'client-needs-newer-go', 'client-needs-newer-modules'],
    ],
    ['the API alone', BEFORE, BEFORE.replace('v3.6.4', 'v3.6.5'), ['client-modules-differ']],
    ['the go line back', WHOLE, WHOLE.replace('1.25.0', '1.24.0'), ['client-needs-newer-go']],
    ['only another module of a base that differs', HALF, `${HALF}require a.org/b v1.0.0\n`, []],
    [
      'the modules without what they require',
      BEFORE,
      WHOLE.replace('1.82.1', '1.72.1'),
      ['client-needs-newer-modules'],
    ],
  ])('judges a change that moves %s', async (_, before, after, ids) => {
    const { code, stdout } = await check(before, after, 'json');
    const cautions = JSON.parse(stdout).introduced.filter(({ level }) => level !== 'note');
    expect([code, idsOf(cautions)]).toEqual([Math.min(ids.length, 1), ids]);
  });

  it('says so if it cannot tell which Go the client needs', async () => {
    const { stdout } = await check(WHOLE, WHOLE.replaceAll('3.6.14', '3.6.90'));
    expect(stdout).toContain('not checked: the go.mod files of etcd 3.6.90 are not in the data');
  });
});

it("an ingest keeps what a branch's bump would touch, and judges a pull request's go.mod", async () => {
  const flight = await Flight.start();
  onTestFinished(async () => void (await Promise.all([flight.close(), closeInstalls()])));
  const mirrors = { ...flight.config.mirrors, [ETCD_REPOSITORY]: etcdRepository().path };
  const install = await Install.create(QUICKEST, { ...flight.config, mirrors, baseline: false });
  const goMod = (other: string): string =>
    goModWith('3.6.90', '1.24.0', grpc('1.72.1'), `require ${ETCD}/server/v3 v3.6.90`, other);
  const push = (text: string): string =>
    flight.repository.commit('release-1.34', { 'go.mod': text }).path;
  push(goMod('require a.org/other v1.0.0'));
  flight.open(7, '1.34', {
    'go.mod': goMod('require a.org/other v1.1.0').replace('client/v3 v3.6.90', 'client/v3 v3.6.91'),
  });
  expect((await install.ingest()).outcome).toBe('clean');

  const snapshot = await install.newest();
  const context = contextOf(snapshot);
  const { lines } = backportsView(context, { etcd: '3.6.92', lines: '1.34' });
  expect(lines.find(({ plan }) => plan)?.plan?.clientPlan?.costs).toMatchObject([
    { needs: { go: null, modules: [{ path: GRPC, from: '1.72.1', to: '1.79.3' }] } },
  ]);
  const { open } = pullPage(context, projectIn(context, 'kubernetes'), '7');
  expect(idsOf(open?.introduced ?? [])).toContain('client-modules-differ');
  expect(open?.clientMove?.modules).toEqual([{ path: 'a.org/other', from: '1.0.0', to: '1.1.0' }]);

  // Most commits to go.mod are about modules that etcd does not require, and make no snapshot.
  push(goMod('require a.org/other v1.0.1'));
  await install.ingest();
  expect(await install.newest()).toEqual(snapshot);
});
