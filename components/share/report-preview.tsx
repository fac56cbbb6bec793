import type { ReactNode } from 'react';
import {
  plainText,
  ungrouped,
  type Phrase,
  type Report,
  type ReportBlock,
  type ReportRow,
} from '@/lib/document/report';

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

interface Choice {
  left: ReadonlySet<ReportRow>;
  onToggle: (row: ReportRow) => void;
}

/** A table's rows, or without `columns` a checklist's, with a box to leave out each. */
function Rows({
  columns,
  rows,
  left,
  onToggle,
}: Choice & { columns?: readonly string[]; rows: readonly ReportRow[] }): ReactNode {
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
    <table>
      {columns && (
        <thead>
          <tr>
            <td />
            {columns.map((column, at) => (
              <th key={at} scope="col">
                {column}
              </th>
            ))}
          </tr>
        </thead>
      )}
      <tbody>
        {rows.map((row, at) => (
          <tr key={at} className={left.has(row) ? 'left-out' : undefined}>
            <td>
              <input
                type="checkbox"
                checked={!left.has(row)}
                onChange={() => onToggle(row)}
                aria-label={`Include ${row.cells.slice(0, 2).map(plainText).join(' ')}`}
              />
            </td>
            {cellsOf(row)}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function BlockPreview({ block, ...choice }: Choice & { block: ReportBlock }): ReactNode {
  switch (block.kind) {
    case 'paragraph':
    case 'command':
      return (
        <p>
          <Text phrase={block.text} />
        </p>
      );
    case 'group':
      return (
        <p>
          <strong>{plainText(block.title)}</strong>
        </p>
      );
    case 'steps':
      return block.rows.map(({ cells }, step) => (
        <p key={step}>
          ☐ <Text phrase={cells.flatMap((cell, at) => (at > 0 ? ['. ', ...cell] : cell))} />
        </p>
      ));
    case 'table':
    case 'checklist':
      return <Rows {...block} {...choice} />;
  }
}

/** The report as it will look once pasted. */
export const ReportPreview = ({ report, ...choice }: Choice & { report: Report }): ReactNode => (
  <div className="preview scroll" role="region" aria-label="Preview" tabIndex={0}>
    <p>
      <strong>{report.title}</strong>
    </p>
    {ungrouped(report.blocks).map((block, at) => (
      <BlockPreview key={at} block={block} {...choice} />
    ))}
  </div>
);
