import { DEFAULT_PROJECT, type Query } from '@/lib/domain/links';
import { serverVersion } from '@/lib/domain/pins';
import type { ViewContext } from './context';

/** Values from the data, from which each route makes a request that has a real answer. */
export interface Samples {
  snapshot: string;
  project: string;
  line: string;
  /** That line's newest release, its server, and the newest release of the line before. */
  ref: string;
  server: string;
  earlierRef: string;
}

export type Example = (samples: Samples) => Query;

/** Until some release has been read, the requests show only the form that they take. */
const WITHOUT_DATA = { line: '1.34', ref: 'v1.34.2', server: '3.6.5', earlierRef: 'v1.33.6' };

export function samplesOf({ index, projects }: ViewContext): Samples {
  const line = projects
    .map(({ id }) => index.lines(id).findLast(({ stable }) => stable.length > 0))
    .find(Boolean);
  const snapshot = index.facts.id;
  if (!line) return { snapshot, project: projects[0]?.id ?? DEFAULT_PROJECT, ...WITHOUT_DATA };
  return {
    snapshot,
    project: line.project,
    line: line.name,
    ref: line.newest.ref,
    server: serverVersion(line.newest) ?? WITHOUT_DATA.server,
    earlierRef: (line.previous?.newest ?? line.tags[0] ?? line.newest).ref,
  };
}
