import type { ReactNode } from 'react';
import { Bumps } from '@/components/etcd/bump';
import { FindingList, Gaps } from '@/components/findings';
import { Facts, Section, Table } from '@/components/layout-parts';
import { Link, Outside } from '@/components/link';
import { Warnings } from '@/components/pulls/chain';
import { ListingNote, StageLabel } from '@/components/pulls/pull-table';
import { page } from '@/components/shell/page';
import { Shell } from '@/components/shell/shell';
import { Answer } from '@/components/verdict';
import { withProvenance } from '@/lib/answers/sharing';
import { paths, withQuery } from '@/lib/domain/links';
import { pullReport } from '@/lib/answers/pulls/document';
import { projectIn } from '@/lib/answers/context';
import { pullPage, type OpenPullView } from '@/lib/answers/pulls/pull-page';

const OpenPull = ({ project, view }: { project: string; view: OpenPullView }): ReactNode => (
  <>
    <Warnings warnings={view.warnings} />
    <Facts
      items={{
        Stage: (
          <>
            <StageLabel stage={view.stage} /> <span className="breakable">{view.waiting}</span>
          </>
        ),
        Line: (
          <>
            <Link to={paths.line(project, view.line)}>{view.line}</Link>, into{' '}
            <code>{view.branch}</code>. {view.deadlineText}{' '}
            <Link to={withQuery('/backports', { project })}>See the other lines.</Link>
          </>
        ),
      }}
    />
    <div className="pair">
      <Section title="It introduces">
        <FindingList findings={view.introduced} none="Nothing." />
      </Section>
      <Section title="It resolves">
        <FindingList findings={view.resolved} none="Nothing." />
      </Section>
    </div>
    {view.remaining.length > 0 && (
      <Section title="It leaves">
        <FindingList findings={view.remaining} />
      </Section>
    )}
    <Section title="Pins that it changes" aside="against the commit that it forked from">
      <Table label="Pins" onPhone="stack" columns={['Pin', 'File and line', 'From', 'To']}>
        {view.pins.map(({ site, place, url, from, to }, at) => (
          <tr key={at}>
            <th scope="row">{site}</th>
            <td className="mono breakable">
              <Outside href={url}>{place}</Outside>
            </td>
            <td className="mono breakable">{from}</td>
            <td className="mono breakable">{to}</td>
          </tr>
        ))}
      </Table>
    </Section>
    <Gaps gaps={view.gaps} />
  </>
);

export default page<'project' | 'number'>((request) => {
  const { context, params } = request;
  const project = projectIn(context, params.project);
  const view = pullPage(context, project, params.number);
  const { number, url, summary, listing, bumps, open, merged } = view;
  const path = paths.pull(project.id, number);
  return (
    <Shell project={project} report={withProvenance(request, pullReport(view), path, [project])}>
      <h1>
        {project.name} #{number}
      </h1>
      <p className="subtitle breakable">
        <Outside href={url}>{open?.title ?? 'The pull request on GitHub'}</Outside>
      </p>
      {open ? (
        <>
          <Answer verdict={open.verdict}>{summary}</Answer>
          <Bumps bumps={bumps} />
          <OpenPull project={project.id} view={open} />
          <ListingNote listing={listing} />
        </>
      ) : (
        <>
          <p className="headline">
            {summary}{' '}
            <Link to={paths.line(project.id, merged[0]?.line ?? '')}>
              See where the line is now.
            </Link>
          </p>
          <Bumps bumps={bumps} />
        </>
      )}
    </Shell>
  );
});
