import type { ReactNode } from 'react';
import { printInline } from '@/components/document/inline';
import { ImageLink } from '@/components/link';
import { PlatformColumns } from '@/components/matrix/cells';
import { ArchitectureHeaders, SystemHeaders } from '@/components/matrix/platform-header';
import { Unknown } from '@/components/verdict';
import { tierText } from '@/lib/answers/images/image-document';
import type { ImageRow } from '@/lib/answers/images/images';
import { shellFact } from '@/lib/answers/shared/image-words';
import { platformsOf } from '@/lib/domain/images';
import { formatDay, missingText, shortDigest } from '@/lib/domain/wording';

function Row({
  image,
  faults,
  columns,
  repository,
}: Pick<ImageRow, 'image' | 'faults'> & {
  columns: readonly string[];
  repository: string;
}): ReactNode {
  const { reference, state, basis, digest, sightings, origin } = image;
  const present = platformsOf(image);
  const unread = state === 'missing' ? 'missing' : 'not-read';
  const name = reference.slice(repository.length + 1);
  return (
    <tr>
      <th scope="row">
        <span className="whole">
          <ImageLink reference={reference}>
            {name.includes(':') ? shortDigest(name) : name}
          </ImageLink>
        </span>
        {faults.map(({ label }) => (
          <span key={label} className="reason">
            {label}
          </span>
        ))}
      </th>
      <PlatformColumns
        platforms={{ state: present ? 'read' : unread, basis, present: present ?? [], lost: [] }}
        columns={columns}
      />
      <td className="edged whole">
        {state === 'found' && printInline(shellFact(image, origin), {})}
      </td>
      <td className="mono whole">
        {state === 'found' &&
          (digest ? (
            shortDigest(digest)
          ) : (
            <Unknown>{missingText(origin, 'not read')}</Unknown>
          ))}{' '}
        {sightings.length > 1 && <span className="platform lost">moved</span>}
      </td>
      <td className="whole muted">
        {origin === 'baseline' ? 'bundled' : sightings[0] && formatDay(sightings[0].firstSeen)}
      </td>
    </tr>
  );
}

export const RepositoryTable = ({
  name,
  rows,
  columns,
}: {
  name: string;
  rows: readonly ImageRow[];
  columns: readonly string[];
}): ReactNode => (
  <div className="scroll tags" role="region" aria-label={`Tags of ${name}`} tabIndex={0}>
    <table>
      <thead>
        <tr>
          <th rowSpan={2} scope="col">
            Tag
          </th>
          <SystemHeaders columns={columns} />
          {['Shell', 'Digest', 'First seen'].map((title, at) => (
            <th key={title} rowSpan={2} scope="col" className={at === 0 ? 'edged' : undefined}>
              {title}
            </th>
          ))}
        </tr>
        <tr>
          <ArchitectureHeaders columns={columns} detail={tierText} />
        </tr>
      </thead>
      <tbody>
        {rows.map(({ image, faults }) => (
          <Row
            key={image.reference}
            image={image}
            faults={faults}
            columns={columns}
            repository={name}
          />
        ))}
      </tbody>
    </table>
  </div>
);
