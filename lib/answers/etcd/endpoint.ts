import { endpoint } from '@/lib/answers/endpoint';
import { withProvenance } from '@/lib/answers/sharing';
import { paths, withQuery } from '@/lib/domain/links';
import { etcdDocument } from './document';
import { etcdObject, etcdObjectSchema, etcdQuerySchema, etcdView } from './etcd';

export const etcdEndpoint = endpoint({
  path: '/etcd/{version}',
  summary: "One etcd's Go and dependency vulnerabilities, and what has changed since another",
  example: ({ server }) => ({ version: server }),
  input: etcdQuerySchema,
  output: etcdObjectSchema,
  formats: ['markdown'],
  answer(asker, input) {
    const view = etcdView(asker.context, input);
    const path = withQuery(paths.etcd(view.version), { since: view.since });
    return {
      json: () => etcdObject(view),
      report: () =>
        withProvenance(
          asker,
          etcdDocument(asker.context.index, view),
          path,
          asker.context.projects,
        ),
    };
  },
});
