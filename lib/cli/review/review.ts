import { join } from 'node:path';
import { print, printJson, say } from '@/lib/cli/output';
import { loadSettings } from '@/lib/config/settings';
import { unique } from '@/lib/domain/collections';
import { noFacts } from '@/lib/domain/fact-keys';
import { ETCD_REPOSITORY } from '@/lib/domain/source';
import { isPrerelease, minorOf } from '@/lib/domain/version';
import { counted } from '@/lib/domain/wording';
import { readEtcdBaseline } from '@/lib/ingest/bundled/baseline';
import { loadCatalogue } from '@/lib/ingest/bundled/catalogue';
import { withBundledContents } from '@/lib/ingest/bundled/etcd-contents';
import { freshContext } from '@/lib/ingest/context';
import { readEtcd } from '@/lib/ingest/read-references';
import type { SourceReader } from '@/lib/ingest/source-reader';
import { toMarkdown } from '@/lib/document/markdown';
import { toTerminal } from '@/lib/document/terminal';
import { vulndbReading } from '@/lib/rules/dependencies';
import { FactIndex } from '@/lib/rules/fact-index';
import { outstandingRecords } from '@/lib/rules/reported';
import { fixedVersions, writeDrafts } from './drafts';
import { checkFixVersions } from './fix-versions';
import { History } from './history';
import { changelogLeads, recordLead, unreviewedReleases } from './leads';
import { isBehind, reviewReport, summaryOf, type Review } from './report';

/** The error itself has gone to the log. It may name a mirror, and the report may be published. */
function sourceGaps(sources: SourceReader, index: FactIndex): string[] {
  const unread = [...sources.outcomes.values()].flatMap(({ id, state }) =>
    state === 'ok'
      ? []
      : `${id} ${state === 'skipped' ? 'is skipped (offline)' : 'could not be read'}, so only the bundled data was used for it.`,
  );
  const { unreadableCount = 0, unreadable = [] } = vulndbReading(index) ?? {};
  const names = unreadable.slice(0, 5).map(({ path }) => path);
  return unreadableCount > 0
    ? [...unread, `${counted(unreadableCount, 'record')} could not be read: ${names.join(', ')}.`]
    : unread;
}

export async function reviewCommand(options: { write?: string; format: string }): Promise<void> {
  const { config: settings, dataDir } = loadSettings(process.env);
  const config = { ...settings, vulnerabilities: true };
  const bundled = {
    ...noFacts(),
    ...loadCatalogue(config.advisories),
    ...withBundledContents(noFacts(), config.baseline),
    etcdReleases: readEtcdBaseline().etcdReleases,
  };
  const cacheFolder = join(dataDir, 'git');
  const context = freshContext({ config, cacheFolder, log: say, clock: () => new Date() });
  const index = new FactIndex(await readEtcd(context, bundled));
  const { sources } = context;
  const gaps = sourceGaps(sources, index);
  const etcd =
    sources.outcomes.get(ETCD_REPOSITORY)?.state === 'ok' && sources.onDisk(ETCD_REPOSITORY);
  // In a shallow clone, every old commit would seem to arrive with the first tag that has it.
  const isShallow = etcd && (await etcd.isShallow());
  if (isShallow) gaps.push(`the clone of ${ETCD_REPOSITORY} is shallow, so nothing was traced.`);
  const history = etcd && !isShallow ? await History.read(etcd) : null;

  const releases = unreviewedReleases(index);
  const records = outstandingRecords(index).map((record) => ({
    record,
    lead: recordLead(index, history, record),
  }));
  const leads = records.map(({ lead }) => lead);
  const stable = index.etcdReleases.filter(({ version }) => !isPrerelease(version));
  const review: Review = {
    releases,
    records: records.map(({ record: { id, aliases, summary }, lead }) => ({
      ...{ id, aliases, summary },
      fixed: fixedVersions(lead),
    })),
    fixes: history ? checkFixVersions(history, index.advisories) : [],
    drafts:
      options.write === undefined
        ? []
        : writeDrafts(
            options.write,
            [...leads, ...changelogLeads(index, history, releases, leads)],
            unique(stable.map(({ version }) => minorOf(version))),
          ),
    gaps,
  };

  if (options.format === 'json') printJson({ summary: summaryOf(review), ...review });
  else print((options.format === 'markdown' ? toMarkdown : toTerminal)(reviewReport(review)));
  process.exitCode = isBehind(review) ? 1 : gaps.length > 0 ? 2 : 0;
}
