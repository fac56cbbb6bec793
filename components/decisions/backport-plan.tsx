import type { ReactNode } from 'react';
import { Bumps } from '@/components/etcd/bump';
import { FindingNames } from '@/components/findings';
import { AvailabilityLabel } from '@/components/images/availability';
import { PlatformChange } from '@/components/images/platform-list';
import { Commands, Facts, Section, Table } from '@/components/layout-parts';
import { EtcdLink, Link, Outside, ReleaseLink } from '@/components/link';
import { Chain, Warnings } from '@/components/pulls/chain';
import { ListingNote } from '@/components/pulls/pull-table';
import { Unknown } from '@/components/verdict';
import { paths } from '@/lib/domain/links';
import { fileLocation } from '@/lib/domain/pins';
import { formatDay } from '@/lib/domain/wording';
import { isPast, movesText, SHELL_CHANGES } from '@/lib/answers/backports/document';
import { unique } from '@/lib/domain/collections';
import { describeStanding, type BackportState } from '@/lib/answers/advisories/advisory';
import type { BumpPlan } from '@/lib/answers/backports/bump-plan';
import type { BackportLine, Backports } from '@/lib/answers/backports/schema';

const LOOKS: Readonly<Record<BackportState, string>> = {
  'not-affected': 'note',
  needed: 'caution',
  merged: 'ok',
  released: 'ok',
  ended: 'note',
  unknown: 'unknown',
};

export const StandingLabel = ({
  standing,
  needed,
}: {
  standing: Pick<BackportLine, 'state' | 'releasedIn' | 'notBundled'>;
  needed?: string;
}): ReactNode => (
  <span className={`verdict ${LOOKS[standing.state]}`}>{describeStanding(standing, needed)}</span>
);

const dayOrGap = (day: string | null): ReactNode =>
  day ? formatDay(day) : <Unknown>not in the data</Unknown>;

/** Names every finding, as the checklist does, with the notes apart. */
function EveryFinding({ findings }: { findings: BumpPlan['clears'] }): ReactNode {
  const notes = findings.filter(({ level }) => level === 'note');
  const others = findings.filter(({ level }) => level !== 'note');
  return (
    <>
      {(others.length > 0 || notes.length === 0) && <FindingNames findings={others} />}
      {notes.length > 0 && (
        <span className="reason">
          {others.length > 0 ? 'Notes' : 'Only notes'}: {notes.map(({ label }) => label).join('; ')}
        </span>
      )}
    </>
  );
}

const ManualSteps = ({ title, steps }: { title: string; steps: BumpPlan['byHand'] }): ReactNode =>
  steps.length > 0 && (
    <>
      <p>
        <strong>{title}</strong>
      </p>
      <ul>
        {steps.map((step, at) => (
          <li key={at}>
            <span className="mono breakable">
              <Outside href={step.url}>{fileLocation(step)}</Outside>
            </span>
            : {step.what}
          </li>
        ))}
      </ul>
    </>
  );

function Plan({
  project,
  line,
  plan,
}: {
  project: string;
  line: BackportLine;
  plan: BumpPlan;
}): ReactNode {
  const { availability, image, edits, byHand, commands, notes } = plan;
  const hasDates = line.support.text !== '';

  return (
    <Section
      title={`${line.line}: move ${movesText(plan)}`}
      aside={
        <>
          from <ReleaseLink project={project} name={plan.base} />
        </>
      }
    >
      <Chain line={line} />
      <Warnings warnings={line.warnings} />
      {line.promotion?.advice && <p className="breakable">{line.promotion.advice}</p>}
      {line.promotion?.line && <Commands lines={[line.promotion.line]} />}
      {notes.map((note) => (
        <p key={note}>{note}</p>
      ))}
      <Facts
        items={{
          Why: plan.eligibility,
          Clears: <EveryFinding findings={plan.clears} />,
          Introduces: <EveryFinding findings={plan.introduces} />,
          Image: availability !== null && (
            <>
              {image && <code className="breakable">{image} </code>}
              <AvailabilityLabel availability={availability} />
            </>
          ),
          Platforms: availability !== null && <PlatformChange {...plan.platforms} />,
          Shell:
            availability !== null &&
            (plan.shell === 'not-inspected' ? (
              <Unknown>not inspected</Unknown>
            ) : (
              SHELL_CHANGES[plan.shell]
            )),
          'Next cherry-pick deadline': hasDates && !line.support.nextDeadline && dayOrGap(null),
          'End of life': hasDates && dayOrGap(line.support.endOfLife),
        }}
      />
      <Bumps bumps={plan.bumps} />
      <ManualSteps title="Do first, or the new image breaks it" steps={plan.first} />
      {edits.length > 0 && (
        <Table
          label={`Edits on ${line.line}`}
          onPhone="stack"
          columns={['File and line', 'From', 'To']}
        >
          {edits.map(({ path, lineNumber, from, to, url }, at) => (
            <tr key={at} className="mono">
              <td className="breakable">
                <Outside href={url}>
                  {path}:{lineNumber}
                </Outside>
              </td>
              <td>{from}</td>
              <td>{to}</td>
            </tr>
          ))}
        </Table>
      )}
      <ManualSteps title="Left to do by hand" steps={byHand} />
      {commands.length > 0 && <Commands lines={commands} />}
    </Section>
  );
}

const LinesTable = ({
  label,
  project,
  lines,
}: {
  label: string;
  project: string;
  lines: readonly BackportLine[];
}): ReactNode =>
  lines.length > 0 && (
    <Table
      label={label}
      onPhone="stack"
      columns={[
        'Line',
        'State',
        'Its release pins',
        ...(lines.some(({ picked }) => picked) ? ['Move to'] : []),
        'Lowest fix',
        'Newest patch',
        'Support',
      ]}
    >
      {lines.map((line) => (
        <tr key={line.line}>
          <th scope="row">
            <Link to={paths.line(project, line.line)}>{line.line}</Link>
          </th>
          <td>
            <StandingLabel standing={line} needed={isPast(line) ? 'Affected' : 'Needed'} />
            <Warnings warnings={line.warnings} />
            {line.reason && !isPast(line) && <span className="reason">{line.reason}</span>}
          </td>
          <td>{line.current ? <EtcdLink version={line.current} /> : <Unknown>unknown</Unknown>}</td>
          {lines.some(({ picked }) => picked) && (
            <td>
              {line.picked &&
                line.recommended &&
                unique([
                  line.recommended,
                  ...(line.plan?.servers.slice(1) ?? []),
                  ...(line.plan?.entries ?? []).map(({ to }) => to),
                ]).map((version) => (
                  <div key={version}>
                    <EtcdLink version={version} />
                  </div>
                ))}
            </td>
          )}
          <td>
            {line.target ? <EtcdLink version={line.target} /> : <span className="muted">none</span>}
          </td>
          <td>{line.newest && <EtcdLink version={line.newest} />}</td>
          <td className="muted">{line.support.text || 'no dates in the data'}</td>
        </tr>
      ))}
    </Table>
  );

export function BackportPlan({
  view: { project, summary, listing, lines },
}: {
  view: Backports;
}): ReactNode {
  return (
    <>
      <p className="headline">{summary}</p>
      <LinesTable label="Lines" project={project} lines={lines.filter((line) => !isPast(line))} />
      <ListingNote listing={listing} />
      {lines.map((line) =>
        line.plan ? (
          <Plan key={line.line} project={project} line={line} plan={line.plan} />
        ) : (
          line.chain.length > 0 && (
            <Section key={line.line} title={`${line.line}: release the fix`}>
              <Chain line={line} />
              <Warnings warnings={line.warnings} />
            </Section>
          )
        ),
      )}
      {lines.some(isPast) && (
        <Section title="Lines that no longer get releases" aside="propose one to get its plan">
          <LinesTable label="Ended lines" project={project} lines={lines.filter(isPast)} />
        </Section>
      )}
    </>
  );
}
