import { expect, it } from 'vitest';
import { BLANK_PIN } from '@/lib/domain/pins';
import type { ReleaseObject } from './release-object';
import { pinsCsv, releasesCsv } from './release-csv';

const READ = { at: '2026-08-23T10:00:00.000Z', site: null };

const withRaw = (raw: string) =>
  ({
    project: 'p',
    line: '1.30',
    ref: 'v1.30.0',
    kind: 'tag',
    client: null,
    server: null,
    platforms: null,
    verdict: 'unknown',
    findings: [],
    origin: 'ingest',
    pins: [{ ...BLANK_PIN, site: 'Go client', role: 'client', raw, url: null }],
  }) as unknown as ReleaseObject;

it.each(['=1+1', '+1', '-1', '@SUM(A1)', '\t=1'])(
  'never lets the cell %j become a formula',
  (raw) => {
    expect(pinsCsv(withRaw(raw), READ)).toContain(`,'${raw},`);
  },
);

it('says unknown where a value is not known, so that it cannot read as none', () => {
  expect(releasesCsv([withRaw('x')], READ).split('\r\n')[1]).toBe(
    'p,1.30,v1.30.0,tag,,unknown,unknown,,,unknown,,unknown,,ingest,,2026-08-23',
  );
});
