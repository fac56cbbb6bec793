import { pullsTable } from '@/lib/answers/pulls/document';
import { planLink } from '@/lib/answers/release/document';
import { serversSection } from '@/lib/answers/release/server-blocks';
import type { PinStep } from '@/lib/answers/shared/pin-changes';
import { forKubernetes } from '@/lib/answers/shared/servers';
import {
  empty,
  facts,
  paragraph,
  section,
  table,
  verdict,
  type AnswerDocument,
  type Block,
  type Blocks,
} from '@/lib/document/blocks';
import { inShort, onPage, slot } from '@/lib/document/content';
import {
  code,
  link,
  muted,
  outside,
  remark,
  unknown,
  type Inline,
  type Span,
} from '@/lib/document/inline';
import { dayOrUnknown, releaseLink } from '@/lib/document/values';
import { commitUrl, pullRequestUrl } from '@/lib/domain/links';
import { shortCommit } from '@/lib/domain/wording';
import { FactIndex } from '@/lib/rules/fact-index';
import type { LineView } from './line';

const pinLabel = ({ otherServers }: LineView, { role, other, kubernetes }: PinStep): string =>
  `${role === 'server' && other === null && otherServers.length > 0 ? 'default ' : ''}${role}${forKubernetes(kubernetes)}`;

const pinnedText = (raw: string | null, version: string | null): Span =>
  code(version && !raw?.includes(version) ? version : (raw ?? 'none'));

const changeCell = ({ fromRaw, fromVersion, toRaw, toVersion }: PinStep): Inline => [
  fromRaw && [pinnedText(fromRaw, fromVersion), ' → '],
  pinnedText(toRaw, toVersion),
  toRaw && !toVersion && [' ', unknown('could not read')],
];

function firstReleases(project: string, change: PinStep): Inline {
  const { firstRelease: first, firstStableRelease: stable, replacedIn } = change;
  if (!first && !replacedIn) return muted('in no release');
  const unshipped = replacedIn
    ? ['replaced before ', releaseLink(project, replacedIn)]
    : 'no stable release yet';
  return [
    stable ? releaseLink(project, stable) : muted(unshipped),
    first && first !== stable && remark('first in ', releaseLink(project, first)),
  ];
}

function changesTable(view: LineView): Blocks {
  const { id, repository } = view.project;
  const isTraced = view.basis === 'commits';
  const pullLink = (number: number): Span =>
    outside(`#${number}`, pullRequestUrl(repository, number));
  const commitLink = (commit: string): Span =>
    outside(code(shortCommit(commit)), commitUrl(repository, commit));
  const madeBy = ({ commit, pullRequest, cherryPickOf }: PinStep): Inline => {
    if (!commit) return unknown('commit not found; the date is the release’s');
    return [
      pullRequest
        ? pullLink(pullRequest)
        : [onPage(muted('none in the commit message')), inShort(commitLink(commit))],
      cherryPickOf !== null && onPage(', picked from ', pullLink(cherryPickOf)),
    ];
  };
  return table('Changes', view.steps.toReversed(), [
    ['Date', ({ date }) => dayOrUnknown(date)],
    ['Pin', (change) => pinLabel(view, change)],
    ['Change', changeCell],
    isTraced && [[onPage('Pull request'), inShort('Made by')], madeBy],
    isTraced && ['Commit', ({ commit }) => commit && commitLink(commit), 'page'],
    ['First stable release', (change) => firstReleases(id, change)],
  ]);
}

function lineFacts({ support, nextStep }: LineView): Block {
  const day = (date: string | null): Inline => support.endOfLife && dayOrUnknown(date);
  return facts({
    'Next step': nextStep && [
      link(nextStep.text, nextStep.path),
      nextStep.detail && ` (${nextStep.detail})`,
    ],
    Released: day(support.released),
    'Maintenance from': day(support.maintenanceFrom),
    'End of life': day(support.endOfLife),
    'Next cherry-pick deadline': support.state !== 'ended' && day(support.nextDeadline),
    Releases: slot('releases'),
  });
}

/** Its own open pull requests, then those of the other lines if it is still maintained. */
function pullSections({ project, name, nextStep, inFlight }: LineView): Blocks {
  const { pulls, listing } = inFlight;
  const listOf = (title: string, some: typeof pulls): Blocks =>
    some.length > 0 &&
    section(title, [
      pullsTable({ project: project.id, pulls: some }, title),
      listing.state !== 'read' && paragraph(listing.text),
    ]);
  const own = pulls.filter(({ line }) => line === name);
  const others = pulls.filter(({ line }) => line !== name);
  return [
    listOf('Open pull requests', own),
    nextStep && onPage(listOf('Open pull requests on other lines', others)),
  ];
}

export function lineDocument(index: FactIndex, view: LineView): AnswerDocument {
  const { project, name, newest, basis } = view;
  const answer = [
    releaseLink(project.id, newest.ref),
    `: ${newest.sentence}`,
    planLink(newest.planPath),
  ];
  return {
    title: `etcd on ${project.name} ${name}`,
    blocks: [
      verdict(newest.verdict, answer),
      onPage(lineFacts(view)),
      pullSections(view),
      serversSection(index, `The servers of ${newest.ref}`, view.servers),
      section(
        'Client and server over time',
        [
          slot('chart'),
          changesTable(view) ||
            empty('Neither the client nor the server has changed on this line.'),
        ],
        {
          aside:
            basis === 'commits'
              ? 'by the date of each merge'
              : 'by release date; the commits have not been read',
        },
      ),
      basis === 'releases' &&
        inShort(paragraph('Dates are those of the releases; the commits have not been read.')),
    ],
  };
}
