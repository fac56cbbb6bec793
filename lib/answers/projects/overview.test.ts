import { expect, it } from 'vitest';
import { baselineContext } from '@/test/support/contexts';
import { overviewOf } from './overview';

const context = baselineContext();

it('gives each Kubernetes minor the server that a release picks for that minor', () => {
  const { projects, rows } = overviewOf(context);
  const cell = (project: string, minor: string) =>
    rows.find((row) => row.minor === minor)?.cells[projects.findIndex(({ id }) => id === project)];
  expect(cell('kubespray', '1.35')).toMatchObject({ ref: 'v2.31.0', server: '3.6.10' });
  expect(cell('kubespray', '1.34')).toMatchObject({ ref: 'v2.31.0', server: '3.5.29' });
  expect(cell('cozystack', '1.30')).toMatchObject({
    ref: 'v1.5.4',
    inherited: true,
    verdict: 'known-bad',
  });
});

it('says in a known-bad cell which part is at fault, and in no other cell', () => {
  const cells = overviewOf(context).rows.flatMap((row) => row.cells.filter(Boolean));
  expect(cells.find((cell) => cell?.ref === 'v1.27.16')?.fault).toBe('server: wrong results');
  expect(cells.filter((cell) => (cell?.verdict === 'known-bad') === !cell?.fault)).toEqual([]);
});
