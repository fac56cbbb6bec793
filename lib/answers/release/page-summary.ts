import { releaseIn } from '@/lib/answers/arguments/release';
import { projectIn } from '@/lib/answers/context';
import type { Summarize } from '@/lib/answers/page-summary';
import { serversText } from '@/lib/answers/shared/servers';
import { releaseHeadline } from './way-out';

/** `ref` may name a line, which stands for its newest release. */
export const summarizeRelease: Summarize = (context, { project: id, ref = '' }) => {
  const project = projectIn(context, id);
  const release = releaseIn(context.index, project, ref);
  return {
    title: `${project.name} ${ref} pins etcd ${serversText(release)}`,
    description: releaseHeadline(context, release).sentence,
    verdict: context.index.assessment(release).verdict,
  };
};
