import type { AnswerDocument, Block, Blocks } from './blocks';
import { partsOf } from './content';
import { findingLine, worthTelling } from './findings';
import { code, joined, sharedLink, strong, withCode, type Inline, type Span } from './inline';
import {
  plainText,
  type Permalinker,
  type Phrase,
  type Report,
  type ReportBlock,
  type Signature,
} from './report';

function styleOf({ style, tone }: Span): 'code' | 'strong' | undefined {
  if (style === 'code') return 'code';
  return style === 'strong' || style === 'flag' || tone === 'known-bad' ? 'strong' : undefined;
}

export const phraseOf = (inline: Inline, permalink: Permalinker): Phrase =>
  partsOf<string | Span>(inline, 'short').flatMap((part): Phrase => {
    if (typeof part === 'string') return [part];
    const inner = phraseOf(part.text, permalink);
    const style = styleOf(part);
    const href = part.path && part.isShared ? permalink(part.path) : part.href;
    if (inner.length === 0 || (!style && !href)) return inner;
    return [{ text: plainText(inner), ...(style && { style }), ...(href && { href }) }];
  });

/** A block as the lines under an item of a checklist. */
function linesOf(block: ReportBlock): Phrase[] {
  if ('text' in block) return [block.text];
  if ('rows' in block) return block.rows.flatMap(({ cells }) => cells);
  return [block.title, ...block.blocks.flatMap(linesOf)];
}

function shortBlock(block: Block, permalink: Permalinker): ReportBlock[] {
  const phrase = (inline: Inline): Phrase => phraseOf(inline, permalink);
  const paragraphs = (...texts: Inline[]): ReportBlock[] =>
    texts.map(phrase).flatMap((text) => (text.length > 0 ? { kind: 'paragraph', text } : []));

  switch (block.kind) {
    case 'paragraph':
      return paragraphs([block.look === 'warning' && [strong('Warning:'), ' '], block.text]);
    case 'verdict':
      return paragraphs([block.label, '. ', block.parts[0]], ...block.parts.slice(1));
    case 'facts': {
      const told = Object.entries(block.items).map(([term, value]) => {
        const text = plainText(phrase(value));
        return text && [`${term}: `, value, !text.endsWith('.') && '.'];
      });
      return paragraphs(joined(told, ' '));
    }
    case 'table': {
      const grid = block.gridFor('short');
      const columns = grid.columns.map(phrase).map(plainText);
      const rows = grid.rows.map(({ cells }) => ({ cells: cells.map(phrase) }));
      return rows.length > 0 ? [{ kind: 'table', columns, rows }] : [];
    }
    case 'findings':
      return paragraphs(...worthTelling(block.findings).map(findingLine));
    case 'steps': {
      const rows = block.steps.map(({ title, details, path }) => ({
        cells: [sharedLink(title, path), withCode(details.join(' '))]
          .map(phrase)
          .filter(({ length }) => length > 0),
      }));
      return [{ kind: 'steps', rows }];
    }
    case 'commands':
      return block.lines.map((line) => ({ kind: 'command', text: phrase(code(line)) }));
    case 'list':
      return paragraphs(...block.items.map(({ text }) => text));
    case 'fold':
      return paragraphs(block.summary);
    case 'side-by-side':
      return shortBlocks(block.blocks, permalink);
    case 'section': {
      const [title, blocks] = [phrase(block.title), shortBlocks(block.blocks, permalink)];
      if (!block.short) return blocks;
      if (block.short === 'titled') return [{ kind: 'group', title, blocks }];
      const cells = [title, ...blocks.flatMap(linesOf)];
      return [{ kind: 'checklist', rows: [{ cells, done: block.short === 'done' }] }];
    }
  }
}

function shortBlocks(blocks: Blocks, permalink: Permalinker): ReportBlock[] {
  const result: ReportBlock[] = [];
  for (const block of partsOf<Block>(blocks, 'short').flatMap((each) =>
    shortBlock(each, permalink),
  )) {
    const last = result.at(-1);
    // Items that follow each other are one checklist.
    if (block.kind === 'checklist' && last?.kind === 'checklist') last.rows.push(...block.rows);
    else result.push(block);
  }
  return result;
}

/** The short form of a document. Without a site to link to, its links are to paths. */
export const shorten = (
  { title, blocks }: AnswerDocument,
  signature: Signature = { provenance: '', permalink: null },
  permalink: Permalinker = (path) => path,
): Report => ({ title, blocks: shortBlocks(blocks, permalink), ...signature });
