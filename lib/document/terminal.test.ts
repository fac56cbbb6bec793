import { expect, it } from 'vitest';
import { commands, paragraph, section, steps, table, type Blocks } from './blocks';
import { shorten } from './shorten';
import { toTerminal } from './terminal';

const textOf = (blocks: Blocks, width?: number): string =>
  toTerminal(shorten({ title: 'T', blocks }), width);

it('breaks a cell at a space, and cuts only a word that cannot fit', () => {
  const tableOf = (a: string, b: string): Blocks =>
    table(
      'Rows',
      [null],
      [
        ['A', () => a],
        ['B', () => b],
      ],
    );
  expect(textOf(tableOf('v1.36.10', 'one two'), 14)).toBe(
    'T\n\nA         B\nv1.36.10  one\n          two\n',
  );
  expect(textOf(tableOf('abcdefghij', 'x'), 8)).toBe('T\n\nA      B\nabcde  x\nfghij\n');
});

it('indents a titled section within the width, numbers its steps, and never breaks a command', () => {
  const blocks = [
    paragraph('one two three four'),
    steps([{ title: 'Set it', details: ['Type `this` and that'], path: '/next' }]),
    commands(['kubectl get pods --all-namespaces']),
  ];
  expect(textOf(section('prod', blocks, { short: 'titled' }), 18).split('\n')).toEqual([
    'T',
    '',
    'prod',
    '  - one two three',
    '    four',
    '  1. Set it',
    '     Type this and',
    '     that',
    '    kubectl get pods --all-namespaces',
    '',
  ]);
});
