import type { ReactNode } from 'react';
import { Section, Table } from '@/components/layout-parts';
import { EtcdLink, Outside, ReleaseLink } from '@/components/link';
import { Unknown } from '@/components/verdict';
import { inheritedFrom, isInherited, kubeadmChoice } from '@/lib/domain/inheritance';
import { AUDIENCE_LABELS, isShippedServer, pinLocation, unknownText } from '@/lib/domain/pins';
import { purposeOf, whyUnknown } from '@/lib/domain/stored-codes';
import { counted, NOT_BUNDLED } from '@/lib/domain/wording';
import type { ReleaseView } from '@/lib/answers/release/release';
import type { ReleaseObject } from '@/lib/answers/shared/release-object';
import { minorsText } from '@/lib/answers/shared/servers';

type ShownPin = ReleaseObject['pins'][number];

function Evidence({ pins, pin }: { pins: readonly ShownPin[]; pin: ShownPin }): ReactNode {
  const owner = inheritedFrom({ pins }, pin)?.replace('github.com/', '');
  return (
    <span className="mono breakable">
      {owner && `${owner}: `}
      {pin.path === null ? (
        <Unknown>{NOT_BUNDLED}</Unknown>
      ) : (
        <Outside href={pin.url}>{pinLocation(pin)}</Outside>
      )}
    </span>
  );
}

function PinValue({ pin, differs = false }: { pin: ShownPin; differs?: boolean }): ReactNode {
  const { raw, version, problem, commitsAhead, kubernetes, role, note } = pin;
  if (problem !== null)
    return (
      <>
        <Unknown>{unknownText(pin)}</Unknown>
        {whyUnknown(pin) !== 'not-bundled' && <span className="reason">{problem}</span>}
      </>
    );
  const isEtcd = version !== null && role !== 'kubernetes';
  const details = [
    isEtcd &&
      !raw?.includes(version) &&
      `${version}${commitsAhead > 0 ? ` and ${counted(commitsAhead, 'commit')}` : ''}, by commit`,
    role === 'server' && kubernetes.length > 0 && `for Kubernetes ${minorsText(kubernetes)}`,
    note,
  ].filter(Boolean);
  return (
    <>
      <span className="mono breakable">
        {isEtcd ? <EtcdLink version={version}>{raw}</EtcdLink> : raw}
      </span>
      {differs && (
        <>
          {' '}
          <span className="platform lost">differs</span>
        </>
      )}
      {details.length > 0 && <span className="reason">{details.join('; ')}</span>}
    </>
  );
}

export function PinsSection({ release: { pins } }: Pick<ReleaseView, 'release'>): ReactNode {
  const shipped = pins.filter(isShippedServer).flatMap(({ version }) => version ?? []);
  const differs = ({ followsServer, version }: ShownPin): boolean =>
    followsServer && version !== null && shipped.length > 0 && !shipped.includes(version);
  return (
    <Section title="Pins">
      <Table label="Pins" onPhone="stack" columns={['Site', 'Affects', 'Value', 'Where']}>
        {pins
          .filter(({ role }) => role !== 'other-line')
          .map((pin, at) => (
            <tr key={at}>
              <th scope="row">{pin.site}</th>
              <td>{AUDIENCE_LABELS[pin.audience]}</td>
              <td>
                <PinValue pin={pin} differs={differs(pin)} />
              </td>
              <td>
                <Evidence pins={pins} pin={pin} />
              </td>
            </tr>
          ))}
      </Table>
    </Section>
  );
}

/** When another repository decides the server, this shows each step to it with its evidence. */
export function ChainSection({ release: { pins } }: Pick<ReleaseView, 'release'>): ReactNode {
  const server = pins.find(isShippedServer);
  if (!server || !pins.some(isInherited)) return null;
  const links = [
    kubeadmChoice({ pins }) ?? [],
    pins.filter((pin) => purposeOf(pin) === 'step'),
  ].flat();
  return (
    <Section
      title="How the server is decided"
      aside={isInherited(server) && 'The release has no pin of its own, so a default applies.'}
    >
      <ol className="inheritance">
        {(isInherited(server) ? [...links, server] : [server, ...links]).map((pin, at) => (
          <li key={at}>
            <strong>{pin.site}</strong>
            <div>
              <PinValue pin={pin} />
            </div>
            <div className="small">
              <Evidence pins={pins} pin={pin} />
            </div>
          </li>
        ))}
      </ol>
    </Section>
  );
}

export const OtherLinesSection = ({
  project,
  otherLines,
}: Pick<ReleaseView, 'project' | 'otherLines'>): ReactNode =>
  otherLines.length > 0 && (
    <Section
      title="What its kubeadm gives other lines"
      aside="against what each line pinned itself at the time; it installs none before the previous minor"
    >
      <Table
        label="Other lines"
        onPhone="stack"
        columns={['Kubernetes', 'This kubeadm’s map', 'That line’s own pin', 'Where']}
      >
        {otherLines.map(({ line, pin, own, older }) => (
          <tr key={line}>
            <th scope="row">{line}</th>
            <td>
              <PinValue pin={pin} />{' '}
              {older === 'map' && <span className="platform lost">older</span>}
            </td>
            <td>
              {own ? (
                <>
                  <span className="mono">{own.raw}</span> in{' '}
                  <ReleaseLink project={project.id} name={own.ref} />
                </>
              ) : (
                <Unknown>no release in the data</Unknown>
              )}{' '}
              {older === 'line' && <span className="platform lost">older</span>}
            </td>
            <td>
              <Evidence pins={[]} pin={pin} />
            </td>
          </tr>
        ))}
      </Table>
    </Section>
  );
