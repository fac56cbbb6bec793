import { createServer } from 'node:http';
import type { DataService } from '@/lib/worker/data-service';
import { folderInUse, lockOrServer } from '@/lib/worker/connect';
import { serveControl } from '@/lib/worker/control';
import type { FolderLock } from '@/lib/worker/folder-lock';
import { startScheduler } from '@/lib/worker/scheduler';
import { openInThread } from '@/lib/worker/thread';
import type { Settings } from '@/lib/config/settings';
import { tuneForServing } from '@/lib/config/tuning';
import { errorMessage } from '@/lib/domain/errors';
import { ORIGIN_HEADERS } from './origin';
import { App, PROBES } from './app';
import { startCache } from './cache/thread';
import { listen, MAX_HEADER_BYTES } from './listen';
import { LiveData } from './live-data';
import { createLogger, type Logger } from './logger';
import { ROUTER_HEADERS, startNext } from './next';
import { stopSignal } from './stop-signal';

/** How long a database may say nothing. The embedded one shares its thread with a run's parsing. */
const PATIENCE_MS = { postgres: 10_000, embedded: 30_000 };

interface ServeOptions {
  ingest: boolean;
  /** Adds hot reload. */
  dev?: boolean;
  /** In place of the usual time for a database's answer, its thread's heartbeat, and a stop. */
  limits?: { patienceMs?: number; silenceMs?: number; stopMs?: number };
}

async function lockFolder(
  { databaseUrl, dataDir }: Settings,
  logger: Logger,
): Promise<FolderLock | null> {
  const lock = databaseUrl === null ? await lockOrServer(dataDir, logger.info) : null;
  if (lock && 'control' in lock) throw folderInUse(dataDir, lock);
  return lock;
}

/** Commands from the command line. When one returns, the pages already show what it did. */
function controlled(
  service: DataService,
  catchUp: () => Promise<unknown>,
  { config }: Settings,
): DataService {
  return {
    ...service,
    ingest(request, onLine) {
      const offline = config.offline || request.config.offline;
      return service
        .ingest({ ...request, config: { ...request.config, offline } }, onLine)
        .finally(catchUp);
    },
    importFrom: (file) => service.importFrom(file).finally(catchUp),
  };
}

/** Serves until it is told to stop, then undoes each step in reverse. */
export async function serve(
  settings: Settings,
  { ingest, dev = false, limits = {} }: ServeOptions,
): Promise<void> {
  tuneForServing();
  const logger = createLogger(settings);
  const stopped = stopSignal(logger.error, limits.stopMs);
  const undo: (() => unknown)[] = [];
  try {
    const lock = await lockFolder(settings, logger);
    undo.push(() => lock?.release());

    const onCrash = (error: unknown): void => {
      logger.error(`a thread of the server failed: ${errorMessage(error)}`);
      process.exit(1);
    };
    // Requests in flight may still need the service, so it closes after the server.
    let opening: Promise<DataService> | undefined = undefined;
    undo.push(async () => (await opening?.catch(() => null))?.close());

    const { host, port, publicUrl, databaseUrl } = settings;
    const app = new App(settings, logger);
    // Its client is the cache, which keeps its connections and passes on no Host that it need not.
    const server = createServer(
      { maxHeaderSize: MAX_HEADER_BYTES, keepAliveTimeout: 0, requireHostHeader: false },
      app.handle,
    );
    // Under hot reload nothing may be cached, so the app itself takes the public port.
    const upstream = await (dev ? listen(server, host, port) : listen(server, '127.0.0.1', 0));
    undo.push(() => server.close().closeAllConnections());
    const vary = [...ROUTER_HEADERS, ...(publicUrl ? [] : ORIGIN_HEADERS)];
    const probes = { probes: PROBES, versionProbe: '/readyz' };
    const cache = dev ? null : await startCache({ host, port, upstream, vary, ...probes }, onCrash);
    undo.push(() => cache?.close());
    const address = cache?.address ?? upstream;

    opening = openInThread(settings, onCrash, limits.silenceMs);
    const [service, render] = await Promise.all([opening, startNext(server, { dev })]);
    const usual = PATIENCE_MS[databaseUrl === null ? 'embedded' : 'postgres'];
    const live = new LiveData(service, limits.patienceMs ?? usual);
    const catchUp = (): Promise<unknown> => live.catchUp().then(() => cache?.catchUp());
    await live.refresh();

    if (lock) {
      const control = await serveControl(controlled(service, catchUp, settings));
      lock.advertise(control.address);
      // A command that comes during the shutdown then waits for the folder.
      undo.push(
        () => control.close(),
        () => lock.advertise(null),
      );
    }
    const scheduler = ingest ? startScheduler(service, settings.config, logger.info) : null;
    undo.push(() => scheduler?.stop());

    const lookups = { ...live.lookups, nextRun: () => scheduler?.nextRun() ?? null };
    app.open({ live, render, lookups, address });
    await cache?.catchUp();
    logger.info(`etcd-skew is serving snapshot ${live.index.facts.id} at ${address}`);
    await stopped;
  } finally {
    for (const step of undo.reverse()) await step();
  }
}
