import { withQuery } from '@/lib/domain/links';
import { type Endpoint, type Format, API_ROOT } from '@/lib/answers/endpoint';
import { ENDPOINTS } from '@/lib/routes/table';

const ENDINGS: Partial<Record<Format, string>> = { json: 'json', csv: 'csv', markdown: 'md' };

export interface ApiFile {
  path: string;
  /** The request to a server that has the same answer. */
  request: string;
}

/** The routes that ask no question, and so can be files of a published site. */
export const FILE_ENDPOINTS = ENDPOINTS.filter(
  ({ page, input }) => !page && input.safeParse({ project: 'any' }).success,
);

export function filesOf({ path, formats }: Endpoint, project: string): ApiFile[] {
  const route = API_ROOT + path.replace('{project}', project);
  return formats.flatMap((format) => {
    const ending = ENDINGS[format];
    return ending ? { path: `${route}.${ending}`, request: withQuery(route, { format }) } : [];
  });
}
