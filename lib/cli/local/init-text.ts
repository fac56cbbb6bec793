import { Document, isSeq, visit } from 'yaml';
import { unique, uniqueBy } from '@/lib/domain/collections';
import { inheritedFrom } from '@/lib/domain/inheritance';
import { AUDIENCE_LABELS, pinLocation } from '@/lib/domain/pins';
import type { Pin, Release } from '@/lib/domain/release';
import { listed, printable } from '@/lib/domain/wording';
import type { DeclaredProject } from '@/lib/projects/declared';
import type { Candidate } from '@/lib/projects/discovery/candidates';
import type { Doubt } from '@/lib/projects/discovery/choose';
import type { Proposal } from './propose';

const MAX_OTHERS = 15;

export const DOUBTS: Record<Doubt, string> = {
  disagreement: 'No pin is declared, as the files name different versions.',
  'no-setting': 'No pin is declared, as nothing shows which version users get.',
  'missing-files': 'No pin is declared, as the clone lacks files of HEAD that may have other pins.',
};

function pinLine(release: Release, pin: Pin): string {
  const role =
    pin.role === 'server'
      ? `server for ${AUDIENCE_LABELS[pin.audience]}${pin.kubernetes.map((minor) => ` on ${minor}`).join('')}`
      : pin.role;
  const place = (pin.problem === null && inheritedFrom(release, pin)) || pinLocation(pin);
  return `  ${role}: ${pin.version ?? `unknown, as ${pin.problem ?? ''}`} (${place})`;
}

/** What the declaration reads at one ref. */
export const readingLines = (release: Release): string[] => [
  `At ${release.ref} this reads:`,
  ...uniqueBy(release.pins, ({ role, site, path, kubernetes }) =>
    [role, site, path, ...kubernetes].join(),
  )
    .filter(({ role }) => ['server', 'client', 'kubernetes'].includes(role))
    .map((pin) => pinLine(release, pin)),
];

const pinOnOneLine = ({ pin }: Candidate): string =>
  new Document(pin, { flow: true }).toString({ lineWidth: 0, singleQuote: true }).trim();

function candidateLines(all: readonly Candidate[]): string[] {
  // One line is enough for a file that cannot be read.
  const candidates = uniqueBy(all, (each) => (each.isReadable ? each : each.pin.file));
  // Where some are left out, those that are shown have every version between them.
  const shown = unique([
    ...uniqueBy(candidates, ({ pin, version }) => [pin.role, pin.audience, version].join()),
    ...candidates,
  ]).slice(0, MAX_OTHERS);
  const rest = candidates.length - shown.length;
  return [
    ...candidates
      .filter((each) => shown.includes(each))
      .flatMap((each) => {
        const place = `${each.pin.file}:${each.line} has ${each.value}`;
        return each.isReadable
          ? [place, `- ${pinOnOneLine(each)}`]
          : [`${place}, which a pin cannot read as one release`];
      }),
    ...(rest > 0 ? [`and ${rest} more`] : []),
  ];
}

/** It follows `pins`, and is indented so that a line is a pin once its `# ` is removed. */
function othersComment(others: readonly Candidate[], doubt: Doubt | null): string {
  const versions = others.filter(({ pin }) => pin.role === 'kubernetes');
  const etcd = others.filter((each) => !versions.includes(each));
  const section = (heading: string, candidates: readonly Candidate[]): string =>
    candidates.length > 0 ? asComment([heading, ...candidateLines(candidates)], 6) : '';
  const heading = doubt
    ? 'Uncomment the server that users get, or write its pin as docs/projects.md shows.'
    : 'HEAD also has these. Uncomment any that should follow the server.';
  return (
    section(heading, etcd) +
    section('If kubeadm chooses the etcd, uncomment one of these and "inherits".', versions) +
    (versions.length > 0 ? asComment(['inherits: kubeadm'], 4) : '')
  );
}

/** Files and refs are named by the repository, so no name may break out of its comment. */
const asComment = (lines: readonly string[], indent = 0): string =>
  lines
    .map(
      (line) =>
        `${' '.repeat(indent)}# ${/^ */.exec(line)?.[0] ?? ''}${printable(line.trim(), 1000)}\n`,
    )
    .join('');

function asYaml(
  project: DeclaredProject | string,
  mirrors: Record<string, string> | undefined,
): string {
  // A key that is written last stays last, and the pins are the longest.
  const ordered = ({ pins, ...rest }: DeclaredProject): object => ({
    ...rest,
    ...(pins.length > 0 && { pins }),
  });
  const projects = [typeof project === 'string' ? project : ordered(project)];
  const document = new Document({ mirrors, projects }, { aliasDuplicateObjects: false });
  visit(document, {
    Pair(_, { key, value }) {
      if (String(key) === 'file' && isSeq(value)) value.flow = true;
    },
  });
  return document.toString({ lineWidth: 0, singleQuote: true });
}

/** What a maintainer should know about a proposal before trusting it. */
export function caveats({ declaration: { since, pins }, others }: Proposal): string[] {
  const isTable = pins.some(({ kubernetes }) => kubernetes);
  const declared = pins.flatMap(({ kubernetes }) => kubernetes ?? []);
  const left = unique(others.flatMap(({ pin }) => (pin.audience ? [] : (pin.kubernetes ?? []))));
  const unchecked = left.filter((minor) => !declared.includes(minor));
  return [
    since && '"since" leaves out the older tags, as they lack the first pin.',
    isTable &&
      'Each Kubernetes minor has its own pin. Add those of new minors, and keep the default first.',
    isTable &&
      unchecked.length > 0 &&
      `The etcd for Kubernetes ${listed(unchecked)} is not declared, so it is not checked.`,
  ].flatMap((line) => line || []);
}

interface ConfigParts extends Pick<Proposal, 'others' | 'doubt'> {
  notes: readonly string[];
  /** A declaration, or the id of a built-in project. */
  project: DeclaredProject | string;
  mirrors: Record<string, string> | undefined;
}

export const configText = ({ notes, project, mirrors, others, doubt }: ConfigParts): string =>
  asComment(notes) +
  asYaml(project, mirrors) +
  (doubt ? '    pins:\n' : '') +
  othersComment(others, doubt);
