import type { Verdict } from '@/lib/domain/finding';
import type { Params } from '@/lib/domain/path-params';
import { VERDICT_LABELS } from '@/lib/domain/wording';
import type { ViewContext } from './context';

/** What a page says, in the few words of a tab's title and a link's preview. */
export interface PageSummary {
  title: string;
  description: string;
  verdict: Verdict | null;
  /** The page's own address, where other addresses show the same page. */
  path?: string;
}

/** Works a page's summary out from its address alone, for a link's preview and a permalink's banner. */
export type Summarize = (
  context: ViewContext,
  params: Params,
  query: URLSearchParams,
) => PageSummary;

export const PRODUCT =
  'Which etcd client, server and image platforms each Kubernetes release pins.';

export const fullTitle = ({ title, verdict }: PageSummary): string =>
  verdict ? `${title}: ${VERDICT_LABELS[verdict]}` : title;
