import type { ComponentProps, PropsWithChildren, ReactNode } from 'react';
import { currentRequest } from '@/lib/answers/request-context';
import { permalinker } from '@/lib/answers/sharing';
import { hrefFrom, liveHref, paths } from '@/lib/domain/links';

export const hrefOf = (path: string): string => hrefFrom(currentRequest(), path);

export const liveHrefOf = (path: string): string => liveHref(currentRequest().origin, path);

export const permalinkOf = (path: string, moment = currentRequest().moment): string =>
  permalinker({ ...currentRequest(), moment })(path);

/** Filters and questions can be combined without end, so crawlers follow no query but a project. */
const relOf = (path: string): 'nofollow' | undefined =>
  /\?(?!project=[^&]*$)/.test(path) ? 'nofollow' : undefined;

/** This is a plain anchor. Pages come whole from the server's cache, so there is nothing to prefetch. */
export const Link = ({ to, ...rest }: { to: string } & ComponentProps<'a'>): ReactNode => (
  <a href={hrefOf(to)} rel={relOf(to)} {...rest} />
);

export const ReleaseLink = ({ project, name }: { project: string; name: string }): ReactNode => (
  <Link to={paths.release(project, name)} className="mono">
    {name}
  </Link>
);

export const EtcdLink = ({
  version,
  children,
}: PropsWithChildren<{ version: string }>): ReactNode => (
  <Link to={paths.etcd(version)} className="mono">
    {children ?? version}
  </Link>
);

/** An advisory opens on the project of the page that links to it. */
export function AdvisoryLink({ id, ...rest }: { id: string } & ComponentProps<'a'>): ReactNode {
  const { context, url } = currentRequest();
  const named = [url.pathname.split('/')[1], url.searchParams.get('project')?.trim().toLowerCase()];
  const project = named.find((name) => context.projects.some((each) => each.id === name));
  return <Link to={paths.advisory(id, project)} {...rest} />;
}

export const ImageLink = ({
  reference,
  children,
}: PropsWithChildren<{ reference: string }>): ReactNode => (
  <Link to={paths.image(reference)} className="mono breakable">
    {children ?? reference}
  </Link>
);

/** A link to another website. Bundled facts may have no address, and then it is only text. */
export const Outside = ({
  href,
  children,
}: PropsWithChildren<{ href: string | null }>): ReactNode =>
  href === null ? (
    children
  ) : (
    <a href={href} rel="noreferrer">
      {children}
    </a>
  );
