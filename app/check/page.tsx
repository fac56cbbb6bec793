import { ClustersForm, VersionsForm } from '@/components/check/forms';
import { OutputBox } from '@/components/check/output-box';
import { ScanAnswer } from '@/components/check/scan-answer';
import { Printed } from '@/components/document/document';
import { Section } from '@/components/layout-parts';
import { hrefOf, Link } from '@/components/link';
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
  const box = <OutputBox checkHref={hrefOf('/check')} hasAnswer={!!(scan.view ?? view)} />;
  const notice = problem && <ProblemNotice problem={problem} />;
  const more = (
    <Section title="Change the input" aside={<Link to="/check">Start a new check</Link>}>
      {box}
      <ClustersForm query={searchParams} clusters={scan.view?.clusters ?? []} />
    </Section>
  );
  return (
    <Shell
      summary={scan.view ? clustersSummary(scan.view) : view && verdictSummary(view)}
      {...sharing}
    >
      <h1>Check my versions</h1>
      {scan.view ? (
        <ScanAnswer scan={scan.view}>{more}</ScanAnswer>
      ) : scan.problem && searchParams.has('members') ? (
        <>
          {notice}
          {more}
        </>
      ) : (view ?? problem) ? (
        <>
          <VersionsForm query={searchParams} />
          {notice}
          {view && <Printed blocks={verdictDocument(view).blocks} />}
          <Section title="Check a whole cluster">{box}</Section>
        </>
      ) : (
        <>
          <p className="subtitle">
            Does your cluster run an etcd with known issues, and what should you do?
          </p>
          {box}
          <Section
            title="Or type the versions"
            aside="The server’s is enough. An image reference will do."
          >
            <VersionsForm query={searchParams} />
          </Section>
        </>
      )}
    </Shell>
  );
});
