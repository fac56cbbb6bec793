import type { ReactNode } from 'react';
import { BumpDetails } from '@/components/etcd/bump';
import { Changelog } from '@/components/etcd/changelog';
import { Reported, ScannerTable } from '@/components/etcd/vulnerabilities';
import { GroupedFindings } from '@/components/findings';
import { Choices, Field, QueryForm } from '@/components/form';
import { Facts, Section, Separated } from '@/components/layout-parts';
import { ImageLink, Outside } from '@/components/link';
import { PinnedBySection } from '@/components/pinned-by';
import { page } from '@/components/shell/page';
import { Shell } from '@/components/shell/shell';
import { Answer, Unknown } from '@/components/verdict';
import { withProvenance } from '@/lib/answers/sharing';
import { paths, withQuery } from '@/lib/domain/links';
import { formatDay } from '@/lib/domain/wording';
import { etcdReport } from '@/lib/answers/etcd/document';
import { etcdQuerySchema, etcdView, type EtcdView } from '@/lib/answers/etcd/etcd';
import { NO_VERDICT, OWN_BUILD, recordsCredit } from '@/lib/answers/shared/scanner';
import { parseQuery } from '@/lib/answers/query';

const Changes = ({ version, release, bump, since, isReviewed, earlier }: EtcdView): ReactNode =>
  release && (
    <Section title="What changed" aside={!isReviewed && 'the catalogue has not reviewed this'}>
      <details className="bump" open={!isReviewed || since !== null}>
        <summary>{bump?.summary ?? `The changelog of ${version}`}</summary>
        {bump ? <BumpDetails bump={bump} /> : <Changelog releases={[release]} />}
      </details>
      <QueryForm to={paths.etcd(version)}>
        <Field
          name="since"
          label="Since another version"
          placeholder={earlier.at(-1) ?? '3.5.21'}
          list="earlier"
        />
        <Choices id="earlier" values={earlier} />
        <button type="submit">Show</button>
      </QueryForm>
    </Section>
  );

const Images = ({ images }: EtcdView): ReactNode =>
  images.length === 0 ? (
    <Unknown>none has been read</Unknown>
  ) : (
    <Separated
      items={images.map(({ reference, state }) => (
        <span key={reference}>
          <ImageLink reference={reference} />
          {state === 'missing' && ' (missing)'}
        </span>
      ))}
    />
  );

export default page<'version'>((request) => {
  const { context, params, searchParams } = request;
  const query = parseQuery(etcdQuerySchema.omit({ version: true }), searchParams);
  const view = etcdView(context, { ...query, version: params.version });
  const { version, release, verdict, go, since, scan } = view;
  const path = withQuery(paths.etcd(version), { since });
  return (
    <Shell
      report={withProvenance(request, etcdReport(view), path, context.projects)}
      api={{ path: `/api/v1${paths.etcd(version)}`, name: `etcd-${version}` }}
    >
      <h1>etcd {version}</h1>
      <p className="subtitle">
        {release ? (
          <>
            Released {formatDay(release.date)} · <Outside href={release.url}>changelog</Outside>
          </>
        ) : (
          <Unknown>The data does not list this as an etcd release.</Unknown>
        )}
      </p>
      <Answer verdict={verdict.verdict}>{verdict.summary}</Answer>
      <Facts
        items={{
          'Built with': go ? `Go ${go}` : <Unknown>an unknown Go</Unknown>,
          'Images, by tag': <Images {...view} />,
        }}
      />
      <Reported records={view.reported} />
      <Changes {...view} />
      <Section title="Advisories" aside="as a server and as a client">
        <GroupedFindings groups={view.findings} />
      </Section>
      <Section title="What a scanner reports" aside="in its Go and its server’s modules">
        {scan.rows.length > 0 ? (
          <details className="bump">
            <summary>{scan.summary}</summary>
            <ScannerTable rows={scan.rows} />
          </details>
        ) : (
          <p>{scan.gaps.length > 0 ? <Unknown>{scan.summary}</Unknown> : scan.summary}</p>
        )}
        <p className="small muted">
          {NO_VERDICT} {OWN_BUILD} {recordsCredit(context.index)}
        </p>
      </Section>
      <PinnedBySection rows={view.pinnedBy} />
    </Shell>
  );
});
