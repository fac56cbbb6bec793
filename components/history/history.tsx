'use client';

import { Fragment, useMemo, type ReactNode } from 'react';
import { TimelineChart } from '@/components/charts/lazy';
import { Empty, Section } from '@/components/layout-parts';
import type { Href } from '@/components/matrix/cells';
import { RiskLabel } from '@/components/verdict';
import { hrefFrom, paths, type LinkBase } from '@/lib/domain/links';
import { formatDay } from '@/lib/domain/wording';
import { unpack, type Packed } from '@/lib/domain/packed';
import type { HistoryView } from '@/lib/answers/history/history';

interface TableProps {
  view: HistoryView;
  href: Href;
}

const header = (columns: readonly string[]): ReactNode => (
  <thead>
    <tr>
      {columns.map((column) => (
        <th key={column} scope="col">
          {column}
        </th>
      ))}
    </tr>
  </thead>
);

const lineCell = (href: string, line: string): ReactNode => (
  <th scope="row">
    <a href={href}>{line}</a>
  </th>
);

const datedCell = (href: string, name: string, day: string): ReactNode => (
  <td className="dated">
    <a href={href}>{name}</a>
    {` ${formatDay(day)}`}
  </td>
);

function FixDelays({ view: { project, delays }, href }: TableProps): ReactNode {
  const longest = Math.max(1, ...delays.map(({ days }) => days));
  return (
    <table className="history delays" aria-label="Fix delays">
      {header(['Line', 'etcd fix', 'Released in', 'Days', 'What it fixed'])}
      <tbody>
        {delays.map(({ line, fix, fixedOn, release, releasedOn, days, advisories }) => (
          <tr key={`${line} ${fix} ${release}`}>
            {lineCell(href(paths.line(project.id, line)), line)}
            {datedCell(href(paths.etcd(fix)), fix, fixedOn)}
            {datedCell(href(paths.release(project.id, release)), release, releasedOn)}
            <td className="whole">
              <span className="days" style={{ width: Math.ceil((140 * days) / longest) }} />
              {days}
            </td>
            <td className="small">
              {advisories.map(({ id, label }, at) => (
                <Fragment key={id}>
                  {at > 0 && '; '}
                  <a href={href(paths.fixHistory(project.id, id))} rel="nofollow">
                    {label}
                  </a>
                </Fragment>
              ))}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

const Verdicts = ({ view: { project, stretches }, href }: TableProps): ReactNode => (
  <table className="history verdicts" aria-label="Verdicts over time">
    {header(['Line', 'Verdict', 'From', 'To'])}
    <tbody>
      {stretches.map(({ line, risk, releases }) => {
        const [first, last = first] = [releases[0], releases.at(-1)];
        return (
          <tr key={first.ref}>
            {lineCell(href(paths.line(project.id, line)), line)}
            <td>
              <RiskLabel risk={risk} />
            </td>
            {datedCell(href(paths.release(project.id, first.ref)), first.ref, first.date)}
            {datedCell(href(paths.release(project.id, last.ref)), last.ref, last.date)}
          </tr>
        );
      })}
    </tbody>
  </table>
);

/** The chart and the tables share one packed view, so the page carries its data once. */
export function History({
  packed,
  children,
  ...base
}: LinkBase & { packed: Packed<HistoryView>; children: ReactNode }): ReactNode {
  const view = useMemo(() => unpack(packed), [packed]);
  const href = (path: string): string => hrefFrom(base, path);
  const { project, lines, stretches, delays } = view;
  return (
    <>
      {stretches.length === 0 ? (
        <Empty>There are no dated releases of {project.name} in the data yet.</Empty>
      ) : (
        <TimelineChart {...{ lines, stretches }} />
      )}
      {children}
      <Section
        title="How long each fix took"
        aside="from the etcd release to the first release on the line that had it"
      >
        {delays.length === 0 ? (
          <Empty>No line in the data has moved from an affected etcd to a fixed patch.</Empty>
        ) : (
          <FixDelays {...{ view, href }} />
        )}
      </Section>
      {stretches.length > 0 && (
        <Section title="Verdicts over time" aside="the chart as a table">
          <Verdicts {...{ view, href }} />
        </Section>
      )}
    </>
  );
}
