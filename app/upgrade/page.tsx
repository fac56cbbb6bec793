import { Printed } from '@/components/document/document';
import { Checkbox, Field, QueryForm, ReleaseChoices } from '@/components/form';
import { Link } from '@/components/link';
import { page } from '@/components/shell/page';
import { ProblemNotice } from '@/components/shell/problem-notice';
import { Shell } from '@/components/shell/shell';
import { StepExamples } from '@/components/step-examples';
import { projectAsked } from '@/lib/answers/context';
import { offersSeveralKubernetes } from '@/lib/answers/upgrade/choices';
import { upgradeDocument } from '@/lib/answers/upgrade/document';
import { upgradeEndpoint } from '@/lib/answers/upgrade/endpoint';
import { upgradeSummary } from '@/lib/answers/upgrade/page-summary';
import { askForPage } from '@/lib/api/ask-for-page';
import { paths } from '@/lib/domain/links';

export default page(async (request) => {
  const { context, searchParams } = request;
  const project = projectAsked(context, searchParams);
  const { view, problem, sharing } = await askForPage(request, upgradeEndpoint, 'from', 'to');
  return (
    <Shell summary={view && upgradeSummary(view)} project={project} {...sharing}>
      <h1>Upgrade check</h1>
      <p className="subtitle">
        Whether etcd survives an upgrade or a rollback, between two {project.name} releases or two
        etcd versions. Not upgrading? <Link to="/check">Check my versions</Link>.
      </p>
      <QueryForm to="/upgrade" project={project}>
        <Field
          name="from"
          label="From"
          placeholder="release, line or etcd version"
          list="releases"
          required
        />
        <Field
          name="to"
          label="To"
          placeholder="release, line or etcd version"
          list="releases"
          required
        />
        <Field
          name="etcd"
          label="The etcd you run now (optional)"
          placeholder="the release’s default"
        />
        <Checkbox name="override" label="I set etcd’s version in my installer" />
        <Checkbox name="external" label="My etcd is external" />
        {searchParams.get('toEtcd') && (
          <Field name="toEtcd" label="The etcd to end on (optional)" placeholder="any" />
        )}
        {(offersSeveralKubernetes(context, project) || searchParams.has('kubernetes')) && (
          <>
            <Field name="kubernetes" label="Kubernetes now (optional)" placeholder="any" />
            <Field name="toKubernetes" label="Kubernetes after (optional)" placeholder="the same" />
          </>
        )}
        <Checkbox name="etcdAuth" label="etcd’s own auth is on" />
        <button className="primary">Check</button>
        <ReleaseChoices project={project} />
      </QueryForm>
      {problem && <ProblemNotice problem={problem} />}
      {!view && !problem && <StepExamples project={project} pathOf={paths.upgrade} />}
      {view && <Printed blocks={upgradeDocument(project.name, view).blocks} />}
    </Shell>
  );
});
