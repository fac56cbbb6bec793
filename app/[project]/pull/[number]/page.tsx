import { Printed } from '@/components/document/document';
import { ListingNote } from '@/components/listing-note';
import { page } from '@/components/shell/page';
import { Shell } from '@/components/shell/shell';
import { projectIn } from '@/lib/answers/context';
import { pullDocument } from '@/lib/answers/pulls/pull-document';
import { pullSummary } from '@/lib/answers/pulls/page-summary';
import { pullPage } from '@/lib/answers/pulls/pull-page';
import { withProvenance } from '@/lib/answers/sharing';
import { paths } from '@/lib/domain/links';

export default page<'project' | 'number'>((request) => {
  const { context, params } = request;
  const project = projectIn(context, params.project);
  const view = pullPage(context, project, params.number);
  const { number, listing } = view;
  const document = pullDocument(context.index, view);
  const path = paths.pull(project.id, number);
  return (
    <Shell
      summary={pullSummary(view, params.number)}
      project={project}
      report={withProvenance(request, document, path, [project])}
    >
      <h1>
        {project.name} pull request #{number}
      </h1>
      <Printed blocks={document.blocks} slots={{ listing: <ListingNote listing={listing} /> }} />
    </Shell>
  );
});
