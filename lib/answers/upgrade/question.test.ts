import { expect, test } from 'vitest';
import { baselineContext } from '@/test/support/contexts';
import { upgradeView } from './upgrade';

const baseline = baselineContext();

test.each([
  [
    { project: 'k3s', from: '1.33', to: '1.34', etcd: '3.5.32', override: '1' },
    'k3s has etcd built in, so only another release changes it',
  ],
  [
    { project: 'kops', from: '1.35', to: '1.36', etcd: '3.6.14', override: '1' },
    '3.5.31 and 3.6.12, so a newer one takes a later kOps',
  ],
  [{ from: '1.33', to: '1.34', override: '1' }, 'override: give the version of that etcd too'],
  [{ from: '1.33', to: '1.34', etcd: '3.5.32', override: '1', external: '1' }, 'not both'],
  [{ project: 'kops', from: '1.36', to: '1.36', toKubernetes: '1.35' }, 'runs now too'],
  [
    { from: 'v1.36.5', to: 'v1.37.1' },
    'ends on 23 Aug 2026. For newer releases, run "etcd-skew ingest"',
  ],
  [
    { from: '3.5.13', to: '1.34' },
    '"3.5.13" is an etcd version and v1.34.10 is a Kubernetes release',
  ],
  [{ from: 'v1.33.99', to: '1.34' }, 'no Kubernetes release "v1.33.99"'],
  [{ from: 'v1.33.5+rke2r1', to: '1.34' }, 'RKE2 has v1.33.5+rke2r1 (project rke2)'],
  [{ from: '3.5', to: '3.6.14' }, 'from: "3.5" does not name one etcd version'],
  [{ from: '3.5.21', to: 'v3.5.21' }, 'both 3.5.21'],
  [{ from: '3.5.21', to: '3.6.14', etcd: '3.5.9' }, 'etcd: leave it out'],
  [
    { project: 'kubespray', from: '2.30', to: '2.31', kubernetes: '1.32' },
    'v2.31.0 does not offer Kubernetes 1.32. It offers 1.33, 1.34 and 1.35',
  ],
])('the question %j is refused with its cause', (query, cause) => {
  expect(() => upgradeView(baseline, query)).toThrow(cause);
});
