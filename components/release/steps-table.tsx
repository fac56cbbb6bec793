import type { ReactNode } from 'react';
import { Table } from '@/components/layout-parts';
import { Outside, ReleaseLink } from '@/components/link';
import { Unknown } from '@/components/verdict';
import { commitUrl, pullRequestUrl } from '@/lib/domain/links';
import { formatDay, shortCommit } from '@/lib/domain/wording';
import { pinName } from '@/lib/answers/line/document';
import type { LineView } from '@/lib/answers/line/line';
import type { PinStep } from '@/lib/answers/shared/pin-changes';

interface StepProps {
  view: LineView;
  step: PinStep;
}

const stepValue = (raw: string | null, version: string | null): string =>
  version && !raw?.includes(version) ? version : (raw ?? 'none');

function MadeBy({ view: { project }, step }: StepProps): ReactNode {
  const { commit, pullRequest, cherryPickOf } = step;
  if (!commit)
    return (
      <>
        <td>
          <Unknown>not traced; dated by its release</Unknown>
        </td>
        <td />
      </>
    );
  const pullRequestLink = (number: number): ReactNode => (
    <Outside href={pullRequestUrl(project.repository, number)}>#{number}</Outside>
  );
  return (
    <>
      <td>
        {pullRequest ? pullRequestLink(pullRequest) : <span className="muted">none named</span>}
        {cherryPickOf && <>, picked from {pullRequestLink(cherryPickOf)}</>}
      </td>
      <td>
        <Outside href={commitUrl(project.repository, commit)}>
          <code>{shortCommit(commit)}</code>
        </Outside>
      </td>
    </>
  );
}

function FirstReleases({ view: { project }, step }: StepProps): ReactNode {
  const { firstRelease, firstStableRelease, replacedIn } = step;
  if (!firstRelease && !replacedIn) return <span className="muted">in no release</span>;
  const link = (name: string): ReactNode => <ReleaseLink project={project.id} name={name} />;
  if (firstRelease && firstRelease === firstStableRelease) return link(firstRelease);
  return (
    <>
      {firstStableRelease ? (
        link(firstStableRelease)
      ) : (
        <span className="muted">
          {replacedIn ? <>replaced before {link(replacedIn)}</> : 'no stable release yet'}
        </span>
      )}
      {firstRelease && <span className="reason">first in {link(firstRelease)}</span>}
    </>
  );
}

export const StepsTable = ({ view }: { view: LineView }): ReactNode => (
  <Table
    label="Changes"
    onPhone="stack"
    columns={[
      'Date',
      'Pin',
      'Change',
      ...(view.basis === 'commits' ? ['Pull request', 'Commit'] : []),
      'First stable release',
    ]}
  >
    {view.steps.toReversed().map((step, at) => (
      <tr key={at}>
        <th scope="row" className="whole">
          {step.date ? formatDay(step.date) : <Unknown>not in the data</Unknown>}
        </th>
        <td>{pinName(view, step)}</td>
        <td className="mono">
          {step.fromRaw && `${stepValue(step.fromRaw, step.fromVersion)} → `}
          {stepValue(step.toRaw, step.toVersion)}{' '}
          {step.toRaw && !step.toVersion && <Unknown>could not read</Unknown>}
        </td>
        {view.basis === 'commits' && <MadeBy view={view} step={step} />}
        <td>
          <FirstReleases view={view} step={step} />
        </td>
      </tr>
    ))}
  </Table>
);
