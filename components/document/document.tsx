import type { ReactNode } from 'react';
import { Commands, Empty, Facts, Section, Table } from '@/components/layout-parts';
import { Link } from '@/components/link';
import type { Block, Blocks } from '@/lib/document/blocks';
import { isSlot, partsOf } from '@/lib/document/content';
import { joined, ownLine, withCode, type Inline } from '@/lib/document/inline';
import { FindingList, GroupedFindings } from './findings';
import { classProp, hasLongWord, printInline, together, type Slots } from './inline';

function printTable(block: Extract<Block, { kind: 'table' }>, slots: Slots): ReactNode {
  const { columns, rows } = block.gridFor('page');
  const printCell = (cell: Inline, at: number): ReactNode => {
    const props = {
      ...classProp(hasLongWord(cell) && 'breakable'),
      children: printInline(cell, slots),
    };
    return at === 0 ? <th scope="row" {...props} /> : <td {...props} />;
  };
  return (
    <Table
      label={block.label}
      onPhone={block.fitsPhone ? 'fit' : 'stack'}
      columns={columns.map((name) => printInline(name, slots))}
    >
      {rows.map(({ cells, isMarked }, at) => (
        <tr key={at} {...classProp(isMarked && 'changed')}>
          {together(cells.map(printCell))}
        </tr>
      ))}
    </Table>
  );
}

function printBlock(block: Block, slots: Slots): ReactNode {
  const words = (inline: Inline): ReactNode => printInline(inline, slots);
  const inner = (blocks: Blocks): ReactNode => printBlocks(blocks, slots);

  switch (block.kind) {
    case 'paragraph':
      if (block.look === 'subheading') return <h3>{words(block.text)}</h3>;
      return <p {...classProp(block.look)}>{words(block.text)}</p>;
    case 'verdict':
      return (
        <p className={`answer ${block.label.tone ?? ''}`}>
          {words(block.label)}{' '}
          <span>
            {words(
              joined(
                block.parts.map((part) => ownLine(part)),
                ' ',
              ),
            )}
          </span>
        </p>
      );
    case 'facts': {
      const items = Object.entries(block.items)
        .map(([term, value]) => [term, words(value)] as const)
        .filter(([, value]) => Boolean(value));
      return items.length > 0 && <Facts items={Object.fromEntries(items)} />;
    }
    case 'table':
      return printTable(block, slots);
    case 'findings':
      if (block.findings.length === 0) return <Empty>{block.none}</Empty>;
      if (block.layout === 'groups') return <GroupedFindings findings={block.findings} />;
      return (
        <FindingList
          findings={block.findings}
          unfolded={block.layout === 'unfolded'}
          remarkOn={(finding) => words(block.remarkOn?.(finding))}
        />
      );
    case 'steps':
      return (
        <ol className="plan">
          {block.steps.map(({ title, details, path }, at) => (
            <li key={at}>
              <strong>{words(title)}.</strong> {words(withCode(details.join(' ')))}{' '}
              {path && (
                <Link to={path} className="small">
                  Once done, plan from here
                </Link>
              )}
            </li>
          ))}
        </ol>
      );
    case 'commands':
      return <Commands lines={block.lines} />;
    case 'list': {
      const items = block.items.map(({ text, blocks, look, isCurrent }, at) => (
        <li key={at} className={look} aria-current={isCurrent ? 'step' : undefined}>
          {words(text)}
          {inner(blocks)}
        </li>
      ));
      if (!block.drawing) return <ul>{items}</ul>;
      return (
        <ol className={block.drawing.look} aria-label={block.drawing.label}>
          {items}
        </ol>
      );
    }
    case 'fold':
      return (
        <details className={block.isIndented ? 'indented' : undefined} open={block.isOpen}>
          <summary>{words(block.summary)}</summary>
          {inner(block.blocks)}
        </details>
      );
    case 'side-by-side':
      return <div className="pair">{inner(block.blocks)}</div>;
    case 'section': {
      const content = inner(block.blocks);
      return (
        content && (
          <Section id={block.anchor} title={words(block.title)} aside={words(block.aside)}>
            {content}
          </Section>
        )
      );
    }
  }
}

const printBlocks = (blocks: Blocks, slots: Slots): ReactNode =>
  together(
    partsOf<Block>(blocks, 'page')
      .map((part) => (isSlot(part) ? slots[part.slot] : printBlock(part, slots)))
      .filter(Boolean),
  );

/** Prints a document, or some blocks of one, with all its detail. */
export const Printed = ({ blocks, slots = {} }: { blocks: Blocks; slots?: Slots }): ReactNode =>
  printBlocks(blocks, slots);
