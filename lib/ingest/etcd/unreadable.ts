import type { Reading } from '@/lib/domain/source';
import { counted, printable } from '@/lib/domain/wording';
import { decodeText, FormatError } from '@/lib/projects/formats/text';

const MOST_NAMED = 50;

/** Collects the files of a source that do not parse, so that they stop nothing else. */
export class UnreadableFiles {
  private readonly files: Reading['unreadable'] = [];
  private readonly paths = new Set<string>();

  /** A file that two readers refuse is named once. */
  add(path: string, problem: string): void {
    if (this.paths.has(path)) return;
    this.paths.add(path);
    this.files.push({ path: printable(path, 200), problem });
  }

  /** Returns undefined if the file does not parse. Its bytes are null if it is too large. */
  parse<T>(path: string, bytes: Buffer | null, parse: (text: string) => T): T | undefined {
    try {
      if (bytes === null) throw new FormatError('it is too large', null);
      return parse(decodeText(bytes));
    } catch (error) {
      if (!(error instanceof FormatError)) throw error;
      this.add(path, `${error.message}${error.line ? ` (line ${error.line})` : ''}`);
      return undefined;
    }
  }

  /** Says in the run's log what was left out, and returns the same for the snapshot. */
  report(
    source: string,
    log: (line: string) => void,
  ): Pick<Reading, 'unreadable' | 'unreadableCount'> {
    const { files } = this;
    const names = files.slice(0, 5).map(({ path }) => path);
    if (files.length > 0)
      log(
        `warning: ${source}: could not read ${counted(files.length, 'file')}: ${names.join(', ')}`,
      );
    return { unreadable: files.slice(0, MOST_NAMED), unreadableCount: files.length };
  }
}
