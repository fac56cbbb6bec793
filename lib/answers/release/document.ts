import type { Comparison } from '@/lib/answers/compare/compare';
import { verdictBlocks } from '@/lib/answers/verdict/presentation';
import { changeFacts } from '@/lib/answers/compare/document';
import { bumpFolds } from '@/lib/answers/shared/bump-blocks';
import type { ReleaseObject } from '@/lib/answers/shared/release-object';
import { forKubernetes } from '@/lib/answers/shared/servers';
import {
  empty,
  facts,
  findings,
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
import { findingNames, groupedFindings, worthTelling } from '@/lib/document/findings';
import {
  code,
  codeList,
  joined,
  link,
  outside,
  sharedLink,
  stacked,
  unknown,
  type Inline,
} from '@/lib/document/inline';
import { codeOrUnknown, etcdLink, releaseLink } from '@/lib/document/values';
import type { Finding } from '@/lib/domain/finding';
import { BASIS_LABELS } from '@/lib/domain/images';
import { inheritedFrom, isInherited } from '@/lib/domain/inheritance';
import { pinName } from '@/lib/domain/kubeadm-map';
import { commitUrl, DEFAULT_PROJECT, paths } from '@/lib/domain/links';
import {
  AUDIENCE_LABELS,
  clientPin,
  pinLocation,
  serverPins,
  unknownText,
} from '@/lib/domain/pins';
import { counted, formatDay, missingText, shortCommit } from '@/lib/domain/wording';
import { FactIndex } from '@/lib/rules/fact-index';
import { inheritanceSection, otherLinesSection, pinsSection } from './pin-sections';
import type { ReleaseView } from './release';
import {
  imageOf,
  pinnedVersion,
  platformsOfServer,
  serversSection,
  shellOfServer,
} from './server-blocks';

export const planLink = (planPath: string | null): Inline =>
  planPath && [' ', sharedLink('See the plan', planPath), inShort('.')];

function provenance({ project, release, support, next }: ReleaseView): Blocks {
  const { kind, date, commit, line, origin } = release;
  const parts = [
    link(`The ${line} line`, paths.line(project.id, line)),
    support?.text,
    date &&
      (kind === 'tag'
        ? `tagged ${formatDay(date)}`
        : `branch, with these pins at a commit of ${formatDay(date)}`),
    commit && outside(code(shortCommit(commit)), commitUrl(project.repository, commit)),
    origin === 'baseline' && 'from the data bundled with etcd-skew',
    next && ['next release: ', releaseLink(project.id, next)],
  ];
  return subtitle(joined(parts, ' · '));
}

const pullsSentence = ({ release, pulls }: ReleaseView): Blocks =>
  pulls.length > 0 &&
  paragraph(
    `Open pull requests on ${release.line}: `,
    joined(
      pulls.map(({ number, path, standing }) => [sharedLink(`#${number}`, path), ` (${standing})`]),
    ),
    '.',
  );

function releaseFacts(index: FactIndex, { project, release, servers }: ReleaseView): Block {
  const client = clientPin(release);
  const { apiserverClient, kubernetes } = release;
  const [only] = servers.length === 1 ? servers : [];
  return facts({
    'etcd server': only
      ? [pinnedVersion(only.pin), isInherited(only.pin) && ' (inherited default)']
      : servers.length === 0 && unknown('none was found'),
    [project.clientIsApiserver ? 'etcd client' : `${project.name}’s own etcd client`]: client
      ? pinnedVersion(client)
      : 'none',
    'kube-apiserver’s client':
      !project.clientIsApiserver &&
      (apiserverClient
        ? [
            etcdLink(apiserverClient.version),
            ', from Kubernetes ',
            releaseLink(DEFAULT_PROJECT, `v${apiserverClient.kubernetes}`),
          ]
        : unknown('its exact Kubernetes release is not in the data')),
    Kubernetes: project.id !== DEFAULT_PROJECT && (kubernetes.join(', ') || unknown('not known')),
    Image: only && imageOf(index, only),
    Platforms: only && platformsOfServer(only),
    'Shell in the image': only && shellOfServer(only),
  });
}

/** The facts in one sentence, in which each version links to its evidence. */
function pinsSentenceOf(release: ReleaseObject): Block {
  const servers = serverPins(release);
  const shipped = release.pins.filter(
    (pin) => (pin.role === 'client' && pin.audience === 'users') || servers.includes(pin),
  );
  const named = shipped.map((pin) => {
    const owner = inheritedFrom(release, pin);
    return [
      `${pin.role} `,
      pin.version
        ? outside(code(pin.role === 'client' ? pin.version : pin.raw), pin.url)
        : unknownText(pin),
      servers.length > 1 &&
        pin.role === 'server' &&
        (forKubernetes(pin.kubernetes) || ` (${pin.site})`),
      owner && ` (inherited from ${owner})`,
    ];
  });
  const { platforms, platformsBasis: basis } = release;
  const platformWords = platforms
    ? [codeList(platforms), basis && basis !== 'manifest' && ` (from ${BASIS_LABELS[basis]})`]
    : missingText(release.origin, 'not read');
  return paragraph(
    named.length > 0 && ['Pins ', joined(named), '.'],
    release.server?.image && servers.length === 1 && [' Platforms: ', platformWords, '.'],
  );
}

/** Notes are only counted, except that an image which is known to be wrong is always told. */
function leftOutNotes(notes: readonly Finding[]): Blocks {
  const told = notes.filter(({ id }) => id === 'image-known-wrong');
  const rest = notes.length - told.length;
  return [
    told.map(({ message }) => paragraph(message)),
    rest > 0 && paragraph(`Not shown: ${counted(rest, 'note')}, which the verdict does not count.`),
  ];
}

function changeSection(index: FactIndex, project: string, change: Comparison): Block {
  const { from, to, introduced, resolved } = change;
  const moved = change.pins
    .filter((pin) => pin.from !== pin.to)
    .map((pin) => [`${pin.site}: `, code(`${pin.from ?? 'none'} → ${pin.to ?? 'none'}`)]);
  return section(
    `What changed from ${from.ref}`,
    moved.length === 0
      ? empty('No etcd version changed.')
      : [
          facts({
            Pins: stacked(moved),
            'New problems': findingNames(introduced),
            Fixed: findingNames(resolved),
            ...changeFacts(change),
          }),
          bumpFolds(index, change.bumps),
        ],
    { aside: link('compare them in full →', paths.compare(project, from.ref, to.ref)) },
  );
}

export function releaseDocument(index: FactIndex, view: ReleaseView): AnswerDocument {
  const { project, release, change } = view;
  const counting = release.findings.filter(({ level }) => level !== 'note');
  return {
    title: `etcd in ${project.name} ${release.ref}`,
    blocks: [
      provenance(view),
      verdict(release.verdict, [view.sentence, planLink(view.planPath)]),
      pullsSentence(view),
      onPage(releaseFacts(index, view)),
      inShort(pinsSentenceOf(release)),
      serversSection(index, 'Servers', view.servers),
      onPage(inheritanceSection(release)),
      section('Findings', groupedFindings(release.findings, counting)),
      inShort(leftOutNotes(release.findings.filter((each) => !counting.includes(each)))),
      onPage(
        pinsSection(release),
        otherLinesSection(view),
        change && changeSection(index, project.id, change),
      ),
    ],
  };
}

/** A work tree's release, with every pin listed, because a terminal has no page to link to. */
export function inspectionDocument(
  name: string,
  release: ReleaseObject,
  sentence: string,
): AnswerDocument {
  const told = worthTelling(release.findings);
  return {
    title: `etcd in ${name}`,
    blocks: [
      verdictBlocks({ verdict: release.verdict, summary: sentence }),
      pinsSentenceOf(release),
      table('Pins', release.pins, [
        ['Pin', pinName],
        [
          'Used by',
          (pin) => (pin.role === 'other-line' ? 'another line' : AUDIENCE_LABELS[pin.audience]),
        ],
        ['Value', (pin) => (pin.problem ? unknownText(pin) : codeOrUnknown(pin.raw))],
        ['Where', (pin) => joined([inheritedFrom(release, pin), pinLocation(pin)], ': ')],
      ]),
      findings(told),
      leftOutNotes(release.findings.filter((each) => !told.includes(each))),
    ],
  };
}
