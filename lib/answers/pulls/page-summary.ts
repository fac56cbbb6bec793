import { projectIn } from '@/lib/answers/context';
import type { PageSummary, Summarize } from '@/lib/answers/page-summary';
import { type PullPage, pullPage } from './pull-page';

export const pullSummary = ({ project, summary, open }: PullPage, number: string): PageSummary => ({
  title: `etcd in ${project.name} #${number}`,
  description: summary,
  verdict: open?.verdict ?? null,
});

export const summarizePull: Summarize = (context, { project, number = '' }) =>
  pullSummary(pullPage(context, projectIn(context, project), number), number);
