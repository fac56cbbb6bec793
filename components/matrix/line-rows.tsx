import type { KeyboardEvent, ReactNode, SyntheticEvent } from 'react';
import { keptWhole } from '@/components/kept-whole';
import { PatchBars, PatchLinks } from '@/components/patch-strip';
import { useIsReady } from '@/components/script-button';
import { paths } from '@/lib/domain/links';
import { andMore } from '@/lib/domain/wording';
import type { Matrix } from '@/lib/answers/matrix/matrix';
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
  onToggle: (event: SyntheticEvent) => void;
  onCopyLink: () => void;
}

export const columnCount = ({ shownPlatforms }: Matrix): number => (shownPlatforms.length || 1) + 7;

const canToggle = ({ tags, matchesEarlier }: MatrixRow): boolean =>
  tags.length > 0 && !matchesEarlier;

function Toggle({ row, runs, toggleHref, onToggle }: LineRowsProps): ReactNode {
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === ' ') onToggle(event);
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
        onClick={onToggle}
        onKeyDown={onKeyDown}
      />
    )
  );
}

function NextStepCell({ matrix, row, href, isCompact }: LineRowsProps): ReactNode {
  const step = row.nextStep;
  if (!step) return <td className="next">{isCompact && row.support.text}</td>;
  const { action, text, detail, path, pulls } = step;
  // An upgrade has stops on the way, and an ended line's row has no room to name them.
  const isPath = action === 'upgrade';
  return (
    <td className={`next ${action}`}>
      {path ? (
        <a href={href(path)} rel="nofollow">
          {isPath ? `Upgrade path to ${step.release ?? ''}` : text}
        </a>
      ) : (
        text
      )}
      {detail && !isPath && <span className="reason">{detail}</span>}
      {pulls.map(({ number, standing, hasWarning, path: pullPath }) => (
        <a key={number} href={href(pullPath)} className={hasWarning ? 'pull warned' : 'pull'}>
          {`#${number} ${standing}`}
        </a>
      ))}
      {action === 'bump' && pulls.length === 0 && (
        <span className="reason">
          {matrix.arePullsRead ? 'no pull request yet' : 'pull requests not checked'}
        </span>
      )}
    </td>
  );
}

function HazardRow({ matrix, row: { hazard, line }, href }: LineRowsProps): ReactNode {
  if (!hazard) return null;
  return (
    <tr className={`hazard ${hazard.level}`}>
      <td colSpan={columnCount(matrix)}>
        <a href={href(paths.upgrade(matrix.project.id, hazard.from, hazard.to))} rel="nofollow">
          <strong>{`Upgrade hazard, ${hazard.fromLine} → ${line}:`}</strong>
          {` ${hazard.reason}${andMore(hazard.more, 'hazard')}`}
        </a>
      </td>
    </tr>
  );
}

export function LineRows(props: LineRowsProps): ReactNode {
  const { matrix, row, href, runs, isCompact, onToggle, onCopyLink } = props;
  const isReady = useIsReady();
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
          {!isCompact && <span className="reason">{keptWhole(row.remarks.join(' · '))}</span>}
          {row.isBundledAmongRead && <span className="detail"> bundled data</span>}
          {row.matchesEarlier && <span className="reason">only earlier patches match</span>}
          {isReady && (
            <button
              type="button"
              className="row-link"
              aria-label={`Link to the ${line} row`}
              title="Copy a link to this row"
              onClick={onCopyLink}
            >
              #
            </button>
          )}
        </th>
        <CellColumns
          {...{ cells, columns, href, isCompact }}
          releaseHref={releaseHref(newest.ref)}
        />
        <NextStepCell {...props} />
        {/* A click on the bars is a shortcut for the toggle, which is what the keyboard uses. */}
        <td
          className="patches"
          {...(isReady && canToggle(row) && { className: 'patches opens', onClick: onToggle })}
        >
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
            <span className="detail"> branch</span>
          </th>
          <CellColumns
            cells={head.cells}
            columns={columns}
            href={href}
            releaseHref={releaseHref(head.ref)}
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
            <span className="ref">{run.first}</span>
            {run.count > 1 && (
              <>
                {' '}
                to <span className="ref">{run.last}</span>
              </>
            )}
          </th>
          <CellColumns
            cells={run.cells}
            columns={columns}
            href={href}
            releaseHref={releaseHref(run.last)}
          />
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
