import { indexBy, unique } from '@/lib/domain/collections';
import { releaseKey } from '@/lib/domain/fact-keys';
import type { FeedEvent, JudgedFacts } from '@/lib/domain/facts';
import type { Judgement } from '@/lib/domain/finding';
import { clientPin, clientVersion, serverPin, serverVersion } from '@/lib/domain/pins';
import type { Pin, Release } from '@/lib/domain/release';
import { compareTags } from '@/lib/domain/release-tag';
import { storedMove } from '@/lib/domain/stored-codes';
import { isOlder } from '@/lib/domain/version';
import { daysBetween, listed, VERDICT_LABELS } from '@/lib/domain/wording';
import { FactIndex, membersOf, type Line } from './fact-index';
import { pullEvents } from './pulls/events';
import { movesOf } from './pulls/moves';
import { findingsNewIn } from './verdict';

/** When a project is first read, only releases this recent are news. */
const NEWS_DAYS = 90;

type Happening = Pick<FeedEvent, 'kind' | 'title' | 'summary'>;

interface Judged {
  release: Release;
  judgement: Judgement;
}

function judgedReleases(
  index: FactIndex<JudgedFacts>,
): (release: Release | undefined) => Judged | undefined {
  const judgements = indexBy(index.facts.judgements, releaseKey);
  return (release) => {
    const judgement = release && judgements.get(releaseKey(release));
    return judgement && { release, judgement };
  };
}

const pinText = (pin: Pin | undefined): string => (pin ? (pin.raw ?? 'unknown') : 'none');

/** Such as `Verdict: Known bad (watch progress).` */
function verdictSentence({ verdict, findings }: Judgement): string {
  const worst = findings.find(({ level }) => level === verdict);
  return `Verdict: ${VERDICT_LABELS[verdict]}${worst ? ` (${worst.label})` : ''}.`;
}

function pinChanges(name: string, before: Release, { release, judgement }: Judged): Happening[] {
  const moves = [
    { role: 'client', from: clientPin(before), to: clientPin(release) },
    { role: 'server', from: serverPin(before), to: serverPin(release) },
    // These add the servers for other Kubernetes minors.
    ...movesOf({ before, after: release }),
  ];
  const changes = unique(
    moves.flatMap(({ role, from, to }) =>
      pinText(from) === pinText(to) ? [] : `${role} ${storedMove(pinText(from), pinText(to))}`,
    ),
  );
  if (changes.length === 0) return [];
  return [
    {
      kind: 'pin-changed',
      title: `${name}: etcd ${listed(changes)} (${VERDICT_LABELS[judgement.verdict]})`,
      summary: `On ${name}, the etcd pin changed: ${listed(changes)}. ${verdictSentence(judgement)}`,
    },
  ];
}

/** For what turns known-bad with no new etcd and no new advisory, such as by a new Kubernetes. */
function turnedBad(name: string, { judgement }: Judged, was: Judged): Happening[] {
  if (judgement.verdict !== 'known-bad' || was.judgement.verdict === 'known-bad') return [];
  const { label = '', message = '' } = judgement.findings[0] ?? {};
  return [{ kind: 'turned-bad', title: `${name} is now known-bad: ${label}`, summary: message }];
}

function findingEvents(
  name: string,
  now: Judged,
  was: Judged | undefined,
  index: FactIndex,
): Happening[] {
  const added = findingsNewIn(now.judgement.findings, was?.judgement.findings ?? []);
  const lost = added.filter(({ id }) => id === 'platform-lost');
  const isUnchanged =
    was &&
    [serverVersion, clientVersion].every((of) => of(was.release) === of(now.release)) &&
    was.release.kubernetes.join() === now.release.kubernetes.join();
  const bad = isUnchanged
    ? added.filter(({ id, level }) => level === 'known-bad' && index.advisory(id))
    : [];
  const turned =
    was?.judgement.verdict === 'known-bad' ? 'has a new known-bad advisory' : 'is now known-bad';
  return [
    ...lost.map(({ label, message }): Happening => ({
      kind: 'platform-lost',
      title: `${name} ${label}`,
      summary: message,
    })),
    ...bad.map(({ id, label, message }): Happening => ({
      kind: 'turned-bad',
      title: `${name} ${turned}: ${label}`,
      summary: `Its pins did not change; the advisory ${id} now covers them. ${message}`,
    })),
  ];
}

function isNews(release: Release, before: FactIndex, day: string): boolean {
  const knownLines = before.lines(release.project).filter(({ tags }) => tags.length > 0);
  const newestLine = knownLines.at(-1);
  if (!newestLine) return release.date !== null && daysBetween(release.date, day) <= NEWS_DAYS;
  const newestTag = knownLines.find(({ name }) => name === release.line)?.tags.at(-1);
  return newestTag
    ? compareTags(newestTag.ref, release.ref) < 0
    : isOlder(newestLine.name, release.line);
}

function releaseEvent(name: string, { release, judgement }: Judged): Happening {
  const [server, client] = [serverVersion(release), clientVersion(release)];
  const pins = `server ${server ?? 'unknown'}${client ? ` and client ${client}` : ''}`;
  return {
    kind: 'release',
    title: `${name} came out with etcd ${server ?? 'unknown'} (${VERDICT_LABELS[judgement.verdict]})`,
    summary: `${name} pins etcd ${pins}. ${verdictSentence(judgement)}`,
  };
}

/** What a subscriber would want to hear of the step from one snapshot to the next. */
export function eventsBetween(previous: JudgedFacts, next: JudgedFacts, day: string): FeedEvent[] {
  const [before, after] = [new FactIndex(previous), new FactIndex(next)];
  const [judgedBefore, judgedAfter] = [judgedReleases(before), judgedReleases(after)];

  const eventsOf = (projectName: string, line: Line, release: Release): Happening[] => {
    const name = `${projectName} ${release.ref}`;
    const now = judgedAfter(release);
    const was = judgedBefore(before.release(release.project, release.ref));
    if (!now) return [];
    if (!was) {
      const isNew = release.kind === 'tag' && isNews(release, before, day);
      return isNew ? [releaseEvent(name, now), ...findingEvents(name, now, undefined, after)] : [];
    }
    // When an advisory turns a run of patches known-bad, only the last of them gets an entry.
    const following = line.stable[line.stable.indexOf(release) + 1];
    const endsStretch =
      release === line.newest ||
      release.kind === 'branch' ||
      (line.stable.includes(release) &&
        (!following || [serverVersion, clientVersion].some((of) => of(following) !== of(release))));
    const found = findingEvents(name, now, was, after).filter(
      ({ kind }) => kind !== 'turned-bad' || endsStretch,
    );
    // What a source shows and the bundled data lacked is no change.
    if (was.release.origin !== 'ingest') return found;
    const told = [...pinChanges(name, was.release, now), ...found];
    const isTold = told.some(({ kind }) => kind !== 'platform-lost');
    const isTip = release === line.newest || release === line.branch;
    return isTip && !isTold ? [...turnedBad(name, now, was), ...told] : told;
  };

  const ofReleases = after.projects.flatMap((project) =>
    after
      .lines(project.id)
      .toReversed()
      .flatMap((line) =>
        membersOf(line)
          .toReversed()
          .flatMap((release) =>
            eventsOf(project.name, line, release).map((event) => ({
              ...event,
              project: project.id,
              line: line.name,
              ref: release.ref,
            })),
          ),
      ),
  );
  return [...ofReleases, ...pullEvents(before, after)];
}
