import type { ReactNode } from 'react';
import { Commands, Empty, Section, Table } from '@/components/layout-parts';
import { Link } from '@/components/link';
import { Unknown } from '@/components/verdict';
import type { ImagePlatform } from '@/lib/domain/image';
import { BASIS_LABELS } from '@/lib/domain/images';
import { withQuery } from '@/lib/domain/links';
import { platformsContradict } from '@/lib/domain/platform';
import { counted, formatBytes, formatInstant, shortDigest } from '@/lib/domain/wording';
import type { ImageView } from '@/lib/answers/images/images';
import { tierText } from './repository-table';
import { Source } from './shell-fact';

const NOT_READ = <Unknown>not read</Unknown>;

const PlatformDetails = ({ platform, configPlatform, size, digest }: ImagePlatform): ReactNode => (
  <>
    <td className="mono">
      {configPlatform ?? NOT_READ}{' '}
      {configPlatform && platformsContradict(platform, configPlatform) && (
        <span className="platform lost">differs</span>
      )}
    </td>
    <td>{size === null ? NOT_READ : formatBytes(size)}</td>
    <td className="mono" title={digest ?? undefined}>
      {digest ? shortDigest(digest) : NOT_READ}
    </td>
  </>
);

export function PlatformsSection({
  image: { reference, platforms, basis, basisSource, kind },
}: ImageView): ReactNode {
  const source = basisSource && (
    <>
      : <Source source={basisSource} />
    </>
  );
  // Bundled facts often have only the names, and three columns of "not read" would say nothing.
  const hasDetails = platforms?.some((each) => each.configPlatform ?? each.size ?? each.digest);
  return (
    <Section
      title="Platforms"
      aside={
        basis && (
          <>
            From {BASIS_LABELS[basis]}
            {source}
          </>
        )
      }
    >
      {platforms ? (
        <Table
          label="Platforms"
          onPhone={hasDetails ? 'stack' : 'fit'}
          columns={[
            kind === 'single' || !hasDetails ? 'Platform' : 'The index says',
            'etcd’s support',
            ...(hasDetails ? ['Its config says', 'Compressed size', 'Digest'] : []),
          ]}
        >
          {platforms.map((each, at) => (
            <tr key={at}>
              <th scope="row" className="mono">
                {each.platform}
              </th>
              <td>{tierText(each.platform)}</td>
              {hasDetails && <PlatformDetails {...each} />}
            </tr>
          ))}
        </Table>
      ) : (
        <Empty>
          The platforms have not been read yet. <Link to="/status">Status</Link> shows whether the
          registry can be reached.
        </Empty>
      )}
      <Commands
        lines={[
          `crane manifest ${reference}  # platforms and sizes`,
          `crane config --platform linux/amd64 ${reference}  # that platform's own config, and the entrypoint`,
        ]}
      />
    </Section>
  );
}

export const FilesSection = ({ image: { reference, contents } }: ImageView): ReactNode => (
  <Section title="Files in the binary folders" aside="of linux/amd64">
    {contents ? (
      <details open={contents.files.length <= 30}>
        <summary>{counted(contents.files.length, 'file')}</summary>
        <Table label="Files" onPhone="stack" columns={['Path', 'Size', 'SHA-256']}>
          {contents.files.map(({ path, size, sha256, linkTo }) => (
            <tr key={path}>
              <th scope="row" className="mono">
                {path}
              </th>
              <td className="whole">{size !== null && formatBytes(size)}</td>
              <td className="mono breakable">{linkTo === null ? sha256 : `link to ${linkTo}`}</td>
            </tr>
          ))}
        </Table>
      </details>
    ) : (
      <Empty>
        Not inspected. Layers are opened for supported lines and their predecessors, within a budget
        for each run; <code>inspectLayers: all</code> in the config opens every image.
      </Empty>
    )}
    <Commands
      lines={[
        `crane export --platform linux/amd64 ${reference} - | tar -tv | grep bin/  # files, and the shell`,
      ]}
    />
  </Section>
);

export const DigestsSection = ({
  image: { reference, sightings },
  earlier,
}: ImageView): ReactNode =>
  sightings.length > 0 && (
    <Section title="Digests that it has had">
      <Table label="Digests" onPhone="stack" columns={['First seen', 'Digest']}>
        {sightings.toReversed().map(({ digest, firstSeen }) => (
          <tr key={firstSeen + digest}>
            <td className="whole">{formatInstant(firstSeen)}</td>
            <td>
              <code className="breakable">{digest}</code>{' '}
              {earlier.has(digest) && (
                <Link to={withQuery('/compare', { from: earlier.get(digest), to: reference })}>
                  compare with now
                </Link>
              )}
            </td>
          </tr>
        ))}
      </Table>
    </Section>
  );
