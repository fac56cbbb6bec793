import { z } from 'zod';
import { unique, uniqueBy } from '@/lib/domain/collections';
import type { Project } from '@/lib/domain/facts';
import { findingSchema } from '@/lib/domain/finding';
import { isOfApiserver } from '@/lib/domain/stored-codes';
import { hasShell } from '@/lib/domain/images';
import { inheritedFrom } from '@/lib/domain/inheritance';
import { olderMinorEntries } from '@/lib/domain/kubeadm-map';
import { DEFAULT_PROJECT, evidenceUrl, fileUrl } from '@/lib/domain/links';
import {
  clientVersion,
  isCompanion,
  isShippedServer,
  serverPin,
  serverPins,
} from '@/lib/domain/pins';
import type { Pin, Release } from '@/lib/domain/release';
import { availabilityOf } from '@/lib/rules/availability';
import type { PatchMove } from '@/lib/rules/backport';
import { SITE_BROKEN } from '@/lib/rules/broken-sites';
import {
  bumped,
  byPlace,
  clientTarget,
  workFor,
  type Bump,
  type ManualStep,
} from '@/lib/rules/bump';
import { advisoryLabel } from '@/lib/rules/checks/advisories';
import { forkSteps, goStep } from '@/lib/rules/client/commands';
import { minimumDecision } from '@/lib/rules/external-minimum';
import type { Line } from '@/lib/rules/fact-index';
import { freezeOf } from '@/lib/rules/freeze';
import { judgeEdit } from '@/lib/rules/judge-edit';
import { judgeState } from '@/lib/rules/judge-state';
import { isPromotedImage } from '@/lib/rules/pulls/promotion';
import { apiserverSentence } from '@/lib/answers/shared/pin-sentences';
import { stateOf, type State } from '@/lib/rules/state';
import { supportState } from '@/lib/rules/support';
import { affectsVerdict } from '@/lib/rules/verdict';
import { affects, knownBadAdvisories } from '@/lib/rules/ranges';
import { bumpSchema, bumpsOf } from '@/lib/answers/shared/bump-contents';
import { platformChange, platformChangeSchema } from '@/lib/answers/compare/compare';
import { isRegistryFailing, type ViewContext } from '@/lib/answers/context';
import { clientGapNotes, clientPlanOf, clientPlanSchema } from './client-plan';
import { commandsFor } from './commands';
import { eligibilityOf } from './eligibility';
import { entryNotes, movedEntries, movedEntriesSchema } from './map-entries';
import { timingOf, timingSchema } from './timing';

const manualStepSchema = z.object({
  path: z.string().describe('A file or a folder'),
  lineNumber: z.int().nullable(),
  url: z.string().nullable(),
  what: z.string(),
});

/** What bumping one line takes, and what it brings. */
export const bumpPlanSchema = z.object({
  base: z.string().describe('The branch head, or the newest release where branches were not read'),
  servers: z
    .array(z.string())
    .describe('What its servers move to. There are several if it picks one by Kubernetes minor'),
  entries: z
    .array(movedEntriesSchema)
    .describe("The entries of kubeadm's map that move on an older etcd minor than the line's own"),
  client: z.string().nullable(),
  clientPlan: clientPlanSchema
    .nullable()
    .describe('Null if the client stays and the server is not ahead of it on its minor'),
  isEligible: z.boolean().describe('Whether it may go to a release branch with no exception'),
  eligibility: z.string(),
  timing: timingSchema,
  clears: z.array(findingSchema),
  introduces: z.array(findingSchema),
  bumps: z.array(bumpSchema).describe('What each change of etcd version brings'),
  image: z.string().nullable(),
  availability: z
    .enum(['pullable', 'missing', 'released', 'could-not-check'])
    .nullable()
    .describe('Null if no image changes'),
  platforms: platformChangeSchema,
  shell: z.enum(['kept', 'lost', 'gained', 'none', 'not-inspected']),
  edits: z.array(
    z.object({
      site: z.string(),
      path: z.string(),
      lineNumber: z.int(),
      from: z.string(),
      to: z.string(),
      url: z.string().nullable(),
    }),
  ),
  first: z
    .array(manualStepSchema)
    .describe('The lines that need a shell or a platform which the new image lacks'),
  byHand: z
    .array(manualStepSchema)
    .describe('What must also change, but cannot be given as a replacement of text'),
  commands: z.array(z.string()),
  notes: z.array(z.string()),
});
export type BumpPlan = z.infer<typeof bumpPlanSchema>;

function shellChange(had: boolean | null, has: boolean | null): BumpPlan['shell'] {
  if (had === null || has === null) return 'not-inspected';
  if (had) return has ? 'kept' : 'lost';
  return has ? 'gained' : 'none';
}

/** Says why the plan goes past the lowest patch with the fix, and what is still known-bad after it. */
function knownBadNotes({ index }: ViewContext, moves: readonly PatchMove[], pins: Pin[]): string[] {
  const faults = (role: PatchMove['role'], version: string): string =>
    knownBadAdvisories(index.advisories, role)
      .filter((advisory) => affects(advisory, version))
      .map(advisoryLabel)
      .join('; ');
  const passedOver = moves
    .filter(({ lowest, to }) => lowest !== to)
    .map(
      ({ role, lowest, to }) =>
        `Take ${to}, because the ${role} ${lowest} is known-bad (${faults(role, lowest)}).`,
    );
  const remaining = pins.flatMap((pin) => {
    const role = pin.role === 'client' ? 'client' : isShippedServer(pin) && 'server';
    const left = role && pin.version && faults(role, pin.version);
    return left
      ? `After this bump the ${role} ${pin.version ?? ''} is still known-bad (${left}).`
      : [];
  });
  return unique([...passedOver, ...remaining]);
}

/** The plan moves only the project's own pins, so a fault in kube-apiserver's client stays. */
function apiserverNotes({ index }: ViewContext, state: State): string[] {
  const faults = judgeState(index, state).findings.filter(isOfApiserver).filter(affectsVerdict);
  return unique(faults.flatMap(({ version }) => version ?? [])).map(
    (client) => `A finding stays after this bump: ${apiserverSentence(index, state, client)}`,
  );
}

function imageNotes(image: string | null, availability: BumpPlan['availability']): string[] {
  if (availability === 'missing')
    return ['Wait until the image is published, as nothing can pull it yet.'];
  // etcd pushes its own images as it releases, but Kubernetes' registry waits for a promotion.
  return availability && availability !== 'pullable' && isPromotedImage(image)
    ? [`First check that ${image} can be pulled, as the data does not show it.`]
    : [];
}

/** Says what the lists of edits and steps cannot know. */
function gapNotes(project: Project, base: Release): string[] {
  const server = serverPin(base);
  const owner = server && inheritedFrom(base, server);
  if (owner)
    return [
      `The server is inherited from ${owner}: override its image, or move to a version with a newer default.`,
    ];
  if (base.pins.every(({ lineNumber }) => lineNumber === null))
    return [
      'The files and lines to change are not in the bundled data. The commands find them in your checkout, and an ingest lists them here.',
    ];
  // Kubernetes has nothing but pins to change, and its own scripts do the rest.
  return project.id === DEFAULT_PROJECT || base.pins.some(isCompanion)
    ? []
    : [
        'Only the pins of this release were read. Look for checksums, version lists and generated files that must change with them.',
      ];
}

export function bumpFor(base: Release, moves: readonly Omit<PatchMove, 'lowest'>[]): Bump {
  const entriesAt = (from: string | null): Pin[] =>
    olderMinorEntries(base).filter(({ version }) => version === from);
  return {
    servers: moves
      .filter(({ role }) => role === 'server')
      .map(({ from, to }) => ({
        from,
        to: { prefix: '', version: to, suffix: '' },
        isInMapOnly: entriesAt(from).length > 0,
      })),
    client: moves.find(({ role }) => role === 'client')?.to ?? null,
  };
}

export function bumpPlanOf(
  context: ViewContext,
  project: Project,
  line: Line,
  moves: readonly PatchMove[],
  pullRequest: number | null,
): BumpPlan {
  const { index } = context;
  const base = line.branch ?? line.newest;
  const bump = bumpFor(base, moves);
  const targets = unique(bump.servers.map(({ to }) => to.version));
  const servers = unique(
    bump.servers.flatMap(({ to, isInMapOnly }) => (isInMapOnly ? [] : to.version)),
  );
  const client = clientTarget(base, bump);
  const after = bumped(base, bump);
  const arrival = stateOf(index, { ...base, ...after });
  const { introduced, resolved, first } = judgeEdit(index, base, { ...base, ...after });
  // Two servers, or a server and a client, may share a finding.
  const clears = uniqueBy(resolved, ({ id }) => id);

  const oldPin = [...serverPins(base), ...olderMinorEntries(base)].find(
    ({ version }) => version === bump.servers[0]?.from,
  );
  const newPin = oldPin && after.pins[base.pins.indexOf(oldPin)];
  const [oldImage, newImage] = [index.image(oldPin?.image), index.image(newPin?.image)];
  const image = newPin?.image ?? null;
  const availability =
    targets.length > 0 && project.packaging === 'image'
      ? availabilityOf(index, image, isRegistryFailing(context, image))
      : null;

  const work = workFor(base, bump);
  const edits = work.edits.flatMap(({ pin, from, to }) => {
    const { site, path, lineNumber } = pin;
    if (path === null || lineNumber === null) return [];
    return { site, path, lineNumber, from, to, url: evidenceUrl(project, base, pin) };
  });
  const entries = movedEntries(base, targets);
  const linked = (step: ManualStep): BumpPlan['byHand'][number] => ({
    ...step,
    url:
      evidenceUrl(project, base, { ...step, upstream: null }) ??
      (base.commit && fileUrl(project.repository, base.commit, step.path)),
  });
  const { commands, notes } = commandsFor(
    index,
    project,
    line,
    { server: servers[0] ?? null, client, entries: entries.map(({ to }) => to) },
    pullRequest,
  );
  const eligibility = eligibilityOf({
    ...{ line: line.name, moves, introduced },
    hasEnded: supportState(index, line, context.day) === 'ended',
    cleared: clears.flatMap(({ id }) => index.advisory(id) ?? []),
  });
  const modules = index.lineModules(base);

  return {
    base: base.ref,
    servers,
    entries,
    client,
    clientPlan: clientPlanOf(index, base, client, servers[0] ?? null),
    isEligible: eligibility.isEligible,
    eligibility: eligibility.text,
    timing: timingOf(
      index,
      [...targets, ...(client ? [client] : [])],
      freezeOf(index, line, context.day),
    ),
    clears,
    introduces: uniqueBy(introduced, ({ id }) => id).filter(({ id }) => id !== SITE_BROKEN),
    bumps: bumpsOf(index, [
      ...moves.filter(({ role }) => role === 'server'),
      { role: 'client', from: clientVersion(base), to: client },
    ]),
    image,
    availability,
    platforms: platformChange(oldImage, newImage),
    shell: shellChange(
      hasShell(index.knownImage(oldPin?.image)),
      hasShell(index.knownImage(image)),
    ),
    edits: edits.sort(byPlace),
    first: first.map(linked),
    byHand: [...(client ? forkSteps(base, modules, client) : []), ...work.byHand].map(linked),
    commands,
    notes: [
      ...knownBadNotes(context, moves, after.pins),
      ...apiserverNotes(context, arrival),
      ...entryNotes(context, { ...base, ...after }, entries),
      ...targets.flatMap((to) => minimumDecision(base, to)),
      ...imageNotes(image, availability),
      ...(client ? goStep(index, base, modules, client) : []),
      ...notes,
      ...gapNotes(project, base),
      ...clientGapNotes(index, base, client),
    ],
  };
}
