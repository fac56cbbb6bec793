import type { ReactNode } from 'react';
import { Printed } from '@/components/document/document';
import { Shell } from '@/components/shell/shell';
import { releaseDocument } from '@/lib/answers/release/document';
import { releaseSummary } from '@/lib/answers/release/page-summary';
import { releaseView } from '@/lib/answers/release/release';
import type { RequestContext } from '@/lib/answers/request-context';
import { withProvenance } from '@/lib/answers/sharing';
import type { Project } from '@/lib/domain/facts';
import { paths } from '@/lib/domain/links';
import type { Release } from '@/lib/domain/release';

export function releasePage(request: RequestContext, project: Project, stored: Release): ReactNode {
  const view = releaseView(request.context, project, stored);
  const { release } = view;
  const document = releaseDocument(request.context.index, view);
  const name = `${project.name} ${release.ref}`;
  const path = paths.release(project.id, release.ref);
  const api = {
    path: `/api/v1/projects${path.replace(/^\/[^/]+/, '$&/releases')}`,
    csv: true,
    name: `${project.id}-${release.ref}`,
  };
  return (
    <Shell
      summary={releaseSummary(request.context, project, stored.ref, stored, view.sentence)}
      project={project}
      report={withProvenance(request, document, path, [project])}
      api={api}
    >
      <h1>{name}</h1>
      <Printed blocks={document.blocks} />
    </Shell>
  );
}
