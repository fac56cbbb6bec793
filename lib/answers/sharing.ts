import type { AnswerDocument } from '@/lib/document/blocks';
import type { Permalinker, Report, Signature } from '@/lib/document/report';
import { shorten } from '@/lib/document/shorten';
import type { Project } from '@/lib/domain/facts';
import { frozenPath } from '@/lib/domain/links';
import { filedPath } from './filed-pages';
import { snapshotFreshness } from './freshness';
import type { RequestContext } from './request-context';
import { withCaution } from './data-age';

export type Asker = Pick<RequestContext, 'context' | 'origin' | 'moment' | 'filedProjects'>;

export const permalinker =
  ({ context, origin, moment, filedProjects }: Asker): Permalinker =>
  (path) =>
    origin +
    (filedProjects
      ? filedPath(context.index, filedProjects, path, moment)
      : frozenPath(path, moment));

/** The age of an answer's data, its failing sources and the link to its page. */
export const signatureOf = (
  asker: Asker,
  pagePath: string,
  projects: readonly Project[],
  images: readonly string[] = [],
): Signature => ({
  provenance: withCaution(
    asker.context.index,
    `etcd-skew · ${snapshotFreshness(asker.context, projects, images).text}`,
  ),
  permalink: permalinker(asker)(pagePath),
});

/** A document's short form, signed, with links that stay true. */
export const withProvenance = (
  asker: Asker,
  document: AnswerDocument,
  pagePath: string,
  projects: readonly Project[],
  images: readonly string[] = [],
): Report => shorten(document, signatureOf(asker, pagePath, projects, images), permalinker(asker));
