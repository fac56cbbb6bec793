import { appendFileSync } from 'node:fs';
import { unique } from '@/lib/domain/collections';
import { toMarkdown } from '@/lib/document/markdown';
import type { Report } from '@/lib/document/report';
import { print } from './output';

/** `--format github`: annotations go to standard output, and the Markdown to the step's summary. */
export function reportToGitHub(report: Report, annotations: readonly string[]): void {
  const summary = process.env.GITHUB_STEP_SUMMARY;
  if (summary) appendFileSync(summary, `${toMarkdown(report)}\n`);
  print(unique(annotations).join(''));
}

/** A pull request's job gets its merge into the base, but annotations are shown on its own head. */
export function pullRequestHead(commit: string | null): string | null {
  const { GITHUB_EVENT_NAME: event, GITHUB_SHA: merge } = process.env;
  return event === 'pull_request' && commit === merge ? `${merge}^2` : null;
}
