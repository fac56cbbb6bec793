import type { Command } from 'commander';
import { matrixEndpoint } from '@/lib/answers/matrix/endpoint';
import { pullsEndpoint } from '@/lib/answers/pulls/endpoint';
import { releasesEndpoint } from '@/lib/answers/releases/endpoint';
import { backportsEndpoint } from '@/lib/answers/backports/endpoint';
import { upgradeEndpoint } from '@/lib/answers/upgrade/endpoint';
import { verdictEndpoint } from '@/lib/answers/verdict/endpoint';
import { renderAnswer } from '@/lib/api/ask';
import { enabledProjectIds, loadConfig, projectNamed } from '@/lib/config/config';
import { loadSettings } from '@/lib/config/settings';
import { UserError } from '@/lib/domain/errors';
import { toTerminal } from '@/lib/document/terminal';
import { frozenContext, momentOf } from '@/lib/answers/moment';
import { SnapshotIndex } from '@/lib/answers/context';
import type { Asker } from '@/lib/answers/sharing';
import { dayOf } from '@/lib/domain/wording';
import { staleFinding } from '@/lib/rules/age';
import { applyGate, type GateOptions } from './gate';
import { print, printJson } from './output';
import type { QUESTION_NAMES } from './precompiled';
import { contextToday, readStored } from './snapshot-file';

const QUESTIONS = {
  releases: releasesEndpoint,
  matrix: matrixEndpoint,
  backports: backportsEndpoint,
  pulls: pullsEndpoint,
  upgrade: upgradeEndpoint,
  verdict: verdictEndpoint,
} satisfies Record<(typeof QUESTION_NAMES)[number], unknown>;

type Whence = Partial<Record<'at' | 'project' | 'site', string | undefined>>;

/** Answers come from the site, if one is named, and otherwise from the database. */
async function askerFor({ at, project, site }: Whence): Promise<Asker> {
  if (site?.trim()) {
    if (at !== undefined)
      throw new UserError('--at reads the database, and cannot go with --site or ETCD_SKEW_SITE.');
    return (await import('./site')).readSite(site, loadConfig(process.env));
  }
  const settings = loadSettings(process.env);
  const { config, publicUrl, host, port } = settings;
  // A mistyped project is refused before the database is opened, which takes seconds.
  if (project !== undefined && at === undefined) projectNamed(config, project);
  const { snapshot, sources } = await readStored(settings, at);
  const index = new SnapshotIndex(snapshot);
  const context =
    at === undefined
      ? contextToday(index, sources, enabledProjectIds(config))
      : frozenContext(index);
  return { context, moment: momentOf(context), origin: publicUrl ?? `http://${host}:${port}` };
}

type Asked = GateOptions & Whence & { format?: string } & Record<string, unknown>;

/** Prints what the API route of the command's name answers. Arguments and options are its query. */
export async function askCommand(...args: unknown[]): Promise<void> {
  const command = args.at(-1) as Command;
  const named = command.registeredArguments.map((each, at) => [each.name(), args[at]] as const);
  const asked: Asked = { ...command.opts(), ...Object.fromEntries(named) };
  const { format, at, project, site, failOn, accept, ...values } = asked;
  const asker = await askerFor({ at, project, site });
  const { context } = asker;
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
  if (!answer.objections) return;
  // A named snapshot answers as it did, but a gate is always about today.
  const gated =
    at === undefined
      ? context.index
      : context.index.aged(staleFinding(context.lastRead, dayOf(new Date()), 'Leave out --at.'));
  applyGate(gated, answer.objections(), { failOn, accept });
}
