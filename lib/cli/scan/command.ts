import { bundledText } from '@/lib/answers/freshness';
import { liveContext, SnapshotIndex, type ViewContext } from '@/lib/answers/context';
import { dataAgeOf, withCaution } from '@/lib/answers/data-age';
import { scanCsv } from '@/lib/answers/scan/csv';
import { scanDocument } from '@/lib/answers/scan/document';
import { withGiven, type Given } from '@/lib/answers/scan/given';
import { splitPrivate } from '@/lib/answers/scan/private-details';
import { objectionsToScan, scanSchema, scanView, type Scan } from '@/lib/answers/scan/scan';
import { permalinker, type Asker } from '@/lib/answers/sharing';
import { applyGate, type GateOptions } from '@/lib/cli/gate';
import { newerData, type SiteOption } from '@/lib/cli/newer-data';
import { print, printJson, say } from '@/lib/cli/output';
import { loadConfig, type Config } from '@/lib/config/config';
import { loadSettings } from '@/lib/config/settings';
import { toMarkdown } from '@/lib/document/markdown';
import { shorten } from '@/lib/document/shorten';
import { toTerminal } from '@/lib/document/terminal';
import type { SeenCluster } from '@/lib/domain/cluster';
import { unique } from '@/lib/domain/collections';
import { orNull, UserError } from '@/lib/domain/errors';
import { noFacts } from '@/lib/domain/fact-keys';
import { withQuery } from '@/lib/domain/links';
import { dayOf, formatDay } from '@/lib/domain/wording';
import { withBundledFacts } from '@/lib/ingest/bundled-facts';
import { checkAnyRead } from '@/lib/outputs/saved-files';
import { dayRead, lastReadOf, lastReadText } from '@/lib/rules/age';
import { readContexts, type LiveOptions } from './contexts';
import { readInput } from './files';

export type ScanOptions = GateOptions &
  LiveOptions &
  SiteOption &
  Given & { format: string; etcdAuth?: boolean };

const BUNDLED = 'bundled';

/** The bundled facts as a snapshot. Clusters are judged afresh, so it needs no stored verdicts. */
function bundledContext(config: Config): ViewContext {
  const facts = withBundledFacts(noFacts(), config);
  const takenAt = facts.projects[0]?.bundled?.date ?? '';
  const header = { id: BUNDLED, takenAt, origin: 'baseline' } as const;
  const index = new SnapshotIndex({ ...facts, ...header, judgements: [], failingSources: [] });
  const projects = facts.projects.map(({ id }) => id);
  return liveContext(index, dayOf(new Date()), projects, [], lastReadOf(facts));
}

const WIDTH = 120;

/** Without a site there is no permalink, so a step links to the live page. */
function liveLink(path: string): string {
  const { publicUrl, host, port } = loadSettings(process.env);
  return (publicUrl ?? `http://${host}:${port}`) + path;
}

/** The Check page with the same versions. A fleet that is too large for an address has the site's first page. */
function checkPage(clusters: readonly SeenCluster[], { etcdAuth }: ScanOptions): string {
  const query = orNull(() => splitPrivate(clusters).clusters);
  return query ? withQuery('/check', { clusters: query, etcdAuth: etcdAuth ? '1' : null }) : '/';
}

function printScan(
  scan: Scan,
  format: string,
  context: ViewContext,
  { site, page }: { site: Asker | null | undefined; page: string },
): void {
  const { index, lastRead } = context;
  const age =
    index.facts.id === BUNDLED ? bundledText(formatDay(dayRead(lastRead))) : lastReadText(lastRead);
  const link = site ? permalinker(site) : liveLink;
  const provenance = withCaution(index, `etcd-skew · ${age}`);
  const signature = { provenance, permalink: site ? link(page) : null };
  if (format === 'json') printJson({ dataAge: dataAgeOf(context), ...scanSchema.parse(scan) });
  else if (format === 'csv') print(scanCsv(scan, lastRead));
  else if (format === 'markdown') print(toMarkdown(shorten(scanDocument(scan), signature, link)));
  else print(toTerminal(shorten(scanDocument(scan), signature), WIDTH));
}

export async function scanCommand(given: string[], options: ScanOptions): Promise<void> {
  const isLive = options.allContexts === true || options.context.length > 0;
  if (given.length === 0 && !isLive && process.stdin.isTTY)
    throw new UserError('Give files, folders, - for standard input, --context or --all-contexts.');
  const config = loadConfig(process.env);
  const newer = await newerData(options, config);
  const context = newer?.context ?? bundledContext(config);
  const saved: SeenCluster[] = [];
  for (const input of given.length > 0 || isLive ? unique(given) : ['-'])
    saved.push(...(await readInput(input)));

  const unread = saved.filter(({ problem }) => problem !== null);
  if (!isLive) checkAnyRead(saved);

  const clusters = [...saved, ...(await readContexts(options))].map((cluster) =>
    withGiven(cluster, options),
  );
  const scan = scanView(context, clusters, options.etcdAuth === true);
  const page = newer?.site ? checkPage(clusters, options) : '';
  printScan(scan, options.format, context, { site: newer?.site, page });
  for (const { name, problem } of unread) say(`etcd-skew: ${name}: ${problem ?? ''}`);
  if (unread.length > 0) process.exitCode = 2;
  applyGate(context.index, objectionsToScan(scan), options);
}
