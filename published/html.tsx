import { createHash } from 'node:crypto';
import { text } from 'node:stream/consumers';
import type { ReactNode } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { prerenderToNodeStream } from 'react-dom/static';
import RootLayout from '@/app/layout';
import { fullTitle, type PageSummary } from '@/lib/answers/page-summary';
import { SITE_FILES } from '@/lib/domain/site-files';

/** It runs before anything is drawn. See `data-asked` in published.css. */
const MARK_ASKED = `if(location.search||document.querySelector('meta[name=empty]'))document.documentElement.dataset.asked=''`;

/** A file host sends no headers of ours, so the page carries its own policy. */
const POLICY =
  `default-src 'self'; script-src 'self' 'sha256-${createHash('sha256').update(MARK_ASKED).digest('base64')}'; ` +
  "style-src 'self' 'unsafe-inline'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'";

interface Frame {
  /** The site's own path. */
  base: string;
  /** Set if the browser may keep this HTML, as long as the site's edition is still this one. */
  edition?: string;
  isEmpty?: boolean;
}

const tagsFor = ({ base, edition, isEmpty }: Frame): string =>
  renderToStaticMarkup(
    <>
      <meta charSet="utf-8" />
      <meta name="viewport" content="width=device-width, initial-scale=1" />
      <meta httpEquiv="content-security-policy" content={POLICY} />
      {edition && <meta name="edition" content={edition} />}
      {isEmpty && <meta name="empty" content="" />}
      <script dangerouslySetInnerHTML={{ __html: MARK_ASKED }} />
      <link rel="stylesheet" href={`${base}${SITE_FILES.assets}/main.css?v=${BUILD_ID}`} />
      <script type="module" src={`${base}${SITE_FILES.assets}/main.js?v=${BUILD_ID}`} />
    </>,
  );

const WITHOUT_SCRIPTS =
  '<noscript><p class="problem bounded">JavaScript is off, so this page ignores any filter or question in its address, and cannot tell if it is out of date.</p></noscript>';

/** A whole document. Our own tags are added as text, so that React does not count them as its own. */
export async function htmlOf(content: ReactNode, frame: Frame): Promise<string> {
  const errors: unknown[] = [];
  const { prelude } = await prerenderToNodeStream(<RootLayout>{content}</RootLayout>, {
    progressiveChunkSize: Infinity,
    onError: (error) => void errors.push(error),
  });
  const html = await text(prelude);
  if (errors.length > 0) throw errors[0];
  return html
    .replace('<head>', (tag) => tag + tagsFor(frame))
    .replace('<body>', (tag) => (frame.isEmpty ? tag : tag + WITHOUT_SCRIPTS));
}

/** A page that only the browser can fill. A link to it may still have a title and a preview. */
export const emptyHtml = (
  base: string,
  known?: { summary: PageSummary; tags: ReactNode },
): Promise<string> =>
  htmlOf(
    <main className="bounded">
      {known?.tags ?? <title>etcd-skew</title>}
      <meta name="robots" content="noindex" />
      <link rel="icon" href={`${base}/icon.svg`} />
      <noscript>
        {known && <p>{`${fullTitle(known.summary)}. ${known.summary.description}`}</p>}
        <p>
          This address needs JavaScript. Without it, go to <a href={`${base}/`}>the matrix</a>.
        </p>
      </noscript>
    </main>,
    { base, isEmpty: true },
  );
