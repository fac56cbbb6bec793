import { uniqueBy } from '@/lib/domain/collections';
import { parseFile } from '@/lib/projects/extract/parse-file';
import type { Probe } from '@/lib/projects/extract/probe';
import { escapeRegExp } from '@/lib/projects/formats/text';
import type { ManualStep, PinEdit } from '@/lib/rules/bump';
import { BYTES } from './work-tree';

const MAX_TRIES = 20;

/** The line with each occurrence of the value replaced in turn. */
const rewritings = (line: string, { from, to }: PinEdit): string[] =>
  [...line.matchAll(new RegExp(String.raw`(?<![\d.])${escapeRegExp(from)}(?!\d)`, 'g'))]
    .slice(0, MAX_TRIES)
    .map(({ index }) => line.slice(0, index) + to + line.slice(index + from.length));

/** A line may have the value more than once, so the file is read back to find the one that is the pin. */
export function edited(text: string, edits: readonly PinEdit[], probes: readonly Probe[]): string {
  return edits.reduce((current, edit) => {
    const lines = current.split('\n');
    const at = (edit.pin.lineNumber ?? 0) - 1;
    const tries = rewritings(lines[at] ?? '', edit).map((line) => lines.with(at, line).join('\n'));
    const valuesLeft = (file: string): number =>
      Object.values(parseFile(probes, Buffer.from(file, BYTES)))
        .flat()
        .filter(({ line, text: value }) => line === at + 1 && value === edit.from).length;
    if (tries.length <= 1) return tries[0] ?? current;
    const before = valuesLeft(current);
    return tries.find((each) => valuesLeft(each) < before) ?? tries[0] ?? current;
  }, text);
}

/** What the edited lines still say of the old version outside their comments, as a download URL may. */
export function leftovers(path: string, text: string, edits: readonly PinEdit[]): ManualStep[] {
  const lines = text.split('\n');
  const steps = edits.flatMap(({ pin: { lineNumber, version }, from, to }): ManualStep[] => {
    const [code = ''] = (lines[(lineNumber ?? 0) - 1] ?? '').split(/\s(?:#|\/\/)/);
    const old = new RegExp(String.raw`(?<![\d.])${escapeRegExp(version ?? '')}(?!\d)`);
    if (code.includes(`${to}@sha`))
      return [{ path, lineNumber, what: 'Replace the digest, which still names the old image.' }];
    if (from.includes('@sha') && !to.includes('@sha'))
      return [{ path, lineNumber, what: "Add the new image's digest. The old one was taken out." }];
    return old.test(code) && !old.test(to)
      ? [{ path, lineNumber, what: `The line also has ${version ?? ''} outside the pin.` }]
      : [];
  });
  return uniqueBy(steps, ({ lineNumber }) => lineNumber);
}
