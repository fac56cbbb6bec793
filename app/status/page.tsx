import type { ReactNode } from 'react';
import { Commands, Empty, Facts, Section, Table } from '@/components/layout-parts';
import { liveHrefOf } from '@/components/link';
import { page } from '@/components/shell/page';
import { Shell } from '@/components/shell/shell';
import { Unknown } from '@/components/verdict';
import { statusOf } from '@/lib/answers/status/status';
import { frozenPath } from '@/lib/domain/links';
import type { Run, SourceHealth } from '@/lib/domain/source';
import { HOW_TO_REFRESH, RUN_COMMAND } from '@/lib/domain/published';
import { counted, formatDay, formatInstant } from '@/lib/domain/wording';

const RUNS_SHOWN = 200;

const STATES: Readonly<
  Record<SourceHealth['state'] | Run['outcome'], readonly [look: string, label: string]>
> = {
  ok: ['ok', 'OK'],
  failing: ['caution', 'Failing'],
  skipped: ['note', 'Skipped (offline)'],
  'never-read': ['unknown', 'Never read'],
  running: ['note', 'Running…'],
  clean: ['ok', 'No failures'],
  partial: ['caution', 'Some sources failed'],
  failed: ['known-bad', 'Failed'],
  interrupted: ['unknown', 'Interrupted'],
};

const State = ({ state }: { state: keyof typeof STATES }): ReactNode => (
  <span className={`verdict ${STATES[state][0]}`}>{STATES[state][1]}</span>
);

const RunLog = ({
  run: { startedAt, finishedAt, outcome, snapshot, log },
  isLatest,
}: {
  run: Run;
  isLatest: boolean;
}): ReactNode => (
  <details open={isLatest}>
    <summary>
      {formatInstant(startedAt)} <State state={outcome} />{' '}
      <span className="detail">
        {finishedAt &&
          `${((Date.parse(finishedAt) - Date.parse(startedAt)) / 1000).toFixed(1)} s, ${snapshot ? 'new snapshot' : 'no new snapshot'}`}
      </span>
    </summary>
    <Commands lines={log.length > 0 ? log : ['No output yet.']} />
    {snapshot && (
      <p>
        <a rel="nofollow" href={liveHrefOf(frozenPath('/', { snapshot, on: null }))}>
          Open snapshot <code>{snapshot}</code>
        </a>
      </p>
    )}
  </details>
);

export default page(async (request) => {
  const { sources, unreadable, runs, nextRun, takenAt, database, storageProblem } = await statusOf(
    request,
    RUNS_SHOWN,
  );
  const { context, isFrozen, publishedAt } = request;
  const { id, origin, releases } = context.index.facts;
  const bundled = context.projects.filter((project) =>
    releases.some((release) => release.project === project.id && release.origin === 'baseline'),
  );
  return (
    <Shell api={{ path: '/api/v1/status', name: 'status' }}>
      <h1>Status</h1>
      {database === 'unreachable' && (
        <p className="problem" role="alert">
          The database cannot be reached. Pages show the last snapshot that this server read.
        </p>
      )}
      {storageProblem && (
        <p className="problem" role="alert">
          {storageProblem}
        </p>
      )}
      <Facts
        items={{
          Snapshot: (
            <>
              <code>{id}</code>,{' '}
              {origin === 'baseline'
                ? `the data that came with etcd-skew, from ${formatDay(takenAt)}`
                : `taken ${formatInstant(takenAt)}. A new snapshot is taken only when the data changes.`}
            </>
          ),
          'Next run':
            !isFrozen &&
            !publishedAt &&
            (nextRun ? formatInstant(nextRun) : 'None. This server does not read the sources.'),
          'Last published': !isFrozen && publishedAt !== undefined && formatInstant(publishedAt),
        }}
      />
      <Section
        title={isFrozen ? 'Sources that were failing then' : 'Sources'}
        aside="a failing source keeps its last good data"
      >
        {sources.length === 0 ? (
          <Empty>None.</Empty>
        ) : (
          <Table
            label="Sources"
            onPhone="stack"
            columns={['Source', 'State', 'Last read', 'Error']}
          >
            {sources.map(({ id: source, state, lastSuccess, error }) => (
              <tr key={source}>
                <th scope="row" className="mono">
                  {source}
                </th>
                <td>
                  <State state={state} />
                </td>
                <td className="whole">
                  {lastSuccess ? (
                    formatInstant(lastSuccess)
                  ) : (
                    <Unknown>{isFrozen ? 'not recorded' : 'never'}</Unknown>
                  )}
                </td>
                <td className="wide small breakable">{error}</td>
              </tr>
            ))}
          </Table>
        )}
      </Section>
      {unreadable.map(({ source, count, files }) => (
        <Section
          key={source}
          title={`${counted(count, 'file')} of ${source} could not be read`}
          aside="the rest was read"
        >
          <ul>
            {files.map(({ path, problem }) => (
              <li key={path} className="breakable">
                <code>{path}</code>: {problem}
              </li>
            ))}
            {count > files.length && <li>and {count - files.length} more</li>}
          </ul>
        </Section>
      ))}
      {bundled.length > 0 && (
        <Section
          title="Bundled data"
          aside="it came with etcd-skew, and is used until a release is read from its source"
        >
          <p>{HOW_TO_REFRESH}</p>
          <Facts
            items={Object.fromEntries(
              bundled.map(({ name, bundled: about }) => [
                name,
                about && `${formatDay(about.date)}. ${about.credit}`,
              ]),
            )}
          />
        </Section>
      )}
      {database === 'ok' && (
        <Section title="Runs" aside="each run reads the sources once">
          {runs.length === 0 && (
            <Empty>
              There has been no run yet. <code>{RUN_COMMAND}</code> makes one now.
            </Empty>
          )}
          {runs.map((run, at) => (
            <RunLog key={run.id} run={run} isLatest={at === 0} />
          ))}
        </Section>
      )}
    </Shell>
  );
});
