import { Printed } from '@/components/document/document';
import { Choices, Field, QueryForm } from '@/components/form';
import { ListingNote } from '@/components/listing-note';
import { PullRequest } from '@/components/share/pull-request-text';
import { page } from '@/components/shell/page';
import { ProblemNotice } from '@/components/shell/problem-notice';
import { Shell } from '@/components/shell/shell';
import { backportsDocument } from '@/lib/answers/backports/document';
import { backportsEndpoint } from '@/lib/answers/backports/endpoint';
import { backportsSummary } from '@/lib/answers/backports/page-summary';
import { pullRequestSlot } from '@/lib/answers/backports/plan-blocks';
import { pullRequestsOf } from '@/lib/answers/backports/pull-request/of-plan';
import { onItsDay } from '@/lib/answers/backports/timing';
import { projectAsked } from '@/lib/answers/context';
import { pullsTable } from '@/lib/answers/pulls/document';
import { pullsView } from '@/lib/answers/pulls/pulls';
import { askForPage } from '@/lib/api/ask-for-page';
import { section } from '@/lib/document/blocks';
import { DEFAULT_PROJECT } from '@/lib/domain/links';

export default page(async (request) => {
  const { context, searchParams } = request;
  const project = projectAsked(context, searchParams);
  const { view, problem, sharing } = await askForPage(request, backportsEndpoint);
  const report = sharing?.report;
  const pullRequests = (view?.lines ?? []).map((line) => {
    const texts = report ? pullRequestsOf(context, project, line, report) : [];
    const previews = texts.map((text) => <PullRequest key={text.title} text={text} />);
    return [pullRequestSlot(line.line), previews] as const;
  });
  const shown = view?.lines.flatMap(({ chain, pulls }) => (chain.length > 0 ? pulls : [])) ?? [];
  const others = pullsView(context, project).pulls.filter(({ number }) => !shown.includes(number));
  return (
    <Shell
      summary={view && backportsSummary(view)}
      project={project}
      moment={onItsDay(request).moment}
      {...sharing}
    >
      <h1>Backports{view && `: ${view.subject}`}</h1>
      <QueryForm to="/backports" project={project}>
        <Field name="advisory" label="Advisory" placeholder="an id or a CVE" list="advisories" />
        <Field name="etcd" label="or etcd version" placeholder="3.6.14" />
        <Field name="lines" label="Only these lines" placeholder="all that need it" />
        {project.id === DEFAULT_PROJECT && (
          <Field name="pr" label="Pull request on master" placeholder="its number" />
        )}
        <button className="primary">Update the plan</button>
        <Choices
          id="advisories"
          values={context.index.advisories
            .filter(({ ranges }) => ranges.length > 0)
            .map(({ id }) => id)}
        />
      </QueryForm>
      {problem && <ProblemNotice problem={problem} />}
      {view && (
        <Printed
          blocks={[
            backportsDocument(context, project.name, view).blocks,
            section('Other open pull requests', pullsTable({ project: project.id, pulls: others })),
          ]}
          slots={{
            listing: <ListingNote listing={view.listing} />,
            ...Object.fromEntries(pullRequests),
          }}
        />
      )}
    </Shell>
  );
});
