import { useQuery } from '@tanstack/react-query';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { fetchJson } from '@/components/shell/fetch-json';
import { queryClient } from '@/components/shell/query-client';
import { toMarkdown } from '@/lib/document/markdown';
import {
  optionalRows,
  tableAsReport,
  withoutRows,
  type Report,
  type ReportRow,
  type TableReport,
} from '@/lib/document/report';
import { copyText } from './clipboard';
import { ReportPreview } from './report-preview';

function RowChooser({ report }: { report: Report }): ReactNode {
  const [left, setLeft] = useState<ReadonlySet<ReportRow>>(new Set());
  const [copied, setCopied] = useState<string | null>(null);
  const rows = optionalRows(report);
  const markdown = toMarkdown(withoutRows(report, left));
  const copy = (text: string): void =>
    void copyText(text).then((done) => setCopied(done ? text : null));

  // The button said "Copy", so the whole report is on the clipboard before any row is chosen.
  useEffect(() => copy(toMarkdown(report)), [report]);

  const toggle = (row: ReportRow): void =>
    setLeft(new Set(left.has(row) ? [...left].filter((each) => each !== row) : [...left, row]));
  return (
    <>
      <ReportPreview report={report} left={left} onToggle={toggle} />
      <textarea
        readOnly
        value={markdown}
        aria-label="Markdown"
        rows={4}
        onFocus={({ target }) => target.select()}
      />
      <div className="actions">
        <button type="button" onClick={() => setLeft(new Set(left.size > 0 ? [] : rows))}>
          {left.size > 0 ? 'Select all' : 'Select none'}
        </button>
        <span className="muted" role="status">
          {rows.length - left.size} of {rows.length} rows, {markdown.length.toLocaleString('en')}{' '}
          characters. {copied === markdown && <strong>Copied.</strong>}
        </span>
        <button type="button" className="primary" onClick={() => copy(markdown)}>
          Copy
        </button>
      </div>
    </>
  );
}

/** `source` is the report, or the address to load it from. */
export function MarkdownDialog({
  source,
  onClose,
}: {
  source: Report | string;
  onClose: () => void;
}): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  const path = typeof source === 'string' ? source : '';
  const { data, isError } = useQuery(
    {
      queryKey: [path],
      queryFn: async () => tableAsReport(await fetchJson<TableReport>(path)),
      enabled: path !== '',
      staleTime: Infinity,
    },
    queryClient,
  );
  const report = typeof source === 'string' ? data : source;
  return (
    <dialog ref={dialog} onClose={onClose} aria-labelledby="markdown-title">
      <form method="dialog" className="actions">
        <h2 id="markdown-title">Copy as Markdown</h2>
        <button>Close</button>
      </form>
      {report ? (
        <RowChooser report={report} />
      ) : (
        <p className="empty">
          {isError ? 'The table could not be loaded. Close this and try again.' : 'Loading…'}
        </p>
      )}
    </dialog>
  );
}
