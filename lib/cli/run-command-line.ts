import { CommanderError } from 'commander';
import { errorMessage, UserError } from '@/lib/domain/errors';
import { printable } from '@/lib/domain/wording';
import { annotation } from './annotations';
import { print, say } from './output';
import { createProgram } from './program';

function describe(error: unknown): string {
  const hints =
    error instanceof UserError ? error.suggestions.slice(0, 3).map(({ label }) => label) : [];
  const message = errorMessage(error).replace(/^error: /, '');
  return printable(`${message}${hints.length > 0 ? ` Try ${hints.join(', ')}.` : ''}`, 4000);
}

/** Runs the command that `args` name. A failure becomes one line and exit code 2. */
export async function runCommandLine(args: readonly string[]): Promise<void> {
  const program = createProgram();
  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    const isHelp =
      error instanceof CommanderError &&
      /^commander\.(?:help|helpDisplayed|version)$/.test(error.code);
    if (!isHelp) say(`etcd-skew: ${describe(error)}`);
    // On GitHub a step's log is folded away, and only an annotation is seen.
    if (!isHelp && program.commands.some((each) => each.opts().format === 'github'))
      print(annotation('error', 'Could not check', describe(error)));
    process.exitCode = isHelp && error.exitCode === 0 ? 0 : 2;
  }
}
