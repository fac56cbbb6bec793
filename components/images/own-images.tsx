import type { ReactNode } from 'react';
import { Section, Table } from '@/components/layout-parts';
import { EtcdLink, ImageLink, ReleaseLink } from '@/components/link';
import { Unknown } from '@/components/verdict';
import { currentRequest } from '@/lib/answers/request-context';
import { unique } from '@/lib/domain/collections';
import type { Project } from '@/lib/domain/facts';
import { platformFamily } from '@/lib/domain/platform';
import type { OwnImage } from '@/lib/answers/images/images';
import { forKubernetes, noPlatformsText } from '@/lib/answers/shared/servers';

/** Only an image that is in the data has a page to link to. */
export function ImageName({ reference }: { reference: string }): ReactNode {
  const image = currentRequest().context.index.image(reference);
  return image ? (
    <ImageLink reference={image.reference}>{reference}</ImageLink>
  ) : (
    <span className="mono breakable">{reference}</span>
  );
}

export const OwnImages = ({
  project,
  own,
}: {
  project: Project;
  own: readonly OwnImage[];
}): ReactNode =>
  own.length > 0 &&
  project.packaging === 'image' && (
    <Section
      title={`What ${project.name} ships`}
      aside="in the newest release of each current line"
    >
      <Table
        label="Shipped images"
        onPhone="stack"
        columns={['Release', 'Server', 'Image', 'Platforms']}
      >
        {own.map(({ ref, version, kubernetes, image, state, platforms, origin }, at) => (
          <tr key={at}>
            <th scope="row">
              <ReleaseLink project={project.id} name={ref} />
            </th>
            <td>
              {version ? <EtcdLink version={version} /> : <Unknown>could not read</Unknown>}
              {forKubernetes(kubernetes)}
            </td>
            <td>{image && <ImageName reference={image} />}</td>
            <td>
              {state === 'read' ? (
                <span className="mono">
                  {unique(platforms?.map(platformFamily) ?? []).join(', ')}
                </span>
              ) : (
                <Unknown>{noPlatformsText(state, origin)}</Unknown>
              )}
            </td>
          </tr>
        ))}
      </Table>
    </Section>
  );
