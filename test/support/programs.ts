import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export const isOnPath = (program: string): boolean =>
  (process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, program)));

/** For `skipIf`. In CI the tests run regardless, so that a missing program fails them. */
export const skipsWithout = (...programs: string[]): boolean =>
  !programs.every(isOnPath) && process.env.CI !== 'true';
