import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { publishedPath } from '@/lib/domain/links';
import { hostFolder } from '@/test/support/file-host';
import { temporaryFolder } from '@/test/support/folders';
import { installation, serve, spawned } from '@/test/support/product';

/** The tests run against `serve`, and where the host matters against a published folder under a sub-path. */
export const isPublished = (): boolean => test.info().project.name === 'published';

export interface Site {
  url: string;
  /** A run in which a source fails exits 1. */
  ingest(code?: number): Promise<void>;
  stop(): Promise<unknown>;
}

async function served(config: object, ingests: boolean): Promise<Site> {
  const env = installation(config);
  const server = await serve(env, ...(ingests ? [] : ['--no-ingest']));
  // Its first run changes the sources' health, and an open page would refresh itself for that.
  const lastRun = async () =>
    (await (await fetch(`${server.url}/api/v1/status?runs=1`)).json()).runs[0];
  if (ingests)
    await expect.poll(async () => (await lastRun())?.finishedAt, { timeout: 120_000 }).toBeTruthy();
  return {
    url: server.url,
    ingest: async (code = 0) => expect(await spawned(['ingest'], env)).toMatchObject({ code }),
    stop: () => server.stop(),
  };
}

async function published(config: object, ingests: boolean): Promise<Site> {
  const folder = join(temporaryFolder(), 'site');
  const host = await hostFolder(folder);
  // Each publish has a new data folder, so that only the site's own folder carries anything over.
  const publish = async (code: number, ...args: string[]) =>
    expect(
      await spawned(['publish', folder, '--url', host.url, ...args], installation(config)),
    ).toMatchObject({ code });
  await publish(0, ...(ingests ? [] : ['--no-ingest']));
  return { url: host.url, ingest: (code = 0) => publish(code), stop: () => host.close() };
}

export const startSite = (config: object = {}, { ingests = false } = {}): Promise<Site> =>
  (isPublished() ? published : served)(config, ingests);

/** A site that has read its sources once. */
export async function startIngestedSite(config: object): Promise<Site> {
  if (isPublished()) return published(config, true);
  const site = await served(config, false);
  await site.ingest();
  return site;
}

/** The projects and the newest snapshot of a site. */
export async function projectsOf(
  url: string,
): Promise<{ snapshot: string; projects: { id: string }[] }> {
  return (await fetch(`${url}/api/v1/projects${isPublished() ? '.json' : ''}`)).json();
}

/** The `href` that a site gives to a path. */
export const hrefOn = (url: string, path: string): string =>
  isPublished() ? new URL(url).pathname + publishedPath(path) : path;

/** The address of a page, which on a file host ends in a slash. */
export const urlOn = (url: string, path: string): string => new URL(url).origin + hrefOn(url, path);
