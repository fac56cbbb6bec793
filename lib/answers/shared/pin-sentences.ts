import { unique } from '@/lib/domain/collections';
import { isOfApiserver } from '@/lib/domain/stored-codes';
import type { Assessment } from '@/lib/domain/finding';
import { listed, sentences } from '@/lib/domain/wording';
import { bestVersion, isSound, soundKubernetes } from '@/lib/rules/better-versions';
import type { FactIndex } from '@/lib/rules/fact-index';
import { gapSentence } from '@/lib/rules/gaps';
import { gapsIn } from '@/lib/rules/judge-state';
import { apiserverClientName, type State } from '@/lib/rules/state';
import { affectsVerdict } from '@/lib/rules/verdict';
import { faultsIn, reasonSentence } from './reason';

/** Says that no bump of a distribution's own pins changes this client, and what does. */
export function apiserverSentence(index: FactIndex, state: State, client: string): string {
  const sound = !isSound(index, state, 'client', client) && soundKubernetes(index, state, client);
  const way =
    sound && sound.version ? `; Kubernetes ${sound.kubernetes} has client ${sound.version}` : '';
  return `${apiserverClientName(state, client)} is ${client}, and only another Kubernetes release changes it${way}.`;
}

/** Where a maintainer should move each pin that has a fault. */
export function bumpSentence(index: FactIndex, state: State, { findings }: Assessment): string {
  const faults = faultsIn(index, findings.filter(affectsVerdict));
  const own = faults.filter((fault) => !isOfApiserver(fault));
  const moves = own.flatMap(({ about, version }) => {
    const best = bestVersion(index, state, about, version);
    const isOneOfSeveral = own.filter((each) => each.about === about).length > 1;
    return best === version
      ? []
      : `the ${about}${isOneOfSeveral ? ` ${version}` : ''} to etcd ${best}`;
  });
  return sentences(
    moves.length > 0 && `Move ${listed(unique(moves))}.`,
    moves.length === 0 && own.length > 0 && 'No later etcd does better yet.',
    ...faults.filter(isOfApiserver).map(({ version }) => apiserverSentence(index, state, version)),
  );
}

/** Why pins have their verdict, and what was not checked. */
export const reasonWithGaps = (index: FactIndex, state: State, assessment: Assessment): string =>
  sentences(reasonSentence(index, state, assessment), gapSentence(gapsIn(index, state)));

/** The headline of pins that can still be changed. */
export const pinsSentence = (index: FactIndex, state: State, assessment: Assessment): string =>
  sentences(bumpSentence(index, state, assessment), reasonWithGaps(index, state, assessment));
