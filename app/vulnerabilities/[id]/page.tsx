import type { ReactNode } from 'react';
import { Facts, Section, Separated, Table } from '@/components/layout-parts';
import { AdvisoryLink, EtcdLink, Outside } from '@/components/link';
import { page } from '@/components/shell/page';
import { Shell } from '@/components/shell/shell';
import { Answer, Unknown } from '@/components/verdict';
import { withProvenance } from '@/lib/answers/sharing';
import { paths } from '@/lib/domain/links';
import { recordUrl } from '@/lib/domain/vulnerability';
import { vulnerabilityReport } from '@/lib/answers/vulnerability/document';
import { moduleName, NO_VERDICT, OWN_BUILD, recordsCredit } from '@/lib/answers/shared/scanner';
import {
  EXPOSURE_LABELS,
  recordIn,
  vulnerabilityView,
  type ExposureStretch,
} from '@/lib/answers/vulnerability/vulnerability';

const Stretches = ({ stretches }: { stretches: readonly ExposureStretch[] }): ReactNode => (
  <Table label="etcd versions" onPhone="stack" columns={['etcd', 'A scanner', 'Built with']}>
    {stretches.map(({ first, last, exposure, found }) => (
      <tr key={first}>
        <th scope="row">
          <EtcdLink version={first} />
          {last !== first && (
            <>
              {' to '}
              <EtcdLink version={last} />
            </>
          )}
        </th>
        <td>
          {exposure === 'unknown' ? (
            <Unknown>{EXPOSURE_LABELS.unknown}</Unknown>
          ) : exposure === 'affected' ? (
            <strong>{EXPOSURE_LABELS.affected}</strong>
          ) : (
            EXPOSURE_LABELS.clear
          )}
        </td>
        <td className="breakable">{found.join(', ')}</td>
      </tr>
    ))}
  </Table>
);

export default page<'id'>((request) => {
  const { context, params } = request;
  const view = vulnerabilityView(context.index, recordIn(context.index, params.id));
  const { record, name, kind, advisories, summary, stretches } = view;
  const path = paths.vulnerability(record.id);
  return (
    <Shell report={withProvenance(request, vulnerabilityReport(view), path, context.projects)}>
      <h1>{name}</h1>
      <p className="subtitle breakable">
        {[record.summary, record.id, ...record.aliases]
          .filter((each) => each && each !== name)
          .join(' · ')}
      </p>
      {kind === 'reported' ? (
        <Answer verdict="caution">Reported, not reviewed. {summary}</Answer>
      ) : (
        <p className="headline">{summary}</p>
      )}
      {kind === 'dependency' && <p>{NO_VERDICT}</p>}
      <Facts
        items={{
          Advisory: advisories.length > 0 && (
            <Separated
              items={advisories.map(({ id, title }) => (
                <AdvisoryLink key={id} id={id}>
                  {title}
                </AdvisoryLink>
              ))}
            />
          ),
          'The record says': record.affected.map(({ module, ranges }) => {
            const fixes = ranges.flatMap(({ fixed }) => fixed ?? []);
            return (
              <div key={module} className="breakable">
                {moduleName(module)}: {fixes.length > 0 ? `fixed in ${fixes.join(', ')}` : 'no fix'}
              </div>
            );
          }),
          Source: (
            <>
              <Outside href={recordUrl(record.id)}>{record.id}</Outside>.{' '}
              {recordsCredit(context.index)}
            </>
          ),
        }}
      />
      {kind === 'dependency' && (
        <Section title="In each etcd">
          <Stretches stretches={stretches} />
          <p className="small muted">
            {OWN_BUILD} Older tags do not state their Go or their modules.
          </p>
        </Section>
      )}
    </Shell>
  );
});
