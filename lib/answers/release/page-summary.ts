import { releaseIn } from '@/lib/answers/arguments/release';
import { projectIn, type ViewContext } from '@/lib/answers/context';
import type { Summarize, PageSummary } from '@/lib/answers/page-summary';
import { serversText } from '@/lib/answers/shared/servers';
import type { Project } from '@/lib/domain/facts';
import type { Release } from '@/lib/domain/release';
import { releaseHeadline } from './way-out';

/** `name` is the release's ref, or a line that stands for its newest release. */
export const releaseSummary = (
  { index }: ViewContext,
  project: Project,
  name: string,
  release: Release,
  headline: string,
): PageSummary => ({
  title: `${project.name} ${name} pins etcd ${serversText(release)}`,
  description: headline,
  verdict: index.assessment(release).verdict,
});

export const summarizeRelease: Summarize = (context, { project: id, ref = '' }) => {
  const project = projectIn(context, id);
  const release = releaseIn(context.index, project, ref);
  return releaseSummary(context, project, ref, release, releaseHeadline(context, release).sentence);
};
