import { Fragment, type ReactNode } from 'react';
import { FindingList, FindingNames, Gaps, GroupedFindings } from '@/components/findings';
import { Section, Separated } from '@/components/layout-parts';
import { EtcdLink, Link, ReleaseLink } from '@/components/link';
import { PlanList } from '@/components/plan-list';
import { Answer, Unknown, VerdictLabel } from '@/components/verdict';
import { currentRequest } from '@/lib/answers/request-context';
import { unique } from '@/lib/domain/collections';
import type { Finding } from '@/lib/domain/finding';
import { CLEAR_STEP } from '@/lib/answers/upgrade/document';
import { groupFindings } from '@/lib/answers/shared/finding-groups';
import { checkPath } from '@/lib/answers/verdict/own-versions';
import type { Upgrade } from '@/lib/answers/upgrade/upgrade';

const StopLink = ({ view, name }: { view: Upgrade; name: string }): ReactNode =>
  view.between === 'etcd' ? (
    <EtcdLink version={name} />
  ) : (
    <ReleaseLink project={view.project} name={name} />
  );

interface StopProps {
  view: Upgrade;
  name: string;
  etcd: string | null;
  minimum?: string | null;
}

const Stop = ({ view, name, etcd, minimum }: StopProps): ReactNode => (
  <li className="stop">
    <StopLink view={view} name={name} />
    {view.between === 'releases' && (
      <span>etcd {etcd ? <EtcdLink version={etcd} /> : <Unknown>could not read</Unknown>}</span>
    )}
    {minimum && <span className="muted small">an external etcd must be {minimum} or later</span>}
  </li>
);

/** Splits findings into those that are new to the page and those that it has explained above. */
function splitBy(
  earlier: readonly Finding[],
  findings: readonly Finding[],
): [Finding[], Finding[]] {
  const isTold = ({ id, about, message }: Finding): boolean =>
    earlier.some((each) =>
      ['server', 'client'].includes(about) ? each.id === id : each.message === message,
    );
  return [findings.filter((each) => !isTold(each)), findings.filter(isTold)];
}

/** The step's heading already says from which etcd to which it goes. */
const withoutVersions = (
  finding: Finding,
  { before, after }: Upgrade['steps'][number],
): Finding => ({
  ...finding,
  message: finding.message.replace(` (etcd ${before ?? ''} → ${after ?? ''})`, ''),
});

const AsAbove = ({ findings }: { findings: readonly Finding[] }): ReactNode =>
  findings.length > 0 && (
    <p className="small">
      As above: <FindingNames findings={findings} />
    </p>
  );

/** Stops on a line. A step's verdict colours its stretch of that line. */
function Steps({ view }: { view: Upgrade }): ReactNode {
  const { steps } = view;
  return (
    <ol className="path">
      <Stop view={view} name={view.from} etcd={steps[0]?.before ?? null} />
      {steps.map((step, at) => {
        const [fresh, told] = splitBy(
          steps.slice(0, at).flatMap(({ findings }) => findings),
          step.findings,
        );
        return (
          <Fragment key={at}>
            <li className={`step ${step.verdict}`}>
              <p>
                {step.verdict === 'ok' ? (
                  <span className="verdict ok">{CLEAR_STEP}</span>
                ) : (
                  <VerdictLabel verdict={step.verdict} />
                )}{' '}
                <span className="mono">
                  etcd {step.before ?? 'unknown'} → {step.after ?? 'unknown'}
                </span>
              </p>
              <FindingList findings={fresh.map((finding) => withoutVersions(finding, step))} />
              <AsAbove findings={told} />
            </li>
            <Stop view={view} name={step.to} etcd={step.after} minimum={step.externalMinimum} />
          </Fragment>
        );
      })}
    </ol>
  );
}

function Arrival({ view: { arrival, steps } }: { view: Upgrade }): ReactNode {
  const [fresh, told] = splitBy(
    steps.flatMap(({ findings }) => findings),
    arrival.findings,
  );
  const [server = null] = arrival.servers;
  const apiserverClients = unique(arrival.apiserverClients.flatMap(({ version }) => version ?? []));
  const upstreamApiserver = arrival.apiserverClients.length > 0;
  const kubernetes = arrival.kubernetes.length === 1 ? (arrival.kubernetes[0] ?? null) : null;
  return (
    <Section
      title="On arrival"
      aside={
        server && (
          <Link to={checkPath({ ...arrival, server, image: null, kubernetes, upstreamApiserver })}>
            Check these versions
          </Link>
        )
      }
    >
      <p>
        <VerdictLabel verdict={arrival.verdict} /> · server{' '}
        <Separated
          items={arrival.servers.map((each) =>
            each ? (
              <EtcdLink key={each} version={each} />
            ) : (
              <Unknown key="">could not read</Unknown>
            ),
          )}
        />
        {arrival.client && (
          <>
            , client <EtcdLink version={arrival.client} />
          </>
        )}
        {apiserverClients.length > 0 && (
          <>
            , kube-apiserver’s client{' '}
            <Separated
              by=" or "
              items={apiserverClients.map((each) => (
                <EtcdLink key={each} version={each} />
              ))}
            />
          </>
        )}
      </p>
      <AsAbove findings={told} />
      {fresh.length > 0 && (
        <GroupedFindings groups={groupFindings(currentRequest().context.index, fresh)} />
      )}
    </Section>
  );
}

export function UpgradePath({ view }: { view: Upgrade }): ReactNode {
  const { steps, plan } = view;
  const [endToEnd] = splitBy(
    steps.flatMap(({ findings }) => findings),
    view.findings,
  );
  return (
    <>
      <Answer verdict={view.overall}>
        {view.headline.map((part) => (
          <span key={part} className="part">
            {part}{' '}
          </span>
        ))}
      </Answer>
      {plan.length > 0 && (
        <Section title="The plan">
          <PlanList plan={plan} />
        </Section>
      )}
      <Section
        title="The move as you asked it"
        aside={steps.length > 1 && 'one line at a time, through the safest patches'}
      >
        <Steps view={view} />
        <FindingList findings={endToEnd} />
      </Section>
      <Arrival view={view} />
      <Gaps gaps={view.gaps} />
    </>
  );
}
