import { expect, it } from 'vitest';
import { baselineContext } from '@/test/support/contexts';
import { ownVerdict } from './own-versions';
import { headlineOf, oncePerFault } from './presentation';

const answer = ownVerdict(baselineContext(), { server: '3.5.12,3.5.16,3.6.4' });

it('heads an answer with its remedy and its worst finding', () => {
  const [headline, ...rest] = headlineOf(answer.summary);
  expect(headline).toMatch(/^Move to etcd 3\.5\.32, then to 3\.6\.14\. .*3\.5\.12/);
  expect(headline?.match(/\.( |$)/g)).toHaveLength(2);
  expect([headline, ...rest].join(' ')).toBe(answer.summary);
});

it('lists an advisory once, with each version that has it and each fix', () => {
  const listed = [...oncePerFault(answer.findings)].filter(([{ id }]) => id === 'cve-2026-73500');
  expect(listed).toMatchObject([
    [
      {
        message: expect.stringMatching(
          /3\.5\.33\. It also applies to 3\.5\.16 and 3\.6\.4 \(fixed in 3\.6\.14\)/,
        ),
      },
      ['3.5.12', '3.5.16', '3.6.4'],
    ],
  ]);
});
