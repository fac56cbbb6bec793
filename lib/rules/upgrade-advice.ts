import { isOlder, isPrerelease, minorOf } from '@/lib/domain/version';
import { listed } from '@/lib/domain/wording';
import type { FactIndex } from './fact-index';
import { knownBadRanges, lowestClearPatch, rangeHolding } from './ranges';
import { isUnchecked, releasesFrom, stepOf, type Journey, type Step } from './upgrade-path';
import { upgradeRuleFindings } from './upgrade-step';
import { counts } from './verdict';

export interface Advice {
  /** Whether some pair of releases makes this step without a finding. */
  safe: boolean;
  /** The etcd version to install before the step, when no release brings it. */
  installFirst: string | null;
  text: string;
}

const isClear = (step: Step): boolean => !isUnchecked(step) && !step.findings.some(counts);

const brokenRules = (index: FactIndex, before: string, after: string): number =>
  upgradeRuleFindings(index, before, after).filter(counts).length;

/** The lowest etcd release from which the step breaks no rule, preferring one that is not known-bad. */
function steppingStone(index: FactIndex, before: string, after: string): string | null {
  const bad = knownBadRanges(index.advisories, 'server');
  const stones = index.etcdReleases
    .map(({ version }) => version)
    .filter(
      (version) =>
        !isPrerelease(version) &&
        isOlder(before, version) &&
        isOlder(minorOf(version), minorOf(after)),
    )
    .filter((version) => brokenRules(index, version, after) === 0);
  return stones.find((version) => !rangeHolding(version, bad)) ?? stones[0] ?? null;
}

function clearAdvice(journey: Journey, asked: Step, safest: Step): string {
  const first = safest.from === asked.from ? '' : `Move to ${safest.from.ref} first. `;
  if (safest.to === asked.to)
    return `${first}${first ? 'From there, no' : 'No'} upgrade rule stands in the way of ${safest.to.ref}.`;
  const later = releasesFrom(journey.index, asked.to);
  const lastUnsafe = later.findLastIndex(
    (release) => !isClear(stepOf(journey, safest.from, release)),
  );
  const earliest = later[lastUnsafe + 1];
  return `${first}Go to ${earliest ? `${earliest.ref} or later` : safest.to.ref}, not ${asked.to.ref}.`;
}

function ruleAdvice(
  journey: Journey,
  { from, to, before, after }: Step,
): Omit<Advice, 'safe'> | null {
  const { index, ownEtcd } = journey;
  if (before === null || after === null || brokenRules(index, before, after) === 0) return null;
  const installFirst = steppingStone(index, before, after);
  const remedy = installFirst
    ? `Install etcd ${installFirst} or a later ${minorOf(installFirst)} patch first.`
    : 'No etcd release in the data avoids this.';
  const hasSafeStart = (index.line(from.project, from.line)?.stable ?? []).some((release) => {
    const start = stepOf(journey, release, to).before;
    return start !== null && brokenRules(index, start, after) === 0;
  });
  const scope = hasSafeStart ? `No ${from.line} release on this path` : `No ${from.line} release`;
  const problem =
    before === ownEtcd
      ? `Your etcd, ${before}, is not a safe start`
      : `${scope} is safe to upgrade from: the best, ${from.ref}, pins ${before}`;
  return { installFirst, text: `${problem}, and ${to.ref} brings ${after}. ${remedy}` };
}

function arrivalAdvice(
  { index, ownEtcd }: Journey,
  { to, before, after, findings }: Step,
): string[] {
  const has = (about: string): boolean =>
    findings.some((each) => each.about === about && each.id !== 'external-minimum');
  const client = findings.find(({ about }) => about === 'client')?.version;
  const clear = after && lowestClearPatch(after, knownBadRanges(index.advisories, 'server'));
  const bad = [has('server') && `server ${after ?? ''}`, client && `client ${client}`].filter(
    (part) => typeof part === 'string',
  );
  const remedy = clear
    ? `Run etcd ${clear} or later in place of that server.`
    : `No ${minorOf(after ?? '0')} patch is free of known-bad advisories.`;
  const subject =
    after === ownEtcd
      ? `With your etcd, ${to.ref} runs`
      : `No ${to.line} release on this path is safe: the best, ${to.ref}, has`;
  return [
    bad.length > 0 && `${subject} the known-bad ${listed(bad)}.`,
    has('server') && remedy,
    Boolean(client) && 'The client is compiled in, so a newer server does not fix it.',
    findings.some(({ id }) => id === 'external-minimum') &&
      'As an external etcd, yours must first be raised to the minimum.',
    findings.some(({ id }) => id === 'pin-lowered') &&
      `No ${to.line} release on this path avoids a lower pin. Keep etcd at ${before ?? ''} through the step.`,
  ].filter((sentence) => typeof sentence === 'string');
}

/** What to do about one step, given the same step of the safest path. */
export function adviseOn(journey: Journey, asked: Step, safest: Step): Advice {
  if (isClear(safest))
    return { safe: true, installFirst: null, text: clearAdvice(journey, asked, safest) };
  if (safest.before === null || safest.after === null) {
    return {
      safe: false,
      installFirst: null,
      text: 'A server pin could not be read, so this step cannot be checked.',
    };
  }
  const rule = ruleAdvice(journey, safest);
  const gap = isUnchecked(safest) ? [`The client of ${safest.to.ref} could not be read.`] : [];
  const text = [...(rule ? [rule.text] : []), ...arrivalAdvice(journey, safest), ...gap].join(' ');
  return { safe: false, installFirst: rule?.installFirst ?? null, text };
}
