import { isDeepStrictEqual } from 'node:util';
import { locate } from '@/lib/config/locations';
import { FACT_KEYS, mergeByKey } from '@/lib/domain/fact-keys';
import type { Facts } from '@/lib/domain/facts';
import { DEFAULT_PROJECT } from '@/lib/domain/links';
import { GITHUB_API, isOnGitHub, PROMOTER, type Pull } from '@/lib/domain/pull';
import { counted } from '@/lib/domain/wording';
import type { RunContext } from '@/lib/ingest/context';
import type { ProjectInputs } from '@/lib/ingest/read-project';
import { withChanges } from '@/lib/ingest/read-references';
import type { ProjectDefinition } from '@/lib/projects/extract/definition';
import { FactIndex } from '@/lib/rules/fact-index';
import { judgePull } from '@/lib/rules/pulls/judge-pull';
import { movedPins } from '@/lib/rules/pulls/moves';
import type { GitHub, OpenPull } from '@/lib/sources/github/github';
import { candidatesIn, SCOPE } from './candidates';
import { readBumps } from './read-bumps';
import { readPromoted, readProposed } from './read-promotions';

/** A pull request that was pushed to stays as it is stored, unless something that is shown changed. */
function carriedOver(facts: Facts, pulls: readonly Pull[]): Pull[] {
  let index: FactIndex | undefined;
  const shown = (pull: Pull): unknown => ({
    ...pull,
    title: null,
    before: movedPins(pull).map(({ site, from, to }) => [site, from?.raw, to?.raw, to?.problem]),
    after: judgePull((index ??= new FactIndex(facts)), pull),
  });
  return pulls.map((pull) => {
    const stored = facts.pulls.find((each) => FACT_KEYS.pulls(each) === FACT_KEYS.pulls(pull));
    const isSame =
      stored && (isDeepStrictEqual(stored, pull) || isDeepStrictEqual(shown(stored), shown(pull)));
    return isSame ? { ...stored, title: pull.title } : pull;
  });
}

/** Git shows a merge before a search does, and while the API is failing. */
const unmerged = ({ changes }: Facts, pulls: readonly Pull[]): Pull[] =>
  pulls.filter(
    ({ project, line, number }) =>
      !changes.some(
        (each) => each.pullRequest === number && each.project === project && each.line === line,
      ),
  );

/** Turns one repository's open pull requests into facts. */
type ReadList = (
  github: GitHub,
  open: readonly OpenPull[],
  facts: Facts,
) => Promise<Partial<Facts>>;

type List = [repository: string, read: ReadList];

/** Puts a repository's list into the facts, and notes the time if it is news. */
async function withList(
  { now }: RunContext,
  github: GitHub,
  facts: Facts,
  [repository, read]: List,
): Promise<Facts> {
  const stored = facts.pullLists.find((each) => each.repository === repository);
  // A pull request that promotes an image always names it.
  const isLarge = repository === PROMOTER.repository || Boolean(stored?.word);
  const { open, word } = await candidatesIn(github, repository, isLarge);
  const next = withChanges(facts, await read(github, open, facts));
  if (next === facts && stored?.word === word) return facts;
  const noted = [{ repository, word, changedAt: now.toISOString() }];
  return { ...next, pullLists: mergeByKey('pullLists', facts.pullLists, noted) };
}

const bumpsOf =
  (context: RunContext, project: ProjectDefinition, inputs: ProjectInputs): ReadList =>
  async (github, open, facts) => {
    const pulls = unmerged(facts, await readBumps(context, github, open, facts, project, inputs));
    context.log(
      `${GITHUB_API}: ${counted(pulls.length, 'bump')} among ${counted(open.length, 'open pull request')} of ${project.repository}`,
    );
    const others = facts.pulls.filter((pull) => pull.project !== project.id);
    return { pulls: mergeByKey('pulls', others, carriedOver(facts, pulls)) };
  };

const proposalsOf =
  (context: RunContext): ReadList =>
  async (_, open, facts) => {
    const promoted = facts.promotions.filter(({ pull }) => pull === null);
    return {
      promotions: mergeByKey('promotions', promoted, await readProposed(context, open, facts)),
    };
  };

async function withPromoted(context: RunContext, facts: Facts): Promise<Facts> {
  const promoted = await readPromoted(context);
  if (!promoted) return facts;
  const proposed = facts.promotions.filter(({ pull }) => pull !== null);
  return withChanges(facts, { promotions: mergeByKey('promotions', promoted, proposed) });
}

/** What a run leaves for the next, so that no list is starved by a rate limit. */
interface Turns {
  /** The repositories, with those that were missed first. */
  order: string[];
  pausedUntil: number;
}

/** Reads each list, starting where the last run was stopped. One that fails does not stop the others. */
async function inTurn(
  { memo }: RunContext,
  github: GitHub,
  lists: readonly List[],
  read: (list: List) => Promise<void>,
): Promise<void> {
  const last = (await memo.get(SCOPE, 'turns')) as Turns | undefined;
  github.pausedUntil = last?.pausedUntil ?? 0;
  const place = ([repository]: List): number => last?.order.indexOf(repository) ?? 0;
  const done: string[] = [];
  const failures = new Map<string, unknown>();
  for (const list of lists.toSorted((a, b) => place(a) - place(b)))
    await read(list).then(
      () => done.push(list[0]),
      (error: unknown) => failures.set(list[0], error),
    );
  const turns: Turns = { order: [...failures.keys(), ...done], pausedUntil: github.pausedUntil };
  await memo.set(SCOPE, new Map([['turns', turns]]));
  if (failures.size > 0) throw [...failures.values()][0];
}

/**
 * Brings the open pull requests and the promoter file up to date. A repository's list is replaced
 * whole or not at all, so a failure leaves the last known one in place.
 */
export async function readPulls(
  context: RunContext,
  stored: Facts,
  projects: ReadonlyMap<ProjectDefinition, ProjectInputs>,
): Promise<Facts> {
  const { config, sources } = context;
  if (!config.pullRequests)
    return withChanges(stored, { pulls: [], pullLists: [], promotions: [] });
  const promotes = [...projects.keys()].some(({ id }) => id === DEFAULT_PROJECT);
  let facts = withChanges(stored, { pulls: unmerged(stored, stored.pulls) });
  if (promotes) facts = await withPromoted(context, facts);

  const lists = [...projects]
    .filter(([{ repository }]) => isOnGitHub(repository))
    .map(([project, inputs]): List => [project.repository, bumpsOf(context, project, inputs)]);
  if (promotes) lists.push([PROMOTER.repository, proposalsOf(context)]);
  if (lists.length === 0) return facts;

  // Offline, a list from an earlier run must not pass for one that was read.
  const skipped = lists
    .map(([repository]) => repository)
    .filter((repository) => !locate(config, GITHUB_API) || !locate(config, repository));
  const pullLists = facts.pullLists.filter(({ repository }) => !skipped.includes(repository));
  facts = withChanges(facts, { pullLists });

  // A repository whose git is failing is no fault of the API, and its pages say so themselves.
  const due = lists.filter(([name]) => !skipped.includes(name) && !sources.failing.includes(name));
  await sources.github((github) =>
    inTurn(context, github, due, async (list) => {
      facts = await withList(context, github, facts, list);
    }),
  );
  return facts;
}
