import { shellFact, sourceLink } from '@/lib/answers/shared/image-words';
import { pinnedBySection } from '@/lib/answers/shared/pinned-by-section';
import {
  commands,
  empty,
  facts,
  findings,
  fold,
  list,
  paragraph,
  section,
  subtitle,
  table,
  verdict,
  type AnswerDocument,
  type Block,
  type Blocks,
} from '@/lib/document/blocks';
import { inShort, onPage } from '@/lib/document/content';
import {
  badge,
  code,
  codeList,
  flag,
  joined,
  link,
  unbroken,
  unknown,
  withCode,
  type Inline,
} from '@/lib/document/inline';
import { etcdOrUnknown, imageLink } from '@/lib/document/values';
import type { Image, ImagePlatform } from '@/lib/domain/image';
import { BASIS_LABELS, KIND_LABELS } from '@/lib/domain/images';
import { withQuery } from '@/lib/domain/links';
import { etcdSupportTier, platformsContradict } from '@/lib/domain/platform';
import {
  counted,
  formatBytes,
  formatInstant,
  missingText,
  shortDigest,
} from '@/lib/domain/wording';
import type { ImageView } from './images';

export function tierText(platform: string): string {
  const tier = etcdSupportTier(platform);
  return tier === null ? 'no tier' : `tier ${tier}`;
}

function imageFacts({ image, version, twins, writtenAs }: ImageView): Block {
  const { state, digest, kind, entrypoint, origin } = image;
  const ifFound = (value: Inline): Inline =>
    state === 'found' && (value ?? unknown(missingText(origin, 'not read')));
  return facts({
    'etcd version in its tag': onPage(etcdOrUnknown(version, 'its tag names none')),
    Digest: ifFound(digest && code(digest)),
    Kind: onPage(ifFound(kind && KIND_LABELS[kind])),
    Entrypoint: onPage(ifFound(entrypoint && code(entrypoint.join(' ') || 'none'))),
    Shell: ifFound(shellFact(image, origin)),
    'The same images as': joined(twins.map((twin) => imageLink(twin))),
    'Also written as': onPage(codeList(writtenAs)),
  });
}

function platformsTable({ platforms, kind, origin }: Image): Blocks {
  const notRead = unknown(missingText(origin, 'not read'));
  // Bundled facts often have only the names, and three columns of "not read" would say nothing.
  const hasDetails = (platforms ?? []).some(
    (each) => each.configPlatform ?? each.size ?? each.digest,
  );
  const config = ({ platform, configPlatform }: ImagePlatform): Inline =>
    configPlatform
      ? [
          code(configPlatform),
          platformsContradict(platform, configPlatform) && [' ', flag('differs')],
        ]
      : notRead;
  const digestCell = ({ digest }: ImagePlatform): Inline =>
    digest ? { ...code(onPage(shortDigest(digest)), inShort(digest)), hint: digest } : notRead;
  return table(
    'Platforms',
    platforms ?? [],
    [
      [
        kind === 'single' || !hasDetails ? 'Platform' : 'Listed as',
        ({ platform }) => code(platform),
      ],
      ['etcd’s support', ({ platform }) => tierText(platform), 'page'],
      hasDetails && ['Its own config says', config],
      hasDetails && [
        'Compressed size',
        ({ size }) => (size === null ? notRead : formatBytes(size)),
        'page',
      ],
      hasDetails && ['Digest', digestCell],
    ],
    { fitsPhone: !hasDetails },
  );
}

function platformsSection(image: Image): Block {
  const { reference, platforms, basis, basisSource: source, origin } = image;
  const blocks = [
    platformsTable(image),
    !platforms &&
      empty(
        'The platforms have not been read yet. ',
        link('Status', '/status'),
        ' shows whether the registry can be reached.',
      ),
    inShort(
      basis
        ? paragraph(`The platforms come from ${BASIS_LABELS[basis]}.`)
        : paragraph(`Platforms: ${missingText(origin, 'not read')}.`),
    ),
    onPage(
      commands([
        `crane manifest ${reference}  # platforms and sizes`,
        `crane config --platform linux/amd64 ${reference}  # that platform's own config, and the entrypoint`,
      ]),
    ),
  ];
  return section('Platforms', blocks, {
    aside: basis && [`From ${BASIS_LABELS[basis]}`, source && [': ', sourceLink(source, source)]],
  });
}

function filesSection({ reference, contents }: Image): Block {
  const files = contents?.files ?? [];
  const listing = table('Files', files, [
    ['Path', ({ path }) => code(path)],
    ['Size', ({ size }) => size !== null && unbroken(formatBytes(size))],
    ['SHA-256', ({ sha256, linkTo }) => code(linkTo === null ? sha256 : `link to ${linkTo}`)],
  ]);
  const blocks = [
    contents
      ? fold(counted(files.length, 'file'), listing, { isOpen: files.length <= 30 })
      : empty(
          'Not inspected. Layers are opened for supported lines and their predecessors, within a budget for each run; ',
          withCode('`inspectLayers: all` in the config opens every image.'),
        ),
    commands([
      `crane export --platform linux/amd64 ${reference} - | tar -tv | grep bin/  # files, and the shell`,
    ]),
  ];
  return section('Files in the binary folders', blocks, { aside: 'of linux/amd64' });
}

function digestsSection({ image: { reference, sightings }, earlier }: ImageView): Block {
  const compareLink = (from: string | undefined): Inline =>
    from && [' ', link('compare with now', withQuery('/compare', { from, to: reference }))];
  return section(
    'Digests that this tag has pointed to',
    table('Digests', sightings.toReversed(), [
      ['First seen', ({ firstSeen }) => unbroken(formatInstant(firstSeen))],
      ['Digest', ({ digest }) => [code(digest), compareLink(earlier.get(digest))]],
    ]),
  );
}

export function imageDocument(view: ImageView): AnswerDocument {
  const { image } = view;
  const { reference, sightings, origin } = image;
  const isFound = image.state === 'found';
  return {
    title: reference,
    blocks: [
      subtitle(
        origin === 'baseline'
          ? 'From the data that came with etcd-skew. The registry has not been read.'
          : sightings[0] && `First seen ${formatInstant(sightings[0].firstSeen)}`,
      ),
      !isFound &&
        verdict(badge('known-bad', 'Missing'), 'The registry answered 404 for this image.'),
      onPage(findings(view.findings, { layout: 'unfolded' })),
      inShort(list(view.findings.map(({ message }) => message))),
      imageFacts(view),
      onPage(commands([`crane digest ${reference}`])),
      isFound && [platformsSection(image), onPage(filesSection(image))],
      onPage(digestsSection(view), pinnedBySection(view.pinnedBy)),
    ],
  };
}
