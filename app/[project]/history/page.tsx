import { Printed } from '@/components/document/document';
import { QueryForm } from '@/components/form';
import { History } from '@/components/history/history';
import { ViewTabs } from '@/components/matrix/view-tabs';
import { page } from '@/components/shell/page';
import { Shell } from '@/components/shell/shell';
import { projectIn } from '@/lib/answers/context';
import {
  fixHistoryDocument,
  historyDocument,
  missingSection,
} from '@/lib/answers/history/document';
import {
  fixAsked,
  historyView,
  packedHistoryOf,
  trackedAdvisories,
} from '@/lib/answers/history/history';
import { withProvenance } from '@/lib/answers/sharing';
import { unique } from '@/lib/domain/collections';
import { paths } from '@/lib/domain/links';
import { listed } from '@/lib/domain/wording';

export default page<'project'>((request) => {
  const { context, origin, moment, isFrozen } = request;
  const project = projectIn(context, request.params.project);
  const fix = fixAsked(context.index, request.searchParams);
  const view = historyView(context, project);
  const missing = missingSection(context, project);
  const document = fix ? fixHistoryDocument(context, project, fix) : historyDocument(view, missing);
  const pathIn = (id: string): string => paths.fixHistory(id, fix?.id ?? '');
  return (
    <Shell
      project={project}
      tabPath={pathIn}
      report={withProvenance(request, document, pathIn(project.id), [project])}
    >
      <ViewTabs project={project.id} current="History">
        <h1 className="headline">{project.name} history</h1>
      </ViewTabs>
      <QueryForm to={paths.history(project.id)}>
        <label className="long">
          Fix
          <select name="advisory" defaultValue={fix?.id}>
            <option value="">All fixes</option>
            {unique([...trackedAdvisories(context.index), ...(fix ? [fix] : [])]).map(
              ({ id, title }) => (
                <option key={id} value={id}>
                  {title}
                </option>
              ),
            )}
          </select>
        </label>
        <button>Show</button>
      </QueryForm>
      {fix ? (
        <Printed blocks={document.blocks} />
      ) : (
        <>
          <p className="subtitle">
            Each release on its date, judged by all the advisories in this data, even later ones.
            {view.undated.length > 0 && ` The data has no date for ${listed(view.undated)}.`}
          </p>
          <History packed={packedHistoryOf(context, project)} {...{ origin, moment, isFrozen }}>
            <Printed blocks={missing} />
          </History>
        </>
      )}
    </Shell>
  );
});
