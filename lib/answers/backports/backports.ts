import { unique } from '@/lib/domain/collections';
import { UserError } from '@/lib/domain/errors';
import { entriesText } from '@/lib/domain/kubeadm-map';
import { paths } from '@/lib/domain/links';
import { serverVersion } from '@/lib/domain/pins';
import { isOlder, minorOf } from '@/lib/domain/version';
import { sentences } from '@/lib/domain/wording';
import {
  advisoryGoal,
  entriesFor,
  isInGoal,
  lacksEntry,
  orderWarnings,
  pinnedVersions,
  refWithMap,
  standingOf,
  versionGoal,
  type Goal,
  type PlannedLine,
  type Standing,
} from '@/lib/rules/backport';
import { advisoryLabel } from '@/lib/rules/checks/advisories';
import type { Line } from '@/lib/rules/fact-index';
import { pullsOn } from '@/lib/rules/pulls/warnings';
import { lowestClearPatch } from '@/lib/rules/ranges';
import { apiserverSentence } from '@/lib/answers/shared/pin-sentences';
import { stateOf } from '@/lib/rules/state';
import { isDormant, isMaintained, supportState } from '@/lib/rules/support';
import { countsAgainst, isKnownBad } from '@/lib/rules/verdict';
import { fixableFindings, fixableGoals, movesOn } from '@/lib/answers/shared/goals';
import { linesIn } from '@/lib/answers/arguments/release';
import { advisoryIn } from '@/lib/answers/advisories/lookup';
import { releasedEtcdIn } from '@/lib/answers/arguments/etcd-version';
import { projectIn, type ViewContext } from '@/lib/answers/context';
import { listingOf } from '@/lib/answers/pulls/listing';
import { supportOf, unknownSince } from '@/lib/answers/shared/support';
import { bumpPlanOf } from './bump-plan';
import { inFlightOf } from './in-flight';
import { summaryOf } from './summary';
import type { BackportsQuery, BackportLine, Backports } from './schema';

/** What was asked for. With no advisory or version, it is everything that a patch can fix. */
interface Aim extends Pick<Backports, 'advisory' | 'etcd' | 'subject'> {
  goalsOf(line: Line, isOver: boolean): Goal[];
}

function aimOf(context: ViewContext, query: BackportsQuery): Aim {
  if (query.advisory !== undefined && query.etcd !== undefined)
    throw new UserError('Give an advisory or an etcd version, not both.');
  if (query.advisory !== undefined) {
    const advisory = advisoryIn(context.index, query.advisory);
    const { id, ranges } = advisory;
    if (ranges.length === 0)
      throw new UserError(
        `${id} limits the size of an upgrade step; no etcd patch clears it.`,
        'bad-request',
        [{ label: id, path: paths.advisory(id) }],
      );
    return {
      advisory: id,
      etcd: null,
      subject: advisoryLabel(advisory),
      // An ended line is judged by its own server alone, as on the advisory's page.
      goalsOf: (_, isOver) => [
        { ...advisoryGoal(advisory), ...(!isOver && { entries: 'installed' }) },
      ],
    };
  }
  if (query.etcd === undefined)
    return {
      advisory: null,
      etcd: null,
      subject: 'the etcd fixes that each line lacks',
      goalsOf: (line) => fixableGoals(context, line),
    };

  const { version } = releasedEtcdIn(context.index, query.etcd, 'etcd');
  const goal = versionGoal(version);
  // The client is bumped apart from the image, so it moves only if that clears a finding.
  const clientMustMove = (line: Line): boolean =>
    fixableFindings(context, line).some(
      ({ about, fixedIn }) =>
        about === 'client' &&
        fixedIn !== null &&
        minorOf(fixedIn) === minorOf(version) &&
        !isOlder(version, fixedIn),
    );
  return {
    advisory: null,
    etcd: version,
    subject: `etcd ${version}`,
    goalsOf: (line) => [
      { ...goal, entries: 'all' },
      ...(clientMustMove(line) ? [{ ...goal, role: 'client' as const }] : []),
    ],
  };
}

/** Warns of each etcd minor on the line that no patch can fix. */
function unfixableWarnings({ newest }: Line, goal: Goal): string[] {
  const stuck = pinnedVersions(newest, goal).flatMap((version) =>
    version && lowestClearPatch(version, goal.ranges) === null ? minorOf(version) : [],
  );
  return unique(stuck).map(
    (minor) =>
      `No etcd ${minor} release has the fix, and a release branch stays on its etcd minor.`,
  );
}

/** "Merged" must not read as "ready to release" when the branch is known-bad for another reason. */
function badBranchWarning({ index }: ViewContext, { branch }: Line): string[] {
  const bad = branch && index.assessment(branch).findings.find(isKnownBad);
  return bad ? [`${branch.ref} has this fix, but is known-bad: ${bad.label}.`] : [];
}

/** Says which of the line's affected clients come with Kubernetes, since no plan here moves those. */
function apiserverNote({ index }: ViewContext, { line, goal }: Entry): string {
  if (goal.role !== 'client') return '';
  const state = stateOf(index, line.newest);
  const clients = unique(state.apiserverClients.flatMap(({ version }) => version ?? []));
  return sentences(
    ...clients
      .filter((client) => isInGoal(client, goal))
      .map((client) => apiserverSentence(index, state, client)),
  );
}

/** Why a line has no plan, where its state and warnings do not already say so. */
function reasonFor(context: ViewContext, aim: Aim, entry: Entry): string | null {
  const { line, standing, goal, moves, picked, dormant } = entry;
  const { state, current, target } = standing;
  const mapped = refWithMap(context.index, line, goal);
  const inMap = entriesFor(mapped, goal).filter(({ version }) => version === current);
  if (inMap.length > 0)
    return `It is on etcd ${minorOf(serverVersion(line.newest) ?? '0')} itself, and has ${current ?? ''} in ${entriesText(inMap.flatMap(({ kubernetes }) => kubernetes))}.`;
  if (picked) return null;
  const inherited = apiserverNote(context, entry);
  if (inherited && moves.length === 0) return inherited;
  if (dormant && state === 'needed')
    return 'It gets no more releases, so it is planned for only if you name it.';
  if (state === 'needed' && target !== null && moves.length === 0)
    return `The etcd on ${line.branch?.ref ?? line.name} could not be read, or no patch fixes it.`;
  if (state === 'unknown' && mapped !== line.newest)
    return `${mapped.ref} needs no bump. Whether ${line.newest.ref} has the fix is not known, as its kubeadm’s list of etcd versions was not read.`;
  if (state === 'unknown' && lacksEntry(context.index, line.newest, goal))
    return `Its kubeadm may install that etcd minor for an older Kubernetes. To find out, run "etcd-skew ingest", or "etcd-skew bump" in a checkout.`;
  if (state !== 'released' && state !== 'not-affected') return null;
  const { findings } = context.index.assessment(line.newest);
  if (goal === NOTHING_TO_FIX) {
    const labels = unique(findings.filter(countsAgainst).map(({ label }) => label));
    return labels.length > 0 ? `No patch bump clears what it has: ${labels.join('; ')}.` : null;
  }
  const isOnMinor = (version: string | null): boolean =>
    aim.etcd === null || minorOf(version ?? '0.0') === minorOf(aim.etcd);
  const bad = findings.find(isKnownBad);
  const reason = sentences(
    current === null
      ? `It pins no etcd ${goal.role} of its own.`
      : !pinnedVersions(line.newest, goal).some(isOnMinor) &&
          `It is on etcd ${minorOf(current)}, and a release branch stays on its etcd minor.`,
    // A tick must not read as "this line is fine" when it is not.
    bad && `It is known-bad for another reason: ${bad.label}.`,
  );
  return reason || null;
}

const NOTHING_TO_FIX: Goal = { role: 'server', ranges: [] };

interface Entry extends PlannedLine {
  goal: Goal;
  dormant: boolean;
}

function entryFor(context: ViewContext, aim: Aim, line: Line, chosen: readonly string[]): Entry {
  const { index, day } = context;
  const hasEnded = supportState(index, line, day) === 'ended';
  const goals = aim.goalsOf(line, hasEnded && !chosen.includes(line.name));
  const standingFor = (each: Goal): Standing => {
    // A line that is proposed is expected to get a release, even past its end of life.
    const ifAlive = standingOf(index, line, each, false);
    const isMerged = ifAlive.state === 'merged' && chosen.includes(line.name);
    return hasEnded && !isMerged ? standingOf(index, line, each, true) : ifAlive;
  };
  // A line is not merged while its branch has the server's fix and lacks the client's.
  const unmet = goals.find((each) => standingFor(each).state === 'needed');
  const [first = NOTHING_TO_FIX] = goals;
  const goal = unmet && standingFor(first).state === 'merged' ? unmet : first;
  const standing = standingFor(goal);
  const moves = movesOn(context, line, goals);
  const dormant = isDormant(index, line);
  const isWanted =
    chosen.length > 0
      ? chosen.includes(line.name) && ['needed', 'ended'].includes(standing.state)
      : standing.state === 'needed' && !dormant;
  return { line, goal, standing, moves, dormant, picked: isWanted && moves.length > 0 };
}

export function backportsView(context: ViewContext, query: BackportsQuery): Backports {
  const { index, day } = context;
  const project = projectIn(context, query.project);
  const aim = aimOf(context, query);
  const all = index.lines(project.id);
  const chosen = linesIn(
    'lines',
    query.lines,
    all.map(({ name }) => name),
  );
  const isShown = (line: Line): boolean =>
    (aim.advisory ?? aim.etcd) !== null ||
    chosen.includes(line.name) ||
    pullsOn(index, project.id, line.name).length > 0 ||
    isMaintained(index, line, day);

  const entries = all
    .filter(isShown)
    .toReversed()
    .map((line) => entryFor(context, aim, line, chosen));
  const order = orderWarnings(entries.filter(({ dormant, picked }) => picked || !dormant));

  const pullRequest = query.pr === undefined ? null : Number(query.pr.replace('#', ''));
  const lines = entries.map((entry): BackportLine => {
    const { line, goal, standing, moves, dormant, picked } = entry;
    const { current, state } = standing;
    const isChosen = chosen.includes(line.name);
    const isWork = isChosen || (state === 'needed' && !dormant);
    const lacksFix = state === 'needed' || state === 'ended';
    const move = moves.find(({ role }) => role === goal.role);
    const inFlight = inFlightOf(context, project, entry, entries);
    return {
      ...inFlight,
      line: line.name,
      ref: line.newest.ref,
      ...standing,
      recommended: (lacksFix ? move?.to : null) ?? null,
      newest: current && (index.newerPatches(current).at(-1)?.version ?? current),
      support: supportOf(context, line),
      dormant,
      picked,
      reason: reasonFor(context, aim, entry),
      warnings: [
        ...(isWork ? unfixableWarnings(line, goal) : []),
        ...(isChosen && (state === 'released' || state === 'not-affected')
          ? [`${line.name} was proposed, but this bump would not change it.`]
          : []),
        ...(state === 'merged' ? badBranchWarning(context, line) : []),
        ...(isChosen &&
        state === 'unknown' &&
        supportState(index, line, day) === 'ended' &&
        refWithMap(index, line, goal) === line.newest
          ? [`${line.name} was proposed, but it is not known what it needs.`]
          : []),
        ...(order.get(line.name) ?? []),
        ...inFlight.warnings,
      ],
      plan: picked ? bumpPlanOf(context, project, line, moves, pullRequest) : null,
    };
  });
  const { advisory, etcd, subject } = aim;
  const behind = unknownSince(context, project);
  const headline = summaryOf(
    project.name,
    lines,
    entries.find(({ standing }) => standing.notBundled)?.goal.role ?? 'client',
    behind || index.stale
      ? 'the data shows no line that needs a bump'
      : 'no current line needs a bump',
  );
  const summary = sentences(headline, behind);
  const listing = listingOf(context, project.repository);
  return { project: project.id, advisory, etcd, subject, summary, headline, listing, lines };
}
