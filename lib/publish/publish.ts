import { join, resolve, sep } from 'node:path';
import { enabledProjectIds, type Config } from '@/lib/config/config';
import { redactor } from '@/lib/config/locations';
import { groupBy, unique } from '@/lib/domain/collections';
import { errorCode, errorMessage, UserError } from '@/lib/domain/errors';
import type { Snapshot } from '@/lib/domain/facts';
import { hashOf } from '@/lib/domain/hash';
import { FOR_COLON } from '@/lib/domain/links';
import { SITE_FILES, type SiteFile, type SiteState } from '@/lib/domain/site-files';
import type { Run } from '@/lib/domain/source';
import { counted, printable } from '@/lib/domain/wording';
import { Publisher } from '@/lib/ingest/publisher';
import { runIngest } from '@/lib/ingest/run';
import { HistoryFile } from '@/lib/store/history-file';
import { memoInFile } from '@/lib/store/memo-file';
import { calendarOf } from '@/lib/answers/moment';
import { SnapshotIndex } from '@/lib/answers/context';
import { lastReadOf, staleFinding } from '@/lib/rules/age';
import { refusedFolder, type Part } from './manifest';
import { publicAttempts } from './public-log';
import { loadRenderer, type Renderer, type SiteContent } from './renderer';
import { parseSiteUrl } from '@/lib/domain/site-address';
import { SiteFolder } from './site-folder';
import { megabytes, sizeWarning } from './size';

export interface PublishRequest {
  directory: string;
  url: string;
  ingest: boolean;
  acceptWithdrawals: boolean;
  config: Config;
  /** It holds only caches, whose loss costs time and nothing else. */
  dataDir: string;
  signal: AbortSignal;
  say: (line: string) => void;
}

const FROZEN = 'snapshot ';

/** Refuses a history that lacks a snapshot of the site, since links to that one would die. */
async function openHistory({ path, before }: SiteFolder): Promise<HistoryFile> {
  const history = await HistoryFile.open(join(path, SITE_FILES.history));
  const held = new Set(history.ids.map((id) => FROZEN + id));
  const lost = [...before.keys()].find((name) => name.startsWith(FROZEN) && !held.has(name));
  if (lost === undefined) return history;
  const fault = held.size === 0 ? 'is missing' : `lacks ${lost}, which the site has`;
  throw refusedFolder(path, `${SITE_FILES.history.slice(1)} ${fault}. Put the last one back`);
}

async function readSources(history: HistoryFile, request: PublishRequest): Promise<Run | null> {
  const { config, dataDir, acceptWithdrawals, signal, say } = request;
  const memo = memoInFile(join(dataDir, 'publish-memo.json.gz'));
  const clock = (): Date => new Date();
  const publisher = new Publisher(history, memo, clock);
  const before = history.newest?.id;
  await publisher.catchUp(config);
  if (before && before !== history.newest?.id)
    say('made a snapshot, as the catalogue, the config or etcd-skew has changed');
  const run = request.ingest
    ? await runIngest(
        { config, project: null, acceptWithdrawals },
        {
          publisher,
          journal: history,
          memo,
          cacheFolder: join(dataDir, 'git'),
          clock,
          signal,
          redact: redactor(config),
          onLine: say,
        },
      )
    : null;
  signal.throwIfAborted();
  if (run?.outcome === 'failed') throw new UserError('The run failed. Nothing was changed.');
  memo.save();
  return run;
}

function contentOf(
  history: HistoryFile,
  snapshot: Snapshot,
  { url, config }: PublishRequest,
  build: string,
): Omit<SiteContent, 'listed'> {
  const { runs, sources } = publicAttempts(history);
  const publishedAt = new Date().toISOString();
  const projects = enabledProjectIds(config);
  // The times of the runs are left out. A browser brings those up to date, so no page is rewritten.
  const edition = hashOf([
    build,
    url,
    snapshot.id,
    projects,
    calendarOf(new SnapshotIndex(snapshot), publishedAt.slice(0, 10)),
    staleFinding(lastReadOf(snapshot, sources), publishedAt.slice(0, 10)),
    sources.map(({ id, state }) => [id, state]),
  ]);
  return {
    state: { edition, url, snapshot: snapshot.id, projects, publishedAt, sources },
    snapshot,
    runs,
    events: (filter) => Promise.resolve(history.events(filter)),
  };
}

/**
 * The projects that each snapshot has pages of: all that the site listed while it was the newest,
 * since links to them may be out, and any whose pull requests the feed now links to in it.
 */
function listedProjects(
  { before }: SiteFolder,
  history: HistoryFile,
  { snapshot: newest, projects }: SiteState,
): Map<string, string[]> {
  const events = history.events({ upTo: newest, projects, line: null, limit: Infinity });
  const inFeed = groupBy(
    events.filter(({ kind }) => kind === 'pull-request'),
    ({ snapshot }) => snapshot,
  );
  return new Map(
    history.ids.map((id) => {
      const part = before.get(FROZEN + id);
      const now =
        id === newest || !part?.key
          ? projects
          : (inFeed.get(id) ?? []).map(({ project }) => project);
      return [id, unique([...(part?.projects ?? []), ...now]).sort()];
    }),
  );
}

/** Release 0.2.0 named an image's page with its colon, and links to that name must go on answering. */
async function* underOldNamesToo(
  files: AsyncIterable<SiteFile>,
  before: Part | undefined,
): AsyncGenerator<SiteFile> {
  for await (const file of files) {
    yield file;
    const path = file.path.replaceAll(FOR_COLON, ':');
    if (path !== file.path && before?.files[decodeURIComponent(path)] !== undefined)
      yield { ...file, path };
  }
}

/** Drafts what has changed, with each file before any that leads to it. */
async function draftSite(
  folder: SiteFolder,
  history: HistoryFile,
  renderer: Renderer,
  request: PublishRequest,
): Promise<void> {
  const { url, signal, say } = request;
  if (!history.newest) throw new UserError('There is nothing to publish.');
  const live = contentOf(history, history.newest, request, renderer.build);
  const { runs, state } = live;
  const listed = listedProjects(folder, history, state);
  const content = { ...live, listed: listed.get(state.snapshot) ?? [] };
  await folder.replaceHistory((file) => history.saveAs(file, { runs, sources: state.sources }));

  const key = hashOf([renderer.build, url]);
  if (!folder.keep('fixed', key))
    await folder.replace('fixed', { key }, renderer.fixedFiles(content), signal);

  const inputsOf = (id: string): { key: string; projects: string[] } => {
    const projects = listed.get(id) ?? [];
    return { key: hashOf([key, projects]), projects };
  };
  const due = new Set(history.ids.filter((id) => !folder.keep(FROZEN + id, inputsOf(id).key)));
  if (due.size > 0) say(`writing the frozen pages of ${counted(due.size, 'snapshot')}`);
  for await (const snapshot of history.snapshots(due)) {
    const inputs = inputsOf(snapshot.id);
    const frozen = { ...content, snapshot, listed: inputs.projects };
    const files = renderer.frozenFiles(frozen, (path) => folder.has(path));
    await folder.replace(FROZEN + snapshot.id, inputs, files, signal);
  }

  if (!folder.keep('live', state.edition)) {
    say('writing the live pages');
    const files = underOldNamesToo(renderer.liveFiles(content), folder.before.get('live'));
    await folder.replace('live', { key: state.edition }, files, signal);
  }
  await folder.replace('status', { key }, renderer.statusFiles(content), signal);
}

/** Brings the site in a folder up to date. Returns the run that it made, if it made one. */
export async function publish(asked: PublishRequest, load = loadRenderer): Promise<Run | null> {
  const request = { ...asked, url: parseSiteUrl(asked.url) };
  const { directory, dataDir, say } = request;
  if (directory.trim() === '') throw new UserError('The name of the folder is empty.');
  if (`${dataDir}${sep}`.startsWith(`${resolve(directory)}${sep}`))
    throw refusedFolder(directory, 'the data folder (ETCD_SKEW_DATA_DIR) is inside it');
  const renderer = await load();
  const folder = SiteFolder.open(directory);
  try {
    const history = await openHistory(folder);
    if (!history.newest)
      say(
        `warning: this starts a new history, since ${directory} has no ${SITE_FILES.history.slice(1)}. ` +
          `If a site was at ${request.url}/ before, its links will die: publish with that site's file instead.`,
      );
    const run = await readSources(history, request);
    await draftSite(folder, history, renderer, request).catch((error: unknown) => {
      throw errorCode(error) ? refusedFolder(directory, errorMessage(error)) : error;
    });
    const { files, bytes, written, removed } = folder.commit();
    const [damaged] = folder.damaged;
    if (damaged)
      say(
        `warning: repaired ${counted(folder.damaged.length, 'lost or damaged file')}, such as ${printable(damaged.slice(1), 80)}.`,
      );
    say(
      `wrote the site of snapshot ${history.newest?.id ?? ''} for ${request.url}/: ` +
        `${counted(files, 'file')} of ${megabytes(bytes)}, ${written} changed and ${removed} removed`,
    );
    const newest = folder.bytesOf(FROZEN + (history.newest?.id ?? ''));
    const warning = sizeWarning(bytes, newest);
    if (warning) say(`warning: ${warning}`);
    return run;
  } finally {
    folder.close();
  }
}
