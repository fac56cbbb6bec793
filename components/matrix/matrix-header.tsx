import type { ReactNode } from 'react';
import type { Matrix } from '@/lib/answers/matrix/matrix';
import { ArchitectureHeaders, SystemHeaders } from './platform-header';

const heading = (className: string, name: string): ReactNode => (
  <th rowSpan={2} scope="col" className={className}>
    {name}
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
        {heading('release', 'Release')}
        {heading('client', project.clientIsApiserver ? 'Client' : 'Own client')}
        {heading('server', 'Server')}
        {heading('skew', 'Skew')}
        {columns.length > 0 ? (
          <SystemHeaders columns={columns} />
        ) : (
          heading('centred edged unread', 'Platforms')
        )}
        {heading('edged judged', 'Verdict')}
        {heading('next', 'Next step')}
        {heading('patches', 'Patches')}
      </tr>
      {columns.length > 0 && (
        <tr>
          <ArchitectureHeaders columns={columns} />
        </tr>
      )}
    </thead>
  </>
);
