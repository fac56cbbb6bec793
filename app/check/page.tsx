import { OutputBox } from '@/components/check/output-box';
import { ScanAnswer } from '@/components/check/scan-answer';
import { InstallerField, SettleForm } from '@/components/check/settle-form';
import { Printed } from '@/components/document/document';
import { Checkbox, Field, QueryForm } from '@/components/form';
import { Empty, Section } from '@/components/layout-parts';
import { hrefOf } from '@/components/link';
import { page } from '@/components/shell/page';
import { ProblemNotice } from '@/components/shell/problem-notice';
import { Shell } from '@/components/shell/shell';
import { scanEndpoint } from '@/lib/answers/scan/endpoint';
import { verdictDocument } from '@/lib/answers/verdict/document';
import { verdictEndpoint } from '@/lib/answers/verdict/endpoint';
import { clustersSummary } from '@/lib/answers/scan/page-summary';
import { verdictSummary } from '@/lib/answers/verdict/page-summary';
import { askForPage } from '@/lib/api/ask-for-page';

export default page(async (request) => {
  const { searchParams } = request;
  const scan = await askForPage(request, scanEndpoint, 'clusters');
  const typed =
    (scan.view ?? scan.problem)
      ? {}
      : await askForPage(request, verdictEndpoint, 'server', 'client', 'kubernetes');
  const [view, problem] = [typed.view, scan.problem ?? typed.problem];
  const sharing = scan.sharing
    ? { ...scan.sharing, api: { ...scan.sharing.api, csv: true } }
    : typed.sharing;
  const box = <OutputBox checkHref={hrefOf('/check')} etcdAuth={searchParams.has('etcdAuth')} />;
  return (
    <Shell
      summary={scan.view ? clustersSummary(scan.view) : view && verdictSummary(view)}
      {...sharing}
    >
      <h1>Check my versions</h1>
      {scan.view && <ScanAnswer scan={scan.view} />}
      {(scan.view ?? (scan.problem && searchParams.has('members'))) && (
        <Section title="Add what you know">
          <SettleForm query={searchParams} />
        </Section>
      )}
      {scan.view && <Section title="Check another">{box}</Section>}
      {!view && !scan.view && box}
      <QueryForm to="/check">
        <Field name="server" label="etcd server" placeholder="3.5.21-0" opensCheck />
        <Field name="client" label="etcd client" placeholder="v3.5.16" />
        <Field name="kubernetes" label="Kubernetes" placeholder="v1.33.4" />
        <InstallerField initial={searchParams.get('installer')} />
        <Checkbox name="etcdAuth" label="etcd’s own auth is on" />
        <Checkbox name="upstreamApiserver" label="kube-apiserver is Kubernetes’ own build" />
        <button className="primary">Check</button>
      </QueryForm>
      {problem && <ProblemNotice problem={problem} />}
      {!view && !scan.view && !problem && (
        <Empty>
          Type any of the three. An image reference or the output of <code>etcd --version</code>{' '}
          will do.
        </Empty>
      )}
      {view && (
        <>
          <Printed blocks={verdictDocument(view).blocks} />
          <Section title="Check a whole cluster">{box}</Section>
        </>
      )}
    </Shell>
  );
});
