import { z } from 'zod';
import { projectIn } from '@/lib/answers/context';
import { endpoint } from '@/lib/answers/endpoint';
import { inProject } from '@/lib/answers/query';
import { releasesCsv } from '@/lib/answers/shared/release-csv';
import {
  releaseObjectSchema,
  storedRelease,
  type ReleaseObject,
} from '@/lib/answers/shared/release-object';
import { withProvenance } from '@/lib/answers/sharing';
import { paths } from '@/lib/domain/links';
import type { Release } from '@/lib/domain/release';
import { releasesDocument } from './document';
import { releasesPage } from './releases';

export const releasesEndpoint = endpoint({
  path: '/projects/{project}/releases',
  summary: 'Every tag and branch of a project, newest first',
  example: ({ project }) => ({ project, limit: '2' }),
  input: inProject.extend({
    limit: z
      .string()
      .regex(/^[1-9]\d{0,5}$/, 'expected a number from 1 to 999999')
      .optional()
      .describe('The most releases to give. By default, all'),
    after: z.string().optional().describe('Start after the release with this `ref`'),
  }),
  output: z.object({
    releases: z.array(releaseObjectSchema),
    next: z
      .string()
      .nullable()
      .optional()
      .describe('With `limit`: the `after` of the next page, or null on the last'),
  }),
  formats: ['markdown', 'csv'],
  answer(asker, input) {
    const project = projectIn(asker.context, input.project);
    const { context } = asker;
    const page = releasesPage(context, project, input.after, Number(input.limit ?? Infinity));
    const paging = input.limit && { next: page.next };
    const objectOf = (release: Release): ReleaseObject => storedRelease(context, project, release);
    const lazily = (release: Release): object => ({
      toJSON: () => releaseObjectSchema.parse(objectOf(release)),
    });
    const all = (): ReleaseObject[] => page.releases.map(objectOf);
    return {
      json: () => ({ releases: all(), ...paging }),
      lazyJson: () => ({ releases: page.releases.map(lazily), ...paging }),
      csv: () => releasesCsv(all(), context.lastRead),
      report: () =>
        withProvenance(asker, releasesDocument(project.name, all()), paths.matrix(project.id), [
          project,
        ]),
    };
  },
});
