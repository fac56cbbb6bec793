import { join, resolve } from 'node:path';
import { withDataService } from '@/lib/worker/connect';
import { loadCatalogue } from '@/lib/ingest/bundled/catalogue';
import { enabledProjectIds, projectNamed } from '@/lib/config/config';
import { loadSettings, type Settings } from '@/lib/config/settings';
import { UserError } from '@/lib/domain/errors';
import { counted } from '@/lib/domain/wording';
import { stopSignal } from '@/lib/server/stop-signal';
import { say } from './output';

/** For commands that publish: a mistake in the catalogue stops them before they start. */
function checkedSettings(): Settings {
  const settings = loadSettings(process.env);
  loadCatalogue(settings.config.advisories);
  return settings;
}

export async function serveCommand(options: { ingest: boolean }): Promise<void> {
  const settings = checkedSettings();
  const { serve } = await import('@/lib/server/serve');
  await serve(settings, options);
}

export async function workerCommand(): Promise<void> {
  const settings = checkedSettings();
  if (settings.databaseUrl === null)
    throw new UserError(
      'worker needs DATABASE_URL: the embedded database serves one process, so use "serve".',
    );
  const [{ startScheduler }, { createLogger }] = await Promise.all([
    import('@/lib/worker/scheduler'),
    import('@/lib/server/logger'),
  ]);
  const logger = createLogger(settings);
  const stopped = stopSignal(logger.error);
  await withDataService(settings, { prepare: true, say }, async (service) => {
    const scheduler = startScheduler(service, settings.config, logger.info);
    logger.info(`etcd-skew is ingesting on the schedule ${settings.config.schedule}`);
    await stopped;
    scheduler.stop();
  });
}

export async function ingestCommand(options: {
  project?: string;
  acceptWithdrawals: boolean;
}): Promise<void> {
  const settings = checkedSettings();
  const { config } = settings;
  const project = options.project === undefined ? null : projectNamed(config, options.project).id;
  const request = { config, project, acceptWithdrawals: options.acceptWithdrawals, dueAt: null };
  const run = await withDataService(settings, { prepare: true, say }, (service) =>
    Promise.race([service.ingest(request, say), stopSignal(say).then(() => null)]),
  );
  process.exitCode = run?.outcome === 'clean' ? 0 : run?.outcome === 'partial' ? 1 : 2;
}

export async function publishCommand(
  directory: string,
  options: { url: string; ingest: boolean; acceptWithdrawals: boolean },
): Promise<void> {
  const { config, dataDir } = checkedSettings();
  const { publish } = await import('@/lib/publish/publish');
  const stopping = new AbortController();
  void stopSignal(say).then(() =>
    stopping.abort(new UserError('Stopped before the end. Nothing was changed.')),
  );
  const { signal } = stopping;
  const run = await publish({ ...options, directory, config, dataDir, signal, say });
  process.exitCode = run?.outcome === 'partial' ? 1 : 0;
}

export async function exportCommand(file: string, { force }: { force: boolean }): Promise<void> {
  const options = { prepare: false, mustExist: true, say };
  const count = await withDataService(loadSettings(process.env), options, (service) =>
    service.exportTo(resolve(file), force),
  );
  say(`exported ${counted(count, 'snapshot')} to ${file}`);
}

export async function importCommand(file: string): Promise<void> {
  const count = await withDataService(
    loadSettings(process.env),
    { prepare: false, say },
    (service) => service.importFrom(resolve(file)),
  );
  say(
    count === 0
      ? 'the database already has every snapshot in the file'
      : `imported ${counted(count, 'snapshot')}`,
  );
}

export async function baselineCommand(
  folder: string,
  options: { project?: string },
): Promise<void> {
  const { config, dataDir } = checkedSettings();
  const ids = options.project === undefined ? enabledProjectIds(config) : [options.project];
  const projects = ids.map((id) => projectNamed(config, id));
  const { refreshBaseline } = await import('@/lib/ingest/refresh-baseline');
  const cacheFolder = join(dataDir, 'git');
  const failed = await refreshBaseline({ config, projects, folder, cacheFolder, log: say });
  process.exitCode = failed.length > 0 ? 1 : 0;
}
