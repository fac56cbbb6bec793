import { Fragment, type CSSProperties, type PropsWithChildren, type ReactNode } from 'react';

export const Section = ({
  id,
  title,
  aside,
  children,
}: PropsWithChildren<{
  id?: string | undefined;
  title: ReactNode;
  aside?: ReactNode;
}>): ReactNode => (
  <section id={id}>
    <div className="section-head">
      <h2>{title}</h2>
      {aside && <span className="muted">{aside}</span>}
    </div>
    {children}
  </section>
);

interface TableProps {
  label: string;
  columns: readonly ReactNode[];
  /** On a phone it scrolls sideways, unless it is narrow enough to `fit` or each row can `stack`. */
  onPhone?: 'fit' | 'stack';
  children: ReactNode;
}

/** A stacked row has no header above it, so the style sheet puts its column's name before each cell. */
const columnNames = (columns: readonly ReactNode[]): CSSProperties =>
  Object.fromEntries(
    columns.map((name, at) => [
      `--column-${at + 1}`,
      JSON.stringify(typeof name === 'string' ? name : ''),
    ]),
  );

/** It may scroll sideways on a narrow screen, so the keyboard must be able to reach it. */
export const Table = ({ label, columns, onPhone, children }: TableProps): ReactNode => (
  <div className="scroll" role="region" aria-label={`${label} table`} tabIndex={0}>
    <table className={onPhone} style={onPhone === 'stack' ? columnNames(columns) : undefined}>
      <thead>
        <tr>
          {columns.map((column, at) => (
            <th key={at} scope="col">
              {column}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  </div>
);

/** Terms and their values. One whose value is `false` is left out. */
export const Facts = ({ items }: { items: Record<string, ReactNode> }): ReactNode => (
  <dl className="facts">
    {Object.entries(items).map(
      ([term, value]) =>
        value !== false && (
          <div key={term}>
            <dt>{term}</dt>
            <dd>{value}</dd>
          </div>
        ),
    )}
  </dl>
);

export const Separated = ({
  items,
  by = ', ',
}: {
  items: readonly ReactNode[];
  by?: string;
}): ReactNode =>
  items.map((item, at) => (
    <Fragment key={at}>
      {at > 0 && by}
      {item}
    </Fragment>
  ));

export const Empty = ({ children }: { children: ReactNode }): ReactNode => (
  <p className="empty">{children}</p>
);

export const Commands = ({ lines }: { lines: readonly string[] }): ReactNode => (
  <pre tabIndex={0}>
    <code>{lines.join('\n')}</code>
  </pre>
);
