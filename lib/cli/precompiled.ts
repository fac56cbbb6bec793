import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Script } from 'node:vm';
import { PACKAGE_ROOT } from '@/lib/config/package-root';
import { tuneForQuestion } from '@/lib/config/tuning';
import { orNull } from '@/lib/domain/errors';

export const QUESTION_NAMES = [
  'releases',
  'matrix',
  'backports',
  'pulls',
  'upgrade',
  'verdict',
] as const;

interface CommandLine {
  runCommandLine: (args: readonly string[]) => Promise<void>;
}

type Wrapper = (module: object, require: NodeJS.Require, scriptUrl: string) => void;

/**
 * The command line with only its questions, as one script that the build has compiled. Node 20 cannot
 * keep the bytecode of modules. Another Node than the build's finds none, and compiles the script itself.
 */
export function loadQuestions(): CommandLine {
  const filename = join(PACKAGE_ROOT, 'dist', 'questions.js');
  const bytecode = orNull(() => readFileSync(`${filename}.${process.version}-${process.arch}`));
  const script = new Script(readFileSync(filename, 'utf8'), {
    filename,
    ...(bytecode && { cachedData: bytecode }),
  });
  const loaded = { exports: {} as CommandLine };
  (script.runInThisContext() as Wrapper)(
    loaded,
    createRequire(filename),
    pathToFileURL(filename).href,
  );
  // This comes last, because V8 refuses bytecode that was made under other flags.
  tuneForQuestion();
  return loaded.exports;
}
