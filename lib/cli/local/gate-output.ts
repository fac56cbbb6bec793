import type { Facts } from '@/lib/domain/facts';
import { permalinker } from '@/lib/answers/sharing';
import { paths } from '@/lib/domain/links';
import { serverVersion } from '@/lib/domain/pins';
import type { Release } from '@/lib/domain/release';
import { inspectRef, type LocalTarget } from './workspace';
import { FactIndex } from '@/lib/rules/fact-index';
import { judgeRelease } from '@/lib/rules/judge';
import { alteredSentence, type AlteredSetting } from './check-document';
import { toMarkdown } from '@/lib/document/markdown';
import type { Report } from '@/lib/document/report';
import { toTerminal } from '@/lib/document/terminal';
import {
  releaseObject,
  releaseObjectSchema,
  type ReleaseObject,
} from '@/lib/answers/shared/release-object';
import { annotation } from '@/lib/cli/annotations';
import { pullRequestHead, reportToGitHub } from '@/lib/cli/github-actions';
import { print, printJson } from '@/lib/cli/output';
import { dataAgeOf, withCaution, type Dated } from '@/lib/answers/data-age';
import { dayOf, sentences } from '@/lib/domain/wording';
import { lastReadText, staleFinding, withAge, type LastRead } from '@/lib/rules/age';

/** The pins where GitHub shows them, if that is in another commit than the one that was read. */
export async function shownPins(
  target: LocalTarget,
  format: string,
  { commit, line }: Release,
): Promise<Release | undefined> {
  const ref = format === 'github' ? pullRequestHead(commit) : null;
  // A checkout of one commit lacks it, and then the merge's own lines must do.
  return ref === null ? undefined : inspectRef({ ...target, line }, ref).catch(() => undefined);
}

export const alteredAnnotation = (setting: AlteredSetting): string =>
  annotation(
    'warning',
    'The change edits the settings of this check',
    alteredSentence(setting),
    setting,
  );

const IN_ACTION = 'Set the Action\'s "site" input to a published site or a server.';

/** The facts as they stand today. */
export function datedToday(
  { facts, lastRead }: { facts: Facts; lastRead: LastRead },
  format = 'text',
): Dated {
  const stale = staleFinding(
    lastRead,
    dayOf(new Date()),
    format === 'github' ? IN_ACTION : undefined,
  );
  return { index: new FactIndex(facts, stale), lastRead };
}

export const judged = (
  index: FactIndex,
  { project }: LocalTarget,
  release: Release,
  previous?: Release,
): ReleaseObject =>
  releaseObjectSchema.parse(
    releaseObject(index, project, release, withAge(index, judgeRelease(index, release, previous))),
  );

/** With a site, the page there of the etcd that was judged, as it stood. */
export function permalinkFor({ newer }: LocalTarget, judged: Release): string | null {
  if (!newer?.site) return null;
  const version = serverVersion(judged);
  const hasPage = version !== null && newer.context.index.etcdRelease(version);
  return permalinker(newer.site)(hasPage ? paths.etcd(version) : '/advisories');
}

/** Every format says how old the data is. If it is stale, the caller's annotations say that. */
export function printAs(
  format: string,
  dated: Dated,
  json: object,
  report: Report,
  annotations: string[],
): void {
  const age = `${lastReadText(dated.lastRead)}.`;
  const { index } = dated;
  const provenance = withCaution(index, sentences(report.provenance, !index.stale && age));
  const signed = { ...report, provenance };
  if (format === 'json') printJson({ dataAge: dataAgeOf(dated), ...json });
  else if (format === 'github')
    reportToGitHub(signed, [
      ...annotations,
      index.stale
        ? ''
        : annotation(dated.lastRead.whyCopy ? 'warning' : 'notice', 'Age of the data', age),
    ]);
  else print((format === 'markdown' ? toMarkdown : toTerminal)(signed));
}

/** It is about no line of any file. */
export const staleAnnotations = (index: FactIndex, stops: string | null): string[] =>
  index.stale
    ? [
        annotation(
          stops ? 'error' : 'warning',
          'Old data',
          stops ?? `${index.stale.message} (${index.stale.id})`,
        ),
      ]
    : [];
