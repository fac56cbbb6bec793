import { versionPhrase } from '@/lib/answers/shared/phrases';
import { code, link, type ReportBody } from '@/lib/document/report';
import { LEVEL_LABELS, NOT_BUNDLED } from '@/lib/domain/wording';
import { describeStanding, startsText, type AdvisoryView } from './advisory';

export function advisoryReport({ advisory, scope, projects, steps }: AdvisoryView): ReportBody {
  const { title, level, summary, appliesTo, references } = advisory;
  const lead = [
    [
      `${LEVEL_LABELS[level]}, for the ${appliesTo}: ${scope}. ${summary} `,
      link('Source', references[0] ?? ''),
    ],
  ];
  if (appliesTo === 'upgrade') {
    const rows = steps.map((step) => ({
      id: `${step.project.id} ${step.from} ${step.to}`,
      cells: [
        [step.project.name],
        [startsText(step)],
        [code(step.to)],
        [`${step.before} → ${step.after}`],
      ],
    }));
    return { title, lead, columns: ['Project', 'From', 'Straight to', 'etcd'], rows, notes: [] };
  }
  const rows = projects.flatMap(({ project, lines }) =>
    lines
      .filter(({ state }) => state !== 'not-affected')
      .map((line) => ({
        id: `${project.name} ${line.line}`,
        cells: [
          [`${project.name} ${line.line}`],
          [code(line.ref)],
          [line.notBundled ? NOT_BUNDLED : versionPhrase(line.current)],
          [describeStanding(line)],
        ],
      })),
  );
  return {
    title,
    lead,
    columns: ['Line', 'Newest release', 'etcd', 'State'],
    rows,
    notes: [['Lines that were never affected are left out.']],
  };
}
