import { BackportPlan } from '@/components/decisions/backport-plan';
import { Choices, Field, QueryForm } from '@/components/form';
import { Commands, Section } from '@/components/layout-parts';
import { PullTable } from '@/components/pulls/pull-table';
import { page } from '@/components/shell/page';
import { ProblemNotice } from '@/components/shell/problem-notice';
import { Shell } from '@/components/shell/shell';
import { askForPage } from '@/lib/api/ask-for-page';
import { backportsEndpoint } from '@/lib/answers/backports/endpoint';
import { DEFAULT_PROJECT } from '@/lib/domain/links';
import { toMarkdown } from '@/lib/document/markdown';
import { projectAsked } from '@/lib/answers/context';
import { pullsView } from '@/lib/answers/pulls/pulls';

export default page(async (request) => {
  const { context, searchParams } = request;
  const project = projectAsked(context, searchParams);
  const { view, problem, sharing } = await askForPage(request, backportsEndpoint);
  return (
    <Shell project={project} {...sharing}>
      <h1>Backports{view && `: ${view.subject}`}</h1>
      <QueryForm to="/backports" project={project}>
        <Field name="advisory" label="Advisory" placeholder="an id or a CVE" list="advisories" />
        <Field name="etcd" label="or etcd version" placeholder="3.6.14" />
        <Field name="lines" label="Lines proposed" placeholder="all that need it" />
        {project.id === DEFAULT_PROJECT && (
          <Field name="pr" label="Pull request on master" placeholder="its number" />
        )}
        <button className="primary">Plan</button>
        <Choices
          id="advisories"
          values={context.index.advisories
            .filter(({ ranges }) => ranges.length > 0)
            .map(({ id }) => id)}
        />
      </QueryForm>
      {problem && <ProblemNotice problem={problem} />}
      {view && <BackportPlan view={view} />}
      {view && <PullTable view={pullsView(context, project)} />}
      {sharing?.report && sharing.report.rows.length > 0 && (
        <Section title="Checklist for a tracking issue" aside="“Copy Markdown” above copies it">
          <Commands lines={[toMarkdown(sharing.report)]} />
        </Section>
      )}
    </Shell>
  );
});
