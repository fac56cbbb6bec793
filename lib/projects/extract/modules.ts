import { z } from 'zod';
import { orNull } from '@/lib/domain/errors';
import { unreadableGoMod, type GoMod, type LineModules } from '@/lib/domain/go-mod';
import type { Release } from '@/lib/domain/release';
import { printable } from '@/lib/domain/wording';
import { readGoMod } from '@/lib/projects/formats/go-mod';
import { FormatError } from '@/lib/projects/formats/text';

export const UNWANTED_FILE = 'hack/unwanted-dependencies.json';
const PIN_SCRIPT = 'hack/pin-dependency.sh';

const vendorListOf = (goMod: string): string => goMod.replace(/go\.mod$/, 'vendor/modules.txt');

/** The files of which it matters only whether they exist. */
export const toolFilesOf = (goMod: string): string[] => [PIN_SCRIPT, vendorListOf(goMod)];

export interface Files {
  has(path: string): boolean;
  /** Undefined if it is missing or too large. */
  text(path: string): string | undefined;
}

export function goModOf(path: string, text: string | undefined): GoMod {
  if (text === undefined) return unreadableGoMod(`${path} is missing or too large`);
  try {
    return readGoMod(text);
  } catch (error) {
    if (!(error instanceof FormatError)) throw error;
    const place = error.line === null ? path : `${path}:${error.line}`;
    return unreadableGoMod(`${place} does not parse, as ${printable(error.message)}`);
  }
}

const namesSchema = z.record(z.string(), z.unknown()).nullish();
const listsSchema = z.object({
  spec: z.object({ unwantedModules: namesSchema, pinnedModules: namesSchema }),
});

/** Reads the go.mod at `path`, and what the repository has for changing it. */
export function lineModulesOf(
  { project, ref }: Pick<Release, 'project' | 'ref'>,
  path: string,
  files: Files,
): LineModules {
  const goMod = goModOf(path, files.text(path));
  const hasScripts = path === 'go.mod' && files.has(PIN_SCRIPT);
  const lists =
    hasScripts && files.has(UNWANTED_FILE)
      ? orNull(() => listsSchema.parse(JSON.parse(files.text(UNWANTED_FILE) ?? '')).spec)
      : {};
  return {
    ...goMod,
    problem: goMod.problem ?? (lists ? null : `${UNWANTED_FILE} could not be read`),
    project,
    ref,
    tool: hasScripts ? 'kubernetes' : files.has(vendorListOf(path)) ? 'go-vendor' : 'go',
    unwanted: Object.keys(lists?.unwantedModules ?? {}),
    pinned: Object.keys(lists?.pinnedModules ?? {}),
    keptFor: null,
  };
}
