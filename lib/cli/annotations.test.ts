import { describe, expect, it } from 'vitest';
import { readTree } from '@/lib/cli/local/work-tree';
import { noFacts } from '@/lib/domain/fact-keys';
import type { Finding } from '@/lib/domain/finding';
import type { Pin } from '@/lib/domain/release';
import { kubernetes } from '@/lib/projects/kubernetes/kubernetes';
import { FactIndex } from '@/lib/rules/fact-index';
import { judgeChange } from '@/lib/rules/judge-change';
import { stateOf } from '@/lib/rules/state';
import { kubernetesFiles, PATHS, type KubernetesPins } from '@/test/support/kubernetes-tree';
import { annotation, findingAnnotation } from './annotations';

const pin = (site: string, role: Pin['role'], more: Partial<Pin> = {}) =>
  ({
    site,
    role,
    audience: 'users',
    path: site,
    lineNumber: 1,
    raw: '3.5.12',
    version: '3.5.12',
    image: null,
    kubernetes: [],
    upstream: null,
    ...more,
  }) as Pin;

const fileOf = (finding: Partial<Finding>, pins: Pin[], before?: Pin[]) =>
  /file=([^,]+)/.exec(
    findingAnnotation(
      'error',
      {
        id: 'id',
        level: 'caution',
        about: 'server',
        label: '',
        message: '',
        version: '3.5.12',
        fixedIn: null,
        subjects: [],
        ...finding,
      },
      { pins },
      { base: before && { pins: before } },
    ),
  )?.[1];

it("keeps a pull request's text from starting a command or a property", () => {
  expect(annotation('error', 'a,file=b::c', '50%\r\n::stop-commands::x')).toBe(
    '::error title=a%2Cfile=b%3A%3Ac::50%25%0D%0A::stop-commands::x\n',
  );
});

it('puts a finding on the pin that it is about', () => {
  const pins = [
    pin('client', 'client'),
    pin('default', 'server', { version: '3.6.5' }),
    pin('older', 'server'),
    pin('tests', 'server', { audience: 'tests' }),
    pin('version', 'kubernetes'),
  ];
  expect(fileOf({}, pins)).toBe('older');
  expect(fileOf({ about: 'image', version: null }, pins)).toBe('default');
  expect(fileOf({ subjects: ['tests'] }, pins)).toBe('tests');
  expect(fileOf({ about: 'client' }, pins)).toBe('client');
  expect(fileOf({ about: 'client', subjects: ['kube-apiserver'] }, pins)).toBe('version');
});

describe('a finding of the rules lands on', () => {
  const on134 = (server: string, more: Partial<KubernetesPins> = {}) =>
    kubernetesFiles({ line: '1.34', client: '3.6.14', server, ...more });
  const placeOf = (id: string, files: Record<string, string>) => {
    const [base, head] = [on134('3.6.13-0'), files].map((each) =>
      readTree(kubernetes, new Map(Object.entries(each)), '1.34'),
    );
    const index = new FactIndex(noFacts());
    const { introduced } = judgeChange(index, stateOf(index, base), stateOf(index, head));
    return introduced
      .filter((each) => each.id === id)
      .map((each) => /file=([^,:]+)/.exec(findingAnnotation('error', each, head, { base }))?.[1]);
  };

  it('the pin that was left behind, and not the server that moved', () => {
    const files = { ...on134('3.6.14-0'), [PATHS.testBinary]: on134('3.6.13-0')[PATHS.testBinary] };
    expect(placeOf('pin-drift', files)).toEqual([PATHS.testBinary]);
  });

  it('the pin that cannot be read', () => {
    const files = { ...on134('3.6.14-0'), [PATHS.testBinary]: 'ETCD_VERSION=$(newest)\n' };
    expect(placeOf('pin-unreadable', files)).toEqual([PATHS.testBinary]);
  });
});

it('puts a finding about an image on the pin that names that image', () => {
  const pins = [
    pin('default', 'server', { image: 'registry.k8s.io/etcd:3.5.12-0' }),
    pin('tests', 'server', { audience: 'tests', image: 'k8s.gcr.io/etcd:3.5.12-1' }),
  ];
  expect(fileOf({ about: 'image', subjects: ['registry.k8s.io/etcd:3.5.12-1'] }, pins)).toBe(
    'tests',
  );
});

it('puts a finding on its own server, though another has moved too', () => {
  const server = (site: string, version: string) => pin(site, 'server', { version, raw: version });
  const before = [server('default', '3.6.4'), server('older', '3.5.12')];
  expect(fileOf({}, [server('default', '3.6.5'), before[1]], before)).toBe('older');
  const after = [server('default', '3.6.5'), server('older', '3.6.5')];
  expect(fileOf({ about: 'upgrade' }, after, before)).toBe('older');
});

it("names the pin that brings an inherited server, and never another repository's file", () => {
  const server = pin('theirs', 'server', { upstream: { repository: 'a', ref: 'b', commit: 'c' } });
  const step = (site: string, raw: string) => pin(site, 'link', { raw, version: null });
  const links = [step('name', 'etcd'), step('chart', 'v2')];
  expect(fileOf({}, [server, ...links], [server, links[0], step('chart', 'v1')])).toBe('chart');
  expect(fileOf({}, [server])).toBeUndefined();
});
