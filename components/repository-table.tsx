import type { ReactNode } from 'react';
import { printInline } from '@/components/document/inline';
import { ImageLink } from '@/components/link';
import { INFERRED_MARK, isInferred, PlatformColumns } from '@/components/matrix/cells';
import { ArchitectureHeaders, SystemHeaders } from '@/components/matrix/platform-header';
import { Unknown } from '@/components/verdict';
import { tierText } from '@/lib/answers/images/image-document';
import type { ImageRow } from '@/lib/answers/images/images';
import { shellFact } from '@/lib/answers/shared/image-words';
import { unique } from '@/lib/domain/collections';
import { platformsOf } from '@/lib/domain/images';
import { platformFamily } from '@/lib/domain/platform';
import { missingText, shortDigest } from '@/lib/domain/wording';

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
        <span>
          <ImageLink reference={reference}>
            {name.includes(':') ? shortDigest(name) : name}
          </ImageLink>
        </span>
        {faults.map(({ label }) => (
          <span key={label} className="reason">
            {label}
          </span>
        ))}
        {sightings.length > 1 && <span className="platform lost own-line">tag moved</span>}
      </th>
      <td className="platform-list">
        {present ? (
          <>
            {unique(present.map(platformFamily)).join(', ')}
            {isInferred(basis) && <sup>{INFERRED_MARK}</sup>}
          </>
        ) : state === 'missing' ? (
          <span className="platform lost">missing</span>
        ) : (
          <Unknown>not read</Unknown>
        )}
      </td>
      <PlatformColumns
        platforms={{ state: present ? 'read' : unread, basis, present: present ?? [], lost: [] }}
        columns={columns}
      />
      <td className="edged">{state === 'found' && printInline(shellFact(image, origin), {})}</td>
      <td className="mono digest">
        {state === 'found' &&
          (digest ? shortDigest(digest) : <Unknown>{missingText(origin, 'not read')}</Unknown>)}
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
          <th rowSpan={2} scope="col" className="platform-list">
            Platforms
          </th>
          <SystemHeaders columns={columns} />
          <th rowSpan={2} scope="col" className="edged">
            Shell
          </th>
          <th rowSpan={2} scope="col" className="digest">
            Digest
          </th>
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
