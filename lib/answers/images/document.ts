import { BASIS_LABELS, hasShell, shellBasis } from '@/lib/domain/images';
import { paths } from '@/lib/domain/links';
import { formatDay, LEVEL_LABELS, missingText, NOT_BUNDLED, sentences } from '@/lib/domain/wording';
import { describeStanding, startsText, type AdvisoryView } from '@/lib/answers/advisories/advisory';
import type { HistoryView } from '@/lib/answers/history/history';
import { AVAILABILITY_LABELS, type ImagesView, type ImageView } from './images';
import { forKubernetes, noPlatformsText } from '@/lib/answers/shared/servers';
import type { Overview } from '@/lib/answers/projects/overview';
import type { OwnVerdict } from '@/lib/answers/verdict/own-versions';
import {
  codeList,
  FINDING_COLUMNS,
  findingRow,
  shellText,
  verdictPhrase,
  versionPhrase,
  worthTelling,
} from '@/lib/answers/shared/phrases';
import { planRows } from '@/lib/answers/shared/plan/rows';
import { code, link, type Permalinker, type ReportBody } from '@/lib/document/report';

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

export function verdictReport(view: OwnVerdict, permalink: Permalinker): ReportBody {
  const given = (['server', 'client', 'kubernetes'] as const).flatMap((name) =>
    view[name] ? `${name === 'kubernetes' ? 'Kubernetes' : `etcd ${name}`} ${view[name]}` : [],
  );
  const rows = worthTelling(view.findings).map(findingRow);
  return {
    title: [
      ...given,
      ...view.members.slice(1).map((each) => `another member ${each ?? 'unknown'}`),
    ].join(', '),
    lead: [[verdictPhrase(view.verdict), `. ${view.summary}`]],
    plan: planRows(view.plan, permalink),
    columns: FINDING_COLUMNS,
    rows,
    notes: view.gaps.map((gap) => [gap]),
  };
}

export const historyReport = ({ project, delays }: HistoryView): ReportBody => ({
  title: `How long etcd fixes took to reach ${project.name} releases`,
  lead: [],
  columns: ['Line', 'etcd fix', 'Released in', 'Days'],
  rows: delays.map(({ line, fix, fixedOn, release, releasedOn, days }) => ({
    id: `${line} ${fix}`,
    cells: [
      [line],
      [code(fix), ` (${formatDay(fixedOn)})`],
      [code(release), ` (${formatDay(releasedOn)})`],
      [String(days)],
    ],
  })),
  notes: [],
});

export const overviewReport = (
  { projects, rows }: Overview,
  permalink: Permalinker,
): ReportBody => ({
  title: "etcd in each project's newest release, by Kubernetes minor",
  lead: [],
  columns: ['Kubernetes', ...projects.map(({ name }) => name)],
  rows: rows.map(({ minor, cells }) => ({
    id: minor,
    cells: [
      [minor],
      ...cells.map((cell, at) => {
        const { id = '', hasData } = projects[at] ?? {};
        return cell
          ? [
              code(cell.server, permalink(paths.release(id, cell.ref))),
              ' ',
              verdictPhrase(cell.verdict),
            ]
          : [hasData ? 'none' : 'no data'];
      }),
    ],
  })),
  notes: [],
});

export const candidatesReport = (
  name: string,
  { summary, own, candidates }: ImagesView,
): ReportBody => ({
  title: `etcd patches newer than ${name} pins`,
  lead: [
    [summary],
    ...own.flatMap(({ ref, kubernetes, image, state, origin }) =>
      image && state !== 'read'
        ? [
            [
              code(ref),
              ' ships ',
              code(image),
              `${forKubernetes(kubernetes)}: ${noPlatformsText(state, origin)}.`,
            ],
          ]
        : [],
    ),
  ],
  columns: ['etcd', 'Released', 'Image', 'State', 'For lines'],
  rows: candidates.map(({ version, date, image, availability, lines }) => ({
    id: image ?? version,
    cells: [
      [code(version)],
      [formatDay(date)],
      [image ? code(image) : 'not known'],
      [AVAILABILITY_LABELS[availability]],
      codeList(lines),
    ],
  })),
  notes: [],
});

export function imageReport({ image, findings, twins }: ImageView): ReportBody {
  const notRead = missingText(image.origin, 'not read');
  const shell =
    hasShell(image) === null
      ? missingText(image.origin, 'not inspected')
      : sentences(shellText(hasShell(image)), shellBasis(image));
  return {
    title: image.reference,
    lead: [
      image.state === 'missing'
        ? ['The registry answered 404.']
        : ['Digest: ', image.digest ? code(image.digest) : notRead, `. Shell: ${shell}.`],
      ...(twins.length > 0 ? [['The same images as ', ...codeList(twins), '.']] : []),
    ],
    columns: ['Platform', 'Its config says', 'Digest'],
    rows: (image.platforms ?? []).map(({ platform, configPlatform, digest }, at) => ({
      id: `${platform} ${at}`,
      cells: [
        [code(platform)],
        [configPlatform ? code(configPlatform) : notRead],
        [digest ? code(digest) : notRead],
      ],
    })),
    notes: [
      ...findings.map(({ message }) => [message]),
      [
        image.basis
          ? `The platforms come from ${BASIS_LABELS[image.basis]}.`
          : `Platforms: ${notRead}.`,
      ],
    ],
  };
}
