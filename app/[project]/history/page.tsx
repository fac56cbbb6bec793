import { History } from '@/components/history/history';
import { ViewTabs } from '@/components/matrix/view-tabs';
import { page } from '@/components/shell/page';
import { Shell } from '@/components/shell/shell';
import { projectIn } from '@/lib/answers/context';
import { historyDocument } from '@/lib/answers/history/document';
import { historyView, packedHistoryOf } from '@/lib/answers/history/history';
import { withProvenance } from '@/lib/answers/sharing';
import { paths } from '@/lib/domain/links';
import { listed } from '@/lib/domain/wording';

export default page<'project'>((request) => {
  const { context, origin, moment, isFrozen } = request;
  const project = projectIn(context, request.params.project);
  const view = historyView(context, project);
  return (
    <Shell
      project={project}
      tabPath={paths.history}
      report={withProvenance(request, historyDocument(view), paths.history(project.id), [project])}
    >
      <ViewTabs project={project.id} current="History">
        <h1 className="headline">{project.name} history</h1>
      </ViewTabs>
      <p className="subtitle">
        Each release on its date, with the verdict that this snapshot’s advisories give it.
        {view.undated.length > 0 && ` The data has no date for ${listed(view.undated)}.`}
      </p>
      <History packed={packedHistoryOf(context, project)} {...{ origin, moment, isFrozen }} />
    </Shell>
  );
});
