import type { z } from 'zod';
import { badgeOf, badgeQuerySchema } from '@/lib/answers/badge/endpoint';
import { feedOf, feedQuerySchema } from '@/lib/answers/feed/endpoint';
import type { MonitoringPath, RequestContext } from '@/lib/answers/request-context';
import type { Example } from '@/lib/answers/samples';

/** A route whose answer is not JSON. */
export interface OtherRoute {
  path: string;
  summary: string;
  type: string;
  /** Null if it is about the server and not the data, and so takes no snapshot either. */
  input: z.ZodObject | null;
  example: Example;
  answer(request: RequestContext, values: Record<string, string>): string | Promise<string>;
  /** Picks the lines that say most, where the first ones do not. */
  gist?: RegExp;
}

const probe = (path: MonitoringPath, summary: string): OtherRoute => ({
  path,
  summary,
  type: 'text/plain',
  input: null,
  example: () => ({}),
  answer: (request) => request.probe(path),
});

export const OTHER_ROUTES: readonly OtherRoute[] = [
  {
    path: '/badge/{project}/{line}.svg',
    summary: "A badge with a line's server and verdict. Without data, it says so",
    type: 'image/svg+xml',
    input: badgeQuerySchema,
    example: ({ project, line }) => ({ project, line }),
    answer: (request, values) => badgeOf(request, values).svg,
  },
  {
    path: '/feed.atom',
    summary: 'Changes as an Atom feed',
    type: 'application/atom+xml',
    input: feedQuerySchema,
    example: ({ project, line }) => ({ project, line }),
    answer: feedOf,
  },
  probe('/healthz', 'Whether the process is alive'),
  probe('/readyz', 'Whether it can serve and reach its database'),
  { ...probe('/metrics', 'Prometheus metrics'), gist: /etcd_skew_newest_release_known_bad/ },
];
