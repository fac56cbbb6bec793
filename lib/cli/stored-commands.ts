import type { Command } from 'commander';
import { matrixEndpoint } from '@/lib/answers/matrix/endpoint';
import { pullsEndpoint } from '@/lib/answers/pulls/endpoint';
import { releasesEndpoint } from '@/lib/answers/releases/endpoint';
import { backportsEndpoint } from '@/lib/answers/backports/endpoint';
import { upgradeEndpoint } from '@/lib/answers/upgrade/endpoint';
import { verdictEndpoint } from '@/lib/answers/verdict/endpoint';
import { renderAnswer } from '@/lib/api/ask';
import { enabledProjectIds, projectNamed } from '@/lib/config/config';
import { loadSettings, type Settings } from '@/lib/config/settings';
import { UserError } from '@/lib/domain/errors';
import { dayOf } from '@/lib/domain/wording';
import { toTerminal } from '@/lib/document/terminal';
import { frozenContext, momentOf } from '@/lib/answers/moment';
import { liveContext, quoted, SnapshotIndex, type ViewContext } from '@/lib/answers/context';
import { lastReadOf } from '@/lib/rules/age';
import { applyGate, type GateOptions } from './gate';
import { print, printJson } from './output';
import type { QUESTION_NAMES } from './precompiled';
import { readStored } from './snapshot-file';

const QUESTIONS = {
  releases: releasesEndpoint,
  matrix: matrixEndpoint,
  backports: backportsEndpoint,
  pulls: pullsEndpoint,
  upgrade: upgradeEndpoint,
  verdict: verdictEndpoint,
} satisfies Record<(typeof QUESTION_NAMES)[number], unknown>;

async function contextAt(settings: Settings, at: string | undefined): Promise<ViewContext> {
  const { snapshot, sources } = await readStored(settings, at);
  if (!snapshot) throw new UserError(`There is no snapshot ${quoted(at ?? '')}.`);
  const index = new SnapshotIndex(snapshot);
  if (at !== undefined) return frozenContext(index);
  const failing = sources.filter(({ state }) => state === 'failing').map(({ id }) => id);
  const projects = enabledProjectIds(settings.config);
  return liveContext(index, dayOf(new Date()), projects, failing, lastReadOf(snapshot, sources));
}

type Asked = GateOptions &
  Partial<Record<'format' | 'at' | 'project', string | undefined>> &
  Record<string, unknown>;

/** Prints what the API route of the command's name answers. Arguments and options are its query. */
export async function askCommand(...args: unknown[]): Promise<void> {
  const command = args.at(-1) as Command;
  const named = command.registeredArguments.map((each, at) => [each.name(), args[at]] as const);
  const asked: Asked = { ...command.opts(), ...Object.fromEntries(named) };
  const { format, at, project, failOn, accept, ...values } = asked;
  const settings = loadSettings(process.env);
  const { config, publicUrl, host, port } = settings;
  // A mistyped project is refused before the database is opened, which takes seconds.
  if (project !== undefined && at === undefined) projectNamed(config, project);
  const context = await contextAt(settings, at);

  const asker = {
    context,
    moment: momentOf(context),
    origin: publicUrl ?? `http://${host}:${port}`,
  };
  // A switch on the command line is `1` in a query.
  const given = Object.fromEntries(
    Object.entries(values).map(([name, value]) => [
      name,
      typeof value === 'string' ? value : value === true ? '1' : undefined,
    ]),
  );
  const answer = QUESTIONS[command.name() as keyof typeof QUESTIONS].answer(asker, {
    ...given,
    project: project ?? context.projects[0]?.id,
  });
  if (format === 'json') printJson(await answer.json());
  else if (format === 'markdown' || format === 'csv') print(await renderAnswer(answer, format));
  else if (answer.report) print(answer.text?.() ?? toTerminal(answer.report()));
  if (answer.objections) applyGate(context.index, answer.objections(), { failOn, accept });
}
