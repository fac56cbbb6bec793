import type { ReactNode } from 'react';
import { keptWhole } from '@/components/kept-whole';
import { RiskLabel, Unknown } from '@/components/verdict';
import { paths } from '@/lib/domain/links';
import { platformFamily } from '@/lib/domain/platform';
import type { CaptionedCells } from '@/lib/answers/matrix/captions';
import type { PlatformCells, VersionCell } from '@/lib/answers/shared/cells';
import { type PlatformState, platformState, unreadLabel } from '@/lib/answers/matrix/rows';

export type Href = (path: string) => string;

export const INFERRED_MARK = '†';

/** Whether a list of platforms comes from anything but the image's manifest. */
export const isInferred = (basis: string | null | undefined): boolean =>
  Boolean(basis) && basis !== 'manifest';

function Version({
  cell: { version, text, detail, badRange, flag },
  href,
  releaseHref,
  isCompact,
}: {
  cell: VersionCell;
  href: Href;
  releaseHref: string;
  isCompact: boolean;
}): ReactNode {
  if (version === null)
    return (
      <div>
        <Unknown>{text}</Unknown>
        {detail && !isCompact && <span className="reason breakable">{detail}</span>}
      </div>
    );
  const isBad = flag?.level === 'known-bad';
  const [name, commits] = text.split(' + ');
  return (
    <div>
      <a
        href={isBad ? releaseHref : href(paths.etcd(version))}
        className={isBad ? 'version known-bad' : 'version'}
        // An ended row's verdict names the fault already, and a matrix can have fifty such rows.
        title={isCompact && badRange ? undefined : flag?.reason}
      >
        {name}
      </a>
      {commits && <span className="detail">{` + ${commits}`}</span>}
      {badRange && <span className="detail known-bad">{` ${badRange}`}</span>}
      {detail && !isCompact && <span className="detail">{` ${detail}`}</span>}
    </div>
  );
}

export const osOf = (column: string): string => column.split('/')[0] ?? '';

/** A vertical line is drawn before each operating system's first column. */
export const platformClass = (columns: readonly string[], at: number): string =>
  osOf(columns[at] ?? '') === osOf(columns[at - 1] ?? '') ? 'centred' : 'centred edged';

const PLATFORM_MARKS: Readonly<Record<PlatformState, string>> = {
  present: '✓',
  absent: '–',
  lost: 'lost',
  'partly-lost': 'partly lost',
};

/** With `href`, a lost platform leads to the finding about it. */
export function PlatformMark({
  state,
  href,
}: {
  state: PlatformState;
  href?: string | undefined;
}): ReactNode {
  const Flag = href ? 'a' : 'span';
  return state === 'present' || state === 'absent' ? (
    <span className={`platform ${state}`} role="img" aria-label={state}>
      {PLATFORM_MARKS[state]}
    </span>
  ) : (
    <Flag href={href} className="platform lost">
      {PLATFORM_MARKS[state]}
    </Flag>
  );
}

export function PlatformColumns({
  platforms,
  columns,
  releaseHref,
}: {
  platforms: PlatformCells;
  columns: readonly string[];
  releaseHref?: string;
}): ReactNode {
  if (platforms.state !== 'read') {
    const label = unreadLabel(platforms);
    return (
      <td colSpan={columns.length || undefined} className="centred edged unread">
        {platforms.state === 'missing' ? (
          <span className="platform lost">{label}</span>
        ) : (
          <Unknown>{label}</Unknown>
        )}
      </td>
    );
  }
  return columns.map((column, at) => (
    <td
      key={column}
      className={platformClass(columns, at)}
      data-name={column.replace('linux/', '').replace('/amd64', '')}
      title={
        [...platforms.present, ...platforms.lost]
          .filter((each) => each !== column && platformFamily(each) === column)
          .join(', ') || undefined
      }
    >
      <PlatformMark state={platformState(platforms, column)} href={releaseHref} />
      {isInferred(platforms.basis) && at === columns.length - 1 && (
        <sup className="basis-mark" title="Inferred, not read from the image">
          {INFERRED_MARK}
        </sup>
      )}
    </td>
  ));
}

/** Every column between the release's name and its next step. */
export function CellColumns({
  cells,
  columns,
  href,
  releaseHref,
  isCompact = false,
}: {
  cells: CaptionedCells;
  columns: readonly string[];
  href: Href;
  /** Where the verdict and each flagged cell lead. */
  releaseHref: string;
  /** It keeps to one line of text, and leaves the reasons until the row is opened. */
  isCompact?: boolean;
}): ReactNode {
  const { client, servers, imageFault, skew, skewText, platforms, reasons } = cells;
  return (
    <>
      <td className="client">
        {client ? (
          <Version cell={client} {...{ href, releaseHref, isCompact }} />
        ) : (
          <span className="muted small">none</span>
        )}
        {cells.apiserverNotes.map(
          ({ text, level }) =>
            (level !== null || !isCompact) && (
              <span key={text} className={`apiserver ${level ?? ''}`}>
                {keptWhole(text)}
              </span>
            ),
        )}
      </td>
      <td className="server">
        {servers.map((server, at) => (
          <Version
            key={at}
            cell={isCompact && servers.length > 1 ? { ...server, badRange: null } : server}
            {...{ href, releaseHref, isCompact }}
          />
        ))}
        {imageFault && <span className="reason">{imageFault}</span>}
      </td>
      <td className="skew">{client && !skew ? <Unknown>{skewText}</Unknown> : skewText}</td>
      <PlatformColumns {...{ platforms, columns, releaseHref }} />
      <td className="edged judged" title={(isCompact && reasons) || undefined}>
        <RiskLabel risk={cells} href={releaseHref} />
        {reasons && !isCompact && <span className="reason">{reasons}</span>}
      </td>
    </>
  );
}
