import type { Summarize } from '@/lib/answers/page-summary';
import { paths } from '@/lib/domain/links';
import { advisoryIn } from './lookup';

export const summarizeAdvisory: Summarize = ({ index }, { id: name = '' }) => {
  const { id, title, summary, level } = advisoryIn(index, name);
  return {
    title,
    description: summary,
    verdict: level === 'note' ? null : level,
    path: paths.advisory(id),
  };
};
