import type { ReactNode } from 'react';
import type { Matrix } from '@/lib/answers/matrix/matrix';
import { INFERRED_MARK, isInferred } from './cells';
import { ArchitectureHeaders, Hints, SystemHeaders } from './platform-header';

const heading = (className: string, name: string, ...hints: string[]): ReactNode => (
  <th rowSpan={2} scope="col" className={className}>
    {name}
    <Hints hints={hints} />
  </th>
);

/** No filter changes it, so the server alone draws it. */
export const MatrixHeader = ({ project, bases, shownPlatforms: columns }: Matrix): ReactNode => (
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
          <SystemHeaders
            columns={columns}
            lead="Image runs on "
            hints={[
              '(lost: dropped within the line)',
              ...(bases.some(isInferred) ? [`(${INFERRED_MARK} row’s ticks are inferred)`] : []),
            ]}
          />
        ) : (
          heading('centred edged unread', 'Image platforms')
        )}
        {heading('edged judged', 'Verdict', 'Caution: worth a fix', 'Known bad: do not run')}
        {heading('next', 'Next step')}
        {heading('patches', 'Releases', 'a bar each, taller is worse')}
      </tr>
      {columns.length > 0 && (
        <tr>
          <ArchitectureHeaders columns={columns} />
        </tr>
      )}
    </thead>
  </>
);
