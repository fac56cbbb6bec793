/** Results go to standard output, and everything else to standard error. */
export const print = (text: string | Uint8Array): void => void process.stdout.write(text);

export const printJson = (value: unknown): void => print(`${JSON.stringify(value, null, 2)}\n`);

export const say = (line: string): void => void process.stderr.write(`${line}\n`);
