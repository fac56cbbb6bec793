import { availabilityBadge } from '@/lib/answers/images/document';
import { bumpFolds } from '@/lib/answers/shared/bump-blocks';
import { platformChangeWords } from '@/lib/answers/shared/image-words';
import {
  commands,
  facts,
  fold,
  leadIn,
  list,
  paragraph,
  table,
  warning,
  type Blocks,
} from '@/lib/document/blocks';
import { inShort, onPage, slot } from '@/lib/document/content';
import {
  code,
  codeList,
  joined,
  outside,
  remark,
  unknown,
  type Inline,
  type Span,
} from '@/lib/document/inline';
import { dayOrUnknown } from '@/lib/document/values';
import { uniqueBy } from '@/lib/domain/collections';
import type { Finding } from '@/lib/domain/finding';
import { DEFAULT_PROJECT } from '@/lib/domain/links';
import { fileLocation } from '@/lib/domain/pins';
import { counted } from '@/lib/domain/wording';
import type { FactIndex } from '@/lib/rules/fact-index';
import { affectsVerdict } from '@/lib/rules/verdict';
import type { BumpPlan } from './bump-plan';
import { clientPlanBlocks } from './client-plan';
import type { BackportLine } from './schema';

const SHELL_CHANGES: Readonly<Record<BumpPlan['shell'], Inline>> = {
  kept: 'keeps /bin/sh',
  lost: 'loses /bin/sh',
  gained: 'gains /bin/sh',
  none: 'none before or after',
  'not-inspected': unknown('not inspected'),
};

/** Every finding, with the notes apart. A page has their labels, and the short forms their ids. */
function everyFinding(all: readonly Finding[]): Inline {
  const names = (areNotes: boolean): Inline => {
    const some = uniqueBy(
      all.filter(({ level }) => (level === 'note') === areNotes),
      ({ id }) => id,
    );
    const labels = some.map(({ id, label }) => (areNotes ? label : { text: label, advisory: id }));
    const ids = codeList(some.map(({ id }) => id));
    return some.length > 0 && [onPage(joined(labels, '; ')), inShort(ids)];
  };
  const [counting, notes] = [names(false), names(true)];
  return [counting || 'none', notes && remark('minor notes: ', notes)];
}

const placeLink = (place: BumpPlan['byHand' | 'edits'][number]): Span =>
  outside(code(fileLocation(place)), place.url);

const manualSteps = (title: string, prefix: string, all: BumpPlan['byHand']): Blocks =>
  all.length > 0 && [
    onPage(leadIn(title)),
    list(all.map((step) => [inShort(`${prefix}, `), placeLink(step), `: ${step.what}`])),
  ];

/** Where a page puts the text of a line's pull request. */
export const pullRequestSlot = (line: string): string => `pull request ${line}`;

/** What a reviewer may ask about. A page folds it. */
function background(index: FactIndex, { support }: BackportLine, plan: BumpPlan): Blocks {
  const { availability, image } = plan;
  return [
    availability &&
      facts({
        Image: [image && [code(image), inShort(','), ' '], availabilityBadge(availability)],
        Platforms: platformChangeWords(plan.platforms),
        Shell: SHELL_CHANGES[plan.shell],
      }),
    support.text &&
      facts({
        // A deadline that is known is told with the line's progress.
        'Next cherry-pick deadline': !support.nextDeadline && dayOrUnknown(null),
        'End of life': inShort(dayOrUnknown(support.endOfLife)),
      }),
    bumpFolds(index, plan.bumps),
    !plan.client && clientPlanBlocks(plan.clientPlan),
  ];
}

function editBlocks(project: string, line: string, { edits }: BumpPlan): Blocks {
  const places = table(`Edits on ${line}`, edits, [
    ['File and line', placeLink],
    ['From', ({ from }) => code(from)],
    ['To', ({ to }) => code(to)],
  ]);
  return [
    // In Kubernetes, a command makes the edits.
    onPage(
      project === DEFAULT_PROJECT
        ? places && fold(`The ${counted(edits.length, 'edit')}, file by file`, places)
        : places,
    ),
    inShort(
      list(edits.map((edit) => [placeLink(edit), ': ', code(edit.from), ' → ', code(edit.to)])),
    ),
  ];
}

/** With a pull request open, following the steps would open a second one, so a page folds them. */
function bumpSteps(project: string, { line, pulls }: BackportLine, plan: BumpPlan): Blocks {
  const steps = [
    editBlocks(project, line, plan),
    plan.commands.length > 0 && onPage(paragraph(`On your branch for ${line}, run:`)),
    commands(plan.commands),
    manualSteps('Change these by hand', 'By hand', plan.byHand),
    slot(pullRequestSlot(line)),
  ];
  if (pulls.length === 0) return steps;
  const lead = 'The whole bump, to compare with what is open';
  return [onPage(fold(lead, steps)), inShort(paragraph(`${lead}:`), steps)];
}

/** One line's steps in order, and then the rest. What counts against the bump is never folded. */
export function planBlocks(
  index: FactIndex,
  project: string,
  line: BackportLine,
  plan: BumpPlan,
): Blocks {
  const hasProblems = plan.introduces.some(affectsVerdict);
  const { isEligible } = plan;
  const problems = facts({ 'New problems': everyFinding(plan.introduces) });
  const rest = [
    isEligible && paragraph(plan.eligibility),
    facts({ Fixes: everyFinding(plan.clears) }),
    !hasProblems && problems,
    background(index, line, plan),
  ];
  return [
    plan.timing.freeze && warning(plan.timing.freeze),
    !isEligible && paragraph(plan.eligibility),
    hasProblems && problems,
    plan.client && clientPlanBlocks(plan.clientPlan),
    manualSteps('Change these first, or the new image breaks them', 'First', plan.first),
    bumpSteps(project, line, plan),
    onPage(fold('What it fixes, and what else changes', rest)),
    inShort(rest),
  ];
}
