import { code, joined, outside, type Inline } from '@/lib/document/inline';
import { unique } from '@/lib/domain/collections';
import { mapEntries, olderMinorEntries } from '@/lib/domain/kubeadm-map';
import { DEFAULT_PROJECT, pullRequestUrl } from '@/lib/domain/links';
import { clientVersion, fileLocation, serverPins, serverVersion } from '@/lib/domain/pins';
import { PROMOTER } from '@/lib/domain/pull';
import { isOlder, minorOf } from '@/lib/domain/version';
import { listed } from '@/lib/domain/wording';
import type { ManualStep } from '@/lib/rules/bump';
import type { ClientCost } from '@/lib/rules/client/cost';
import type { FactIndex } from '@/lib/rules/fact-index';
import { imageProgress, isPromotedImage } from '@/lib/rules/pulls/promotion';
import { bringsFix, pullsOn } from '@/lib/rules/pulls/warnings';
import { roleOf, type Move, type Proposal } from './moves';

/** One thing that a bump depends on: it is still to come, it is settled, or the data does not say. */
export interface Condition {
  state: 'first' | 'settled' | 'unknown';
  text: Inline;
}

const pullLinks = (repository: string, numbers: readonly number[]): Inline =>
  numbers.length > 0 && [
    ' (',
    joined(numbers.map((each) => outside(`PR ${each}`, pullRequestUrl(repository, each)))),
    ')',
  ];

function imageCondition(index: FactIndex, image: string): Condition {
  const { stage, proposals } = imageProgress(index, image);
  const name = code(image);
  if (stage === 'unknown') return { state: 'unknown', text: ['whether ', name, ' can be pulled'] };
  if (stage === 'pullable') return { state: 'settled', text: [name, ' can be pulled.'] };
  if (stage === 'promoted') return { state: 'settled', text: [name, ' is promoted.'] };
  const text = isPromotedImage(image)
    ? [
        'the promotion of ',
        name,
        ' in kubernetes/k8s.io',
        pullLinks(PROMOTER.repository, proposals),
      ]
    : ['whatever publishes ', name, ', which cannot be pulled yet'];
  return { state: 'first', text };
}

/** A fix goes to the default branch first, unless that is on another etcd minor. */
function defaultBranchCondition(
  index: FactIndex,
  { project, development }: Proposal,
  { of, from, to }: Move,
): Condition {
  const unknown = { state: 'unknown', text: `whether the default branch has ${to}` } as const;
  const tip = development?.branch ?? development?.newest;
  if (!tip) return unknown;
  const pins = [...serverPins(tip), ...(of === 'entry' ? olderMinorEntries(tip) : [])];
  const versions = of === 'client' ? [clientVersion(tip)] : pins.map(({ version }) => version);
  if (versions.length === 0 || versions.includes(null)) return unknown;
  // Bundled data has no map, so it does not show which minors the entries are on.
  if (of === 'entry' && mapEntries(tip).length === 0) return unknown;

  const name = tip.kind === 'tag' ? ['the newest line (', code(tip.ref), ')'] : code(tip.ref);
  const minors = unique(versions.map((version) => minorOf(version ?? '0')));
  if (minors.every((minor) => isOlder(minorOf(to), minor)))
    return {
      state: 'settled',
      text: ['This is not a cherry-pick, as ', name, ` is on etcd ${listed(minors)}.`],
    };
  const its =
    versions.find((version) => minorOf(version ?? '0') === minorOf(to)) ?? versions[0] ?? '0';
  if (!isOlder(its, to))
    return { state: 'settled', text: [`etcd ${its} is already on `, name, '.'] };
  // The default branch may have moved on since a tag.
  if (tip.kind === 'tag' || tip.ref.startsWith('release-')) return unknown;
  const open = pullsOn(index, project.id, tip.line)
    .filter((pull) => bringsFix(pull, { role: roleOf(of), from: from ?? its, lowest: to, to }))
    .map(({ number }) => number);
  const links = pullLinks(project.repository, open);
  return { state: 'first', text: ['the same bump on ', name, `, which has ${its}`, links] };
}

/** An upgrade to a newer line must not take etcd back, so those that are behind go first. */
function newerLineConditions(
  index: FactIndex,
  { project, newerLines }: Proposal,
  { of, to }: Move,
): Condition[] {
  if (of === 'entry') return [];
  return newerLines.toReversed().flatMap(({ name, branch, newest }): Condition[] => {
    const its = (of === 'client' ? clientVersion : serverVersion)(branch ?? newest);
    const isNamed = branch || project.id === DEFAULT_PROJECT;
    const place = isNamed ? code(branch?.ref ?? `release-${name}`) : `the ${name} line`;
    if (!its) return [{ state: 'unknown', text: ['whether ', place, ` has ${to}`] }];
    if (!isOlder(its, to)) return [];
    const open = pullsOn(index, project.id, name)
      .filter((pull) => bringsFix(pull, { role: of, from: its, lowest: to, to }))
      .map(({ number }) => number);
    const has = branch ? `, which has ${its}` : [`, which had ${its} in `, code(newest.ref)];
    const links = pullLinks(project.repository, open);
    return [{ state: 'first', text: ['the same bump on ', place, has, links] }];
  });
}

const MOST_PLACES = 5;

function brokenLines(steps: readonly ManualStep[]): Condition[] {
  const places = unique(steps.map(fileLocation));
  const more = places.length > MOST_PLACES && ` and ${places.length - MOST_PLACES} more`;
  const named = joined(places.slice(0, MOST_PLACES).map((place) => code(place)));
  const text = ['a change to ', named, more, ', since the new image lacks what is needed there'];
  return places.length > 0 ? [{ state: 'first', text }] : [];
}

/** A newer patch of Go comes with the bump, but a newer minor is a change of its own. */
function goCondition(cost: ClientCost | null): Condition[] {
  const go = cost?.needs?.go;
  const minor = (version: string): string | undefined => /^\d+\.\d+/.exec(version)?.[0];
  if (!go || minor(go.from) === minor(go.to)) return [];
  return [{ state: 'first', text: `the move to Go ${go.to}, as go.mod has ${go.from}` }];
}

export function conditionsOf(
  index: FactIndex,
  proposal: Proposal,
  moves: readonly Move[],
  first: readonly ManualStep[],
  cost: ClientCost | null,
): Condition[] {
  const { project, releaseLine } = proposal;
  const servers = project.packaging === 'image' ? moves.filter(({ of }) => of !== 'client') : [];
  return [
    ...unique(servers.map(({ image }) => image)).map((image): Condition =>
      image
        ? imageCondition(index, image)
        : { state: 'unknown', text: 'whether the new image can be pulled' },
    ),
    ...brokenLines(first),
    ...goCondition(cost),
    ...moves
      .slice(0, releaseLine ? 1 : 0)
      .flatMap((move) => [
        defaultBranchCondition(index, proposal, move),
        ...newerLineConditions(index, proposal, move),
      ]),
  ];
}
