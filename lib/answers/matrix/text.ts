import type { VersionCell } from '@/lib/answers/shared/cells';
import { plainText, tableAsReport, type TableReport } from '@/lib/document/report';
import { phraseOf } from '@/lib/document/shorten';
import { toTerminal } from '@/lib/document/terminal';
import { groupBy, isPresent, unique } from '@/lib/domain/collections';
import { listed } from '@/lib/domain/wording';
import { apiserverRemarks, lineLabel, platformsWords, type ShownRelease } from './document';
import { riskText } from './wording';

const WIDTH = 120;
const COLUMNS = [
  'Line',
  'Release',
  'Client',
  'Server',
  'Server is',
  'Arch',
  'Verdict',
  'Next step',
];

const UNREAD_KEYS = { 'not-read': '?', missing: '404', 'not-an-image': '-', 'no-image': '-' };

const platformsText = ({ cells }: ShownRelease): string =>
  plainText(phraseOf(platformsWords(cells.platforms), String));

/** A row has no room for its platforms, so each distinct list gets a letter, explained below the table. */
function platformKeys(shown: readonly ShownRelease[]): Map<string, string> {
  const keys = new Map<string, string>();
  let letters = 0;
  for (const release of shown) {
    const { state, lost } = release.cells.platforms;
    const text = platformsText(release);
    if (keys.has(text)) continue;
    if (state === 'read') {
      const letter = (10 + letters++).toString(36).toUpperCase();
      keys.set(text, lost.length > 0 ? `${letter} lost` : letter);
    } else keys.set(text, UNREAD_KEYS[state]);
  }
  return keys;
}

/** One of several servers says what it is for. A lone server's detail goes below the table. */
const serverText = ({ text, detail }: VersionCell, isAlone: boolean): string =>
  detail ? `${text} ${isAlone ? '*' : detail}` : text;

/** What a row has no room for. */
function remarksOn({ kind, row, cells }: ShownRelease): string[] {
  const { client, servers, imageFault } = cells;
  const step = kind === 'newest' ? row.nextStep : null;
  return [
    step?.detail && `${step.text}: ${step.detail}`,
    ...(step?.pulls ?? []).map(({ number, standing }) => `Pull request #${number}: ${standing}`),
    ...servers.map(({ badRange }) => badRange && `Known-bad server ${badRange}`),
    client?.badRange && `Known-bad client ${client.badRange}`,
    client?.version === null ? `Client: ${client.text}` : null,
    ...apiserverRemarks(cells),
    imageFault && `Image: ${imageFault}`,
    servers.length === 1 && servers[0]?.detail ? `* Server: ${servers[0].detail}` : null,
  ].filter(isPresent);
}

/** Each remark once, with the lines that it is about. */
function remarkNotes(shown: readonly ShownRelease[]): string[] {
  const remarks = shown.flatMap((release) =>
    remarksOn(release).map((remark) => ({
      remark,
      name: release.kind === 'newest' ? release.row.line : release.label,
    })),
  );
  return [...groupBy(remarks, ({ remark }) => remark)].map(
    ([remark, group]) => `${remark} (${listed(unique(group.map(({ name }) => name)))})`,
  );
}

/** The matrix's report in 120 columns. */
export function matrixText(report: TableReport, shown: readonly ShownRelease[]): string {
  const keys = platformKeys(shown);
  const rows = shown.map((release) => {
    const { kind, row, label, cells } = release;
    const { client, servers } = cells;
    const head = row.head?.isAhead ? '(not yet released)' : '(same etcd)';
    const steps = { newest: row.nextStep?.text ?? '', head, run: '' };
    const texts = [
      lineLabel(release, 'dev'),
      label,
      client ? ((client.version && client.text) ?? 'unknown') : 'none',
      servers.map((cell) => serverText(cell, servers.length === 1)).join('\n'),
      cells.skewText,
      keys.get(platformsText(release)) ?? '',
      riskText(cells),
      steps[kind],
    ];
    return { id: label, cells: texts.map((text) => [text]) };
  });
  const notes = [...remarkNotes(shown), ...[...keys].map(([text, key]) => `Arch ${key}: ${text}`)];
  const allNotes = [...notes.map((text) => [text]), ...report.notes];
  return toTerminal(tableAsReport({ ...report, columns: COLUMNS, rows, notes: allNotes }), WIDTH);
}
