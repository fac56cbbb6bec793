import { verdictPhrase, versionPhrase } from '@/lib/answers/shared/phrases';
import type { ReleaseObject } from '@/lib/answers/shared/release-object';
import { code, type ReportBody } from '@/lib/document/report';
import { clientPin, unknownText } from '@/lib/domain/pins';
import type { Pin } from '@/lib/domain/release';
import { counted } from '@/lib/domain/wording';

const noClientText = (pin: Pin | undefined): string => (pin ? unknownText(pin) : 'none');

export const releasesReport = (name: string, releases: readonly ReleaseObject[]): ReportBody => ({
  title: `${counted(releases.length, 'release')} of ${name}`,
  lead: [],
  columns: ['Release', 'Date', 'Client', 'Server', 'Verdict', 'Origin'],
  rows: releases.map(({ ref, date, client, server, verdict, origin, pins }) => ({
    id: ref,
    cells: [
      [code(ref)],
      [date ?? 'unknown'],
      [client ? code(client.version) : noClientText(clientPin({ pins }))],
      [versionPhrase(server?.version)],
      [verdictPhrase(verdict)],
      [origin === 'baseline' ? 'bundled' : 'read'],
    ],
  })),
  notes: [],
});
