import { Printed } from '@/components/document/document';
import { Field, QueryForm, ReleaseChoices } from '@/components/form';
import { page } from '@/components/shell/page';
import { ProblemNotice } from '@/components/shell/problem-notice';
import { Shell } from '@/components/shell/shell';
import { StepExamples } from '@/components/step-examples';
import { subjectsOf } from '@/lib/answers/compare/compare';
import { compareDocument } from '@/lib/answers/compare/document';
import { compareEndpoint } from '@/lib/answers/compare/endpoint';
import { compareSummary } from '@/lib/answers/compare/page-summary';
import { projectAsked } from '@/lib/answers/context';
import { askForPage } from '@/lib/api/ask-for-page';
import { paths } from '@/lib/domain/links';

export default page(async (request) => {
  const { context, searchParams } = request;
  const project = projectAsked(context, searchParams);
  const { view, problem, sharing } = await askForPage(request, compareEndpoint, 'from', 'to');
  return (
    <Shell
      summary={view && compareSummary(view)}
      project={project}
      shows={view ? subjectsOf(context, project, view) : undefined}
      {...sharing}
    >
      <h1>Compare</h1>
      <p className="subtitle">
        Two releases, branch heads or images. An etcd version stands for its image. For another
        project’s release, write <code>talos:v1.11.0</code>.
      </p>
      <QueryForm to="/compare" project={project}>
        <Field
          name="from"
          label="From"
          placeholder="a release or an image"
          list="releases"
          required
        />
        <Field name="to" label="To" placeholder="a release or an image" list="releases" required />
        <button className="primary">Compare</button>
        <ReleaseChoices project={project} />
      </QueryForm>
      {problem && <ProblemNotice problem={problem} />}
      {!view && !problem && <StepExamples project={project} pathOf={paths.compare} />}
      {view && <Printed blocks={compareDocument(context.index, view).blocks} />}
    </Shell>
  );
});
