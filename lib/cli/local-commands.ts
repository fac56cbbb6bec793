import { loadConfig, projectNamed } from '@/lib/config/config';
import { UserError } from '@/lib/domain/errors';
import type { Finding } from '@/lib/domain/finding';
import { DEFAULT_PROJECT } from '@/lib/domain/links';
import type { Release } from '@/lib/domain/release';
import { counted, shortCommit } from '@/lib/domain/wording';
import { baseSettings, type BaseSettings } from '@/lib/cli/local/base-settings';
import { bumpRemarks } from '@/lib/cli/local/bump-remarks';
import { openCheckout, resolveCommit } from '@/lib/cli/local/checkout';
import { checkChange, type CheckOptions } from '@/lib/cli/local/check';
import { uncommittedEdits } from '@/lib/cli/local/unread-edits';
import { inspectRef, referenceFacts, type LocalTarget } from '@/lib/cli/local/workspace';
import { forkSuffix } from '@/lib/rules/bump';
import { FactIndex } from '@/lib/rules/fact-index';
import { blockingFindings, objectionsTo } from '@/lib/rules/gate';
import { judgeRelease } from '@/lib/rules/judge';
import { judgeState } from '@/lib/rules/judge-state';
import { stateOf, withServer } from '@/lib/rules/state';
import { affectsVerdict } from '@/lib/rules/verdict';
import { alteredSentence, checkReport, type AlteredSetting } from '@/lib/cli/local/check-document';
import { toMarkdown } from '@/lib/document/markdown';
import { worthTelling } from '@/lib/answers/shared/phrases';
import { inspectionReport } from '@/lib/answers/release/document';
import type { Report } from '@/lib/document/report';
import { toTerminal } from '@/lib/document/terminal';
import { etcdSpellingIn } from '@/lib/answers/arguments/etcd-version';
import { pinsSentence } from '@/lib/answers/shared/pin-sentences';
import {
  releaseObject,
  releaseObjectSchema,
  type ReleaseObject,
} from '@/lib/answers/shared/release-object';
import { annotation, findingAnnotation, type Severity } from './annotations';
import { applyGate, type GateOptions } from './gate';
import { pullRequestHead, reportToGitHub } from './github-actions';
import { print, printJson, say } from './output';

interface TargetOptions {
  project?: string;
  line?: string;
}
export type InspectOptions = TargetOptions &
  GateOptions & { ref: string; base?: string; format: string };
export type CheckCommandOptions = TargetOptions & CheckOptions & { format: string };
export type BumpOptions = TargetOptions & { to: string } & Record<
    'write' | 'unlisted' | 'minimum',
    boolean
  >;

function targetOf(
  directory: string,
  { project = DEFAULT_PROJECT, line }: TargetOptions,
  config = loadConfig(process.env),
): LocalTarget {
  for (const warning of config.warnings) say(`warning: ${warning}`);
  return { directory, config, line, project: projectNamed(config, project) };
}

/** As `targetOf`, with the settings that the base gives a change. */
async function targetOfChange(
  directory: string,
  options: TargetOptions & { base: string; head: string },
): Promise<LocalTarget & BaseSettings> {
  const checkout = await openCheckout(directory);
  const base = await resolveCommit(checkout.repository, options.base);
  const head = await resolveCommit(checkout.repository, options.head);
  const project = options.project ?? DEFAULT_PROJECT;
  const settings = await baseSettings(checkout, { base, head }, project, process.env);
  return { ...settings, ...targetOf(checkout.root, options, settings.config) };
}

/** The pins where GitHub shows them, if that is in another commit than the one that was read. */
async function shownPins(
  target: LocalTarget,
  format: string,
  { commit, line }: Release,
): Promise<Release | undefined> {
  const ref = format === 'github' ? pullRequestHead(commit) : null;
  // A checkout of one commit lacks it, and then the merge's own lines must do.
  return ref === null ? undefined : inspectRef({ ...target, line }, ref).catch(() => undefined);
}

const alteredAnnotation = (setting: AlteredSetting): string =>
  annotation('warning', 'The change alters its gate', alteredSentence(setting), setting);

const judged = (
  index: FactIndex,
  { project }: LocalTarget,
  release: Release,
  previous?: Release,
): ReleaseObject =>
  releaseObjectSchema.parse(
    releaseObject(index, project, release, judgeRelease(index, release, previous)),
  );

function printAs(format: string, json: unknown, report: Report, annotations: string[]): void {
  if (format === 'json') printJson(json);
  else if (format === 'github') reportToGitHub(report, annotations);
  else print((format === 'markdown' ? toMarkdown : toTerminal)(report));
}

export async function inspectCommand(directory: string, options: InspectOptions): Promise<void> {
  const { base, ref } = options;
  const change =
    base === undefined ? null : await targetOfChange(directory, { ...options, base, head: ref });
  const target = change ?? targetOf(directory, options);
  const altered = change?.altered ?? [];
  const read = await inspectRef(target, ref, base);
  const index = new FactIndex(referenceFacts(target.config, target.project, change?.catalogue));
  const release = judged(index, target, read);
  const name = `${target.project.name} ${release.ref} (line ${release.line})`;
  const objections = objectionsTo([release]);
  const { failOn = 'known-bad', accept = [] } = options;
  const blocking = blockingFindings(index, objections, failOn, accept);
  const shown = await shownPins(target, options.format, read);
  const annotations = [
    ...release.findings
      .filter(affectsVerdict)
      .map((each) =>
        findingAnnotation(blocking.includes(each) ? 'error' : 'warning', each, read, { shown }),
      ),
    ...altered.map(alteredAnnotation),
  ];
  const body = inspectionReport(name, release, pinsSentence(index, stateOf(index, read), release));
  const report = {
    ...body,
    notes: [...body.notes, ...altered.map((each) => [alteredSentence(each)])],
    provenance: `Read at commit ${shortCommit(release.commit ?? '')}. Any image facts are bundled, not from a registry.`,
    permalink: null,
  };
  printAs(options.format, release, report, annotations);
  if (options.format === 'json')
    for (const each of altered) say(`warning: ${alteredSentence(each)}`);
  const edits = await uncommittedEdits(target, ref, read);
  for (const each of edits) say(`warning: ${each}`);
  applyGate(index, { ...objections, isUnknown: objections.isUnknown || edits.length > 0 }, options);
}

export async function checkCommand(directory: string, options: CheckCommandOptions): Promise<void> {
  const target = await targetOfChange(directory, options);
  const { index, exitCode, ...result } = await checkChange(target, options);
  const [base, head] = [
    judged(index, target, result.base),
    judged(index, target, result.head, result.base),
  ];
  const outcome = { ...result, base, head };
  const shown = await shownPins(target, options.format, result.head);
  const annotate = (severity: Severity, findings: readonly Finding[]): string[] =>
    findings.map((each) => findingAnnotation(severity, each, head, { base, shown }));
  const notes = worthTelling(result.introduced).filter((each) => !affectsVerdict(each));
  const annotations = [
    ...annotate('error', result.introduced.filter(affectsVerdict)),
    ...result.first.map((step) => annotation('warning', 'Do first', step.what, step)),
    ...result.altered.map(alteredAnnotation),
    ...annotate('warning', result.notReviewed),
    ...annotate('notice', [...notes, ...result.accepted]),
    ...result.couldNotCheck.map((reason) =>
      annotation(exitCode === 2 ? 'error' : 'warning', 'Could not check', reason),
    ),
  ];
  printAs(options.format, outcome, checkReport(outcome, exitCode), annotations);
  if (exitCode === 2) say(`etcd-skew: could not check: ${result.couldNotCheck.join('; ')}`);
  process.exitCode = exitCode;
}

export async function bumpCommand(directory: string, options: BumpOptions): Promise<void> {
  const target = targetOf(directory, options);
  const index = new FactIndex(referenceFacts(target.config, target.project));
  const to = etcdSpellingIn(index, options.to, '--to');
  if (!options.unlisted && !index.etcdRelease(to.version)) {
    throw new UserError(
      `--to: the data has no etcd release ${to.version}. If it is newer than the data, add --unlisted.`,
    );
  }
  if (!/^-\d+$/.test(to.suffix) && !forkSuffix(to)) to.suffix = '';

  const { planBump, toPatch, writeBump } = await import('@/lib/cli/local/bump');
  const bump = await planBump(target, to, options);
  if (options.write) writeBump(bump);
  else print(toPatch(bump.changes));

  const files = counted(bump.changes.length, 'file');
  say(
    bump.changes.length === 0
      ? bump.byHand.length > 0 || bump.unmoved.length > 0
        ? 'no file can be changed for you'
        : `every ${bump.isInMapOnly ? 'entry on that etcd minor' : 'server pin'} is at ${to.version} already`
      : options.write
        ? `changed ${files}`
        : `${files} would change; add --write to apply`,
  );
  for (const remark of bumpRemarks(index, bump, to.version)) say(remark);
  const after = stateOf(index, bump.after);
  const state = { ...withServer(after, to.version), client: undefined };
  const judgement = judgeState(index, state);
  if (judgement.verdict === 'known-bad') say(`warning: ${pinsSentence(index, state, judgement)}`);
  for (const { site, version } of bump.unmoved)
    say(`not moved: users get etcd ${version ?? ''} (${site}) until the work by hand is done`);
  if (bump.unmoved.length > 0) process.exitCode = 1;
}
