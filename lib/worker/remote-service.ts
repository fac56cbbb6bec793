// Carries the data service's calls to another thread or another process.
import type { MessagePort, Worker } from 'node:worker_threads';
import { createBirpc, type ChannelOptions } from 'birpc';
import { errorMessage, UserError, type UserErrorCode } from '@/lib/domain/errors';
import type { Run } from '@/lib/domain/source';
import type { DataService, IngestRequest } from './data-service';

export type Channel = Pick<ChannelOptions, 'post' | 'on'>;

/** A function cannot be sent, so the lines of a run's log come back under a number. */
type Calls = Omit<DataService, 'ingest'> & {
  ingest(request: IngestRequest, logId: number): Promise<Run | null>;
};

interface Notices {
  line(logId: number, line: string): void;
  heartbeat(): void;
}

/** The service itself has stopped answering, which is not the same as its database being away. */
export class SilenceError extends UserError {}

const HEARTBEAT_MS = 1000;
/** Far longer than the largest ingest blocks its thread. */
const SILENCE_MS = 60_000;

/** A call may take as long as a run does, and an error loses its class on the way. */
const RPC_OPTIONS = {
  timeout: -1,
  serialize: ({ e, ...message }: { e?: unknown }) =>
    e
      ? { ...message, e: { text: errorMessage(e), code: e instanceof UserError ? e.code : null } }
      : message,
  deserialize: ({ e, ...message }: { e?: { text: string; code: UserErrorCode | null } }) =>
    e ? { ...message, e: e.code ? new UserError(e.text, e.code) : new Error(e.text) } : message,
};

/** Answers the calls that come over a channel, once `service` is ready. Returns a function that stops. */
export function offerService(service: Promise<DataService>, channel: Channel): () => void {
  const calls: Calls = {
    status: async () => (await service).status(),
    snapshot: async (id) => (await service).snapshot(id),
    runs: async (limit) => (await service).runs(limit),
    events: async (filter) => (await service).events(filter),
    ingest: async (request, logId) =>
      (await service).ingest(request, (line) => void caller.line(logId, line)),
    exportTo: async (file, force) => (await service).exportTo(file, force),
    importFrom: async (file) => (await service).importFrom(file),
    close: async () => (await service).close(),
  };
  const caller = createBirpc<Notices, Calls>(calls, {
    ...channel,
    ...RPC_OPTIONS,
    eventNames: ['line', 'heartbeat'],
  });
  const heartbeats = setInterval(() => void caller.heartbeat(), HEARTBEAT_MS).unref();
  return () => clearInterval(heartbeats);
}

/**
 * The service at the far end of a channel. While that end sends no heartbeat, every call fails with
 * a message that names it as `peer`. `hangUp` is for a channel that has closed.
 */
export function remoteService(
  channel: Channel,
  peer: string,
  silenceMs = SILENCE_MS,
): DataService & { hangUp: () => void } {
  const logs = new Map<number, (line: string) => void>();
  let lastLogId = 0;
  let isSilent = false;
  const silence = (): UserError => new SilenceError(`${peer} stopped answering.`, 'unavailable');
  const hangUp = (): void => {
    isSilent = true;
    void Promise.all(rpc.$rejectPendingCalls(({ reject }) => reject(silence())));
  };
  const watchdog = setTimeout(hangUp, silenceMs).unref();
  const rpc = createBirpc<Calls, Notices>(
    {
      line: (logId, line) => logs.get(logId)?.(line),
      heartbeat() {
        isSilent = false;
        watchdog.refresh();
      },
    },
    {
      ...channel,
      ...RPC_OPTIONS,
      onRequest: (_, send) => (isSilent ? Promise.reject(silence()) : send()),
    },
  );
  const { status, snapshot, runs, events, exportTo, importFrom, close } = rpc;
  return {
    ...{ status, snapshot, runs, events, exportTo, importFrom, close, hangUp },
    ingest(request, onLine) {
      const logId = ++lastLogId;
      logs.set(logId, onLine);
      return rpc.ingest(request, logId).finally(() => logs.delete(logId));
    },
  };
}

export const channelOf = (port: MessagePort | Worker): Channel => ({
  post: (message) => port.postMessage(message),
  on: (listener) => port.on('message', listener),
});
