import { BASIS_LABELS, hasShell, shellBasis } from '@/lib/domain/images';
import { formatDay, missingText, sentences } from '@/lib/domain/wording';
import { forKubernetes, noPlatformsText } from '@/lib/answers/shared/servers';
import { codeList, shellText } from '@/lib/answers/shared/phrases';
import { code, type ReportBody } from '@/lib/document/report';
import { AVAILABILITY_LABELS, type ImagesView, type ImageView } from './images';

export const candidatesReport = (
  name: string,
  { summary, own, candidates }: ImagesView,
): ReportBody => ({
  title: `etcd patches newer than ${name} pins`,
  lead: [
    [summary],
    ...own.flatMap(({ ref, kubernetes, image, state, origin }) =>
      image && state !== 'read'
        ? [
            [
              code(ref),
              ' ships ',
              code(image),
              `${forKubernetes(kubernetes)}: ${noPlatformsText(state, origin)}.`,
            ],
          ]
        : [],
    ),
  ],
  columns: ['etcd', 'Released', 'Image', 'State', 'For lines'],
  rows: candidates.map(({ version, date, image, availability, lines }) => ({
    id: image ?? version,
    cells: [
      [code(version)],
      [formatDay(date)],
      [image ? code(image) : 'not known'],
      [AVAILABILITY_LABELS[availability]],
      codeList(lines),
    ],
  })),
  notes: [],
});

export function imageReport({ image, findings, twins }: ImageView): ReportBody {
  const notRead = missingText(image.origin, 'not read');
  const shell =
    hasShell(image) === null
      ? missingText(image.origin, 'not inspected')
      : sentences(shellText(hasShell(image)), shellBasis(image));
  return {
    title: image.reference,
    lead: [
      image.state === 'missing'
        ? ['The registry answered 404.']
        : ['Digest: ', image.digest ? code(image.digest) : notRead, `. Shell: ${shell}.`],
      ...(twins.length > 0 ? [['The same images as ', ...codeList(twins), '.']] : []),
    ],
    columns: ['Platform', 'Its config says', 'Digest'],
    rows: (image.platforms ?? []).map(({ platform, configPlatform, digest }, at) => ({
      id: `${platform} ${at}`,
      cells: [
        [code(platform)],
        [configPlatform ? code(configPlatform) : notRead],
        [digest ? code(digest) : notRead],
      ],
    })),
    notes: [
      ...findings.map(({ message }) => [message]),
      [
        image.basis
          ? `The platforms come from ${BASIS_LABELS[image.basis]}.`
          : `Platforms: ${notRead}.`,
      ],
    ],
  };
}
