import type { ReactNode } from 'react';
import { Printed } from '@/components/document/document';
import { Link } from '@/components/link';
import { ListingNote } from '@/components/listing-note';
import { page } from '@/components/shell/page';
import { Shell } from '@/components/shell/shell';
import { advisoryView } from '@/lib/answers/advisories/advisory';
import { advisoryDocument } from '@/lib/answers/advisories/document';
import { advisoryIn } from '@/lib/answers/advisories/lookup';
import { backportsView } from '@/lib/answers/backports/backports';
import { progressSection } from '@/lib/answers/backports/document';
import { projectAsked } from '@/lib/answers/context';
import { currentRequest } from '@/lib/answers/request-context';
import { withProvenance } from '@/lib/answers/sharing';
import type { Project } from '@/lib/domain/facts';
import { paths } from '@/lib/domain/links';

function Progress({ project, id }: { project: Project; id: string }): ReactNode {
  const view = backportsView(currentRequest().context, { project: project.id, advisory: id });
  return (
    <Printed
      blocks={progressSection(project.name, view)}
      slots={{ listing: <ListingNote listing={view.listing} /> }}
    />
  );
}

export default page<'id'>((request) => {
  const { context, params, searchParams } = request;
  const project = projectAsked(context, searchParams);
  const view = advisoryView(context, advisoryIn(context.index, params.id), project);
  const { id, title } = view.advisory;
  const document = advisoryDocument(view);
  return (
    <Shell
      project={project}
      shows={{ projects: context.projects }}
      tabPath={(other) => paths.advisory(id, other)}
      report={withProvenance(request, document, paths.advisory(id, project.id), context.projects)}
    >
      <h1>{title}</h1>
      <Printed
        blocks={document.blocks}
        slots={{ progress: <Progress project={project} id={id} /> }}
      />
      {view.advisory.appliesTo !== 'upgrade' && (
        <p>
          <Link to={paths.backports(project.id, id)}>Plan the {project.name} backports</Link>, or
          see{' '}
          <Link to={paths.fixHistory(project.id, id)}>
            how long the fix took to reach each line
          </Link>
          .
        </p>
      )}
    </Shell>
  );
});
