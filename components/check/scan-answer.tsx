import type { ReactNode } from 'react';
import { FindingList } from '@/components/findings';
import { Commands, Table } from '@/components/layout-parts';
import { Link } from '@/components/link';
import { PlanList } from '@/components/plan-list';
import { Answer, Unknown, VerdictLabel } from '@/components/verdict';
import { memberGroups, SCAN_COLUMNS, targetText, upgradeText } from '@/lib/answers/scan/document';
import { upgradeSentence, type Scan, type ScannedCluster } from '@/lib/answers/scan/scan';
import { Caveats, ClusterName, MemberNames } from './kept-names';

function ClusterRow({
  cluster,
  isLinked,
}: {
  cluster: ScannedCluster;
  isLinked: boolean;
}): ReactNode {
  const { name, position, kubernetes, verdict, upgrades } = cluster;
  const title = <ClusterName position={position} name={name} />;
  return (
    <tr>
      <th scope="row" className="breakable">
        {isLinked ? <a href={`#cluster-${position + 1}`}>{title}</a> : title}
      </th>
      <td className="mono">{kubernetes ?? <Unknown>unknown</Unknown>}</td>
      <td>
        {memberGroups(cluster).map(({ text, names }) => (
          <div key={text}>
            {text === 'unknown' ? <Unknown>{text}</Unknown> : <span className="mono">{text}</span>}{' '}
            <span className="muted small breakable">
              <MemberNames position={position} names={names} />
            </span>
          </div>
        ))}
      </td>
      <td>
        <VerdictLabel verdict={verdict} />
      </td>
      <td>{targetText(cluster)}</td>
      <td>
        {upgrades.map((upgrade) => (
          <div key={upgrade.to}>
            {upgrade.path ? (
              <Link to={upgrade.path}>{upgradeText(upgrade)}</Link>
            ) : (
              upgradeText(upgrade)
            )}
          </div>
        ))}
      </td>
    </tr>
  );
}

function ClusterDetails({
  cluster,
  isAlone,
}: {
  cluster: ScannedCluster;
  isAlone: boolean;
}): ReactNode {
  const {
    name,
    position,
    verdict,
    summary,
    plan,
    upgrades,
    commands,
    vulnerabilities,
    findings,
    gaps,
  } = cluster;
  const hasAdvice = plan.length + upgrades.length + commands.length + vulnerabilities.length > 0;
  return (
    <section id={`cluster-${position + 1}`} className="cluster">
      {isAlone ? (
        hasAdvice && <h2>What to do</h2>
      ) : (
        <>
          <h2 className="breakable">
            <ClusterName position={position} name={name} />
          </h2>
          <Answer verdict={verdict}>{summary}</Answer>
        </>
      )}
      <PlanList plan={plan} />
      {upgrades.length + vulnerabilities.length > 0 && (
        <ul className="breakable">
          {vulnerabilities.map(({ id, answer, path }) => (
            <li key={id}>
              {path ? <Link to={path}>{id}</Link> : id}: {answer}
            </li>
          ))}
          {upgrades.map((upgrade) => (
            <li key={upgrade.to}>{upgradeSentence(upgrade)}</li>
          ))}
        </ul>
      )}
      {commands.length > 0 && (
        <>
          <p>
            To see its etcd, paste the output of {commands.length > 1 ? 'one of these' : 'this'}:
          </p>
          <Commands lines={commands} />
        </>
      )}
      <Caveats position={position} />
      {gaps.map((gap) => (
        <p key={gap} className="breakable">
          <Unknown>{gap}</Unknown>
        </p>
      ))}
      {findings.length > 0 && (
        <details open={isAlone}>
          <summary>Findings</summary>
          <FindingList findings={findings} />
        </details>
      )}
    </section>
  );
}

export function ScanAnswer({ scan: { verdict, summary, clusters } }: { scan: Scan }): ReactNode {
  const isAlone = clusters.length === 1;
  return (
    <>
      <Answer verdict={verdict}>{summary}</Answer>
      <Table label="Clusters" columns={SCAN_COLUMNS} onPhone="stack">
        {clusters.map((cluster) => (
          <ClusterRow key={cluster.position} cluster={cluster} isLinked={!isAlone} />
        ))}
      </Table>
      {clusters.map((cluster) => (
        <ClusterDetails key={cluster.position} cluster={cluster} isAlone={isAlone} />
      ))}
    </>
  );
}
