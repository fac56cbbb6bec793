import { isPresent, unique } from '@/lib/domain/collections';
import { minorRefusing } from '@/lib/domain/etcd-flags';
import { isOfApiserver } from '@/lib/domain/stored-codes';
import type { Finding } from '@/lib/domain/finding';
import { isOlder, minorOf } from '@/lib/domain/version';
import { bestVersion, isAboutVersion, soundKubernetes } from '@/lib/rules/better-versions';
import type { FactIndex } from '@/lib/rules/fact-index';
import { judgeState } from '@/lib/rules/judge-state';
import type { State } from '@/lib/rules/state';
import { affectsVerdict, isKnownBad } from '@/lib/rules/verdict';

/** Something to check or change that is neither the release nor the etcd server. */
export type Preparation =
  | { kind: 'condition'; note: Finding }
  | { kind: 'image'; losses: Finding[]; etcd: string | null }
  | { kind: 'flags'; flags: string[]; minor: string }
  | { kind: 'client'; from: string; to: string }
  | { kind: 'apiserver'; client: string; kubernetes: string };

/** What a move asks for first: its rules that only the user can rule out, and what its image loses. */
export function preparationsFor(
  index: FactIndex,
  findings: readonly Finding[],
  etcd: string | null,
): Preparation[] {
  const notes = findings.filter(
    (each) =>
      each.about === 'upgrade' && !affectsVerdict(each) && !index.advisory(each.id)?.needsEtcdAuth,
  );
  const losses = findings.filter(({ id }) => id === 'platform-lost' || id === 'shell-lost');
  return [
    ...notes.map((note) => ({ kind: 'condition', note }) as const),
    ...(losses.length > 0 ? [{ kind: 'image', losses, etcd } as const] : []),
  ];
}

/** The flags that members were seen with and that etcd refuses from after one version up to another. */
export function flagsToDrop({ servers }: State, after: string, upTo: string): Preparation[] {
  const flags = unique(servers.flatMap((server) => server.flags ?? [])).filter((flag) => {
    const refuser = minorRefusing(flag);
    return refuser !== null && isOlder(minorOf(after), refuser) && !isOlder(minorOf(upTo), refuser);
  });
  return flags.length > 0 ? [{ kind: 'flags', flags, minor: minorOf(upTo) }] : [];
}

/** A client is compiled in, so it takes a new build, or for kube-apiserver's another Kubernetes release. */
export function clientChanges(index: FactIndex, state: State): Preparation[] {
  const faults = judgeState(index, state).findings.filter(
    (each) => each.about === 'client' && affectsVerdict(each) && isAboutVersion(index, each),
  );
  const { client } = state;
  const better =
    client &&
    faults.some((each) => !isOfApiserver(each)) &&
    bestVersion(index, state, 'client', client);
  const inApiserver = faults.find((each) => isOfApiserver(each) && isKnownBad(each))?.version;
  const sound = inApiserver && soundKubernetes(index, state, inApiserver);
  return [
    client && better && better !== client
      ? ({ kind: 'client', from: client, to: better } as const)
      : null,
    inApiserver && sound
      ? ({ kind: 'apiserver', client: inApiserver, kubernetes: sound.kubernetes } as const)
      : null,
  ].filter(isPresent);
}
