import type { ReactNode } from 'react';
import type { Matrix } from '@/lib/answers/matrix/matrix';
import { ArchitectureHeaders, SystemHeaders } from './platform-header';

const heading = (className: string, name: string, hint?: string): ReactNode => (
  <th rowSpan={2} scope="col" className={className}>
    {name}
    {hint && <span className="reason"> {hint}</span>}
  </th>
);

/** No filter changes it, so the server alone draws it. */
export const MatrixHeader = ({ project, shownPlatforms: columns }: Matrix): ReactNode => (
  <>
    <caption className="hidden">
      {`The etcd, the verdict and the next step of each ${project.name} release line`}
    </caption>
    <thead>
      <tr>
        {heading('release', 'Line and newest release')}
        {project.clientIsApiserver
          ? heading('client', 'etcd client')
          : heading('client own', 'Its own etcd client')}
        {heading('server', 'etcd server')}
        {heading('skew', 'Server vs. client')}
        {columns.length > 0 ? (
          <SystemHeaders columns={columns} lead="Image runs on " />
        ) : (
          heading('centred edged unread', 'Image platforms')
        )}
        {heading('edged judged', 'Verdict')}
        {heading('next', 'Next step')}
        {heading('patches', 'Patches', 'taller is worse')}
      </tr>
      {columns.length > 0 && (
        <tr>
          <ArchitectureHeaders columns={columns} />
        </tr>
      )}
    </thead>
  </>
);
