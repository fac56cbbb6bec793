import { Readable } from 'node:stream';

type Restore = () => void;

function replaceEnvironment(env: NodeJS.ProcessEnv): Restore {
  const before = { ...process.env };
  // `process.env` itself stays, since child processes and `os.homedir` read the real one.
  for (const name of Object.keys(before)) Reflect.deleteProperty(process.env, name);
  Object.assign(process.env, env);
  return () => void replaceEnvironment(before);
}

function replace(target: object, name: string, value: unknown): Restore {
  const before = Object.getOwnPropertyDescriptor(target, name);
  Object.defineProperty(target, name, { value, configurable: true });
  return () =>
    void (before
      ? Object.defineProperty(target, name, before)
      : Reflect.deleteProperty(target, name));
}

function enter(folder: string): Restore {
  const before = process.cwd();
  process.chdir(folder);
  return () => process.chdir(before);
}

/** A command leaves its handler behind, which would keep the signal from ending the tests. */
function keepHandlers(signal: NodeJS.Signals): Restore {
  const before = process.listeners(signal);
  return () => {
    for (const handler of process.listeners(signal))
      if (!before.includes(handler)) process.off(signal, handler);
  };
}

/** Lends this process to one command, with an empty standard input. */
export async function runInProcess(args: readonly string[], env: NodeJS.ProcessEnv, cwd: string) {
  const { runCommandLine } = await import('@/lib/cli/run-command-line');
  const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []];
  const into = (chunks: Buffer[]) => (chunk: string | Uint8Array) =>
    chunks.push(Buffer.from(chunk)) > 0;
  const restores = [
    replaceEnvironment(env),
    enter(cwd),
    replace(process, 'stdin', Readable.from([])),
    replace(process.stdout, 'write', into(stdout)),
    replace(process.stderr, 'write', into(stderr)),
    keepHandlers('SIGINT'),
    keepHandlers('SIGTERM'),
  ];
  try {
    process.exitCode = undefined;
    await runCommandLine(args);
    return {
      code: Number(process.exitCode ?? 0),
      stdout: Buffer.concat(stdout).toString(),
      stderr: Buffer.concat(stderr).toString(),
    };
  } finally {
    process.exitCode = undefined;
    for (const restore of restores) restore();
  }
}
