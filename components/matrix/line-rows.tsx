import type { KeyboardEvent, MouseEvent, ReactNode } from 'react';
import { PatchBars, PatchLinks } from '@/components/patch-strip';
import { paths } from '@/lib/domain/links';
import type { Matrix } from '@/lib/answers/matrix/matrix';
import type { NextStep } from '@/lib/answers/matrix/next-step';
import type { MatrixRow, PatchRun } from '@/lib/answers/matrix/rows';
import { headText } from '@/lib/answers/matrix/wording';
import { CellColumns, type Href } from './cells';

interface LineRowsProps {
  matrix: Matrix;
  row: MatrixRow;
  href: Href;
  /** The patches to list. The row is open if there are any. */
  runs: readonly PatchRun[];
  isCompact: boolean;
  /** The address with this row toggled, for a browser with no JavaScript. */
  toggleHref: string;
  onToggle: () => void;
  onCopyLink: () => void;
}

export const columnCount = ({ shownPlatforms }: Matrix): number => (shownPlatforms.length || 1) + 7;

const canToggle = ({ tags, matchesEarlier }: MatrixRow): boolean =>
  tags.length > 0 && !matchesEarlier;

function Toggle({ row, runs, toggleHref, onToggle }: LineRowsProps): ReactNode {
  const activate = (event: MouseEvent | KeyboardEvent): void => {
    if ('key' in event && event.key !== ' ') return;
    event.preventDefault();
    onToggle();
  };
  return (
    canToggle(row) && (
      <a
        href={toggleHref}
        rel="nofollow"
        role="button"
        className="toggle"
        aria-expanded={runs.length > 0}
        aria-label={`Patches of ${row.line}`}
        onClick={activate}
        onKeyDown={activate}
      />
    )
  );
}

/** A row has room for one. Any others are a click away, on Backports. */
function PullChip({ step, href }: { step: NextStep; href: Href }): ReactNode {
  const [first, ...others] = step.pulls;
  return (
    first && (
      <a href={href(first.path)} className={first.hasWarning ? 'pull warned' : 'pull'}>
        {`#${first.number} ${first.standing}${others.length > 0 ? `, +${others.length}` : ''}`}
      </a>
    )
  );
}

/** An upgrade leads off an ended line, whose row has room for one line of text. */
const isOneLine = ({ action, detail }: NextStep): boolean =>
  action === 'upgrade' && detail !== null;

const NextStepCell = ({
  step,
  href,
  otherwise,
}: {
  step: NextStep | null;
  href: Href;
  otherwise: ReactNode;
}): ReactNode => (
  <td className={`next ${step?.action ?? ''}`}>
    {step?.path ? (
      <a href={href(step.path)} rel="nofollow">
        {isOneLine(step) ? `To ${step.release ?? ''} ${step.detail ?? ''}` : step.text}
      </a>
    ) : (
      (step?.text ?? otherwise)
    )}
    {step?.detail && !isOneLine(step) && <span className="reason">{step.detail}</span>}
    {step && <PullChip step={step} href={href} />}
  </td>
);

/** Shortens plain tags to a label such as `.2–.10`. Other tags keep their whole names. */
function runLabel(line: string, { first, last }: PatchRun): string {
  const short = (ref: string): string =>
    ref.startsWith(`v${line}.`) ? ref.slice(line.length + 1) : ref;
  return first === last ? short(last) : `${short(first)}–${short(last)}`;
}

function HazardRow({ matrix, row: { hazard, line }, href }: LineRowsProps): ReactNode {
  if (!hazard) return null;
  return (
    <tr className={`hazard ${hazard.level}`}>
      <td colSpan={columnCount(matrix)}>
        <a href={href(paths.upgrade(matrix.project.id, hazard.from, hazard.to))} rel="nofollow">
          <strong>{`Upgrade hazard, ${hazard.fromLine} → ${line}:`}</strong>
          {` ${hazard.reason}${hazard.more > 0 ? ` (+${hazard.more} more)` : ''}`}
        </a>
      </td>
    </tr>
  );
}

export function LineRows(props: LineRowsProps): ReactNode {
  const { matrix, row, href, runs, isCompact, onToggle, onCopyLink } = props;
  const { project, shownPlatforms: columns } = matrix;
  const { line, newest, head, cells, over } = row;
  const releaseHref = (ref: string): string => href(paths.release(project.id, ref));
  return (
    <tbody id={`line-${line}`} className={over ? 'ended' : undefined}>
      <tr className={`newest ${cells.verdict}`}>
        <th scope="row">
          <Toggle {...props} />
          <a href={href(paths.line(project.id, line))} className="line">
            {line}
          </a>{' '}
          <a href={releaseHref(newest.ref)} className="ref">
            {newest.ref}
          </a>
          {!isCompact && <span className="reason">{row.remarks.join(' · ')}</span>}
          {row.isBundledAmongRead && <span className="detail">&nbsp;bundled</span>}
          {row.matchesEarlier && <span className="reason">only earlier patches match</span>}
          <button
            type="button"
            className="row-link scripted"
            aria-label={`Link to the ${line} row`}
            title={isCompact ? undefined : 'Copy a link to this row'}
            onClick={onCopyLink}
          >
            #
          </button>
        </th>
        <CellColumns cells={cells} columns={columns} href={href} isCompact={isCompact} />
        <NextStepCell step={row.nextStep} href={href} otherwise={isCompact && row.support.text} />
        {/* A click on the bars is a shortcut for the toggle, which is what the keyboard uses. */}
        <td className="patches" onClick={canToggle(row) ? onToggle : undefined}>
          <span className="strip" aria-hidden>
            <PatchBars tags={row.tags} />
          </span>
        </td>
      </tr>
      {head && !isCompact && (
        <tr className="minor head">
          <th scope="row">
            <a href={releaseHref(head.ref)} className="ref">
              {head.ref}
            </a>
          </th>
          <CellColumns
            cells={head.cells}
            columns={columns}
            href={href}
            isCompact={head.cells.servers.length === 1}
          />
          <td colSpan={2} className="rest">
            {headText(row)}
          </td>
        </tr>
      )}
      {runs.map((run) => (
        <tr key={run.last} className="minor">
          <th scope="row">
            <span className="ref">{runLabel(line, run)}</span>
          </th>
          <CellColumns cells={run.cells} columns={columns} href={href} />
          <td colSpan={2} className="rest">
            <PatchLinks
              patches={run.tags.flatMap(({ refs, cells: risk }) =>
                refs.map((ref) => ({ ref, risk, href: releaseHref(ref) })),
              )}
            />
          </td>
        </tr>
      ))}
      <HazardRow {...props} />
    </tbody>
  );
}
