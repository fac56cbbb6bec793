import type { ReactNode } from 'react';
import { Commands, Section, Separated, Table } from '@/components/layout-parts';
import { liveHrefOf } from '@/components/link';
import { page } from '@/components/shell/page';
import { Shell } from '@/components/shell/shell';
import { type Endpoint, API_ROOT } from '@/lib/answers/endpoint';
import { FILE_ENDPOINTS, filesOf } from '@/lib/api/files';
import { samplesOf } from '@/lib/answers/samples';
import type { Project } from '@/lib/domain/facts';
import { paths, publishedPath, withQuery } from '@/lib/domain/links';
import { SITE_FILES } from '@/lib/domain/site-files';

const Formats = ({ endpoint, project }: { endpoint: Endpoint; project: string }): ReactNode => (
  <Separated
    items={filesOf(endpoint, project).map(({ path }, at) => (
      <a key={path} href={liveHrefOf(path)} className="mono">
        {path.slice(at === 0 ? path.lastIndexOf('/') + 1 : path.lastIndexOf('.'))}
      </a>
    ))}
  />
);

const isPerProject = ({ path }: Endpoint): boolean => path.includes('{project}');

const Routes = ({ endpoints }: { endpoints: readonly Endpoint[] }): ReactNode =>
  endpoints.map((endpoint) => (
    <tr key={endpoint.path}>
      <th scope="row" className="mono breakable">
        {(API_ROOT + endpoint.path).slice(1)}
      </th>
      {/* The rest of a summary is about parameters, which a file cannot take. */}
      <td className="wide">{endpoint.summary.split('. ')[0]}</td>
      <td className="whole">
        {isPerProject(endpoint) ? 'see below' : <Formats endpoint={endpoint} project="" />}
      </td>
    </tr>
  ));

function ProjectFiles({ projects }: { projects: readonly Project[] }): ReactNode {
  const endpoints = FILE_ENDPOINTS.filter(isPerProject);
  const names = endpoints.map(({ path }) => path.split('/').at(-1));
  return (
    <Table label="Files of each project" onPhone="stack" columns={['Project', ...names]}>
      {projects.map(({ id, name }) => (
        <tr key={id}>
          <th scope="row">{name}</th>
          {endpoints.map((endpoint) => (
            <td key={endpoint.path}>
              <Formats endpoint={endpoint} project={id} />
            </td>
          ))}
        </tr>
      ))}
    </Table>
  );
}

/** The API page of a published site, which has files and no server. */
export default page(({ context, origin, isFrozen }) => {
  const { project, line } = samplesOf(context);
  const feedOf = (query = {}): string => publishedPath(withQuery('/feed.atom', query));
  const others: Record<string, string> = {
    '/feed.atom': 'Changes as an Atom feed',
    ...(context.index.lines(project).length > 0 && {
      [feedOf({ project })]: 'The changes of one project. Each project has one.',
      [feedOf({ project, line })]: 'The changes of one line. Each line has one.',
      [paths.badge(project, line)]: 'A badge with a line’s server and verdict. Each line has one.',
    }),
    '/api/v1/openapi.json': 'The fields of every answer, as a server’s API describes them',
    [SITE_FILES.history]: 'Every snapshot, as an export that a server can import',
  };
  return (
    <Shell>
      <h1>API reference</h1>
      <p className="subtitle">
        This site has no server, so its data is in files, which ignore any query.{' '}
        {isFrozen && 'These are the live files, not those of this snapshot. '}
        For the answer to a filter or a question, use the JSON button on its page.
      </p>
      <Commands lines={[`curl '${origin}${API_ROOT}/projects/${project}/matrix.json'`]} />
      <Section title="Data" aside="each JSON file names its snapshot">
        <Table label="Data" onPhone="stack" columns={['Route', 'What it holds', 'Files']}>
          <Routes endpoints={FILE_ENDPOINTS} />
        </Table>
      </Section>
      <Section title="Files of each project">
        <ProjectFiles projects={context.projects} />
      </Section>
      <Section title="Other files">
        <Table label="Other files" onPhone="stack" columns={['File', 'What it holds']}>
          {Object.entries(others).map(([path, meaning]) => (
            <tr key={path}>
              <th scope="row">
                <a href={liveHrefOf('/') + path.slice(1)} className="mono breakable">
                  {path.slice(1)}
                </a>
              </th>
              <td className="wide">{meaning}</td>
            </tr>
          ))}
        </Table>
      </Section>
    </Shell>
  );
});
