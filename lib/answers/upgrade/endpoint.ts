import { aboutProject, endpoint } from '@/lib/answers/endpoint';
import { upgradeDocument } from './document';
import { upgradeQuerySchema } from './question';
import { objectionsToUpgrade, upgradeSchema, upgradeView } from './upgrade';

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
      ...aboutProject(asker, '/upgrade', input, view, ({ name }) => upgradeDocument(name, view)),
      objections: () => objectionsToUpgrade(view),
    };
  },
});
