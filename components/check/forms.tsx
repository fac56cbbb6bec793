import type { ReactNode } from 'react';
import { Checkbox, Field, QueryForm } from '@/components/form';
import type { ScannedCluster } from '@/lib/answers/scan/scan';

interface Props {
  query: URLSearchParams;
}

/** What neither a version nor most output says. The page has one form, so each is asked once. */
const SetupFields = ({ query, unsaid = 'not sure' }: Props & { unsaid?: string }): ReactNode => (
  <>
    <label>
      etcd is installed by
      <select name="installer" defaultValue={query.get('installer') ?? ''}>
        <option value="">{unsaid}</option>
        <option value="kubeadm">kubeadm</option>
        <option value="external">me (kubeadm’s external etcd)</option>
        <option value="other">a distribution</option>
      </select>
    </label>
    <Checkbox name="etcdAuth" label="etcd’s own auth (users and roles) is on" />
  </>
);

export const VersionsForm = ({ query }: Props): ReactNode => (
  <QueryForm to="/check">
    <Field name="server" label="etcd server" placeholder="3.5.21-0" opensCheck />
    <Field name="client" label="etcd client" placeholder="v3.5.16" />
    <Field name="kubernetes" label="Kubernetes" placeholder="v1.33.4" />
    <SetupFields query={query} />
    <Checkbox name="upstreamApiserver" label="kube-apiserver is Kubernetes’ own build" />
    <button className="primary">Check</button>
  </QueryForm>
);

/** What holds if the reader names no installer. */
function installerSeen(clusters: readonly ScannedCluster[]): string {
  if (clusters.every(({ installer }) => installer === null)) return 'not sure';
  return clusters.every(({ installer }) => installer === 'kubeadm')
    ? 'kubeadm (detected)'
    : 'as detected';
}

/** Asks about the same clusters again, with what their output could not say. */
export const ClustersForm = ({
  query,
  clusters,
}: Props & { clusters: readonly ScannedCluster[] }): ReactNode => (
  <QueryForm to="/check">
    <input type="hidden" name="clusters" value={query.get('clusters') ?? ''} />
    <Field
      name="members"
      label="Number of members"
      placeholder={
        clusters.some(({ members }) => members.length > 0) ? 'as listed above' : 'not sure'
      }
    />
    <SetupFields query={query} unsaid={installerSeen(query.get('installer') ? [] : clusters)} />
    <button>Check again</button>
  </QueryForm>
);
