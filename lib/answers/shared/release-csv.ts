import { toCsv } from '@/lib/document/csv';
import { dayRead, type LastRead } from '@/lib/rules/age';
import type { ReleaseObject } from './release-object';

const UNKNOWN = 'unknown';

export const releasesCsv = (releases: readonly ReleaseObject[], lastRead: LastRead): string =>
  toCsv(releases, {
    project: ({ project }) => project,
    line: ({ line }) => line,
    ref: ({ ref }) => ref,
    kind: ({ kind }) => kind,
    date: ({ date }) => date,
    client: ({ client, pins }) =>
      client?.version ?? (pins.some(({ role }) => role === 'client') ? UNKNOWN : ''),
    server: ({ server }) => server?.version ?? UNKNOWN,
    server_raw: ({ server }) => server?.raw,
    image: ({ server }) => server?.image,
    platforms: ({ platforms }) => platforms?.join(' ') ?? UNKNOWN,
    platforms_basis: ({ platformsBasis }) => platformsBasis,
    verdict: ({ verdict }) => verdict,
    findings: ({ findings }) =>
      findings.flatMap(({ id, level }) => (level === 'note' ? [] : id)).join(' '),
    origin: ({ origin }) => origin,
    commit: ({ commit }) => commit,
    data_read_on: () => dayRead(lastRead),
  });

export const pinsCsv = ({ ref, pins }: ReleaseObject, lastRead: LastRead): string =>
  toCsv(pins, {
    ref: () => ref,
    site: ({ site }) => site,
    role: ({ role }) => role,
    audience: ({ audience }) => audience,
    raw: ({ raw }) => raw,
    version: ({ version }) => version,
    path: ({ path }) => path,
    line_number: ({ lineNumber }) => lineNumber,
    problem: ({ problem }) => problem,
    url: ({ url }) => url,
    data_read_on: () => dayRead(lastRead),
  });
