import {
  findingNames,
  findingNotes,
  shellText,
  verdictPhrase,
  codeList,
} from '@/lib/answers/shared/phrases';
import { code, type Phrase, type ReportBody, type ReportRow, strong } from '@/lib/document/report';
import { formatBytes } from '@/lib/domain/wording';
import type { Comparison } from './compare';

export function describeFile(file: NonNullable<Comparison['files']>[number]['from']): string {
  if (!file) return 'absent';
  if (file.linkTo !== null) return `link to ${file.linkTo}`;
  return `${file.size === null ? 'a file' : formatBytes(file.size)}${file.sha256 ? `, ${file.sha256.slice(0, 12)}` : ''}`;
}

export function platformChangePhrase({ lost, gained }: Comparison['platforms']): Phrase {
  if (lost === null || gained === null) return ['not read'];
  if (lost.length + gained.length === 0) return ['no change'];
  const parts = [
    lost.length > 0 ? [strong('lost'), ' ', ...codeList(lost)] : [],
    gained.length > 0 ? ['gained ', ...codeList(gained)] : [],
  ];
  return parts
    .filter((part) => part.length > 0)
    .flatMap((part, at) => (at === 0 ? part : ['; ', ...part]));
}

export function compareReport(view: Comparison): ReportBody {
  const { from, to, introduced, resolved, shell } = view;
  const row = (id: string, before: Phrase, after: Phrase): ReportRow => ({
    id,
    cells: [[id], before, after],
  });
  const value = (text: string | null): Phrase => [text === null ? 'none' : code(text)];
  return {
    title: `${from.name} → ${to.name}`,
    lead: [
      [verdictPhrase(view.verdict), `. ${view.summary}`],
      ...view.bumps.map(({ summary }) => [summary]),
      ['Platforms: ', ...platformChangePhrase(view.platforms), '.'],
      [
        'Introduces ',
        ...findingNames(introduced),
        '. Clears ',
        ...findingNames(resolved, { withIds: true }),
        '.',
      ],
    ],
    columns: ['', from.ref, to.ref],
    rows: [
      row('verdict', [verdictPhrase(from.verdict)], [verdictPhrase(to.verdict)]),
      ...view.pins
        .filter((pin) => pin.from !== pin.to)
        .map((pin) => row(pin.site, value(pin.from), value(pin.to))),
      row('shell', [shellText(shell.from)], [shellText(shell.to)]),
      ...(view.files ?? []).map((file) =>
        row(file.path, [describeFile(file.from)], [describeFile(file.to)]),
      ),
    ],
    notes: [...findingNotes(introduced), ...view.gaps.map((gap) => [gap])],
  };
}
