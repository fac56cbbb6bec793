import { endpoint, aboutProject } from '@/lib/answers/endpoint';
import { permalinker } from '@/lib/answers/sharing';
import { objectionsToUpgrade, upgradeSchema, upgradeView } from './upgrade';
import { upgradeReport } from './document';
import { upgradeQuerySchema } from './question';

export const upgradeEndpoint = endpoint({
  path: '/upgrade',
  page: '/upgrade',
  summary: 'Whether an upgrade or a rollback is safe for etcd, and what the cluster then runs',
  example: ({ project, earlierRef, ref }) => ({ project, from: earlierRef, to: ref }),
  input: upgradeQuerySchema,
  output: upgradeSchema,
  formats: ['markdown'],
  answer(asker, input) {
    const view = upgradeView(asker.context, input);
    return {
      ...aboutProject(asker, '/upgrade', input, view, ({ name }) =>
        upgradeReport(name, view, permalinker(asker)),
      ),
      objections: () => objectionsToUpgrade(view),
    };
  },
});
