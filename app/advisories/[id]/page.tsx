import type { ReactNode } from 'react';
import { StandingLabel } from '@/components/decisions/backport-plan';
import { sourceName } from '@/components/findings';
import { Empty, Facts, Section, Separated, Table } from '@/components/layout-parts';
import { EtcdLink, Link, Outside, ReleaseLink } from '@/components/link';
import { Chain, Warnings } from '@/components/pulls/chain';
import { ListingNote } from '@/components/pulls/pull-table';
import { page } from '@/components/shell/page';
import { Shell } from '@/components/shell/shell';
import { LevelLabel, Unknown } from '@/components/verdict';
import { withProvenance } from '@/lib/answers/sharing';
import { uniqueBy } from '@/lib/domain/collections';
import { paths } from '@/lib/domain/links';
import { counted, formatDay, NOT_BUNDLED } from '@/lib/domain/wording';
import { advisoryReport } from '@/lib/answers/advisories/document';
import { advisoryView, startsText, type AdvisoryView } from '@/lib/answers/advisories/advisory';
import { backportsView } from '@/lib/answers/backports/backports';
import type { Backports } from '@/lib/answers/backports/schema';
import { projectAsked } from '@/lib/answers/context';
import { advisoryIn } from '@/lib/answers/advisories/lookup';

function Details({ advisory, scope, ranges, effects }: AdvisoryView): ReactNode {
  const { appliesTo, condition, disclosed, references, verifiedBy, confidence } = advisory;
  const affected = ranges.map(({ text, fixed, fixedOn }) => (
    <div key={text}>
      <span className="mono">{text}</span>:{' '}
      {fixed ? (
        <>
          fixed in <EtcdLink version={fixed} />
          {fixedOn && `, ${formatDay(fixedOn)}`}
        </>
      ) : (
        'no fix'
      )}
    </div>
  ));
  return (
    <Facts
      items={{
        [appliesTo === 'upgrade' ? 'Fires on' : `Affected ${appliesTo}s`]: (
          <>
            {appliesTo === 'upgrade' ? scope : affected}
            {confidence === 'partial' && (
              <div>
                <Unknown>A bound of these ranges is inferred, not traced.</Unknown>
              </div>
            )}
          </>
        ),
        When: condition ?? false,
        Symptoms: advisory.symptoms.length > 0 && (
          <>
            {advisory.symptoms.map((symptom) => (
              <div key={symptom}>
                <code className="breakable">{symptom}</code>
              </div>
            ))}
            <span className="reason">
              The same message can have other causes, so check your version.
            </span>
          </>
        ),
        'Effect on Kubernetes':
          effects.length > 0 &&
          effects.map(({ kubernetes, effect }) => (
            <div key={kubernetes}>
              <strong>{kubernetes}</strong>: {effect}
            </div>
          )),
        Disclosed: disclosed !== null && formatDay(disclosed),
        Sources: (
          <Separated
            items={references.map((href) => (
              <Outside key={href} href={href}>
                {sourceName(href)}
              </Outside>
            ))}
          />
        ),
        'How it was traced': verifiedBy,
      }}
    />
  );
}

function ProjectLines({
  project,
  lines,
  id,
  isFirst,
}: AdvisoryView['projects'][number] & { id: string; isFirst: boolean }): ReactNode {
  const unfixed = lines.filter(({ state }) => state === 'needed' || state === 'ended').length;
  const unknown = lines.filter(({ state }) => state === 'unknown').length;
  if (lines.length === 0)
    return (
      <p className="muted">
        <strong>{project.name}</strong>: no such pin in the data.
      </p>
    );
  return (
    <details open={isFirst}>
      <summary>
        <strong>{project.name}</strong>: {unfixed} of {counted(lines.length, 'line')} without the
        fix{unknown > 0 && `, ${unknown} not known`}
      </summary>
      <p className="small">
        <Link to={paths.backports(project.id, id)}>Plan the backports →</Link>
      </p>
      <Table
        onPhone="fit"
        label={project.name}
        columns={['Line', 'Newest release', 'It pins', 'State']}
      >
        {lines.map((line) => (
          <tr key={line.line}>
            <th scope="row">
              <Link to={paths.line(project.id, line.line)}>{line.line}</Link>
            </th>
            <td>
              <ReleaseLink project={project.id} name={line.ref} />
            </td>
            <td>
              {line.current ? (
                <EtcdLink version={line.current} />
              ) : (
                <Unknown>{line.notBundled ? NOT_BUNDLED : 'could not read'}</Unknown>
              )}
            </td>
            <td>
              <StandingLabel standing={line} />
            </td>
          </tr>
        ))}
      </Table>
    </details>
  );
}

function Progress({ name, view }: { name: string; view: Backports }): ReactNode {
  const lines = view.lines.filter(({ chain }) => chain.length > 0);
  return (
    lines.length > 0 && (
      <Section title={`How far the fix is in ${name}`}>
        {lines.map((line) => (
          <div key={line.line}>
            <h3>{line.line}</h3>
            <Chain line={line} />
            <Warnings warnings={line.warnings} />
          </div>
        ))}
        <ListingNote listing={view.listing} />
      </Section>
    )
  );
}

const Steps = ({ steps }: AdvisoryView): ReactNode =>
  steps.length === 0 ? (
    <Empty>
      It fires on no move to a line’s newest release.{' '}
      <Link to="/upgrade">Check an upgrade of your own.</Link>
    </Empty>
  ) : (
    <Table label="Steps" onPhone="stack" columns={['Project', 'From', 'Straight to', 'etcd']}>
      {steps.map((step) => (
        <tr key={step.project.id + step.from + step.to}>
          <th scope="row">{step.project.name}</th>
          <td className="mono">{startsText(step)}</td>
          <td className="mono">
            <Link to={paths.upgrade(step.project.id, step.from, step.to)}>{step.to}</Link>
          </td>
          <td className="mono">
            {step.before} → {step.after}
          </td>
        </tr>
      ))}
    </Table>
  );

export default page<'id'>((request) => {
  const { context, params, searchParams } = request;
  const project = projectAsked(context, searchParams);
  const view = advisoryView(context, advisoryIn(context.index, params.id), project);
  const { id, title, level, severity, aliases, summary, appliesTo } = view.advisory;
  return (
    <Shell
      project={project}
      shows={{ projects: context.projects }}
      tabPath={(other) => paths.advisory(id, other)}
      report={withProvenance(
        request,
        advisoryReport(view),
        paths.advisory(id, project.id),
        context.projects,
      )}
    >
      <h1>{title}</h1>
      <p className="subtitle">
        {[...uniqueBy([...aliases, id], (name) => name.toLowerCase()), `${severity} severity`].join(
          ' · ',
        )}
      </p>
      <p className={`answer ${level}`}>
        <LevelLabel level={level} /> <span>{summary}</span>
      </p>
      <Details {...view} />
      {appliesTo !== 'upgrade' && (
        <Progress
          name={project.name}
          view={backportsView(context, { project: project.id, advisory: id })}
        />
      )}
      {appliesTo === 'upgrade' ? (
        <Section title="Where it fires">
          <Steps {...view} />
        </Section>
      ) : (
        <Section title="The state of each line">
          {view.projects.map((each, at) => (
            <ProjectLines key={each.project.id} {...each} id={id} isFirst={at === 0} />
          ))}
        </Section>
      )}
    </Shell>
  );
});
