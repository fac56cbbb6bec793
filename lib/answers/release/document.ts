import type { Image } from '@/lib/domain/image';
import { BASIS_LABELS } from '@/lib/domain/images';
import { inheritedFrom } from '@/lib/domain/inheritance';
import { pinName } from '@/lib/domain/kubeadm-map';
import { AUDIENCE_LABELS, pinLocation, serverPins, unknownText } from '@/lib/domain/pins';
import type { Pin } from '@/lib/domain/release';
import { counted, missingText } from '@/lib/domain/wording';
import type { ReleaseObject } from '@/lib/answers/shared/release-object';
import { forKubernetes, noPlatformsText, type ShippedServer } from '@/lib/answers/shared/servers';
import {
  codeList,
  FINDING_COLUMNS,
  findingNotes,
  findingRow,
  verdictPhrase,
  versionPhrase,
} from '@/lib/answers/shared/phrases';
import { code, link, type Permalinker, type Phrase, type ReportBody } from '@/lib/document/report';
import type { ReleaseView } from './release';

/** Tells one of several servers from the others. */
const whichServer = ({ kubernetes, site }: Pin): string =>
  forKubernetes(kubernetes) || ` (${site})`;

function pinsPhrase(release: ReleaseObject): Phrase {
  const servers = serverPins(release);
  const shipped = release.pins.filter(
    (pin) => (pin.role === 'client' && pin.audience === 'users') || servers.includes(pin),
  );
  return shipped.flatMap((pin, at) => {
    const owner = inheritedFrom(release, pin);
    return [
      `${at > 0 ? ', ' : 'Pins '}${pin.role} `,
      pin.version
        ? versionPhrase(pin.role === 'client' ? pin.version : pin.raw, pin.url)
        : unknownText(pin),
      servers.length > 1 && pin.role === 'server' ? whichServer(pin) : '',
      owner ? ` (inherited from ${owner})` : '',
    ];
  });
}

function platformsPhrase(platforms: readonly string[], basis: Image['basis']): Phrase {
  return [
    ...codeList(platforms),
    basis && basis !== 'manifest' ? ` (from ${BASIS_LABELS[basis]})` : '',
  ];
}

/** One paragraph for each server of a release that has several. */
export const serverParagraphs = (servers: readonly ShippedServer[]): Phrase[] =>
  (servers.length > 1 ? servers : []).map(({ pin, platforms, origin }) => [
    'Server ',
    versionPhrase(pin.version && pin.raw),
    whichServer(pin),
    ...(pin.image ? [', as ', code(pin.image)] : []),
    '. Platforms: ',
    ...(platforms.state === 'read'
      ? platformsPhrase(platforms.present, platforms.basis)
      : [noPlatformsText(platforms.state, origin)]),
    '.',
  ]);

export const planLink = (planPath: string | null, permalink: Permalinker): Phrase =>
  planPath ? [' ', link('See the plan', permalink(planPath)), '.'] : [];

const pinsParagraph = (release: ReleaseObject): Phrase => [
  ...pinsPhrase(release),
  ...(release.server?.image && serverPins(release).length === 1
    ? [
        '. Platforms: ',
        ...(release.platforms
          ? platformsPhrase(release.platforms, release.platformsBasis)
          : [missingText(release.origin, 'not read')]),
      ]
    : []),
  '.',
];

/** Notes are only counted, except that an image which is known to be wrong is always told. */
function noteParagraphs({ findings }: ReleaseObject): Phrase[] {
  const notes = findings.filter(({ level }) => level === 'note');
  const told = notes.filter(({ id }) => id === 'image-known-wrong');
  const rest = notes.length - told.length;
  return [
    ...told.map(({ message }) => [message]),
    ...(rest > 0 ? [[`Left out: ${counted(rest, 'note')}.`]] : []),
  ];
}

export const releaseReport = (
  { project, release, sentence, planPath, servers }: ReleaseView,
  permalink: Permalinker,
): ReportBody => ({
  title: `etcd in ${project.name} ${release.ref}`,
  lead: [
    [verdictPhrase(release.verdict), '. ', sentence, ...planLink(planPath, permalink)],
    pinsParagraph(release),
    ...serverParagraphs(servers),
  ],
  columns: FINDING_COLUMNS,
  rows: release.findings.filter(({ level }) => level !== 'note').map(findingRow),
  notes: noteParagraphs(release),
});

/** A release's report with every pin listed, because a terminal has no page to link to. */
export function inspectionReport(
  name: string,
  release: ReleaseObject,
  sentence: string,
): ReportBody {
  return {
    title: `etcd in ${name}`,
    lead: [[verdictPhrase(release.verdict), `. ${sentence}`], pinsParagraph(release)],
    columns: ['Site', 'Affects', 'Value', 'Where'],
    rows: release.pins.map((pin, at) => ({
      id: String(at),
      cells: [
        [pinName(pin)],
        [pin.role === 'other-line' ? 'another line' : AUDIENCE_LABELS[pin.audience]],
        [pin.problem ? unknownText(pin) : versionPhrase(pin.raw)],
        [[inheritedFrom(release, pin), pinLocation(pin)].filter(Boolean).join(': ')],
      ],
    })),
    notes: [...findingNotes(release.findings), ...noteParagraphs(release)],
  };
}
