import { z } from 'zod';
import { releaseIn } from '@/lib/answers/arguments/release';
import { projectIn } from '@/lib/answers/context';
import { endpoint } from '@/lib/answers/endpoint';
import { inProject } from '@/lib/answers/query';
import { pinsCsv } from '@/lib/answers/shared/release-csv';
import { releaseObjectSchema, storedRelease } from '@/lib/answers/shared/release-object';
import { withProvenance } from '@/lib/answers/sharing';
import { paths } from '@/lib/domain/links';
import { releaseDocument } from './document';
import { releaseView } from './release';
import { wayOutOf, wayOutSchema } from './way-out';

export const releaseEndpoint = endpoint({
  path: '/projects/{project}/releases/{ref}',
  summary: 'One tag or branch',
  example: ({ project, ref }) => ({ project, ref }),
  input: inProject.extend({
    ref: z
      .string()
      .describe(
        'A tag such as `v1.34.2`, a branch such as `release-1.34`, or a line for its newest release',
      ),
  }),
  output: z.object({
    release: releaseObjectSchema,
    firstNotKnownBad: wayOutSchema
      .nullable()
      .describe("For a known-bad release, the project's first later stable release that is not"),
  }),
  formats: ['markdown', 'csv'],
  answer(asker, input) {
    const { context } = asker;
    const project = projectIn(context, input.project);
    const stored = releaseIn(context.index, project, input.ref);
    const release = storedRelease(context, project, stored);
    return {
      json: () => ({ release, firstNotKnownBad: wayOutOf(context.index, stored) }),
      csv: () => pinsCsv(release, asker.context.lastRead),
      report: () =>
        withProvenance(
          asker,
          releaseDocument(context.index, releaseView(context, project, stored)),
          paths.release(project.id, release.ref),
          [project],
        ),
    };
  },
});
