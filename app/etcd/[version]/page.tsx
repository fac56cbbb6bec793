import type { ReactNode } from 'react';
import { Printed } from '@/components/document/document';
import { Choices, Field, QueryForm } from '@/components/form';
import { page } from '@/components/shell/page';
import { Shell } from '@/components/shell/shell';
import { etcdDocument } from '@/lib/answers/etcd/document';
import { etcdQuerySchema, etcdView, type EtcdView } from '@/lib/answers/etcd/etcd';
import { etcdSummary } from '@/lib/answers/etcd/page-summary';
import { parseQuery } from '@/lib/answers/query';
import { withProvenance } from '@/lib/answers/sharing';
import { paths, withQuery } from '@/lib/domain/links';

const SinceForm = ({ version, earlier }: EtcdView): ReactNode => (
  <QueryForm to={paths.etcd(version)}>
    <Field
      name="since"
      label="Since another version"
      placeholder={earlier.at(-1) ?? '3.5.21'}
      list="earlier"
    />
    <Choices id="earlier" values={earlier} />
    <button type="submit">Show</button>
  </QueryForm>
);

export default page<'version'>((request) => {
  const { context, params, searchParams } = request;
  const query = parseQuery(etcdQuerySchema.omit({ version: true }), searchParams);
  const view = etcdView(context, { ...query, version: params.version });
  const { version, since } = view;
  const document = etcdDocument(context.index, view);
  const path = withQuery(paths.etcd(version), { since });
  return (
    <Shell
      summary={etcdSummary(view.version, view.verdict)}
      report={withProvenance(request, document, path, context.projects)}
      api={{ path: `/api/v1${paths.etcd(version)}`, name: `etcd-${version}` }}
    >
      <h1>etcd {version}</h1>
      <Printed blocks={document.blocks} slots={{ since: <SinceForm {...view} /> }} />
    </Shell>
  );
});
