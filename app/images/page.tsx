import { AvailabilityLabel } from '@/components/images/availability';
import { ImageName, OwnImages } from '@/components/images/own-images';
import { RepositoryTable } from '@/components/images/repository-table';
import { Empty, Section, Table } from '@/components/layout-parts';
import { EtcdLink, Link } from '@/components/link';
import { BasisFootnotes } from '@/components/matrix/legend';
import { page } from '@/components/shell/page';
import { Shell } from '@/components/shell/shell';
import { Unknown } from '@/components/verdict';
import { askForPage } from '@/lib/api/ask-for-page';
import { imagesEndpoint } from '@/lib/answers/images/endpoint';
import { formatDay } from '@/lib/domain/wording';
import { imagesView } from '@/lib/answers/images/images';
import { projectAsked } from '@/lib/answers/context';
import { storedImages } from '@/lib/answers/sources';

export default page(async (request) => {
  const { context, searchParams } = request;
  const project = projectAsked(context, searchParams);
  const view = imagesView(context, project);

  return (
    <Shell
      project={project}
      shows={{ projects: [project], images: storedImages(context.index) }}
      {...(await askForPage(request, imagesEndpoint)).sharing}
    >
      <h1>Images</h1>
      <p className="subtitle">
        Versions are by tag: no binary was run. The tiers are etcd’s own levels of support, of which
        1 is the highest.
      </p>
      <p className="headline">{view.summary}</p>
      <OwnImages project={project} own={view.own} />
      <Section
        title="Can I merge yet?"
        aside={`etcd patches newer than a current ${project.name} line pins`}
      >
        {view.candidates.length === 0 ? (
          <Empty>No server that was read on a current line is behind etcd’s newest patch.</Empty>
        ) : (
          <Table
            label="Newer patches"
            onPhone="stack"
            columns={['etcd', 'State', 'Image', 'Released', 'For lines']}
          >
            {view.candidates.map(({ version, date, image, availability, lines }) => (
              <tr key={image ?? version}>
                <th scope="row">
                  <EtcdLink version={version} />
                </th>
                <td>
                  <AvailabilityLabel availability={availability} />
                </td>
                <td className="mono whole">
                  {image ? (
                    <ImageName reference={image} />
                  ) : (
                    <Unknown>
                      {project.packaging === 'embedded'
                        ? 'not an image'
                        : 'its name cannot be foretold'}
                    </Unknown>
                  )}
                </td>
                <td className="whole">{formatDay(date)}</td>
                <td>{lines.join(', ')}</td>
              </tr>
            ))}
          </Table>
        )}
      </Section>
      {view.repositories.length === 0 && (
        <Empty>
          No image has been read yet. <Link to="/status">Status</Link> shows whether the registries
          can be reached.
        </Empty>
      )}
      {view.repositories.map(({ name, rows }) => (
        <Section key={name} title={name}>
          <RepositoryTable name={name} rows={rows} columns={view.columns} />
        </Section>
      ))}
      <div className="legend">
        <p>
          <BasisFootnotes bases={context.index.facts.images.map(({ basis }) => basis)} />
        </p>
      </div>
    </Shell>
  );
});
