import type { UserError } from '@/lib/domain/errors';
import type { DatedEvent, EventFilter } from '@/lib/domain/facts';
import type { LinkBase } from '@/lib/domain/links';
import type { Run, SourceHealth } from '@/lib/domain/source';
import type { ViewContext, SnapshotIndex } from './context';

export type Problem = Pick<UserError, 'code' | 'message' | 'suggestions' | 'status'>;

/** The few reads that go beyond one snapshot. Nothing here writes. */
export interface Lookups {
  snapshot(id: string): Promise<SnapshotIndex | null>;
  runs(limit: number): Promise<Run[]>;
  events(filter: EventFilter): Promise<DatedEvent[]>;
  nextRun(): string | null;
}

export type MonitoringPath = '/healthz' | '/readyz' | '/metrics';

/** One request, with the snapshot that the server chose for it before any page ran. */
export interface RequestContext extends LinkBase {
  /** Without its `/at/SNAPSHOT` prefix. */
  url: URL;
  context: ViewContext;
  /** Why the snapshot or day that was asked for cannot be shown. `context` is then the live one. */
  problem: Problem | null;
  health: SourceHealth[];
  /** Trouble that an operator must see to, such as a full disk. */
  storageProblem: string | null;
  isDatabaseDown: boolean;
  /** Changes whenever a live page might. */
  revision: string;
  /** When a published site was last written. A server has no such time. */
  publishedAt?: string;
  /** On a file host, the projects of which the snapshot has pages as files. */
  filedProjects?: readonly string[];
  lookups: Lookups;
  /** What one of the server's own routes would answer now. */
  probe(path: MonitoringPath): Promise<string>;
  /** Next gives a page no way to answer 400, or 404 with content of its own. */
  setStatus(status: number): void;
}

const KEY = Symbol.for('etcd-skew.requests');

interface RequestSource {
  current?: () => RequestContext | undefined;
}

/**
 * Whatever renders pages says here which request it is on. The server and the Next build are
 * separate bundles, so they meet on the global object.
 */
export const requestSource = ((globalThis as { [KEY]?: RequestSource })[KEY] ??= {});

export function currentRequest(): RequestContext {
  const request = requestSource.current?.();
  if (!request)
    throw new Error('Pages are served by "npm start" or "npm run dev", not by Next on its own.');
  return request;
}
