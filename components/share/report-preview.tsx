import type { ReactNode } from 'react';
import { plainText, type Phrase, type Report, type ReportRow } from '@/lib/document/report';

const Text = ({ phrase }: { phrase: Phrase }): ReactNode =>
  phrase.map((inline, at) => {
    if (typeof inline === 'string') return inline;
    const Tag = inline.style ?? 'span';
    return (
      <Tag key={at} className={inline.href && 'linked'}>
        {inline.text}
      </Tag>
    );
  });

interface ReportPreviewProps {
  report: Report;
  left: ReadonlySet<string>;
  onToggle: (id: string) => void;
}

/** The report as it will look once pasted, with a box to leave out each row. */
export function ReportPreview({
  report: { title, lead, plan = [], columns, rows, notes },
  left,
  onToggle,
}: ReportPreviewProps): ReactNode {
  const box = ({ id, cells }: ReportRow): ReactNode => (
    <input
      type="checkbox"
      checked={!left.has(id)}
      onChange={() => onToggle(id)}
      aria-label={`Include ${cells.slice(0, 2).map(plainText).join(' ')}`}
    />
  );
  const cellsOf = ({ cells }: ReportRow): ReactNode =>
    columns ? (
      cells.map((cell, at) => (
        <td key={at}>
          <Text phrase={cell} />
        </td>
      ))
    ) : (
      <td>
        {cells.map((cell, at) => (
          <p key={at} className={at > 0 ? 'small' : undefined}>
            <Text phrase={cell} />
          </p>
        ))}
      </td>
    );
  return (
    <div className="preview scroll" role="region" aria-label="Preview" tabIndex={0}>
      <p>
        <strong>{title}</strong>
      </p>
      {lead.map((phrase, at) => (
        <p key={at}>
          <Text phrase={phrase} />
        </p>
      ))}
      {plan.map(({ id, cells }) => (
        <p key={id}>
          ☐ <Text phrase={cells.flatMap((cell, at) => (at > 0 ? ['. ', ...cell] : cell))} />
        </p>
      ))}
      <table>
        {columns && rows.length > 0 && (
          <thead>
            <tr>
              <td />
              {columns.map((column, at) =>
                column ? (
                  <th key={at} scope="col">
                    {column}
                  </th>
                ) : (
                  <td key={at} />
                ),
              )}
            </tr>
          </thead>
        )}
        <tbody>
          {rows.map((row) => (
            <tr key={row.id} className={left.has(row.id) ? 'left-out' : undefined}>
              <td>{box(row)}</td>
              {cellsOf(row)}
            </tr>
          ))}
        </tbody>
      </table>
      {notes.map((phrase, at) => (
        <p key={at}>
          <Text phrase={phrase} />
        </p>
      ))}
    </div>
  );
}
