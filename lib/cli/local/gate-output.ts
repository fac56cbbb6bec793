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
  annotation('warning', 'The change alters its gate', alteredSentence(setting), setting);

export const judged = (
  index: FactIndex,
  { project }: LocalTarget,
  release: Release,
  previous?: Release,
): ReleaseObject =>
  releaseObjectSchema.parse(
    releaseObject(index, project, release, judgeRelease(index, release, previous)),
  );

export function printAs(
  format: string,
  json: unknown,
  report: Report,
  annotations: string[],
): void {
  if (format === 'json') printJson(json);
  else if (format === 'github') reportToGitHub(report, annotations);
  else print((format === 'markdown' ? toMarkdown : toTerminal)(report));
}
