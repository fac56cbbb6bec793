import { bumpsOf } from '@/lib/answers/shared/bump-contents';
import { costSentence, LOWER_BOUND, moduleLine } from '@/lib/answers/shared/client-cost';
import { code, joined, outside, strong, type Inline } from '@/lib/document/inline';
import { markdownLine } from '@/lib/document/markdown';
import type { Signature } from '@/lib/document/report';
import { phraseOf } from '@/lib/document/shorten';
import type { Advisory } from '@/lib/domain/advisory';
import { unique, uniqueBy } from '@/lib/domain/collections';
import { explainsUnknown, type Finding } from '@/lib/domain/finding';
import { entriesText, MINIMUM_RAISED } from '@/lib/domain/kubeadm-map';
import { changelogUrl, DEFAULT_PROJECT } from '@/lib/domain/links';
import { isOlder } from '@/lib/domain/version';
import { counted, formatDay, listed, sentences } from '@/lib/domain/wording';
import { SITE_BROKEN } from '@/lib/rules/broken-sites';
import { advisoryLabel } from '@/lib/rules/checks/advisories';
import { clientCost, type ClientCost } from '@/lib/rules/client/cost';
import type { FactIndex } from '@/lib/rules/fact-index';
import { nameGaps } from '@/lib/rules/gaps';
import { judgeEdit, type Edit } from '@/lib/rules/judge-edit';
import { judgeState } from '@/lib/rules/judge-state';
import { stateOf, stateOfVersions } from '@/lib/rules/state';
import { affectsVerdict } from '@/lib/rules/verdict';
import { eligibilityOf, groundOf } from '@/lib/answers/backports/eligibility';
import { formOf } from './forms';
import { conditionsOf, type Condition } from './merge-first';
import { movesIn, roleOf, type Move, type Proposal } from './moves';

export interface PullRequestText {
  title: string;
  body: string;
  /** What its author must still add. */
  toAdd: string;
}

/** The most findings that one list names, so that a reviewer reads it. */
const MOST_FINDINGS = 5;

const line = (...text: Inline[]): string => markdownLine(phraseOf(text, (path) => path));

const bullets = (items: readonly Inline[]): string =>
  items
    .filter(Boolean)
    .map((item) => `- ${line(item)}`)
    .join('\n');

const firstOf = (items: readonly Inline[], most = MOST_FINDINGS): Inline[] =>
  items.length > most + 1
    ? [...items.slice(0, most), `and ${items.length - most} more`]
    : [...items];

const targetsOf = (moves: readonly Move[], of: Move['of']): string[] =>
  unique(moves.filter((move) => move.of === of).map(({ to }) => to));

const isDowngrade = (moves: readonly Move[]): boolean =>
  moves.every(({ from, to }) => from !== null && isOlder(to, from));

function subjectOf(moves: readonly Move[]): string {
  const to = (of: Move['of']): string => listed(targetsOf(moves, of).map((each) => `v${each}`));
  if (to('server')) return `etcd to ${to('server')}`;
  return to('entry')
    ? `etcd to ${to('entry')} in kubeadm's map`
    : `the etcd client to ${to('client')}`;
}

function whatOf(index: FactIndex, moves: readonly Move[]): string {
  const way = ({ from, to }: Move): string => `${from ? `from ${from} ` : ''}to ${to}`;
  const ways = (of: Move['of']): string => listed(moves.filter((move) => move.of === of).map(way));
  const [server, client] = [ways('server'), ways('client')];
  const each = [
    server && `the etcd server ${server === client ? 'and client ' : ''}${server}`,
    ...moves.flatMap((move) =>
      move.of === 'entry' ? `etcd in ${entriesText(move.kubernetes)} ${way(move)}` : [],
    ),
    client !== server && client && `the etcd client ${client}`,
  ].filter((text) => typeof text === 'string' && text !== '');
  const versions = unique(moves.map(({ to }) => to));
  const releases = versions.map((version): Inline => {
    const date = index.etcdRelease(version)?.date;
    if (!date) return `. The data has no etcd release ${version}`;
    const lead = versions.length > 1 ? `. etcd ${version} was` : ',';
    const changelog = outside('changelog', changelogUrl(version, date));
    return [`${lead} released on ${formatDay(date)} (`, changelog, ')'];
  });
  return line(
    `${isDowngrade(moves) ? 'Downgrades' : 'Updates'} ${each.join(', and ')}`,
    releases,
    '.',
  );
}

const advisoryLink = (advisory: Advisory): Inline =>
  outside(advisoryLabel(advisory), advisory.references[0]);

function clearedItem(advisory: Advisory): Inline {
  const { title, condition } = advisory;
  const isNamed = advisoryLabel(advisory) !== title;
  return [
    advisoryLink(advisory),
    isNamed && `: ${title}`,
    '.',
    condition && ` Condition: ${condition}`,
  ];
}

const advisoriesIn = (index: FactIndex, findings: readonly Finding[]): Advisory[] =>
  unique(findings.flatMap(({ id }) => index.advisory(id) ?? []));

const cveOf = ({ id, aliases }: Advisory): string | undefined =>
  [id, ...aliases].find((name) => /^CVE-\d+-\d+$/.test(name));

function clearsOf(index: FactIndex, resolved: readonly Finding[]): string {
  const faults = advisoriesIn(index, resolved.filter(affectsVerdict));
  const others = resolved.filter((each) => affectsVerdict(each) && !index.advisory(each.id));
  const items = [...faults.map(clearedItem), ...unique(others.map(({ label }) => `${label}.`))];
  const all = advisoriesIn(index, resolved);
  if (items.length === 0 && all.length === 0) return "It clears no fault in etcd-skew's catalogue.";
  // A scanner reports a CVE however little it matters here, so none goes unnamed.
  const shown = items.length > MOST_FINDINGS + 1 ? faults.slice(0, MOST_FINDINGS) : faults;
  const rest = all.filter((each) => !shown.includes(each));
  const cves = rest.filter(cveOf).map((each) => outside(cveOf(each) ?? '', each.references[0]));
  const lesser = rest.filter((each) => !faults.includes(each) && !cveOf(each)).length;
  return `It clears:\n\n${bullets([
    ...firstOf(items),
    cves.length > 0 && [items.length > 0 && 'Also ', joined(cves), '.'],
    lesser > 0 && `${counted(lesser, 'lesser fault')} with no CVE.`,
  ])}`;
}

const labelled = (label: Inline, items: readonly Inline[]): Inline =>
  items.length > 0 && [label, ' ', joined(firstOf(items), '; '), '.'];

/** The faults that are still in what moves. The line's own server is not what an entry of the map installs. */
function faultsLeft(index: FactIndex, { after }: Proposal, moves: readonly Move[]): Finding[] {
  return moves
    .flatMap(({ of, to }) => {
      const state = of === 'entry' ? stateOfVersions(index, { server: to }) : stateOf(index, after);
      return judgeState(index, state).findings.filter(({ about }) => about === roleOf(of));
    })
    .filter((each) => affectsVerdict(each) && index.advisory(each.id));
}

const MOST_MODULES = 60;

function modulesFold(cost: ClientCost | null): string[] {
  const modules = (cost?.needs?.modules ?? []).map((module) => code(moduleLine(module)));
  if (modules.length === 0) return [];
  const summary = `<details><summary>${counted(modules.length, 'module')} that the client's go.mod files ask for</summary>`;
  return [summary, bullets(firstOf(modules, MOST_MODULES)), LOWER_BOUND, '</details>'];
}

function notesOf(index: FactIndex, proposal: Proposal, moves: readonly Move[], edit: Edit): string {
  const [client] = targetsOf(moves, 'client');
  const cost = client ? clientCost(index, proposal.modules, client) : null;
  const conditions = conditionsOf(index, proposal, moves, edit.first, cost);
  const textsOf = (state: Condition['state']): Inline[] =>
    conditions.filter((each) => each.state === state).map(({ text }) => text);
  const named = (findings: readonly Finding[]): Inline[] =>
    uniqueBy(findings, ({ label }) => label).map(({ id, label }) =>
      outside(label, index.advisory(id)?.references[0]),
    );
  const problems = edit.introduced.filter(
    (each) =>
      each.id === MINIMUM_RAISED ||
      (affectsVerdict(each) && each.id !== SITE_BROKEN && !explainsUnknown(each)),
  );
  const changes = moves.map(({ of, from, to }) => ({
    role: roleOf(of),
    from,
    to,
  }));
  const stillOpen = faultsLeft(index, proposal, moves).filter(
    (each) => !problems.some(({ id }) => id === each.id),
  );
  const unread = proposal.modules?.problem;
  const notes = bullets([
    proposal.freeze,
    labelled(strong('Must merge first:'), textsOf('first')),
    labelled(strong('New problems:'), named(problems)) || (!unread && 'No new fault was found.'),
    labelled('Still open after this:', named(stillOpen)),
    cost && [cost.needs && [strong('Cost:'), ' '], costSentence(cost)],
    ...bumpsOf(index, changes).map(({ summary }) => summary),
    textsOf('settled').length > 0 && joined(textsOf('settled'), ' '),
    labelled(
      'Not checked:',
      [
        ...textsOf('unknown'),
        nameGaps(edit.gaps),
        unread && !cost && `the Go modules, as ${unread}`,
      ].filter(Boolean),
    ),
  ]);
  return [notes, ...modulesFold(cost)].join('\n\n');
}

/** Only versions and the ids of CVEs go into it, so nothing can end its block. */
function releaseNoteOf(
  moves: readonly Move[],
  { introduced }: Edit,
  cleared: readonly Advisory[],
): string {
  const to = (of: Move['of']): string => listed(targetsOf(moves, of).map((each) => `v${each}`));
  const minimum = introduced.find(({ id }) => id === MINIMUM_RAISED)?.version;
  const minors = moves.flatMap(({ of, kubernetes }) => (of === 'entry' ? kubernetes : []));
  const verb = isDowngrade(moves) ? 'Downgraded' : 'Updated';
  const cves = cleared.flatMap((each) => cveOf(each) ?? []);
  return sentences(
    to('server') && `${verb} the default etcd version to ${to('server')}.`,
    to('entry') &&
      `kubeadm: ${verb.toLowerCase()} the etcd version for Kubernetes ${listed(minors)} to ${to('entry')}.`,
    to('client') && `${verb} the etcd client library to ${to('client')}.`,
    cves.length > 0 && `This fixes ${listed(cves)}.`,
    // Prow labels the pull request by these two words.
    minimum && `Action required: kubeadm now refuses an external etcd below v${minimum}.`,
  );
}

/** A bump's pull request in its project's form, or null if no server or client moves. */
export function pullRequestText(
  index: FactIndex,
  proposal: Proposal,
  { provenance, permalink }: Signature,
): PullRequestText | null {
  const { project, releaseLine, hasEnded, before, after } = proposal;
  const moves = movesIn(proposal);
  if (moves.length === 0) return null;
  const edit = judgeEdit(index, before, after);
  const cleared = advisoriesIn(index, edit.resolved);
  const isFix = cleared.some(groundOf);
  // The rules of eligibility are Kubernetes' own.
  const isPick = project.id === DEFAULT_PROJECT && releaseLine !== null;
  const eligibility =
    isPick &&
    eligibilityOf({ line: releaseLine, hasEnded, moves, introduced: edit.introduced, cleared })
      .claim;
  const signature = joined([provenance, permalink && outside('permalink', permalink)], ' · ');
  const { title, sections } = formOf(project.id)({
    subject: subjectOf(moves),
    releaseLine,
    isDowngrade: isDowngrade(moves),
    isFix,
    what: whatOf(index, moves),
    why: sentences(eligibility, clearsOf(index, edit.resolved)),
    notes: `${notesOf(index, proposal, moves, edit)}\n\n${line('Written with ', signature)}`.trim(),
    releaseNote: releaseNoteOf(moves, edit, cleared),
  });
  return {
    title,
    body: `${sections.join('\n\n')}\n`,
    toAdd: sentences(
      isPick && !isFix && 'The catalogue gives no reason that makes this eligible, so state one.',
      "Add what only you know: related issues, the tests that you ran, and any checklist of the project's template.",
    ),
  };
}

export const asFile = ({ title, body }: PullRequestText): string => `${title}\n\n${body}`;
