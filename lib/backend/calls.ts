import { errorMessage, UserError, type UserErrorCode } from '@/lib/domain/errors';
import type { Backend } from './backend';

/** A backend call in transit, to another thread or another process. */
export interface Call {
  method: keyof Backend;
  argument: unknown;
}

/** Any number of progress lines, then one result or one error. */
export type Reply =
  { line: string } | { result: unknown } | { error: string; code: UserErrorCode | null };

export type Transport = (call: Call, onReply: (reply: Reply) => void) => void;

export const failureOf = (error: unknown): Reply => ({
  error: errorMessage(error),
  code: error instanceof UserError ? error.code : null,
});

export async function answerCall(
  backend: Backend,
  { method, argument }: Call,
  send: (reply: Reply) => void,
): Promise<void> {
  try {
    const invoke = backend[method].bind(backend) as (
      argument: unknown,
      onLine: (line: string) => void,
    ) => Promise<unknown>;
    send({ result: (await invoke(argument, (line) => send({ line }))) ?? null });
  } catch (error) {
    send(failureOf(error));
  }
}

export function backendOver(transport: Transport): Backend {
  const call =
    (method: keyof Backend) =>
    <T>(argument?: unknown, onLine?: (line: string) => void): Promise<T> =>
      new Promise((resolve, reject) => {
        transport({ method, argument }, (reply) => {
          if ('line' in reply) onLine?.(reply.line);
          else if ('result' in reply) resolve(reply.result as T);
          else reject(reply.code ? new UserError(reply.error, reply.code) : new Error(reply.error));
        });
      });
  return {
    pulse: call('pulse'),
    snapshot: call('snapshot'),
    runs: call('runs'),
    events: call('events'),
    ingest: call('ingest'),
    exportTo: call('exportTo'),
    importFrom: call('importFrom'),
    close: call('close'),
  };
}
