import fc from 'fast-check';
import { expect, test } from 'vitest';
import { UserError } from '@/lib/domain/errors';
import { clustersIn } from '@/lib/outputs/clusters';
import { readOutput } from '@/lib/outputs/read-output';
import { baselineContext, findingIn, idsOf } from '@/test/support/contexts';
import {
  apiserverPod,
  asYaml,
  endpointStatus,
  hostedPod,
  kubeadmPod,
  kubectlVersion,
  list,
  OLD_FLAGS,
  podTable,
  scannerRow,
  SECRET,
  upgradePlan,
} from '@/test/support/tool-outputs';
import { checkPath, ownVerdict } from '@/lib/answers/verdict/own-versions';
import { projectIn } from '@/lib/answers/context';
import { etcdVersionIn } from '@/lib/answers/arguments/etcd-version';
import { kubernetesVersionIn, releaseIn } from '@/lib/answers/arguments/release';
import { search } from '@/lib/answers/search/search';
import { upgradeView } from '@/lib/answers/upgrade/upgrade';
import { movesOf, outline } from '@/test/support/steps';
import { readClusters, writeClusters } from './address';
import { objectionsToScan, scanSchema, scanView } from './scan';

const context = baselineContext();
const { index } = context;
const seenIn = (...texts: string[]) => clustersIn('c', texts.flatMap(readOutput));
const scanOf = (...texts: string[]) => scanView(context, seenIn(...texts), false);
const rowOf = (...texts: string[]) => scanOf(...texts).clusters[0];
const rowAt = (clusters: string) => scanView(context, readClusters(clusters), false).clusters[0];
const kubeadm = (kubernetes: string, ...tags: string[]): string =>
  asYaml(list(apiserverPod(kubernetes), ...tags.map((tag, at) => kubeadmPod(tag, at))));

const MIXED = endpointStatus(['3.5.16', '3.5.12', '3.5.16']);
const DIGEST = index.image('registry.k8s.io/etcd:3.5.12-0')?.digest ?? '';

test('a healthy cluster is not judged by its storage version', () => {
  expect(rowOf(endpointStatus(['3.6.14', '3.6.14', '3.6.14']))).toMatchObject({
    verdict: 'ok',
    fix: null,
  });
});

test('one bad member is enough, and the remedy lowers no member', () => {
  const row = rowOf(MIXED);
  expect(row).toMatchObject({ verdict: 'known-bad', target: { etcd: '3.5.33' } });
  expect(row?.members[1]).toEqual({
    name: '192.0.2.12:2379',
    version: '3.5.12',
    basis: 'reported',
  });
  expect(outline(row.plan)).toEqual(['set-etcd 3.5.33']);
  expect(outline(rowOf(endpointStatus(['3.5.33', '3.5.12', '3.5.33'])).plan)).toEqual([
    'set-etcd 3.5.33',
  ]);
  expect(rowOf(endpointStatus(['3.5.21', '3.6.14']))?.target.etcd).toBe('3.6.14');
});

test("kubeadm's cluster is told the setting, the flags, and whether the next minor is safe", () => {
  const row = rowOf(kubeadm('1.33.4', '3.5.21-0'));
  expect(row).toMatchObject({
    verdict: 'caution',
    members: [{ basis: 'tag' }],
    upgrades: [
      { planned: false, verdict: 'known-bad', to: index.line('kubernetes', '1.34')?.newest.ref },
    ],
  });
  expect(outline(row.plan)).toEqual([
    'set-etcd v1.33.4 3.5.32',
    'upgrade v1.34.10 3.6.5 unset',
    'set-etcd v1.34.10 3.6.14',
  ]);
  expect(row.fix).toContain('`etcd.local.imageTag: 3.5.32-0`');
  expect(row && findingIn(row, 'flags-refused-later')).toMatchObject({
    level: 'note',
    subjects: OLD_FLAGS,
  });
});

test("a tag that may not exist comes with etcd's own image, and the node's own settings", () => {
  const { fix } = rowOf(kubeadm('1.33.4', '3.5.21-0')) ?? {};
  expect(fix).toContain(
    '`etcd.local.imageRepository: gcr.io/etcd-development` and `etcd.local.imageTag: v3.6.14`',
  );
  expect(fix).toContain('InitConfiguration');
});

test.each([
  ['kubernetes:1.28.2,by:kubeadm,tag:3.5.9', 'ok'],
  ['kubernetes:1.31.4,by:kubeadm,tag:3.5.9', 'known-bad'],
  ['kubernetes:1.28.2,reported:3.5.9', 'unknown'],
  ['kubernetes:1.33.4,reported:3.5.16', 'caution'],
  ['kubernetes:1.28.2,by:external,reported:3.5.9', 'known-bad'],
  ['kubernetes:1.33.4,by:kubeadm,tag:3.5.33', 'ok'],
])(
  'an upgrade is not trusted to replace an etcd that it did not install: %s',
  (address, verdict) => {
    expect(rowAt(address)?.upgrades).toMatchObject([{ verdict }]);
  },
);

test('an etcd that is not the pin is taken as set, so the plan removes the setting', () => {
  expect(
    rowAt('kubernetes:1.31.4,by:kubeadm,tag:3.5.9').plan.find(
      ({ release }) => release === 'v1.32.13',
    )?.removesOverride,
  ).toBe(true);
  expect(rowAt('kubernetes:1.28.2,by:kubeadm,tag:3.5.9').plan[0]).toMatchObject({
    release: 'v1.29.15',
    override: false,
  });
});

test('etcd 3.5 is moved to 3.6 before kubeadm 1.36, under which it is known-bad', () => {
  const [before, after] = ['1.35.7', '1.36.3'].map((each) => rowOf(kubeadm(each, '3.5.33-0')));
  expect(before).toMatchObject({
    verdict: 'ok',
    upgrades: [{ to: 'v1.36.3', verdict: 'known-bad' }],
  });
  expect(outline(before.plan)).toEqual(['set-etcd v1.35.7 3.6.14']);
  expect([after.verdict, after.findings[0].id]).toEqual(['known-bad', 'kubeadm-flags']);
});

test('k3s is sent to a supported release, since its etcd cannot be set', () => {
  const [row] = scanOf(kubectlVersion('v1.28.3+k3s2'), endpointStatus(['3.5.9'])).clusters;
  expect(row.target).toMatchObject({ etcd: null, release: 'v1.33.13+k3s2' });
  expect(new Set(movesOf(row.plan).map(({ action }) => action))).toEqual(new Set(['upgrade']));
  expect(rowOf(kubectlVersion('v1.28.3+k3s2')).commands).toEqual([
    expect.stringContaining(':2382/version'),
  ]);
});

test('kOps is sent to a later kOps, and to no etcd that it refuses', () => {
  const { plan } = rowAt('kubernetes:1.33.4,by:kops,reported:3.5.21');
  expect(outline(plan)).toEqual(['upgrade v1.36.2 3.5.31 unset']);
  expect(rowAt('kubernetes:1.33.4,by:kops,reported:3.5.31')).toMatchObject({
    plan: [],
    summary: expect.stringContaining('takes a later kOps'),
  });
});

test('pods that showed no version are not asked for again', () => {
  expect(rowOf(kubeadm('1.33.4', 'latest'))?.commands).toEqual([
    expect.stringMatching(/exec etcd-NODE -- etcdctl --cacert .* endpoint status .* 2>&1$/),
  ]);
});

test('one sound member is not said to be the whole cluster', () => {
  expect(rowOf('etcd Version: 3.6.14')?.summary).toContain('Only one member was seen');
  expect(rowOf(endpointStatus(['3.6.14', '3.6.14']))?.summary).not.toContain('Only one');
});

test('a member that has a flag which its own etcd refuses is known-bad, once', () => {
  const row = rowOf(kubeadm('1.28.5', '3.7.1-0'));
  expect(row?.verdict).toBe('known-bad');
  expect(idsOf(row?.findings ?? []).filter((id) => id.includes('flags'))).toEqual([
    'flags-refused',
  ]);
});

test('a planned upgrade counts, with the answer of the upgrade check', () => {
  const row = rowOf(upgradePlan('1.33.4', '1.34.2', '3.5.21', '3.6.5'));
  const { findings } = upgradeView(context, { from: 'v1.33.4', to: 'v1.34.2', etcd: '3.5.21' });
  expect(row).toMatchObject({ verdict: 'known-bad', upgrades: [{ planned: true, findings }] });
  expect(row?.summary).toMatch(/^The upgrade from v1\.33\.4 to v1\.34\.2 is known-bad\./);
  expect(rowOf(upgradePlan('1.33.4', '1.34.99', '3.5.21', '3.6.14'))?.verdict).toBe('known-bad');
});

test.each([
  [kubectlVersion('v1.33.4'), '3.5.21', 'kubectl -n kube-system get pods'],
  [kubectlVersion('v1.33.4+k3s1'), '3.5.21', 'curl --cacert /var/lib/rancher/k3s'],
  [kubectlVersion('v1.33.4+k0s'), '3.5.21', '/var/lib/k0s/bin/etcd --version'],
  [kubectlVersion('v1.27.4'), '3.5.7', 'kubectl'],
  [kubectlVersion('v1.31.4-eks-2d5f260'), null, 'etcdctl endpoint status'],
  [podTable('etcd-cp-0'), null, 'kubectl -n kube-system get pods'],
])('%j is unknown, with the default as a hint only', (text, hint, command) => {
  const row = rowOf(text);
  expect(row).toMatchObject({ verdict: 'unknown', members: [], hint, upgrades: [] });
  expect(row?.fix).toContain(command);
});

test('a member that did not answer keeps a sound cluster from passing, and a gate from opening', () => {
  const down = 'Failed to get the status of endpoint 192.0.2.19:2379 (context deadline exceeded)';
  expect(rowOf(endpointStatus(['3.6.14']), down)).toMatchObject({
    verdict: 'unknown',
    unseen: ['192.0.2.19:2379'],
  });
  expect(objectionsToScan(scanOf(MIXED, down)).isUnknown).toBe(true);
});

test("each id in a scanner's report is answered, and none passes as harmless", () => {
  const row = rowOf(['CVE-2026-33186', 'CVE-2026-73500', 'CVE-2001-0001'].map(scannerRow).join(''));
  expect(row).toMatchObject({
    verdict: 'unknown',
    members: [],
    vulnerabilities: [
      { answer: expect.stringMatching(/grpc.*3\.4\.42, 3\.5\.28 and 3\.6\.9/i) },
      { path: '/advisories/cve-2026-73500' },
      { path: null },
    ],
  });
});

test('an image by digest has the version of its tag in the data', () => {
  const text = asYaml(kubeadmPod('x')).replace('etcd:x', `etcd@${DIGEST}`);
  expect(rowOf(text)).toMatchObject({ verdict: 'known-bad', members: [{ version: '3.5.12' }] });
});

test('the worst cluster comes first, and a hosted one is judged with its own Kubernetes', () => {
  const pods = [
    kubeadmPod('3.6.14-0'),
    hostedPod('a', '3.5.12'),
    apiserverPod('1.35.0', 'a'),
    hostedPod('b', '3.6.8'),
  ];
  const { clusters, summary } = scanOf(asYaml(list(...pods)));
  expect(clusters.map(({ name, verdict }) => `${name} ${verdict}`)).toEqual([
    'c/a/etcd known-bad',
    'c/b/etcd caution',
    'c ok',
  ]);
  expect(clusters[0]?.findings[0]?.message).toContain('Effect on Kubernetes 1.35');
  expect(summary).toBe('3 etcd clusters: 1 known-bad, 1 with cautions and 1 with no known issues.');
});

test('a row has the verdict of the typed versions, and its remedy clears all that is known-bad', () => {
  const versions = index.etcdReleases
    .map(({ version }) => version)
    .filter((each) => /^3\.[4-7]\.\d+$/.test(each));
  const releases = index
    .lines('kubernetes')
    .slice(-10)
    .flatMap(({ stable }) => stable.map(({ ref }) => ref.slice(1)));
  fc.assert(
    fc.property(
      fc.constantFrom(...versions),
      fc.constantFrom(...releases),
      fc.constantFrom('kubeadm', 'external' as const),
      (server, kubernetes, installer) => {
        const row = rowAt(`kubernetes:${kubernetes},by:${installer},reported:${server}`);
        const typed = ownVerdict(context, { server, kubernetes, installer });
        expect(row).toMatchObject({ verdict: typed.verdict, findings: typed.findings });
        const { etcd, release } = row?.target ?? {};
        expect(outline(row.plan)).toEqual(outline(typed.plan));
        const after = ownVerdict(context, {
          server: etcd ?? server,
          kubernetes: release ?? kubernetes,
          installer,
        });
        if (row.plan.length > 0) expect(after.verdict).not.toBe('known-bad');
      },
    ),
    { numRuns: 60 },
  );
});

test('the address holds no name or private image, and gives the same answer', () => {
  const pods = [
    kubeadmPod('3.5.21-0'),
    kubeadmPod('3.5.12-0', 1, 'registry.corp.example/etcd'),
    hostedPod('tenant', '3.6.14'),
  ];
  const seen = seenIn(asYaml(list(...pods)), upgradePlan('1.33.4', '1.34.2', '3.5.21', '3.6.5'));
  const address = writeClusters(seen);
  expect(address).not.toMatch(new RegExp(`${SECRET}|corp|cp-|tenant|192`));
  const nameless = (clusters: typeof seen): string =>
    JSON.stringify(scanView(context, clusters, false), (key, value: unknown) =>
      key === 'name' ? '' : value,
    );
  expect(nameless(readClusters(address))).toBe(nameless(seen));
});

test('any address gets an answer or a message for the user', () => {
  const item = fc.tuple(
    fc.constantFrom(
      'kubernetes:',
      'by:',
      'release:',
      'tag:',
      '3*reported:',
      '999*tag:',
      'plan:',
      'id:',
      'configured:',
      '',
    ),
    fc.constantFrom(
      '1.33.4',
      '1.34',
      '1.99.0',
      '1.34.2 3.6.5',
      '3.5.9',
      '3.9.0',
      '2.3.7',
      'v1.33.4+k3s1',
      'k3s',
      'talos',
      'external',
      'unknown',
      '3.7.1 --enable-v2',
      DIGEST,
      '__proto__',
      '',
      ';',
    ),
  );
  fc.assert(
    fc.property(
      fc.array(
        item.map((parts) => parts.join('')),
        { maxLength: 5 },
      ),
      (items) => {
        try {
          scanSchema.parse(scanView(context, readClusters(items.join()), true));
        } catch (error) {
          if (!(error instanceof UserError)) throw error;
        }
      },
    ),
    { numRuns: 2000 },
  );
});

const hits = (text: string): string[] =>
  search(context, text).flatMap(({ exact, kind, value, verdict }) =>
    exact ? `${kind} ${kind === 'cluster' ? verdict : value}` : [],
  );

test('search reads output as scan does', () => {
  expect(hits(endpointStatus(['3.6.14', '3.6.14', '3.6.14']))).toEqual(['etcd 3.6.14']);
  expect(hits(MIXED)).toEqual(['etcd 3.5.16', 'etcd 3.5.12', 'cluster known-bad']);
  expect(hits(kubectlVersion('v1.33.4'))).toEqual(['release v1.33.4', 'cluster unknown']);
  expect(hits(upgradePlan('1.33.4', '1.34.2', '3.5.21', '3.6.5'))).toEqual([
    'etcd 3.5.21',
    'release v1.33.4',
    'cluster known-bad',
  ]);
  expect(hits(podTable('etcd-cp-0'))).toEqual(['cluster unknown']);
  expect(hits(kubeadm('1.33.4', '3.5.21-0', '3.5.21-0', '3.5.21-0', '3.5.21-0'))).toContain(
    'etcd 3.5.21',
  );
  expect(hits('Calico 3.29.1 on etcd 3.5.21')).toEqual(['etcd 3.5.21']);
});

test('the server field takes a cluster whose members differ, and its link keeps them all', () => {
  const view = ownVerdict(context, { server: MIXED });
  expect(view).toMatchObject({ verdict: 'known-bad', members: ['3.5.12', '3.5.16'] });
  expect(checkPath(view)).toBe('/check?server=3.5.12,3.5.16');
  expect(ownVerdict(context, { server: '3.5.12,3.5.16' })).toEqual(view);
  expect(ownVerdict(context, { server: '3.6.14, unknown' }).verdict).toBe('unknown');
});

test.each([
  ['k8s.gcr.io/etcd-arm64:3.4.3-0', '3.4.3'],
  [`docker-pullable://registry.k8s.io/etcd@${DIGEST}`, '3.5.12'],
  ['pkg:golang/github.com/coreos/etcd@3.3.10', '3.3.10'],
  ['pkg:golang/github.com/coreos/etcd@v3.3.10%2Bincompatible?type=module', '3.3.10'],
  ['pkg:golang/go.etcd.io/etcd/client/v3@v3.5.21', '3.5.21'],
])('%s is etcd %s', (text, version) => {
  for (const each of [text, ` "${text.toUpperCase()}" `]) {
    expect(etcdVersionIn(index, each, 'server')).toBe(version);
    expect(hits(each)[0]).toBe(`etcd ${version}`);
  }
});

test("an advisory's address at NVD or GitHub finds it", () => {
  const advisory = index.advisories.find(({ aliases }) =>
    aliases.some((each) => each.startsWith('GHSA-')),
  );
  const ghsa = advisory?.aliases.find((each) => each.startsWith('GHSA-')) ?? '';
  expect(hits('https://nvd.nist.gov/vuln/detail/CVE-2026-73500')).toEqual([
    'advisory cve-2026-73500',
  ]);
  for (const start of [
    'https://github.com/advisories/',
    'https://github.com/etcd-io/etcd/security/advisories/',
  ])
    expect(hits(start + ghsa)).toContain(`advisory ${advisory?.id ?? ''}`);
});

test("a vendor's build is its Kubernetes release, whose etcd the vendor chooses", () => {
  const eks = 'v1.31.4-eks-2d5f260';
  expect(kubernetesVersionIn(eks, 'kubernetes')).toBe('1.31.4');
  expect(releaseIn(index, projectIn(context, 'kubernetes'), eks).ref).toBe('v1.31.4');
  expect(hits(eks)).toEqual(['release v1.31.4', 'cluster unknown']);
  expect(upgradeView(context, { from: eks, to: '1.32' })).toMatchObject({
    verdict: 'unknown',
    plan: [],
    summary: expect.stringContaining('The vendor chooses'),
  });
  expect(releaseIn(index, projectIn(context, 'rke2'), 'v1.33.4-rke2r1').ref).toBe('v1.33.4+rke2r1');
  expect(hits('v1.33.4-rke2r1')).toEqual(['release v1.33.4+rke2r1']);
});

test('a headline does not send a member straight to a version that it must reach in steps', () => {
  const scan = scanOf(endpointStatus(['3.5.21', '3.6.5']));
  expect(scan.summary).toContain('Move to etcd 3.5.32, then to 3.6.14.');
  expect(scanOf(MIXED).summary).toContain('Move to etcd 3.5.33.');
});
