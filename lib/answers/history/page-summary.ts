import { projectIn } from '@/lib/answers/context';
import type { Summarize } from '@/lib/answers/page-summary';

export const summarizeHistory: Summarize = (context, { project }) => ({
  title: `${projectIn(context, project).name} history`,
  description: 'Verdicts over time, and how long each etcd fix took to ship.',
  verdict: null,
});
