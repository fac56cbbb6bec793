import { expect, it } from 'vitest';
import { facts, fold, paragraph, section, steps, table, type Blocks, type Column } from './blocks';
import { inShort, onPage, slot } from './content';
import { joined, link, outside, sharedLink } from './inline';
import { toMarkdown } from './markdown';
import { optionalRows, withoutRows, type Report } from './report';
import { shorten } from './shorten';

const reportOf = (...blocks: Blocks[]): Report =>
  shorten({ title: 'T', blocks }, undefined, (path) => `https://skew.example/at/1${path}`);
const markdownOf = (...blocks: Blocks[]): string =>
  toMarkdown(reportOf(blocks)).replace('**T**', '').trim();

it('leaves out what only a page has, and prints what stands in for a slot', () => {
  expect(
    markdownOf(
      onPage(paragraph('page')),
      fold('summary', paragraph('folded')),
      slot('chart', paragraph('a', onPage('b'), inShort('c'))),
      facts({ Kept: 'yes', Detail: onPage('no'), Empty: null, Sentence: 'It ends.' }),
    ),
  ).toBe('summary\n\nac\n\nKept: yes. Sentence: It ends.');
});

it('leaves out the columns and rows that are detail', () => {
  const columns: Column<string>[] = [
    ['Name', (name) => name],
    ['More', () => 'more', 'page'],
  ];
  const isDetail = (name: string) => name === 'b';
  expect(markdownOf(table('Rows', ['a', 'b'], columns, { isDetail }))).toBe(
    '| Name |\n| --- |\n| a |',
  );
  expect(markdownOf(table('Rows', ['b'], columns, { isDetail }))).toBe('');
});

it('makes a permalink only of a shared link, and prefers another website to a page', () => {
  const pull = link(outside('c', 'https://example.org/'), '/c');
  expect(markdownOf(paragraph(joined([link('a', '/a'), sharedLink('b', '/b'), pull])))).toBe(
    'a, [b](https://skew.example/at/1/b), [c](https://example.org/)',
  );
});

it('lets a reader leave out rows, but not the steps of a plan', () => {
  const report = reportOf(
    steps([{ title: 'Upgrade', details: [], path: null }]),
    table('Rows', ['a'], [['Name', (name) => name]]),
    section('item', null, { short: 'to-do' }),
  );
  const rows = optionalRows(report);
  expect(rows).toHaveLength(2);
  expect(toMarkdown(withoutRows(report, new Set(rows)))).toBe('**T**\n\n- [ ] Upgrade\n');
});
