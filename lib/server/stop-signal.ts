const SIGNALS = ['SIGINT', 'SIGTERM'];
/** npm passes on the Ctrl-C that the terminal has already sent to both, so it arrives twice. */
const ECHO_MS = 1000;
/** A stop that takes longer than this is stuck. */
const STOP_MS = 15_000;

/** Resolves on SIGINT or SIGTERM. A second signal ends the process at once, and so does a stuck stop. */
export async function stopSignal(
  logError: (message: string) => void,
  stopMs = STOP_MS,
): Promise<void> {
  let stop = (): void => undefined;
  await new Promise<void>((resolve) => {
    stop = resolve;
    for (const signal of SIGNALS) process.on(signal, stop);
  });
  setTimeout(() => SIGNALS.forEach((signal) => process.off(signal, stop)), ECHO_MS).unref();
  setTimeout(() => {
    logError(`etcd-skew did not stop within ${stopMs / 1000} seconds, so it is killed`);
    // `process.exit` would wait for a thread that is blocked in a system call.
    process.kill(process.pid, 'SIGKILL');
  }, stopMs).unref();
}
