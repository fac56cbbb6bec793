'use client';

import { useSearchParams } from 'next/navigation';
import { lazy, Suspense, useState, type ReactNode } from 'react';
import { ScriptButton } from '@/components/script-button';
import { AnswerLinks } from '@/components/share/answer-links';
import {
  frozenPath,
  liveHref,
  NO_MOMENT,
  withQuery,
  type Moment,
  type Query,
} from '@/lib/domain/links';
import type { Report } from '@/lib/document/report';
import { useCopyLink } from './clipboard';
import type { Sharing } from './sharing';

const MarkdownDialog = lazy(async () => ({
  default: (await import('./markdown-dialog')).MarkdownDialog,
}));

interface ShareBarProps extends Sharing {
  origin: string;
  moment: Moment;
  /** The link to the page without its query. */
  permalink: string;
  /** The page's project, if its address leaves that out and a copied link must add it. */
  project: string | null;
}

export function ShareBar({
  origin,
  moment,
  permalink,
  project,
  report,
  api,
}: ShareBarProps): ReactNode {
  const [copied, copy] = useCopyLink();
  const [dialog, setDialog] = useState<Report | string | null>(null);
  const queryOf = (search: URLSearchParams): Query => ({
    ...Object.fromEntries(search),
    ...(project && { project }),
    ...NO_MOMENT,
  });
  const query = queryOf(useSearchParams());
  // The router learns of a changed filter a moment after the address bar does.
  const currentQuery = (): Query => queryOf(new URLSearchParams(window.location.search));
  const download = (format: string, asked = query): string =>
    liveHref(origin, frozenPath(withQuery(api?.path ?? '', { ...asked, format }), moment));

  const copyLink = (): void => copy(withQuery(permalink, currentQuery()) + window.location.hash);
  const openDialog = (): void =>
    setDialog(typeof report === 'object' ? report : download('report', currentQuery()));

  return (
    <div className="share">
      <ScriptButton onClick={copyLink}>Copy link</ScriptButton>
      {report && <ScriptButton onClick={openDialog}>Copy Markdown</ScriptButton>}
      <AnswerLinks
        api={api}
        report={report}
        permalink={liveHref(origin, withQuery(permalink.slice(origin.length), query))}
        download={download}
      />
      <span role="status">
        {copied && (
          <span className="toast">Copied a link to this snapshot. It will not change.</span>
        )}
      </span>
      {dialog && (
        <Suspense>
          <MarkdownDialog source={dialog} onClose={() => setDialog(null)} />
        </Suspense>
      )}
    </div>
  );
}
