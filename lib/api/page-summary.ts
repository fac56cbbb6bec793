import { UserError } from '@/lib/domain/errors';
import type { Project } from '@/lib/domain/facts';
import type { Verdict } from '@/lib/domain/finding';
import { paths, withQuery } from '@/lib/domain/links';
import { paramsIn, routeOf, type Params } from '@/lib/domain/routes';
import { VERDICT_LABELS } from '@/lib/domain/wording';
import { maintainedLines } from '@/lib/rules/support';
import { worstVerdict } from '@/lib/rules/verdict';
import { backportsQuerySchema } from '@/lib/answers/backports/schema';
import { backportsView } from '@/lib/answers/backports/backports';
import { compare, compareQuerySchema } from '@/lib/answers/compare/compare';
import { recordIn, vulnerabilityView } from '@/lib/answers/vulnerability/vulnerability';
import { headlineOf } from '@/lib/answers/matrix/headline';
import { imageIn } from '@/lib/answers/arguments/image';
import { ownVerdict, verdictQuerySchema } from '@/lib/answers/verdict/own-versions';
import { advisoryIn } from '@/lib/answers/advisories/lookup';
import { etcdVersionIn } from '@/lib/answers/arguments/etcd-version';
import { releaseIn } from '@/lib/answers/arguments/release';
import { serversText } from '@/lib/answers/shared/servers';
import { releaseHeadline } from '@/lib/answers/release/way-out';
import { parseQuery, isFlagOn } from '@/lib/answers/query';
import { clustersAsked, scanQuerySchema } from '@/lib/answers/scan/given';
import { scanView } from '@/lib/answers/scan/scan';
import { pullPage } from '@/lib/answers/pulls/pull-page';
import { projectAsked, projectIn, type ViewContext } from '@/lib/answers/context';
import { upgradeQuerySchema } from '@/lib/answers/upgrade/question';
import { upgradeView } from '@/lib/answers/upgrade/upgrade';

/** What a page says, in the few words of a tab's title and a link's preview. */
export interface PageSummary {
  title: string;
  description: string;
  verdict: Verdict | null;
  /** The page's own address, where other addresses show the same page. */
  path?: string;
}

export const PRODUCT =
  'Which etcd client, server and image platforms each Kubernetes release pins.';

const plain = (title: string, description = PRODUCT): PageSummary => ({
  title,
  description,
  verdict: null,
});

function matrixSummary(context: ViewContext, project: Project): PageSummary {
  const { index, day } = context;
  const verdicts = maintainedLines(index, project.id, day).map(
    ({ newest }) => index.assessment(newest).verdict,
  );
  return {
    title: `etcd in ${project.name}`,
    description: headlineOf(context, project),
    verdict: verdicts.length > 0 ? worstVerdict(verdicts) : null,
    path: paths.matrix(project.id),
  };
}

type Summarize = (context: ViewContext, params: Params, query: URLSearchParams) => PageSummary;

/** The routes whose title says what the page shows. Any other has the title in its route. */
const SUMMARIES: Readonly<Record<string, Summarize>> = {
  '/': (context, _, query) => matrixSummary(context, projectAsked(context, query)),
  '/[project]': (context, { project }) => matrixSummary(context, projectIn(context, project)),
  '/[project]/history': (context, { project }) =>
    plain(
      `${projectIn(context, project).name} history`,
      'Verdicts over time, and how long each etcd fix took to ship.',
    ),
  '/[project]/pull/[number]'(context, { project: id, number = '' }) {
    const { project, summary, open } = pullPage(context, projectIn(context, id), number);
    const title = `etcd in ${project.name} #${number}`;
    return { title, description: summary, verdict: open?.verdict ?? null };
  },
  '/[project]/[...ref]'(context, { project: id, ref = '' }) {
    const project = projectIn(context, id);
    const release = releaseIn(context.index, project, ref);
    const assessment = context.index.assessment(release);
    return {
      title: `${project.name} ${ref} pins etcd ${serversText(release)}`,
      description: releaseHeadline(context, release).sentence,
      verdict: assessment.verdict,
    };
  },
  '/advisories/[id]'({ index }, { id: name = '' }) {
    const { id, title, summary, level } = advisoryIn(index, name);
    return {
      title,
      description: summary,
      verdict: level === 'note' ? null : level,
      path: paths.advisory(id),
    };
  },
  '/etcd/[version]'(context, { version = '' }) {
    const server = etcdVersionIn(context.index, version, 'etcd');
    const { summary, verdict } = ownVerdict(context, { server, client: server });
    return { title: `etcd ${server}`, description: summary, verdict, path: paths.etcd(server) };
  },
  '/vulnerabilities/[id]'({ index }, { id = '' }) {
    const { record, name, kind, summary } = vulnerabilityView(index, recordIn(index, id));
    return {
      title: `${name} and etcd`,
      description: summary,
      verdict: kind === 'reported' ? 'caution' : null,
      path: paths.vulnerability(record.id),
    };
  },
  '/images/[...reference]'({ index }, { reference: name = '' }) {
    const { reference } = imageIn(index, name);
    return {
      ...plain(reference, 'Its digest, platforms and contents, and who pins it.'),
      path: paths.image(reference),
    };
  },
  '/check'(context, _, query) {
    if (query.get('clusters')?.trim()) {
      const asked = parseQuery(scanQuerySchema, query);
      const { summary, verdict } = scanView(
        context,
        clustersAsked(asked),
        isFlagOn(asked.etcdAuth),
      );
      return { title: 'What the clusters run', description: summary, verdict };
    }
    const { server, client, summary, verdict } = ownVerdict(
      context,
      parseQuery(verdictQuerySchema, query),
    );
    return { title: `etcd ${server ?? client ?? 'not given'}`, description: summary, verdict };
  },
  '/upgrade'(context, _, query) {
    const { from, to, summary, overall, rollback } = upgradeView(
      context,
      parseQuery(upgradeQuerySchema, query),
    );
    return {
      title: `${rollback ? 'Rollback' : 'Upgrade'} ${from} → ${to}`,
      description: summary,
      verdict: overall,
    };
  },
  '/compare'(context, _, query) {
    const { from, to, summary, verdict } = compare(context, parseQuery(compareQuerySchema, query));
    return {
      title: `${from.ref} → ${to.ref}`,
      description: summary,
      verdict,
    };
  },
  '/backports'(context, _, query) {
    const { subject, summary } = backportsView(context, parseQuery(backportsQuerySchema, query));
    return plain(`Backports: ${subject}`, summary);
  },
};

/** It needs only the page's address, so the preview image can be drawn without the page. */
export function pageSummary(context: ViewContext, { pathname, searchParams }: URL): PageSummary {
  const { path = '', title } = routeOf(pathname) ?? {};
  try {
    const summary = SUMMARIES[path]?.(context, paramsIn(path, pathname) ?? {}, searchParams);
    return summary ?? plain(title ?? 'Not found');
  } catch (error) {
    if (error instanceof UserError)
      return plain(title ?? (error.code === 'not-found' ? 'Not found' : 'Not understood'));
    throw error;
  }
}

/** The parameters that ask a question, so that each answer is a page of its own. Others only filter. */
const QUESTIONS: Readonly<Record<string, readonly string[]>> = {
  '/backports': Object.keys(backportsQuerySchema.shape),
  '/upgrade': Object.keys(upgradeQuerySchema.shape),
  '/compare': Object.keys(compareQuerySchema.shape),
  '/check': Object.keys({ ...verdictQuerySchema.shape, ...scanQuerySchema.shape }),
  '/etcd/[version]': ['since'],
  '/search': ['q'],
};

/** The one address of a page, without its filters or anything else that does not choose it. */
export function canonicalPath({ projects }: ViewContext, { pathname, searchParams }: URL): string {
  const { path = '', perProject } = routeOf(pathname) ?? {};
  const asked = Object.fromEntries(searchParams);
  return withQuery(pathname, {
    ...Object.fromEntries((QUESTIONS[path] ?? []).map((name) => [name, asked[name]?.trim()])),
    project: perProject && asked.project !== projects[0]?.id ? asked.project : null,
  });
}

export const fullTitle = ({ title, verdict }: PageSummary): string =>
  verdict ? `${title}: ${VERDICT_LABELS[verdict]}` : title;
