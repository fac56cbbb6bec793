import { LABELS, type Pull } from '@/lib/domain/pull';
import type { PinChange } from '@/lib/domain/release';
import { kubernetesRelease } from './contexts';

/** An open pull request that moves a Kubernetes branch's server, with every label that it needs. */
export function kubernetesPull(number: number, line: string, from: string, to: string): Pull {
  const branch = `release-${line}`;
  const treeWith = (server: string): Pull['before'] => {
    const { commit, kubernetes, pins } = kubernetesRelease(branch, `${server}-0`, {
      client: '3.6.14',
    });
    return { commit, kubernetes, pins, goMod: null };
  };
  return {
    ...{ project: 'kubernetes', number, title: 'Bump etcd', branch, line, isDraft: false },
    labels: [LABELS.reviewed, LABELS.approved, LABELS.pickApproved],
    before: treeWith(from),
    after: treeWith(to),
  };
}

/** A commit that moved the server of Kubernetes 1.34. Its position is also its pull request's number. */
export const serverChange = (
  position: number,
  from: string,
  to: string,
  rest: Partial<PinChange> = {},
): PinChange => ({
  ...{ project: 'kubernetes', line: '1.34', role: 'server', position, date: '2025-08-01' },
  ...{ commit: String(position).padStart(40, '0'), pullRequest: position, cherryPickOf: null },
  ...{ fromRaw: `${from}-0`, fromVersion: from, toRaw: `${to}-0`, toVersion: to },
  firstRelease: null,
  ...rest,
});
