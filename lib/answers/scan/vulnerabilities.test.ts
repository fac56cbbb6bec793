import { expect, it } from 'vitest';
import { baselineContext } from '@/test/support/contexts';
import { readClusters } from './address';
import { scanView } from './scan';

const IN_ETCD = 'CVE-2026-73500';
const IN_GRPC = 'CVE-2026-33186';

it.each([
  [IN_ETCD, '3*reported:3.5.21', 'affected', 'It is in etcd server 3.5.21. Fixed in 3.5.33.'],
  [IN_ETCD, '2*reported:3.5.33,reported:3.5.21', 'affected', 'It is in etcd server 3.5.21.'],
  [IN_ETCD, '3*reported:3.6.14', 'clear', 'It is not in etcd server 3.6.14.'],
  [IN_ETCD, '2*reported:3.6.14,tag:unknown', 'unknown', 'Not every member was seen.'],
  [IN_ETCD, '3*reported:3.9.0', 'unknown', 'has not been reviewed'],
  [IN_ETCD, 'kubernetes:1.33.4', 'unknown', 'was not seen'],
  [IN_GRPC, '3*reported:3.5.21', 'affected', 'Fixed in 3.5.28.'],
  [IN_GRPC, '3*reported:3.5.33', 'clear', "etcd's own build of 3.5.33"],
  [IN_GRPC, '2*reported:3.5.33', 'unknown', 'Not every member was seen.'],
  [IN_GRPC, '3*reported:3.5.90', 'unknown', 'does not say what etcd 3.5.90 is built with'],
  ['CVE-1999-0001', '3*reported:3.6.14', 'unknown', 'nothing on it'],
])('answers %s for %s as %s', (id, cluster, status, said) => {
  const [row] = scanView(baselineContext(), readClusters(`${cluster},id:${id}`), false).clusters;
  expect(row?.vulnerabilities).toMatchObject([
    { id, status, answer: expect.stringContaining(said) },
  ]);
});
