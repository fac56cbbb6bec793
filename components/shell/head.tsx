import type { ReactNode } from 'react';
import { currentRequest } from '@/lib/answers/request-context';
import { frozenPath, hostedPath, liveHref, withQuery } from '@/lib/domain/links';
import { IS_PUBLISHED } from '@/lib/domain/published';
import { previewFile, canonicalPath } from '@/lib/routes/page-paths';
import { fullTitle, type PageSummary } from '@/lib/answers/page-summary';
import { pageSummary } from '@/lib/routes/table';

interface HeadProps {
  feed: string;
  isProblem: boolean;
  summary: PageSummary | undefined;
}

/** The title and link preview, which say the verdict. */
export const PreviewTags = ({
  summary,
  image,
}: {
  summary: PageSummary;
  image: string;
}): ReactNode => (
  <>
    <title>{`${fullTitle(summary)} · etcd-skew`}</title>
    <meta name="description" content={summary.description} />
    <meta property="og:site_name" content="etcd-skew" />
    <meta property="og:title" content={fullTitle(summary)} />
    <meta property="og:description" content={summary.description} />
    <meta property="og:image" content={image} />
    <meta name="twitter:card" content="summary_large_image" />
  </>
);

/** React moves these into the head. */
export function Head({ feed, isProblem, summary: given }: HeadProps): ReactNode {
  const { context, url, origin, moment, isFrozen, problem } = currentRequest();
  const summary: PageSummary = problem
    ? { title: 'Not found', description: problem.message, verdict: null }
    : (given ?? pageSummary(context, url));
  const preview = IS_PUBLISHED
    ? previewFile(isFrozen ? null : url.pathname, summary.verdict)
    : frozenPath(withQuery('/preview.png', { page: url.pathname + url.search }), moment);
  const path = summary.path ?? canonicalPath(context, url);
  return (
    <>
      <PreviewTags summary={summary} image={origin + preview} />
      {isFrozen && <meta name="robots" content="noindex" />}
      {!isProblem && (
        <link
          rel="canonical"
          href={origin + hostedPath(isFrozen ? frozenPath(path, moment) : path)}
        />
      )}
      <link rel="icon" href={liveHref(origin, '/icon.svg')} />
      <link
        rel="alternate"
        type="application/atom+xml"
        title="Changes"
        href={liveHref(origin, feed)}
      />
    </>
  );
}
