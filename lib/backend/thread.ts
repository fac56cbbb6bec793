import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { PACKAGE_ROOT } from '@/lib/config/package-root';
import type { Backend } from './backend';
import { backendOver, failureOf, type Reply } from './calls';
import type { BackendSettings } from './local-backend';

/** The thread is idle most of the time, and would keep the default 48 MB after its first run. */
const HEAP = { maxYoungGenerationSizeMb: 12 };

export interface Envelope<T> {
  id: number;
  body: T;
}

/**
 * The backend in a thread of its own. Parsing and the embedded database both block the event loop,
 * and pages must stay quick during a run.
 */
export async function openInThread(
  settings: BackendSettings,
  onCrash: (error: unknown) => void,
): Promise<Backend> {
  const worker = new Worker(join(PACKAGE_ROOT, 'dist', 'thread-main.js'), {
    workerData: settings,
    resourceLimits: HEAP,
  });
  const waiting = new Map<number, (reply: Reply) => void>();
  let nextId = 0;
  worker.on('message', ({ id, body }: Envelope<Reply>) => {
    waiting.get(id)?.(body);
    if (!('line' in body)) waiting.delete(id);
  });
  worker.on('error', (error) => {
    for (const onReply of waiting.values()) onReply(failureOf(error));
    onCrash(error);
  });

  const backend = backendOver((call, onReply) => {
    waiting.set(++nextId, onReply);
    worker.postMessage({ id: nextId, body: call });
  });
  try {
    await backend.pulse();
  } catch (error) {
    await worker.terminate();
    throw error;
  }
  return { ...backend, close: () => backend.close().finally(() => void worker.terminate()) };
}
