import fc from 'fast-check';
import { expect, test } from 'vitest';
import { UserError } from '@/lib/domain/errors';
import { LIMITS } from '@/lib/domain/limits';
import { baselineContext, contextOf } from '@/test/support/contexts';
import { kubernetesPull } from '@/test/support/pulls';
import { advisoryIn } from '@/lib/answers/advisories/lookup';
import { etcdVersionIn } from '@/lib/answers/arguments/etcd-version';
import { kubernetesVersionIn, releaseIn } from '@/lib/answers/arguments/release';
import { projectIn } from '@/lib/answers/context';
import { search } from './search';
import { searchResultSchema } from './hit';

const context = baselineContext();
const DIGEST = context.index.image('registry.k8s.io/etcd:3.5.21-0')?.digest ?? '';

const dressed = (text: string): string[] => [
  text,
  text.toUpperCase(),
  `  "${text}" `,
  `\`${text}\`\n`,
  `\u201c${text}\u201d`,
  `'${text}'`,
];

const exact = (text: string): string[] =>
  search(context, text).flatMap((each) => (each.exact ? `${each.kind} ${each.value}` : []));

const KUBEADM_IMAGES = [
  'kube-apiserver:v1.34.2',
  'kube-proxy:v1.34.2',
  'coredns/coredns:v1.12.1',
  'pause:3.10.1',
  'etcd:3.6.5-0',
]
  .map((image) => `registry.k8s.io/${image}`)
  .join('\n');

test.each([
  ['3.5.21', '3.5.21'],
  ['v3.5.21', '3.5.21'],
  ['3.5.21-0', '3.5.21'],
  ['3.7.0-rc.0-0', '3.7.0-rc.0'],
  ['v3.5.7-arm64', '3.5.7'],
  ['v3.5.3-k3s1', '3.5.3'],
  ['v3.3.17+incompatible', '3.3.17'],
  ['v0.0.0-20191023171146-3cf2f69b5738', '3.4.3'],
  ['go.etcd.io/etcd v0.5.0-alpha.5.0.20200910180754-dd1b699fc489', '3.4.13'],
  ['k8s.gcr.io/etcd:3.3.15-0', '3.3.15'],
  ['quay.io/coreos/etcd:v3.5.99', '3.5.99'],
  ['rancher/hardened-etcd:v3.5.9-k3s1-build20230802', '3.5.9'],
  [`registry.k8s.io/etcd@${DIGEST}`, '3.5.21'],
  [
    'etcd Version: 3.5.21\r\nGit SHA: a17edfd\r\nGo Version: go1.23.7\r\nGo OS/Arch: linux/amd64',
    '3.5.21',
  ],
  ['{"etcdserver":"3.6.4","etcdcluster":"3.6.0","storage":"3.6.0"}', '3.6.4'],
  [KUBEADM_IMAGES, '3.6.5'],
])('%j names etcd %s, in search and in a field', (text, version) => {
  for (const each of dressed(text)) {
    expect(exact(each).filter((hit) => hit.startsWith('etcd '))).toEqual([`etcd ${version}`]);
    expect(etcdVersionIn(context.index, each, 'server')).toBe(version);
  }
});

test.each([
  ['release-1.34', 'line 1.34'],
  ['1.34', 'line 1.34'],
  ['1.34.2', 'release v1.34.2'],
  ['v1.33.7+rke2r1', 'release v1.33.7+rke2r1'],
  ['CVE-2026-73500', 'advisory cve-2026-73500'],
])('%s finds the %s first', (text, hit) => {
  for (const each of dressed(text)) expect(exact(each)[0]).toBe(hit);
});

test("kubeadm's image list names its Kubernetes release too", () => {
  expect(exact(KUBEADM_IMAGES)).toContain('release v1.34.2');
  expect(kubernetesVersionIn(KUBEADM_IMAGES, 'kubernetes')).toBe('1.34.2');
});

test('a release of a project with no data is still a Kubernetes version, and gets suggestions', () => {
  expect(kubernetesVersionIn('v1.33.7+k3s1', 'kubernetes')).toBe('1.33.7');
  expect(search(context, 'v1.33.7+k3s1')[0]?.value).toContain('v1.33.7');
});

test.each(['3.5.x', '3.5', '3,5,21', '3.5.2l', 'v1.34.99', 'CVE-2026-7350'])(
  '%j gets suggestions, never a guess',
  (text) => {
    const results = search(context, text);
    expect(results.length).toBeGreaterThan(0);
    expect(results.filter((each) => each.exact && each.project !== 'kops')).toEqual([]);
    expect(() => etcdVersionIn(context.index, text, 'server')).toThrow(UserError);
  },
);

test.each([
  '3.5.0–3.5.12',
  '3.5.9 3.5.21',
  '3.6.0_rc.1',
  'v0.5.0-alpha.5.0.20200520232829-0123456789ab',
  'registry.k8s.io/pause:3.10.1',
  `registry.k8s.io/etcd@sha256:${'0'.repeat(64)}`,
])('%j is not taken for one etcd version', (text) => {
  expect(() => etcdVersionIn(context.index, text, 'server')).toThrow(UserError);
});

test('text past the limit is refused', () => {
  expect(() => search(context, '3'.repeat(LIMITS.searchLength + 1))).toThrow('too long');
});

test('any text gets an answer or a message for the user', () => {
  const pieces = fc.constantFrom(
    ...'3.5.21 1.34 v . - + : @ / * x 0 rc etcd sha256: release- k3s1 __proto__ constructor % \\ " \u0000 \ud800 İ'.split(
      ' ',
    ),
    ' ',
    DIGEST,
  );
  const readers = [
    (text: string) => searchResultSchema.array().parse(search(context, text)),
    (text: string) => etcdVersionIn(context.index, text, 'server'),
    (text: string) => kubernetesVersionIn(text, 'kubernetes'),
    (text: string) => releaseIn(context.index, projectIn(context, 'kubernetes'), text),
    (text: string) => advisoryIn(context.index, text),
  ];
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 8 }), (parts) => {
      for (const read of readers) {
        try {
          read(parts.join(''));
        } catch (error) {
          if (!(error instanceof UserError)) throw error;
        }
      }
    }),
  );
});

test.each(['v3.4.13_fips', 'registry.example/etcd:v3.4.13_vmware.15'])(
  'in %s, the underscore stands for a plus',
  (text) => {
    expect(etcdVersionIn(context.index, text, 'server')).toBe('3.4.13');
  },
);

test.each([
  ['Talos', 'project Talos'],
  ['k8s', 'project Kubernetes'],
  ['RequestWatchProgress', 'advisory watch-progress-unsupported'],
  [
    'cannot detect storage schema version: missing confstate information',
    'advisory storage-version-not-detected',
  ],
  ['flag provided but not defined: -feature-gates', 'message etcd 3.5 under a newer installer'],
  ['flag provided but not defined: -log-output', 'message A flag that etcd 3.5 dropped'],
])('%s finds only the %s', (text, hit) => {
  for (const each of dressed(text)) expect(exact(each)).toEqual([hit]);
});

test('a flag that etcd 3.5 lacks names the installers that pass it', () => {
  expect(
    search(context, 'flag provided but not defined: -feature-gates')[0]?.description,
  ).toContain('kubeadm from 1.36');
});

test('a missing shell finds the images that have none', () => {
  const hits = exact('exec: "/bin/sh": stat /bin/sh: no such file or directory');
  expect(hits[0]).toBe('message No shell');
  expect(hits).toContain('image registry.k8s.io/etcd:3.6.5-0');
  expect(hits).not.toContain('image registry.k8s.io/etcd:3.6.4-0');
});

test('a pull request is found by its number, unless that is one of many in a text', () => {
  const open = contextOf({ pulls: [kubernetesPull(150002, '1.34', '3.6.11', '3.5.12')] });
  for (const text of ['150002', 'PR 150002', 'pr#150002', 'k/k#150002', 'see pull request 150002'])
    expect(search(open, text)).toMatchObject([
      { url: '/kubernetes/pull/150002', verdict: 'known-bad', exact: true },
    ]);
  for (const text of ['pid 150002 exited', 'etcd#150002', 'other/repo#150002'])
    expect(search(open, text)).toEqual([]);
});

test('finds the version in the address of an etcd release', () => {
  expect(search(context, 'https://github.com/etcd-io/etcd/releases/tag/v3.5.21')[0]).toMatchObject({
    kind: 'etcd',
    value: '3.5.21',
  });
});
