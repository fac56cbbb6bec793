import { SnapshotIndex, type ViewContext } from '@/lib/answers/context';
import type { Asker } from '@/lib/answers/sharing';
import type { Config } from '@/lib/config/config';
import { dataFolder } from '@/lib/config/settings';
import type { Catalogue } from '@/lib/domain/advisory';
import { withBundledFacts } from '@/lib/ingest/bundled-facts';
import { lastReadOf } from '@/lib/rules/age';
import { lastRunFile, readCopy } from '@/lib/worker/snapshot-copy';
import { contextToday } from './snapshot-file';

export interface SiteOption {
  site?: string | undefined;
}

/** What takes the bundle's place for a command that opens no database. */
export interface NewerData {
  context: ViewContext;
  /** If it is a site's, what that site's permalinks are made from. */
  site: Asker | null;
}

/** The site's data, or else the last run's. Null if there is only the bundle. */
export async function newerData(
  { site: address }: SiteOption,
  config: Config,
  catalogue?: Catalogue,
): Promise<NewerData | null> {
  if (address?.trim()) {
    const site = await (await import('./site')).readSite(address, config);
    return { context: site.context, site };
  }
  const copy = readCopy(lastRunFile(dataFolder(process.env)));
  if (!copy) return null;
  // The run may have had another config, and the catalogue may have been edited since.
  const facts = { ...copy.snapshot, ...withBundledFacts(copy.snapshot, config, catalogue) };
  const bundle = { projects: facts.projects, etcdReleases: [] };
  if (lastReadOf(facts, copy.sources).at <= lastReadOf(bundle).at) return null;
  const projects = facts.projects.map(({ id }) => id);
  return { context: contextToday(new SnapshotIndex(facts), copy.sources, projects), site: null };
}
