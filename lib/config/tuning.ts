// Every V8 flag, heap size and thread priority that the program sets, with its reason.
import { setPriority } from 'node:os';
import { setFlagsFromString } from 'node:v8';

/** For a process that runs for months. */
export function tuneForServing(): void {
  // On a large machine V8 lets garbage reach four times the live heap before it collects.
  setFlagsFromString('--heap-growing-percent=20');
  // It also grows each thread's nursery to 48 MB, and never gives that back.
  const holdNursery = (): void => setFlagsFromString('--semi-space-growth-factor=1');
  holdNursery();
  // V8 resets that flag whenever a thread starts.
  process.on('worker', (worker) => worker.once('online', holdNursery));
}

/** An answer is over before optimized code has paid for its compiling, which is a quarter of the CPU time. */
export function tuneForQuestion(): void {
  setFlagsFromString('--no-opt');
  leaveWasmUnoptimized();
}

export function tuneForDatabase(): void {
  // A question that has to open the database runs long enough after all.
  setFlagsFromString('--opt');
  leaveWasmUnoptimized();
}

/** PGlite, Prisma and undici's parser are WebAssembly. Optimizing it costs more time than it wins back, and 70 MB. */
function leaveWasmUnoptimized(): void {
  setFlagsFromString('--no-wasm-tier-up');
  setFlagsFromString('--no-wasm-dynamic-tiering');
}

export const THREAD_HEAPS = {
  /** Nothing that the response cache makes lives long, so a small nursery costs it no time. */
  cache: { maxYoungGenerationSizeMb: 3 },
  /** The data thread is idle most of the time, and would keep 48 MB after its first run. */
  data: { maxYoungGenerationSizeMb: 12 },
};

/**
 * At 0, a run makes cached pages wait many times as long. At 15 they wait no longer than when idle,
 * but on a busy machine the run starves. This gives it a third of an ordinary thread's share.
 */
const BACKGROUND_PRIORITY = 5;

/** On Linux a priority belongs to one thread and its children, so pages keep theirs. */
export function lowerThreadPriority(): void {
  if (process.platform === 'linux') setPriority(BACKGROUND_PRIORITY);
}
