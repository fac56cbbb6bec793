import fc from 'fast-check';
import { marked, type Token, type Tokens } from 'marked';
import { describe, expect, it } from 'vitest';
import { paragraph, section, table, type Blocks } from './blocks';
import { code, outside, type Inline } from './inline';
import { toMarkdown } from './markdown';
import { shorten } from './shorten';

const markdownOf = (blocks: Blocks): string =>
  toMarkdown(
    shorten(
      { title: 'Title', blocks },
      { provenance: 'etcd-skew', permalink: 'https://skew.example/at/1/' },
    ),
  );

const twoColumns = (rows: Inline[][]): Blocks =>
  table('Rows', rows, [
    ['A', ([first]) => first],
    ['B', ([, second]) => second],
  ]);

const tableIn = (markdown: string) =>
  marked.lexer(markdown).find(({ type }) => type === 'table') as Tokens.Table;

/** What GitHub scans for mentions and references: everything but code spans. */
const prose = (tokens: Token[]): string =>
  tokens.map((token) => (token.type === 'codespan' ? ' ' : token.raw)).join('');

const hostileText = fc
  .array(
    fc.constantFrom(
      ...'@user #12 GH-3 a/b#4 | \\ ` `` * _ [ ] (x) <b> <!-- ! ~ $ & :tada: www.x.org https://x.org abcdef1 x . \n'.split(
        ' ',
      ),
      ' ',
    ),
    { maxLength: 8 },
  )
  .map((parts) => `a${parts.join('')}z`);

describe('Markdown', () => {
  it('keeps any text inside its own cell, as text', () => {
    fc.assert(
      fc.property(hostileText, hostileText, (plain, raw) => {
        const [row, ...others] = tableIn(
          markdownOf(twoColumns([[[plain, ' ', code(raw)], ['end']]])),
        ).rows;
        expect(others).toEqual([]);
        expect(row[1].text).toBe('end');
        expect(
          row[0].tokens.filter(({ type }) => !['text', 'escape', 'codespan'].includes(type)),
        ).toEqual([]);
        expect(prose(row[0].tokens)).not.toMatch(/@\w|#\d|GH-\d|:tada:|abcdef1/);
      }),
      { numRuns: 1000 },
    );
  });

  it('links to pull requests without leaving a backlink, and to files as they are', () => {
    const file = 'https://github.com/a/b/blob/0123/go.mod#L4';
    const markdown = markdownOf(
      twoColumns([
        [[outside('PR 7', 'https://github.com/a/b/pull/7')], [outside(code('3.5.0'), file)]],
      ]),
    );
    expect(markdown).toContain(
      `| [PR 7](https://redirect.github.com/a/b/pull/7) | [\`3.5.0\`](${file}) |`,
    );
  });

  it('cuts whole rows to fit a GitHub comment, says so, and ends with the permalink', () => {
    const markdown = markdownOf(
      twoColumns(Array.from({ length: 2000 }, () => [['x'.repeat(100)], ['end']])),
    );
    const { rows } = tableIn(markdown);
    expect(markdown.length).toBeLessThan(60_000);
    expect(rows.every(([, last]) => last.text === 'end')).toBe(true);
    expect(markdown).toContain(`${2000 - rows.length} more rows do not fit`);
    expect(markdown.trimEnd().endsWith('[permalink](https://skew.example/at/1/)')).toBe(true);
  });

  it('keeps the sentences below a table that is cut', () => {
    const rows = Array.from({ length: 2000 }, () => ['x'.repeat(100), 'end']);
    expect(markdownOf([twoColumns(rows), paragraph('Not checked.')])).toContain('Not checked.');
  });

  it('writes a checklist with details under each item', () => {
    const items = [
      section('open', paragraph('detail'), { short: 'to-do' }),
      section('closed', null, { short: 'done' }),
    ];
    expect(markdownOf(items)).toContain('- [ ] open\n  - detail\n- [x] closed');
  });
});
