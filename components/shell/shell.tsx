import type { ReactNode } from 'react';
import { QueryForm, textReading } from '@/components/form';
import { hrefOf, Link, liveHrefOf, permalinkOf } from '@/components/link';
import { ShareBar } from '@/components/share/share-bar';
import type { Sharing } from '@/components/share/sharing';
import { currentRequest } from '@/lib/answers/request-context';
import type { Project } from '@/lib/domain/facts';
import { DEFAULT_PROJECT, NO_MOMENT, paths, withQuery } from '@/lib/domain/links';
import { routeOf, ROUTES, type Route } from '@/lib/routes/table';
import { HOW_TO_REFRESH } from '@/lib/domain/published';
import type { Subjects } from '@/lib/answers/sources';
import { liveFreshness, overdueNote, snapshotFreshness } from '@/lib/answers/freshness';
import type { PageSummary } from '@/lib/answers/page-summary';
import { Head } from './head';
import { KeepCurrent } from './keep-current';
import { FrozenBanner } from './lazy-frozen-banner';
import { SearchInput } from './search-input';

const SECTIONS = ROUTES.filter(
  ({ section }, at) => section && ROUTES.findIndex((route) => route.section === section) === at,
);

/** The address of a route that the header or footer links to, for a project. */
function pathFor({ path, perProject }: Route, project: string | undefined): string {
  if (path === '/') return project ? paths.matrix(project) : path;
  return withQuery(path, { project: perProject && project !== DEFAULT_PROJECT ? project : null });
}

interface ShellProps extends Sharing {
  /** The page only says what is wrong with its address, so it is in no section. */
  isProblem?: boolean;
  /** The project that the page is about. A page about all projects has none. */
  project?: Project;
  /** What its facts are of, where that is more than its project and the images that this pins. */
  shows?: Subjects | undefined;
  /** Its title, from the answer that it has worked out. By default, that is worked out from its address. */
  summary?: PageSummary | undefined;
  /** Where a project's tab leads, if not to the same section. */
  tabPath?: (project: string) => string;
  children: ReactNode;
}

function ProjectTabs({
  section,
  project: current,
  tabPath,
}: Pick<ShellProps, 'project' | 'tabPath'> & { section: Route | undefined }): ReactNode {
  const { context, url } = currentRequest();
  // A question goes along to the other project, without the parts that only this one can answer.
  const question =
    section?.perProject && section.path === url.pathname
      ? {
          ...Object.fromEntries(url.searchParams),
          project: null,
          lines: null,
          pr: null,
          ...NO_MOMENT,
        }
      : {};
  const pathOf =
    tabPath ??
    ((id: string) =>
      current && section ? withQuery(pathFor(section, id), question) : paths.matrix(id));
  return (
    <nav className="tabs" aria-label="Projects">
      {context.projects.map(({ id, name }) => (
        <Link key={id} to={pathOf(id)} aria-current={id === current?.id ? 'true' : undefined}>
          {name}
        </Link>
      ))}
      {context.projects.length > 1 && (
        <Link to="/projects" aria-current={url.pathname === '/projects' ? 'true' : undefined}>
          All projects
        </Link>
      )}
    </nav>
  );
}

function Age({ projects, images }: Subjects): ReactNode {
  const { context, health, isFrozen, isDatabaseDown, publishedAt } = currentRequest();
  const { tone, text } = isFrozen
    ? snapshotFreshness(context, projects, images)
    : liveFreshness(context, projects, health, images);
  const trouble = isDatabaseDown
    ? 'the database cannot be reached'
    : publishedAt && overdueNote(publishedAt, context.day);
  const isCutOff = !isFrozen && Boolean(trouble);
  return (
    <Link
      to="/status"
      className={`age ${isCutOff ? 'stale' : tone}`}
      title={tone === 'bundled' && !isFrozen ? HOW_TO_REFRESH : undefined}
    >
      {text}
      {isCutOff && `; ${trouble ?? ''}`}
    </Link>
  );
}

export function Shell({
  isProblem = false,
  project,
  shows,
  summary,
  tabPath,
  children,
  ...sharing
}: ShellProps): ReactNode {
  const { context, url, origin, moment, isFrozen, revision } = currentRequest();
  const route = isProblem ? undefined : routeOf(url.pathname);
  const section = SECTIONS.find((each) => each.section === route?.section);
  const feed = withQuery('/feed.atom', { project: project?.id });
  // A snapshot has every project, so its first may differ from this server's. A link must name it.
  // A matrix is named in the path, since a file host would answer a query with another's preview.
  const sharedPath = project && url.pathname === '/' ? paths.matrix(project.id) : url.pathname;
  const isImplied =
    project && project.id !== DEFAULT_PROJECT && !sharedPath.startsWith(`/${project.id}`);
  const impliedProject = isImplied ? project.id : null;
  return (
    <>
      <Head feed={feed} isProblem={isProblem} summary={summary} />
      <header>
        <a className="skip" href="#content">
          Skip to the content
        </a>
        <div className="top bounded">
          <Link to="/" className="brand">
            etcd-skew
          </Link>
          <nav aria-label="Sections">
            {SECTIONS.map((each) => (
              <Link
                key={each.path}
                to={pathFor(each, project?.id)}
                aria-current={each === section ? 'page' : undefined}
              >
                {each.section}
              </Link>
            ))}
          </nav>
          <QueryForm to="/search" className="search" role="search">
            <SearchInput
              initial={url.searchParams.get('q') ?? ''}
              reading={{
                ...textReading(),
                checkHref: hrefOf('/check'),
                vocabulary: {
                  advisories: hrefOf('/api/v1/advisories'),
                  projects: hrefOf('/api/v1/projects'),
                },
              }}
            />
          </QueryForm>
        </div>
        {isFrozen && (
          <FrozenBanner
            origin={origin}
            moment={moment}
            takenAt={context.index.facts.takenAt}
            isBaseline={context.index.facts.origin === 'baseline'}
            project={project?.id}
            path={url.pathname}
            search={url.search}
          />
        )}
        <div className="bar bounded">
          <ProjectTabs
            section={section ?? (route?.perProject ? route : undefined)}
            project={project}
            tabPath={tabPath}
          />
          <div className="about">
            <Age {...(shows ?? { projects: project ? [project] : context.projects })} />
            {!isProblem && (
              <ShareBar
                origin={origin}
                moment={moment}
                permalink={permalinkOf(sharedPath, sharing.moment)}
                project={impliedProject}
                {...sharing}
              />
            )}
          </div>
        </div>
      </header>
      <main id="content" className="bounded">
        {context.index.stale && !isProblem && (
          <p className="problem" role="status">
            <strong>Old data.</strong> {context.index.stale.message}
          </p>
        )}
        {children}
      </main>
      <footer className="bounded">
        {ROUTES.filter(({ footer }) => footer).map((each) => (
          <Link key={each.path} to={pathFor(each, project?.id)}>
            {each.footer}
          </Link>
        ))}
        <a href={liveHrefOf(feed)}>{isFrozen ? 'Live Atom feed' : 'Atom feed'}</a>
        <span>
          Versions are those that a release pins, by tag. Dates are UTC. Snapshot{' '}
          <code>{moment.snapshot}</code>
        </span>
      </footer>
      {!isFrozen && <KeepCurrent revision={revision} followsRuns={url.pathname === '/status'} />}
    </>
  );
}
