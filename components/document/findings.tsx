import type { ReactNode } from 'react';
import { keptWhole } from '@/components/kept-whole';
import { Separated } from '@/components/layout-parts';
import { AdvisoryLink, EtcdLink, Outside } from '@/components/link';
import { LevelLabel } from '@/components/verdict';
import { currentRequest } from '@/lib/answers/request-context';
import { explain, groupFindings, type ExplainedFinding } from '@/lib/answers/shared/finding-groups';
import { capitalized, detailOf, sourceName, worthTelling } from '@/lib/document/findings';
import type { Finding } from '@/lib/domain/finding';
import { counted } from '@/lib/domain/wording';

const SOURCES_SHOWN = 3;

/** What the page has already said, and an item leaves out. */
interface Told {
  /** A heading names the fix. */
  fix?: boolean;
  /** The advisories that were explained above, for another of the release's versions. */
  ids?: readonly string[];
}

type Item = ExplainedFinding & { remark?: ReactNode };

function FindingItem({ finding, advisory, remark, told }: Item & { told: Told }): ReactNode {
  const { id, level, label, message, fixedIn } = finding;
  // The heading already has the title.
  const detail = advisory ? detailOf({ ...finding, label: advisory.title }) : message;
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
          {background &&
            !detail.includes(background.summary) &&
            keptWhole(`${background.summary} `)}
          {keptWhole(told.fix ? detail.replace(` Fixed in ${fixedIn ?? ''}.`, '') : detail)}
        </p>
        {remark && <p>{remark}</p>}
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

const ExplainedList = ({ items, told = {} }: { items: readonly Item[]; told?: Told }): ReactNode =>
  items.length > 0 && (
    <ul className="findings">
      {items.map((item, at) => (
        <FindingItem key={at} {...item} told={told} />
      ))}
    </ul>
  );

const FoldedNotes = ({ items, summary }: { items: readonly Item[]; summary?: string }): ReactNode =>
  items.length > 0 && (
    <details>
      <summary>{summary ?? counted(items.length, 'note')}</summary>
      <ExplainedList items={items} />
    </details>
  );

/** Lists findings in the order given, with most notes folded away unless `unfolded`. */
export function FindingList({
  findings,
  unfolded = false,
  remarkOn,
}: {
  findings: readonly Finding[];
  unfolded?: boolean;
  remarkOn?: (finding: Finding) => ReactNode;
}): ReactNode {
  const items = explain(currentRequest().context.index, findings).map((item) => ({
    ...item,
    remark: remarkOn?.(item.finding),
  }));
  if (unfolded) return <ExplainedList items={items} />;
  const told = worthTelling(findings);
  return (
    <>
      <ExplainedList items={items.filter(({ finding }) => told.includes(finding))} />
      <FoldedNotes items={items.filter(({ finding }) => !told.includes(finding))} />
    </>
  );
}

export function GroupedFindings({ findings }: { findings: readonly Finding[] }): ReactNode {
  const { computed, byFix, notes } = groupFindings(currentRequest().context.index, findings);
  return (
    <>
      <ExplainedList items={computed.filter(({ finding }) => finding.level !== 'note')} />
      {byFix.map(({ role, fixedIn, findings: fixed }, at) => (
        <div key={`${role} ${fixedIn ?? ''}`}>
          <h3>
            {fixedIn ? (
              <>
                Still open here; fixed in {role} <EtcdLink version={fixedIn} />
              </>
            ) : (
              `No fix on the etcd minor of this ${role}`
            )}
          </h3>
          <ExplainedList
            items={fixed}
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
      <FoldedNotes
        items={notes}
        summary={`${counted(notes.length, 'minor or conditional etcd issue')}, which the verdict leaves out`}
      />
    </>
  );
}
