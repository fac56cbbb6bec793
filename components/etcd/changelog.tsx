import { Fragment, type ReactNode } from 'react';
import { Separated } from '@/components/layout-parts';
import { EtcdLink, Outside } from '@/components/link';
import { Unknown } from '@/components/verdict';
import type { ChangelogEntry } from '@/lib/domain/etcd-build';
import { pullRequestUrl } from '@/lib/domain/links';
import { ETCD_REPOSITORY } from '@/lib/domain/source';
import { counted, formatDay } from '@/lib/domain/wording';
import type { ReleaseNotes } from '@/lib/answers/shared/bump-contents';

const Pulls = ({ numbers }: { numbers: readonly number[] }): ReactNode => (
  <Separated
    items={numbers.map((number) => (
      <Outside key={number} href={pullRequestUrl(ETCD_REPOSITORY, number)}>
        #{number}
      </Outside>
    ))}
  />
);

function Entries({ entries }: { entries: readonly ChangelogEntry[] | null }): ReactNode {
  if (entries === null) return <Unknown>No changelog section has been read for it.</Unknown>;
  if (entries.length === 0) return <span className="muted">Its changelog lists nothing.</span>;
  if (entries.some(({ text }) => text !== null))
    return (
      <ul>
        {entries.map(({ section, text, pulls }, at) => (
          <li key={at} className="breakable">
            {section && <span className="muted">{section}: </span>}
            {text} <Pulls numbers={pulls} />
          </li>
        ))}
      </ul>
    );
  const pulls = [...new Set(entries.flatMap((entry) => entry.pulls))];
  return (
    <p>
      {counted(entries.length, 'entry', 'entries')}
      {pulls.length > 0 && ': '}
      <Pulls numbers={pulls} />
    </p>
  );
}

/** etcd's own words, as text, for each of these releases. */
export const Changelog = ({ releases }: { releases: readonly ReleaseNotes[] }): ReactNode => (
  <>
    {releases.map(({ version, date, url, entries, clientFiles }) => (
      <Fragment key={version}>
        <p className="release-heading">
          <EtcdLink version={version} />{' '}
          <span className="detail">
            {formatDay(date)} · <Outside href={url}>changelog</Outside>
          </span>
        </p>
        <Entries entries={entries} />
        {clientFiles.length > 0 && (
          <p className="small breakable">
            Client code changed: <code>{clientFiles.join(', ')}</code>
          </p>
        )}
      </Fragment>
    ))}
    <p className="small muted">
      The entries are from the changelog of etcd-io/etcd (Apache 2.0).
      {releases.some(({ entries }) => entries?.some(({ text }) => text === null)) &&
        ' The bundled data has only their pull requests; an ingest reads their text.'}
    </p>
  </>
);
