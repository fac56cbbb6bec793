import { isOlder, minorOf } from '@/lib/domain/version';
import { finding, type Check } from '@/lib/rules/check';
import type { Gap } from '@/lib/rules/gaps';
import { versionsRun, type State } from '@/lib/rules/state';

/** kubeadm's minimum applies only to an etcd that it does not manage. */
const mayBeExternal = (state: State): string[] =>
  state.installer === 'kubeadm' ? [] : versionsRun(state);

export const externalMinimum: Check = (state) => {
  const { name, minimum } = state.kubeadm ?? {};
  if (!name || !minimum) return [];
  const applies = state.installer === 'external';
  const condition = applies ? '' : ' This matters only if kubeadm uses it as an external etcd.';
  return mayBeExternal(state)
    .filter((version) => isOlder(version, minimum))
    .map((version) =>
      finding({
        id: 'external-minimum',
        level: applies ? 'known-bad' : 'caution',
        about: 'server',
        label: `below kubeadm's minimum, ${minimum}`,
        message: `kubeadm ${name} refuses an external etcd older than ${minimum} (MinExternalEtcdVersion, which kubeadm init checks); yours is ${version}.${condition}`,
        version,
        fixedIn: minorOf(minimum) === minorOf(version) ? minimum : null,
      }),
    );
};

export const minimumGaps = (state: State): Gap[] =>
  state.kubeadm?.minimum === null && mayBeExternal(state).length > 0
    ? [{ kind: 'minimum', subject: state.kubeadm.name, decides: state.installer === 'external' }]
    : [];
