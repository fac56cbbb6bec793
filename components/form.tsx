import type { ReactNode } from 'react';
import { currentRequest } from '@/lib/answers/request-context';
import type { Project } from '@/lib/domain/facts';
import { newestEtcdIn } from '@/lib/answers/arguments/etcd-version';
import { releaseChoices } from '@/lib/answers/upgrade/choices';
import { hrefOf } from './link';
import type { TextReading } from './read-text';
import { TextInput } from './text-input';

/** A GET form, so that every question has an address. In a frozen page it stays frozen. */
export function QueryForm({
  to,
  project,
  children,
  ...rest
}: {
  to: string;
  project?: Project;
  className?: string;
  role?: string;
  children: ReactNode;
}): ReactNode {
  // A browser drops the query of a form's action, so it goes into fields.
  const [action, query] = hrefOf(to).split('?');
  return (
    <form action={action} className="question" {...rest}>
      {project && <input type="hidden" name="project" value={project.id} />}
      {children}
      {[...new URLSearchParams(query)].map(([name, value]) => (
        <input key={name} type="hidden" name={name} value={value} />
      ))}
    </form>
  );
}

interface FieldProps {
  name: string;
  label: string;
  placeholder: string;
  list?: string;
  required?: boolean;
  /** A tool's output in it gets the Check page's answer. Elsewhere, only its versions are taken. */
  opensCheck?: boolean;
}

export const textReading = (): TextReading => ({
  newestEtcd: newestEtcdIn(currentRequest().context.index),
});

export const Field = ({ label, opensCheck, ...input }: FieldProps): ReactNode => (
  <label>
    {label}
    <TextInput
      {...input}
      defaultValue={currentRequest().url.searchParams.get(input.name) ?? ''}
      reading={{ ...textReading(), ...(opensCheck && { checkHref: hrefOf('/check') }) }}
    />
  </label>
);

export const Checkbox = ({ name, label }: Pick<FieldProps, 'name' | 'label'>): ReactNode => (
  <label className="filter">
    <input
      type="checkbox"
      name={name}
      value="1"
      defaultChecked={['1', 'true'].includes(currentRequest().url.searchParams.get(name) ?? '')}
    />
    {label}
  </label>
);

export const Choices = ({ id, values }: { id: string; values: readonly string[] }): ReactNode => (
  <datalist id={id}>
    {values.map((value) => (
      <option key={value} value={value} />
    ))}
  </datalist>
);

export const ReleaseChoices = ({ project }: { project: Project }): ReactNode => (
  <Choices id="releases" values={releaseChoices(currentRequest().context, project)} />
);
