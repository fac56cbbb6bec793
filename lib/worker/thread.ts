import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { PACKAGE_ROOT } from '@/lib/config/package-root';
import { THREAD_HEAPS } from '@/lib/config/tuning';
import type { DataService } from './data-service';
import type { ServiceSettings } from './local-service';
import { channelOf, remoteService } from './remote-service';

/**
 * Runs the data service in a thread of its own. Parsing and the embedded database both block the event loop,
 * and pages must stay quick during a run.
 */
export async function openInThread(
  settings: ServiceSettings,
  onCrash: (error: unknown) => void,
  silenceMs?: number,
): Promise<DataService> {
  const worker = new Worker(join(PACKAGE_ROOT, 'dist', 'thread-main.js'), {
    workerData: settings,
    resourceLimits: THREAD_HEAPS.data,
  });
  worker.on('error', onCrash);
  const service = remoteService(channelOf(worker), 'The database thread', silenceMs);
  try {
    await service.status();
  } catch (error) {
    await worker.terminate();
    throw error;
  }
  return { ...service, close: () => service.close().finally(() => void worker.terminate()) };
}
