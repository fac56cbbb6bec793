import { commitUrl, pullRequestUrl } from '@/lib/domain/links';
import { formatDay, shortCommit } from '@/lib/domain/wording';
import type { LineView } from './line';
import { forKubernetes } from '@/lib/answers/shared/servers';
import type { PinStep } from '@/lib/answers/shared/pin-changes';
import { verdictPhrase } from '@/lib/answers/shared/phrases';
import { serverParagraphs, planLink } from '@/lib/answers/release/document';
import {
  code,
  link,
  type Inline,
  type Permalinker,
  type Phrase,
  type ReportBody,
} from '@/lib/document/report';

export const pinName = ({ otherServers }: LineView, { role, other, kubernetes }: PinStep): string =>
  `${role === 'server' && other === null && otherServers.length > 0 ? 'default ' : ''}${role}${forKubernetes(kubernetes)}`;

function madeBy({ project: { repository } }: LineView, { commit, pullRequest }: PinStep): Inline {
  if (pullRequest) return link(`PR ${pullRequest}`, pullRequestUrl(repository, pullRequest));
  return commit ? code(shortCommit(commit), commitUrl(repository, commit)) : 'not read';
}

function firstReleases({ firstRelease, firstStableRelease, replacedIn }: PinStep): Phrase {
  const unshipped = replacedIn ? ['replaced before ', code(replacedIn)] : ['no stable release yet'];
  if (!firstRelease) return replacedIn ? unshipped : ['in no release'];
  if (firstRelease === firstStableRelease) return [code(firstRelease)];
  const stable = firstStableRelease ? [code(firstStableRelease)] : unshipped;
  return [...stable, ' (first in ', code(firstRelease), ')'];
}

export function lineReport(view: LineView, permalink: Permalinker): ReportBody {
  const { project, name, newest, servers, steps, basis } = view;
  return {
    title: `etcd on ${project.name} ${name}`,
    lead: [
      [
        code(newest.ref),
        ': ',
        verdictPhrase(newest.verdict),
        '. ',
        newest.sentence,
        ...planLink(newest.planPath, permalink),
      ],
      ...serverParagraphs(servers),
    ],
    columns: ['Date', 'Pin', 'Change', 'Made by', 'First stable release'],
    rows: steps.toReversed().map((step, at) => ({
      id: `${step.role} ${step.toRaw ?? ''} ${at}`,
      cells: [
        [step.date ? formatDay(step.date) : 'unknown'],
        [pinName(view, step)],
        [
          ...(step.fromRaw ? [code(step.fromRaw), ' → '] : []),
          step.toRaw ? code(step.toRaw) : 'none',
        ],
        [madeBy(view, step)],
        firstReleases(step),
      ],
    })),
    notes:
      basis === 'releases'
        ? [['Dates are those of the releases; the commits have not been read.']]
        : [],
  };
}
