import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Lookups } from '@/lib/answers/request-context';
import { PACKAGE_ROOT } from '@/lib/config/package-root';
import { UserError } from '@/lib/domain/errors';
import type { Snapshot } from '@/lib/domain/facts';
import type { SiteFile, SiteState } from '@/lib/domain/site-files';
import type { Run } from '@/lib/domain/source';

export interface SiteContent {
  state: SiteState;
  snapshot: Snapshot;
  /** The projects that the snapshot's frozen pages show. */
  listed: string[];
  runs: Run[];
  events: Lookups['events'];
}

type Files = (content: SiteContent) => AsyncIterable<SiteFile>;

/** The pages' own code, which published/render.ts implements and which is built apart from the commands. */
export interface Renderer {
  build: string;
  /** What depends only on the build and the site's address. */
  fixedFiles: Files;
  liveFiles: Files;
  /** What shows the runs, and so changes with every publish. */
  statusFiles: Files;
  /** Snapshots share files, so it leaves out those that another has written. */
  frozenFiles(content: SiteContent, isWritten: (path: string) => boolean): AsyncIterable<SiteFile>;
}

export async function loadRenderer(): Promise<Renderer> {
  const file = join(PACKAGE_ROOT, 'dist', 'published', 'render.js');
  if (!existsSync(file))
    throw new UserError('The pages have not been built. Run "npm run prepare".');
  Object.assign(process.env, { NODE_ENV: 'production' });
  return ((await import(pathToFileURL(file).href)) as { renderer: Renderer }).renderer;
}
