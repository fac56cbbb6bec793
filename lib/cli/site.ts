// `--site`: answers from the newest snapshot of a server or a published site, of which a copy is kept.
import { join } from 'node:path';
import { SnapshotIndex } from '@/lib/answers/context';
import { momentOf } from '@/lib/answers/moment';
import type { Asker } from '@/lib/answers/sharing';
import { BUNDLED_ADVISORIES, type Config } from '@/lib/config/config';
import { dataFolder } from '@/lib/config/settings';
import { errorMessage, UserError } from '@/lib/domain/errors';
import type { Snapshot } from '@/lib/domain/facts';
import { hashOf } from '@/lib/domain/hash';
import type { Newest } from '@/lib/domain/newest';
import { parseSiteUrl } from '@/lib/domain/site-address';
import { formatInstant } from '@/lib/domain/wording';
import { bundledReviewDay, loadCatalogue } from '@/lib/ingest/bundled/catalogue';
import { lastReadOf } from '@/lib/rules/age';
import { SiteDownload, UnreachableError } from '@/lib/sources/site/download';
import { readCopy, writeCopy, type SnapshotCopy } from '@/lib/worker/snapshot-copy';
import { say } from './output';
import { contextToday } from './snapshot-file';

type SiteCopy = SnapshotCopy & Omit<Newest, 'snapshot'>;

const DAY_MS = 86_400_000;

const readAt = ({ snapshot, sources }: SiteCopy): string => lastReadOf(snapshot, sources).at;

const isOlder = (a: SiteCopy, b: SiteCopy): boolean =>
  readAt(a) < readAt(b) || a.snapshot.takenAt < b.snapshot.takenAt;

async function download(url: string, config: Config, cached: SiteCopy | null): Promise<SiteCopy> {
  const site = new SiteDownload(url, config);
  try {
    const newest = await site.newest();
    const isCached = cached?.sha256 === newest.sha256;
    const copy = { ...newest, snapshot: isCached ? cached.snapshot : await site.snapshot(newest) };
    // Such data would never grow old, and nothing could replace it.
    const latest = [readAt(copy), copy.snapshot.takenAt].sort().at(-1) ?? '';
    if (Date.parse(latest) > Date.now() + DAY_MS)
      throw new Error(`its data is dated ${formatInstant(latest)}, so its clock or ours is wrong`);
    return copy;
  } finally {
    await site.close();
  }
}

async function newestCopy(url: string, config: Config): Promise<SiteCopy & { whyCopy?: string }> {
  const file = join(dataFolder(process.env), 'sites', `${hashOf(url)}.cache`);
  const cached = readCopy(file) as SiteCopy | null;
  const fallBack = (
    copy: SiteCopy,
    whyCopy: string,
    cause = '',
  ): SiteCopy & { whyCopy: string } => {
    say(
      `warning: ${whyCopy}${cause}. Using the copy of its data from ${formatInstant(readAt(copy))}.`,
    );
    return { ...copy, whyCopy };
  };
  try {
    const copy = await download(url, config, cached);
    if (cached && isOlder(copy, cached))
      return fallBack(cached, `${url} now has older data than it had`);
    if (hashOf({ ...copy, snapshot: null }) !== hashOf({ ...cached, snapshot: null }))
      writeCopy(file, copy);
    return copy;
  } catch (error) {
    const reason = errorMessage(error).replace(/\.$/, '');
    if (!(error instanceof UnreachableError))
      throw new UserError(`Cannot use the site ${url}: ${reason}.`);
    if (cached) return fallBack(cached, `${url} cannot be reached`, `: ${reason}`);
    throw new UserError(`${url} cannot be reached, and no copy of its data is here: ${reason}.`);
  }
}

/** The bundled advisories that a site lacks, if its catalogue was reviewed before the bundled one. */
function missingFrom({ advisories, reviews }: Snapshot): string[] {
  const reviewed = bundledReviewDay();
  if (reviews.some(({ date }) => date >= reviewed)) return [];
  const { advisories: bundled } = loadCatalogue(BUNDLED_ADVISORIES);
  return bundled.map(({ id }) => id).filter((id) => !advisories.some((each) => each.id === id));
}

export async function readSite(address: string, config: Config): Promise<Asker> {
  const url = parseSiteUrl(address, '--site');
  if (/\/at\/[0-9a-z]{16}(?:\/|$)/.test(url))
    throw new UserError("--site takes the address of a site's first page, and not a permalink.");
  if (config.advisories !== BUNDLED_ADVISORIES)
    say("warning: the site's catalogue is used, and not the one that the config names.");
  const copy = await newestCopy(url, config);
  const { snapshot, sources, projects, whyCopy } = copy;
  const whence = { site: url, lacks: missingFrom(snapshot), ...(whyCopy && { whyCopy }) };
  const context = contextToday(new SnapshotIndex(snapshot), sources, projects, whence);
  const filed = copy.isPublished && { filedProjects: projects };
  return { context, moment: momentOf(context), origin: copy.url, ...filed };
}
