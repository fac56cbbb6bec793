import { Printed } from '@/components/document/document';
import { page } from '@/components/shell/page';
import { Shell } from '@/components/shell/shell';
import { withProvenance } from '@/lib/answers/sharing';
import { vulnerabilityDocument } from '@/lib/answers/vulnerability/document';
import { vulnerabilitySummary } from '@/lib/answers/vulnerability/page-summary';
import { recordIn, vulnerabilityView } from '@/lib/answers/vulnerability/vulnerability';
import { paths } from '@/lib/domain/links';

export default page<'id'>((request) => {
  const { context, params } = request;
  const view = vulnerabilityView(context.index, recordIn(context.index, params.id));
  const { record, name } = view;
  const document = vulnerabilityDocument(context, view);
  const path = paths.vulnerability(record.id);
  return (
    <Shell
      shows={{ projects: context.projects }}
      summary={vulnerabilitySummary(view)}
      report={withProvenance(request, document, path, context.projects)}
    >
      <h1>{name}</h1>
      <Printed blocks={document.blocks} />
    </Shell>
  );
});
