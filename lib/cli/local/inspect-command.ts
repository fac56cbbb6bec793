import { inspectionDocument } from '@/lib/answers/release/document';
import { pinsSentence } from '@/lib/answers/shared/pin-sentences';
import { findingAnnotation } from '@/lib/cli/annotations';
import { applyGate, type GateOptions } from '@/lib/cli/gate';
import { say } from '@/lib/cli/output';
import { isListed, list } from '@/lib/document/blocks';
import { shorten } from '@/lib/document/shorten';
import { shortCommit } from '@/lib/domain/wording';
import { blockingFindings, objectionsTo, staleReason } from '@/lib/rules/gate';
import { stateOf } from '@/lib/rules/state';
import { affectsVerdict } from '@/lib/rules/verdict';
import { alteredSentence } from './check-document';
import {
  alteredAnnotation,
  datedToday,
  judged,
  permalinkFor,
  printAs,
  shownPins,
  staleAnnotations,
} from './gate-output';
import { targetOf, targetOfChange, type TargetOptions } from './target';
import { uncommittedEdits } from './unread-edits';
import { inspectRef, referenceFacts } from './workspace';

export type InspectOptions = TargetOptions &
  GateOptions & { ref: string; base?: string; format: string };

export async function inspectCommand(directory: string, options: InspectOptions): Promise<void> {
  const { base, ref } = options;
  const change =
    base === undefined ? null : await targetOfChange(directory, { ...options, base, head: ref });
  const target = change ?? (await targetOf(directory, options));
  const altered = change?.altered ?? [];
  const read = await inspectRef(target, ref, base);
  const dated = datedToday(referenceFacts(target, change?.catalogue), options.format);
  const { index } = dated;
  const release = judged(index, target, read);
  const name = `${target.project.name} ${release.ref} (line ${release.line})`;
  const objections = objectionsTo([release]);
  const { failOn = 'known-bad', accept = [] } = options;
  const blocking = blockingFindings(index, objections, failOn, accept);
  const shown = await shownPins(target, options.format, read);
  const annotations = [
    ...release.findings
      .filter(affectsVerdict)
      .filter(isListed)
      .map((each) =>
        findingAnnotation(blocking.includes(each) ? 'error' : 'warning', each, read, { shown }),
      ),
    ...altered.map(alteredAnnotation),
    ...staleAnnotations(index, options.failOn ? staleReason(index, accept) : null),
  ];
  const sentence = pinsSentence(index, stateOf(index, read), release);
  const { title, blocks } = inspectionDocument(name, release, sentence);
  const report = shorten(
    { title, blocks: [blocks, list(altered.map(alteredSentence))] },
    {
      provenance: `Read at commit ${shortCommit(release.commit ?? '')}. No registry was asked about its images.`,
      permalink: permalinkFor(target, read),
    },
  );
  printAs(options.format, dated, release, report, annotations);
  if (options.format === 'json')
    for (const each of altered) say(`warning: ${alteredSentence(each)}`);
  const edits = await uncommittedEdits(target, ref, read);
  for (const each of edits) say(`warning: ${each}`);
  applyGate(index, { ...objections, isUnknown: objections.isUnknown || edits.length > 0 }, options);
}
