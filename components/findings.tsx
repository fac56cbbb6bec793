import type { ReactNode } from 'react';
import { currentRequest } from '@/lib/answers/request-context';
import { uniqueBy } from '@/lib/domain/collections';
import type { Finding } from '@/lib/domain/finding';
import { counted } from '@/lib/domain/wording';
import { capitalized, worthTelling } from '@/lib/answers/shared/phrases';
import {
  explain,
  type ExplainedFinding,
  type FindingGroups,
} from '@/lib/answers/shared/finding-groups';
import { Empty, Section, Separated } from './layout-parts';
import { AdvisoryLink, EtcdLink, Outside } from './link';
import { LevelLabel, Unknown } from './verdict';

/** Names a source: `etcd#13766` for a thread on GitHub, and otherwise its file or its host. */
export function sourceName(href: string): string {
  const { hostname, pathname } = new URL(href);
  const [, , repository = '', kind = '', ...rest] = pathname.split('/');
  if (hostname !== 'github.com') return hostname;
  if (kind === 'issues' || kind === 'pull') return `${repository}#${rest[0] ?? ''}`;
  return kind === 'commit'
    ? `${repository}@${rest[0]?.slice(0, 7) ?? ''}`
    : (rest.at(-1) ?? repository);
}

const SOURCES_SHOWN = 3;

/** What the page has already said, and an item leaves out. */
interface Told {
  /** A heading names the fix. */
  fix?: boolean;
  /** The advisories that were explained above, for another of the release's versions. */
  ids?: readonly string[];
}

function FindingItem({ finding, advisory, told }: ExplainedFinding & { told: Told }): ReactNode {
  const { id, level, label, message, fixedIn } = finding;
  // The heading already has the title.
  const detail = advisory
    ? message.replace(advisory.title, '').replace(/^(?: \((etcd [^)]*)\)(\. )|\. )/, '$1$2')
    : message;
  const background = told.ids?.includes(id) ? undefined : advisory;
  return (
    <li>
      <LevelLabel level={level} />
      <div>
        {advisory ? (
          <AdvisoryLink id={id} className="title">
            {advisory.title}
          </AdvisoryLink>
        ) : (
          <span className="title">{capitalized(label)}</span>
        )}
        <p>
          {background && !detail.includes(background.summary) && `${background.summary} `}
          {told.fix ? detail.replace(` Fixed in ${fixedIn ?? ''}.`, '') : detail}
        </p>
        {!advisory && (
          <p className="muted small">
            <code>{id}</code>
          </p>
        )}
        {background && (
          <p className="muted small">
            {background.condition && <>When: {background.condition} </>}
            <code>{id}</code> · Sources:{' '}
            <Separated
              items={background.references.slice(0, SOURCES_SHOWN).map((href) => (
                <Outside key={href} href={href}>
                  {sourceName(href)}
                </Outside>
              ))}
            />
          </p>
        )}
      </div>
    </li>
  );
}

const ExplainedList = ({
  items,
  told = {},
}: {
  items: readonly ExplainedFinding[];
  told?: Told;
}): ReactNode =>
  items.length > 0 && (
    <ul className="findings">
      {items.map((item, at) => (
        <FindingItem key={at} {...item} told={told} />
      ))}
    </ul>
  );

const FoldedNotes = ({
  items,
  what,
}: {
  items: readonly ExplainedFinding[];
  what: string;
}): ReactNode =>
  items.length > 0 && (
    <details>
      <summary>
        {counted(items.length, 'note')}
        {what}
      </summary>
      <ExplainedList items={items} />
    </details>
  );

/** Lists findings in the order given, with most notes folded away unless `unfolded`. */
export function FindingList({
  findings,
  none,
  unfolded = false,
}: {
  findings: readonly Finding[];
  none?: string;
  unfolded?: boolean;
}): ReactNode {
  const items = explain(currentRequest().context.index, findings);
  if (items.length === 0) return none && <Empty>{none}</Empty>;
  if (unfolded) return <ExplainedList items={items} />;
  const told = worthTelling(findings);
  return (
    <>
      <ExplainedList items={items.filter(({ finding }) => told.includes(finding))} />
      <FoldedNotes items={items.filter(({ finding }) => !told.includes(finding))} what="" />
    </>
  );
}

export function GroupedFindings({
  groups: { computed, byFix, notes },
}: {
  groups: FindingGroups;
}): ReactNode {
  if (computed.length + byFix.length + notes.length === 0) return <Empty>No findings.</Empty>;
  return (
    <>
      <ExplainedList items={computed.filter(({ finding }) => finding.level !== 'note')} />
      {byFix.map(({ role, fixedIn, findings }, at) => (
        <div key={`${role} ${fixedIn ?? ''}`}>
          <h3>
            {fixedIn ? (
              <>
                Fixed in {role} <EtcdLink version={fixedIn} />
              </>
            ) : (
              `No fix on the etcd minor of this ${role}`
            )}
          </h3>
          <ExplainedList
            items={findings}
            told={{
              fix: true,
              ids: byFix
                .slice(0, at)
                .flatMap((group) => group.findings.map(({ finding }) => finding.id)),
            }}
          />
        </div>
      ))}
      {computed.some(({ finding }) => finding.level === 'note') && <h3>Notes</h3>}
      <ExplainedList items={computed.filter(({ finding }) => finding.level === 'note')} />
      <FoldedNotes items={notes} what=" from the catalogue, outside the verdict" />
    </>
  );
}

/** Each finding worth telling by its label, once, as the Markdown lists them. The rest are only counted. */
export function FindingNames({ findings }: { findings: readonly Finding[] }): ReactNode {
  const distinct = explain(
    currentRequest().context.index,
    uniqueBy(findings, ({ id }) => id),
  );
  const counting = distinct.filter(({ finding }) => worthTelling([finding]).length > 0);
  const names = counting.map(({ finding: { id, label }, advisory }) =>
    advisory ? (
      <AdvisoryLink key={id} id={id}>
        {label}
      </AdvisoryLink>
    ) : (
      label
    ),
  );
  const notes = distinct.length - counting.length;
  return (
    <>
      {names.length > 0 ? <Separated items={names} by="; " /> : 'Nothing'}
      {notes > 0 && <span className="muted"> (besides {counted(notes, 'note')})</span>}
    </>
  );
}

/** The side checks that an answer could not make. */
export const Gaps = ({ gaps }: { gaps: readonly string[] }): ReactNode =>
  gaps.length > 0 && (
    <Section title="Not checked">
      {gaps.map((gap) => (
        <p key={gap} className="breakable">
          <Unknown>{gap}</Unknown>
        </p>
      ))}
    </Section>
  );
