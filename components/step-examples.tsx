import type { ReactNode } from 'react';
import { Empty, Separated } from '@/components/layout-parts';
import { Link } from '@/components/link';
import { currentRequest } from '@/lib/answers/request-context';
import type { Project } from '@/lib/domain/facts';
import { exampleSteps } from '@/lib/answers/upgrade/choices';

export function StepExamples({
  project,
  pathOf,
}: {
  project: Project;
  pathOf: (project: string, from: string, to: string) => string;
}): ReactNode {
  const links = exampleSteps(currentRequest().context, project).map(({ from, to }) => (
    <Link key={to} to={pathOf(project.id, from, to)} className="mono">
      {from} → {to}
    </Link>
  ));
  return (
    <Empty>
      {links.length > 0 ? (
        <>
          Name two above, or start from <Separated items={links} />.
        </>
      ) : (
        `There are not yet two lines of ${project.name} in the data.`
      )}
    </Empty>
  );
}
