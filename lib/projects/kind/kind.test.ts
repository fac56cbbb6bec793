import { expect, test } from 'vitest';
import { noFacts } from '@/lib/domain/fact-keys';
import { serverPin, unknownText } from '@/lib/domain/pins';
import { projectFact } from '@/lib/ingest/bundled-facts';
import { knowledgeFor } from '@/lib/ingest/knowledge';
import { kubernetes } from '@/lib/projects/kubernetes/kubernetes';
import { judgeRelease } from '@/lib/rules/judge';
import { stateOf } from '@/lib/rules/state';
import { projectIn } from '@/lib/answers/context';
import { matrixOf } from '@/lib/answers/matrix/matrix';
import { baselineContext, contextOf } from '@/test/support/contexts';
import { kubernetesFiles, PATHS } from '@/test/support/kubernetes-tree';
import { workTo } from '@/test/support/plans';
import { releaseFrom, shipped } from '@/test/support/trees';
import { kind } from './kind';
import { KIND_IMAGE, kindFiles } from './samples.test';

const read = (version: string) => releaseFrom(kind, 'v0.30.0', kindFiles(version));

test('has the etcd of the kubeadm in its default node image, and says so', () => {
  const { index } = baselineContext();
  const release = read('v1.34.0');
  expect(shipped(release)).toMatchObject({
    server: '3.6.4',
    image: 'registry.k8s.io/etcd:3.6.4-0',
    kubernetes: ['1.34.0'],
  });
  expect(stateOf(index, release)).toMatchObject({
    installer: 'kubeadm',
    kubeadm: { name: 'v1.34.0' },
  });
  expect(judgeRelease(index, release).findings.map(({ message }) => message)).toContain(
    'The release pins no etcd of its own. It inherits 3.6.4, the default of kubeadm v1.34.0.',
  );
});

test("points at kubeadm's own line once that Kubernetes has been read", () => {
  const files = kubernetesFiles({ line: '1.34', client: '3.6.4', server: '3.6.9-0' });
  const releases = [releaseFrom(kubernetes, 'v1.34.0', files)];
  const knowledge = knowledgeFor(kind, { ...noFacts(), releases });
  expect(serverPin(releaseFrom(kind, 'v0.30.0', kindFiles(), knowledge))).toMatchObject({
    version: '3.6.9',
    path: PATHS.constants,
    upstream: { repository: kubernetes.repository, ref: 'v1.34.0' },
  });
});

test.each([
  ['v1.34.99', 'Kubernetes v1.34.99 is not in the bundled data'],
  ['v1.34', 'names no patch'],
  ['latest', 'is not a Kubernetes version'],
])('does not guess the etcd of the node image %s', (version, problem) => {
  expect(serverPin(read(version))).toMatchObject({
    version: null,
    path: KIND_IMAGE,
    lineNumber: 3,
    problem: expect.stringContaining(problem),
  });
});

test('does not blame the pin for a Kubernetes that is newer than the data', () => {
  const release = read('v1.34.99');
  expect(unknownText(serverPin(release))).toBe('not in the bundled data');
  expect(judgeRelease(baselineContext().index, release)).toMatchObject({
    verdict: 'unknown',
    findings: [{ message: expect.stringMatching(/^Kubernetes v1.34.99 is not in .*"mirrors"/) }],
  });
  const context = contextOf({ projects: [projectFact(kind, 0)], releases: [release] });
  expect(matrixOf(context, projectIn(context, 'kind')).lines[0]?.nextStep?.text).toBe(
    'Read Kubernetes too',
  );
});

test('has nothing that a bump can edit, and says what to do', () => {
  expect(workTo(read('v1.34.0'), '3.6.8')).toEqual({
    edits: [],
    byHand: [expect.stringMatching(/image.go:3 kubeadm chooses the etcd.* 3\.6\.8/)],
  });
});
