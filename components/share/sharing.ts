import type { Report } from '@/lib/document/report';
import type { Moment } from '@/lib/domain/links';

export interface Sharing {
  /** The page as Markdown. With `filtered` it is fetched from `api`, since filters change in the browser. */
  report?: Report | 'filtered' | undefined;
  /** The API route that answers what the page does. It gets the page's query. */
  api?: { path: string; csv?: boolean; name: string } | undefined;
  /** What its links carry, if that is more than the request's moment. */
  moment?: Moment;
}
