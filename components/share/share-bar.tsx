'use client';

import { useSearchParams } from 'next/navigation';
import { lazy, Suspense, useState, type ReactNode } from 'react';
import { frozenPath, withQuery, type Moment } from '@/lib/domain/links';
import type { Report } from '@/lib/share/report';
import { useCopyLink } from './clipboard';
import { currentQuery } from './current-query';

const MarkdownDialog = lazy(async () => ({
  default: (await import('./markdown-dialog')).MarkdownDialog,
}));

export interface Sharing {
  /** The page as Markdown. `filtered` asks `api` for it, as the filters change in the browser. */
  report?: Report | 'filtered' | undefined;
  /** The API route that answers what the page does. It gets the page's query. */
  api?: { path: string; csv?: boolean; name: string } | undefined;
}

interface ShareBarProps extends Sharing {
  origin: string;
  moment: Moment;
  path: string;
}

export function ShareBar({ origin, moment, path, report, api }: ShareBarProps): ReactNode {
  const [copied, copy] = useCopyLink();
  const [dialog, setDialog] = useState<Report | string | null>(null);
  const query = { ...Object.fromEntries(useSearchParams()), at: null, on: null };
  const download = (format: string): string =>
    frozenPath(withQuery(api?.path ?? '', { ...query, format }), moment);

  const copyLink = (): void =>
    copy(origin + frozenPath(withQuery(path, currentQuery()), moment) + window.location.hash);
  const openDialog = (): void =>
    setDialog(
      typeof report === 'object'
        ? report
        : frozenPath(withQuery(api?.path ?? '', { ...currentQuery(), format: 'report' }), moment),
    );

  return (
    <div className="share">
      <button type="button" className="scripted" onClick={copyLink}>
        Copy link
      </button>
      {report && (
        <button type="button" className="scripted" onClick={openDialog}>
          Copy Markdown
        </button>
      )}
      <noscript>
        <a href={frozenPath(withQuery(path, query), moment)}>Permalink</a>
        {api && report && <a href={download('markdown')}>Markdown</a>}
      </noscript>
      {api?.csv && (
        <a href={download('csv')} download={`${api.name}.csv`}>
          CSV
        </a>
      )}
      {api && (
        <a href={download('json')} download={`${api.name}.json`}>
          JSON
        </a>
      )}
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
