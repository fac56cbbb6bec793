import { etcdVersionIn } from '@/lib/answers/arguments/etcd-version';
import type { PageSummary, Summarize } from '@/lib/answers/page-summary';
import { type OwnVerdict, ownVerdict } from '@/lib/answers/verdict/own-versions';
import { paths } from '@/lib/domain/links';

export const etcdSummary = (version: string, { summary, verdict }: OwnVerdict): PageSummary => ({
  title: `etcd ${version}`,
  description: summary,
  verdict,
  path: paths.etcd(version),
});

export const summarizeEtcd: Summarize = (context, { version = '' }) => {
  const server = etcdVersionIn(context.index, version, 'etcd');
  return etcdSummary(server, ownVerdict(context, { server, client: server }));
};
