import { table, type Blocks } from '@/lib/document/blocks';
import { joined, link, stacked, unknown, type Inline, type Span } from '@/lib/document/inline';
import { groupBy } from '@/lib/domain/collections';
import type { Project } from '@/lib/domain/facts';

export interface ProjectRow {
  project: Project;
  path: string;
  /** Its lines or releases. Those with the same label are named together. */
  items: { label: Span; name: Inline }[];
  /** What the data lacks of the project. */
  gap: string;
}

const statesCell = ({ items, gap }: ProjectRow): Inline =>
  stacked([
    ...[...groupBy(items, ({ label }) => JSON.stringify(label)).values()].map((group) => [
      group[0]?.label,
      ': ',
      joined(group.map(({ name }) => name)),
    ]),
    gap && unknown(gap),
  ]);

/** How one fault stands in every project, a row for each. */
export const projectTable = (label: string, rows: readonly ProjectRow[]): Blocks =>
  table(
    label,
    rows,
    [
      ['Project', ({ project, path }) => link(project.name, path)],
      [label, statesCell],
    ],
    { fitsPhone: true },
  );
