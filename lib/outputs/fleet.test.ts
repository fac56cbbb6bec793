import { expect, test } from 'vitest';
import { endpointStatus, kubectlVersion, podTable, startLog } from '@/test/support/tool-outputs';
import { hasSilentNode, isFleet } from './fleet';
import { readOutput } from './read-output';

const THREE = ['3.6.14', '3.6.14', '3.6.14'];
const STATUS = endpointStatus(THREE);
const OTHER_STATUS = STATUS.replaceAll('192.0.2.1', '192.0.2.2').replaceAll('7081', '7082');
const VERSION = kubectlVersion('v1.34.1');
const pods = (prefix: string): string => podTable(...[1, 2, 3].map((at) => `etcd-${prefix}${at}`));

const isSeveral = (entries: Record<string, string>): boolean =>
  isFleet(
    'saved/eu',
    Object.entries(entries).map(([name, text]) => ({
      path: `saved/eu/${name}`,
      sightings: readOutput(text),
    })),
  );

test.each<[string, Record<string, string>]>([
  ['statuses with no member in common', { a: STATUS, 'status.txt': OTHER_STATUS }],
  ['pods with no member in common', { 'a.txt': pods('a'), 'b.txt': pods('b') }],
  ["a Kubernetes under another's name", { 'prod-a.txt': STATUS, 'prod-b.txt': VERSION }],
  ['names of both cluster and output', { 'a-status.txt': STATUS, 'b-version.txt': VERSION }],
  ['numbered clusters', { 'cluster-1': STATUS, 'cluster-2': VERSION, 'version.txt': VERSION }],
])('a folder with %s holds several clusters', (_, entries) =>
  expect(isSeveral(entries)).toBe(true),
);

test.each<[string, Record<string, string>]>([
  ['files named for their output', { 'status.txt': STATUS, '01_kubectl-version.txt': VERSION }],
  ['files named for one cluster', { 'prod-etcd.txt': STATUS, 'eu-prod-k8s.txt': VERSION }],
  ['any file beside its nodes', { 'n.txt': VERSION, cp1: startLog('3.6.14', 'a') }],
  ['the same status from each node', { 'version.txt': VERSION, a: STATUS, b: STATUS }],
  [
    'a subfolder for each node',
    { a: startLog('3.6.14', 'a'), b: startLog('3.6.14', 'b'), 'worker-1': VERSION },
  ],
])('a folder with %s is one cluster', (_, entries) => expect(isSeveral(entries)).toBe(false));

test.each([
  ['cp2', true],
  ['worker1', false],
])('beside a node that shows a member, %s with none may hide one: %s', (name, mayHide) => {
  const entries = Object.entries({ cp1: startLog('3.6.14', 'a'), [name]: VERSION });
  expect(
    hasSilentNode(entries.map(([path, text]) => ({ path, sightings: readOutput(text) }))),
  ).toBe(mayHide);
});
