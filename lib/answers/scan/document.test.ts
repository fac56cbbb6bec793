import { expect, it } from 'vitest';
import { momentOf } from '@/lib/answers/moment';
import { toMarkdown } from '@/lib/document/markdown';
import type { Report } from '@/lib/document/report';
import { toTerminal } from '@/lib/document/terminal';
import { baselineContext } from '@/test/support/contexts';
import { scanEndpoint } from './endpoint';

const context = baselineContext();
const asker = { context, origin: 'https://skew.example', moment: momentOf(context) };
const OLD = 'kubernetes:1.27.16,by:kubeadm,3*tag:3.5.12';
const reportOf = (clusters: string) =>
  scanEndpoint.answer(asker, { clusters }).report?.() as Report;

it("gives each cluster's plan as a checklist in Markdown, and numbered in a terminal", () => {
  const report = reportOf(`${OLD};kubernetes:1.26.15,by:kubeadm,3*tag:3.5.10`);
  const [, ...clusters] = toMarkdown(report).split(/^\*\*cluster \d\*\*$/m);
  expect(clusters).toHaveLength(2);
  for (const advice of clusters)
    expect(advice).toMatch(/^- \[ \] \[.+\]\(https:\/\/skew\.example\/at\/[^/]+\/upgrade\?.+\)$/m);
  expect(toTerminal(report).match(/^ {2}1\. /gm)).toHaveLength(2);
});

it('tells clusters that need the same only once', () => {
  expect(
    toTerminal(reportOf(`${OLD};${OLD}`)).match(/^(cluster 1 and cluster 2$| {2}1\. )/gm),
  ).toHaveLength(2);
});

it('counts as many steps as it lists', () => {
  const text = toTerminal(reportOf(OLD), 400);
  expect(text).toContain(`in ${text.match(/^ {1,2}\d+\. /gm)?.length} steps`);
});

it('says once that an upgrade in the plan is known-bad without its steps, and why it is there', () => {
  const text = toTerminal(reportOf('kubernetes:1.33.4,by:kubeadm,3*tag:3.5.21'), 400).replace(
    /\s+/g,
    ' ',
  );
  expect(text).toContain('v1.34.10 without the steps: known bad');
  expect(text).not.toContain('An upgrade to the next Kubernetes minor');
  expect(text).toContain(
    '1.33 is out of support, so this plan upgrades from it. (To stay on it anyway, set etcd 3.5.33 instead, with etcd.local.imageRepository: gcr.io/etcd-development and etcd.local.imageTag: v3.5.33.)',
  );
  expect(text).toContain(
    "uses etcd's own image, as the data does not show 3.6.14 on registry.k8s.io",
  );
});
