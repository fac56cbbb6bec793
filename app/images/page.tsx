import { Printed } from '@/components/document/document';
import { Empty, Section } from '@/components/layout-parts';
import { Link } from '@/components/link';
import { BasisFootnotes } from '@/components/matrix/legend';
import { RepositoryTable } from '@/components/repository-table';
import { page } from '@/components/shell/page';
import { Shell } from '@/components/shell/shell';
import { projectAsked } from '@/lib/answers/context';
import { imagesDocument } from '@/lib/answers/images/document';
import { imagesEndpoint } from '@/lib/answers/images/endpoint';
import { imagesView } from '@/lib/answers/images/images';
import { storedImages } from '@/lib/answers/sources';
import { askForPage } from '@/lib/api/ask-for-page';
import { withQuery } from '@/lib/domain/links';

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
      <Printed blocks={imagesDocument(context.index, project, view).blocks} />
      <p>
        To see what changes between two images,{' '}
        <Link to={withQuery('/compare', { project: project.id })}>compare them</Link>.
      </p>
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
          An image’s etcd version is taken from its tag. The tiers are etcd’s own levels of support
          for a platform, and 1 is the highest.
        </p>
        <p>
          <BasisFootnotes bases={context.index.facts.images.map(({ basis }) => basis)} />
        </p>
      </div>
    </Shell>
  );
});
