import { setPriority } from 'node:os';
import { parentPort, workerData } from 'node:worker_threads';
import { answerCall, failureOf, type Call, type Reply } from './calls';
import { LocalBackend, type BackendSettings } from './local-backend';
import type { Envelope } from './thread';

const BACKGROUND_PRIORITY = 15;

const opening = LocalBackend.open(workerData as BackendSettings, { prepare: true });

opening
  .then(
    () => {
      // On Linux a priority belongs to one thread and its children, so pages keep theirs.
      if (process.platform === 'linux') setPriority(BACKGROUND_PRIORITY);
    },
    () => undefined,
  )
  .catch(() => undefined);

parentPort?.on('message', ({ id, body: call }: Envelope<Call>) => {
  const send = (body: Reply): void => parentPort?.postMessage({ id, body });
  opening.then(
    (backend) => answerCall(backend, call, send),
    (error: unknown) => send(failureOf(error)),
  );
});
