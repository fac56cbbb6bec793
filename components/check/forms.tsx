import type { ReactNode } from 'react';
import { Field, QueryForm } from '@/components/form';

export const InstallerField = ({ initial }: { initial: string | null }): ReactNode => (
  <label>
    etcd is installed by
    <select name="installer" defaultValue={initial ?? ''}>
      <option value="">not sure</option>
      <option value="kubeadm">kubeadm</option>
      <option value="external">me, apart from kubeadm</option>
      <option value="other">a distribution</option>
    </select>
  </label>
);

/** Asks about the same clusters again, with what their output could not say. */
export const SettleForm = ({ query }: { query: URLSearchParams }): ReactNode => (
  <QueryForm to="/check">
    {['clusters', 'etcdAuth'].map(
      (name) =>
        query.has(name) && (
          <input key={name} type="hidden" name={name} value={query.get(name) ?? ''} />
        ),
    )}
    <Field name="members" label="Number of members" placeholder="not sure" />
    <InstallerField initial={query.get('installer')} />
    <button>Check again</button>
  </QueryForm>
);
