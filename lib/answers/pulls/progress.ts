import { drawing, paragraph, warning, type Blocks, type ListItem } from '@/lib/document/blocks';
import { inShort } from '@/lib/document/content';
import { joined, link, outside, remark, strong, type Inline } from '@/lib/document/inline';
import type { ChainLink } from './chain';

const STATES: Readonly<Record<ChainLink['state'], { mark: string; words: string }>> = {
  done: { mark: '✓', words: 'done' },
  current: { mark: '▶', words: 'it stands here' },
  'to-do': { mark: '○', words: 'to do' },
  'not-needed': { mark: '–', words: 'not needed' },
  unknown: { mark: '?', words: 'not known' },
};

/** In Markdown a pull request links to GitHub, where a tracking issue is read. */
const stepDetails = ({ links, text }: ChainLink): Inline =>
  joined([...links.map(({ label, path, url }) => link(outside(label, url), path)), text]);

const stepItem = (step: ChainLink): ListItem => ({
  look: `is-${step.state}`,
  isCurrent: step.state === 'current',
  text: [
    strong(step.label),
    { text: ` (${STATES[step.state].words}) `, style: 'spoken' },
    stepDetails(step),
  ],
});

function stepWords(step: ChainLink): Inline {
  const name = `${STATES[step.state].mark} ${step.label}`;
  return [
    step.state === 'current' ? strong(name) : name,
    (step.links.length > 0 || step.text) && remark(stepDetails(step)),
  ];
}

interface Progress {
  line: string;
  chain: readonly ChainLink[];
  waiting: string | null;
  warnings: readonly string[];
}

/** The way from an etcd release to a patch of one line, with where it stands and what it waits for. */
export const progressBlocks = ({ line, chain, waiting, warnings }: Progress): Blocks => [
  chain.length > 0 && drawing('progress', chain.map(stepItem), `Progress on ${line}`),
  inShort(paragraph(joined(chain.map(stepWords), ' → '))),
  waiting && paragraph(waiting),
  warnings.map((text) => warning(text)),
];
