import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { SENDABLE } from '@/lib/domain/sendable';
import { baselineContext } from '@/test/support/contexts';
import { newestEtcdIn } from '@/lib/answers/arguments/etcd-version';
import { search } from './search';
import { fieldTerms, searchTerms } from './terms';

const context = baselineContext();
const { index } = context;
const newest = newestEtcdIn(index);
const DIGEST = index.image('registry.k8s.io/etcd:3.5.21-0')?.digest ?? '';

/** As a browser checks a field, in which each line break has become a space. */
const PATTERN = new RegExp(`^(?:${SENDABLE})$`, 'v');
const isSendable = (text: string): boolean => PATTERN.test(text.replaceAll('\n', ' '));

const termsOf = (text: string): string => searchTerms(text, newest, index).join(' ');

const withSecret = (secret: string): string[] => [
  `etcdctl --user root:${secret} endpoint status\nError: context deadline exceeded`,
  `etcdctl user add root ${secret}`,
  `root:${secret}`,
  `ETCD_NAME=cp-0\nETCD_ROOT_PASSWORD=${secret}\nETCD_VERSION=3.5.12`,
  `TOKEN=1.2-${secret}`,
  `token: ${secret}`,
  `https://root:${secret}@192.0.2.11:2379`,
  `kubeadm join 192.0.2.11:6443 --token abcdef.${secret}`,
  `abcdef.${secret}`,
  `{"password":"${secret}"}`,
  `-----BEGIN EC PRIVATE KEY-----\n${secret}\n-----END EC PRIVATE KEY-----`,
  `docker run ${secret}.example/etcd:v3.5.12-${secret} --name cp-0`,
  `${secret}.example/etcd:v3.5.12\n${secret}.example/pause:3.9`,
  `see ${secret}/infra#4242 on 3.5.12`,
  `flag provided but not defined: -p${secret}`,
  `cp-0 ${secret}: the required storage feature RequestWatchProgress is disabled`,
];

test('no command or file is sent as it is, and no secret in one is among its terms', () => {
  fc.assert(
    fc.property(fc.stringMatching(/^[A-Za-z][A-Za-z\d]{11,20}$/), (secret) => {
      for (const text of withSecret(secret)) {
        expect(isSendable(text), text).toBe(false);
        const sent = [termsOf(text), ...fieldTerms(text, newest)].join().toLowerCase();
        expect(sent).not.toContain(secret.toLowerCase());
        expect(sent).not.toMatch(/192\.0|cp-0|root/);
      }
    }),
    { seed: 1, numRuns: 10 },
  );
});

describe('without scripts, a field sends', () => {
  test.each([
    ...['3.5.16, 3.5.12', '`3.5.21-0`', '3.5.x', '3,5,21', 'v3.4.13_fips', 'talos v1.11.0'],
    ...['v1.31.4-eks-2d5f260', 'origin/release-1.34', 'master', 'k3s:v1.33.4+k3s1', DIGEST],
    ...['v0.0.0-20191023171146-3cf2f69b5738', `localhost:5000/etcd:latest@${DIGEST}`],
    ...['150002', 'PR 150002', '#4242', 'etcd-io/etcd#15069', 'RequestWatchProgress'],
  ])('%s', (text) => {
    expect(isSendable(text)).toBe(true);
  });

  test('every name that the data has', () => {
    const names = [
      ...index.facts.releases.map(({ ref }) => ref),
      ...index.facts.images.map(({ reference }) => reference),
      ...index.etcdReleases.map(({ version }) => version),
      ...[...index.advisories, ...index.facts.vulnerabilities].flatMap(({ id, aliases }) => [
        id,
        ...aliases,
      ]),
      ...index.projects.map(({ name }) => name),
    ];
    expect(names.filter((name) => !isSendable(name))).toEqual([]);
  });

  test.each(['192.0.2.11', '/etc/etcd/etcd.env', 'a1b2c3d4e5f60718293a4b5c6d7e8f90'])(
    'no %s',
    (text) => {
      expect(isSendable(text)).toBe(false);
    },
  );
});

test.each([
  'etcd Version: 3.5.21\nGit SHA: a17edfd\nGo Version: go1.23.7',
  'we run talos v1.11.0 here',
  'Calico 3.29.1 on etcd 3.5.21, it says',
  'pkg:golang/github.com/coreos/etcd@3.3.10',
  'go.etcd.io/etcd v0.5.0-alpha.5.0.20200910180754-dd1b699fc489',
  `docker-pullable://registry.k8s.io/etcd@${DIGEST}`,
  index.etcdRelease('3.5.21')?.commit.slice(0, 30) ?? '',
  'the server is v1.31.4-eks-2d5f260',
  'https://nvd.nist.gov/vuln/detail/CVE-2026-73500',
  'https://github.com/etcd-io/etcd/pull/20496',
  'watch progress',
  'storage feature RequestWatchProgress is',
  '{"level":"error","error":"cannot detect storage schema version: missing confstate information"}',
  'OCI runtime create failed: exec: \\"/bin/sh\\": stat /bin/sh: no such file or directory: unknown',
  'flag provided but not defined: -feature-gates\nUsage:\n\n  etcd [flags]',
])('the terms of %j find what it finds, and are their own terms', (text) => {
  const found = (each: string): string[] =>
    search(context, each).map(({ url, exact }) => `${url} ${exact}`);
  expect(found(text)).not.toEqual([]);
  expect(found(termsOf(text))).toEqual(found(text));
  expect(termsOf(termsOf(text))).toBe(termsOf(text));
});

test.each([
  ['etcd Version: 3.5.32', '3.5.32'],
  ['1.34 and\n1.33', '1.34, 1.33'],
  ['  image: registry.k8s.io/etcd:3.5.21-0', 'registry.k8s.io/etcd:3.5.21-0'],
  ['Client Version: v1.34.1\nServer Version: v1.33.4', 'v1.33.4'],
  ['https://github.com/kubernetes/kubernetes/pull/4242', '#4242'],
])('a field takes %j as %s', (text, terms) => {
  expect(fieldTerms(text, newest).join(', ')).toBe(terms);
  expect(isSendable(terms)).toBe(true);
});

test('an image on a private host is not sent as it is, even alone', () => {
  const image = 'harbor.corp.internal/secret/etcd:3.5.9';
  expect([isSendable(image), termsOf(image)]).toEqual([false, '3.5.9']);
});
