import type { ReactNode } from 'react';
import { ImageName } from '@/components/images/own-images';
import { PlatformList } from '@/components/images/platform-list';
import { ShellFact } from '@/components/images/shell-fact';
import { Section, Table } from '@/components/layout-parts';
import { EtcdLink } from '@/components/link';
import { Unknown } from '@/components/verdict';
import { unknownText } from '@/lib/domain/pins';
import type { Pin } from '@/lib/domain/release';
import { versionText } from '@/lib/answers/shared/cells';
import { minorsText, noPlatformsText, type ShippedServer } from '@/lib/answers/shared/servers';

export const Pinned = ({ pin }: { pin: Pin }): ReactNode =>
  pin.version ? (
    <EtcdLink version={pin.version}>{versionText(pin)}</EtcdLink>
  ) : (
    <Unknown>{unknownText(pin)}</Unknown>
  );

/** What is known of a server's image. A fact is `false` if the server has no image. */
export const imageFacts = ({
  pin,
  image,
  platforms,
  origin,
}: ShippedServer): Record<'Image' | 'Platforms' | 'Shell', ReactNode> => ({
  Image: pin.image !== null && <ImageName reference={pin.image} />,
  Platforms:
    platforms.state === 'read' ? (
      <PlatformList {...platforms} />
    ) : (
      <Unknown>{noPlatformsText(platforms.state, origin)}</Unknown>
    ),
  Shell: pin.image !== null && <ShellFact image={image} origin={origin} />,
});

/** Shown only for a release that has several. */
export const ServersSection = ({
  title,
  servers,
}: {
  title: string;
  servers: readonly ShippedServer[];
}): ReactNode =>
  servers.length > 1 && (
    <Section title={title}>
      <Table
        label="Servers"
        onPhone="stack"
        columns={['For', 'Server', 'Image', 'Platforms', 'Shell']}
      >
        {servers.map((server, at) => (
          <tr key={at}>
            <th scope="row" className="whole">
              {server.kubernetes.length > 0
                ? `Kubernetes ${minorsText(server.kubernetes)}`
                : server.pin.site}{' '}
              {at === 0 && <span className="detail">default</span>}
            </th>
            <td>
              <Pinned pin={server.pin} />
            </td>
            {Object.entries(imageFacts(server)).map(([name, fact]) => (
              <td key={name}>{fact}</td>
            ))}
          </tr>
        ))}
      </Table>
    </Section>
  );
