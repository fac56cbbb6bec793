import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { bumpsOf } from '@/lib/answers/shared/bump-contents';
import { costSentence, LOWER_BOUND, moduleLine } from '@/lib/answers/shared/client-cost';
import { uniqueBy } from '@/lib/domain/collections';
import { UserError } from '@/lib/domain/errors';
import type { LineModules } from '@/lib/domain/go-mod';
import { LIMITS } from '@/lib/domain/limits';
import {
  clientGoMod,
  clientPin,
  clientVersion,
  fileLocation,
  serverVersion,
} from '@/lib/domain/pins';
import { topicOf } from '@/lib/domain/stored-codes';
import { printable } from '@/lib/domain/wording';
import { lineModulesOf, type Files } from '@/lib/projects/extract/modules';
import { decodeText } from '@/lib/projects/formats/text';
import {
  bumped,
  inStepInstruction,
  isInOneGoMod,
  workFor,
  type ManualStep,
} from '@/lib/rules/bump';
import { clientCommands, forkSteps, goStep } from '@/lib/rules/client/commands';
import { clientCost, etcdModulesIn, releaseOf, type ClientCost } from '@/lib/rules/client/cost';
import type { FactIndex } from '@/lib/rules/fact-index';
import { judgeEdit } from '@/lib/rules/judge-edit';
import { judgeState } from '@/lib/rules/judge-state';
import { stateOf, type Pinned } from '@/lib/rules/state';
import { affectsVerdict, isKnownBad } from '@/lib/rules/verdict';
import type { PlannedBump } from './bump';
import { openWorkTree } from './work-tree';
import type { LocalTarget } from './workspace';

export interface ClientBump {
  root: string;
  line: string;
  /** The tree as it is, and as it will be once the commands have run. */
  before: Pinned;
  after: Pinned;
  /** Whether every etcd module is at the target already. */
  isDone: boolean;
  cost: ClientCost;
  /** What must be done before the commands can run. */
  first: string[];
  commands: string[];
  byHand: ManualStep[];
}

const filesIn = (root: string): Files => ({
  has: (path) => existsSync(join(root, path)),
  text(path) {
    const stats = lstatSync(join(root, path), { throwIfNoEntry: false });
    const isReadable = stats?.isFile() && stats.size <= LIMITS.fileBytes;
    return isReadable ? decodeText(readFileSync(join(root, path))) : undefined;
  },
});

/** The go.mod that holds a work tree's client, if one does. */
export function modulesOnDisk(root: string, tree: Pinned): LineModules | undefined {
  const path = clientGoMod(tree);
  return path === null ? undefined : lineModulesOf(tree, path, filesIn(root));
}

export async function planClientBump(
  index: FactIndex,
  target: LocalTarget,
  to: string,
): Promise<ClientBump> {
  const { root, line, tree } = await openWorkTree(target);
  if (!clientPin(tree)) throw new UserError('--client: this tree pins no etcd client.');
  const modules = modulesOnDisk(root, tree);
  const own = modules ? etcdModulesIn(modules) : [];
  const bump = { servers: [], client: to };
  // Go's tools would refuse a go.mod that does not parse.
  const isBroken = !!modules?.problem && own.length === 0;
  const commands = isBroken ? [] : clientCommands(index, tree, modules, to);
  return {
    root,
    line,
    before: tree,
    after: { ...tree, ...bumped(tree, bump) },
    isDone:
      !isBroken && clientVersion(tree) === to && own.every((module) => releaseOf(module) === to),
    cost: clientCost(index, modules, to),
    first: commands.length > 0 ? goStep(index, tree, modules, to) : [],
    commands,
    byHand:
      commands.length > 0 ? [] : [...forkSteps(tree, modules, to), ...workFor(tree, bump).byHand],
  };
}

/** A shell script: the cost as comments, and then the commands. */
export function clientScript(index: FactIndex, bump: ClientBump): string {
  const { before, after, cost, first, commands, byHand } = bump;
  const modules = cost.needs?.modules ?? [];
  const moves = bumpsOf(index, [
    { role: 'server', from: serverVersion(before), to: serverVersion(after) },
    { role: 'client', from: clientVersion(before), to: cost.to },
  ]);
  const comments = [
    ...moves.map(({ summary }) => summary),
    costSentence(cost),
    ...modules.map((module) => `- ${moduleLine(module)}`),
    ...(modules.length > 0 ? [LOWER_BOUND] : []),
    ...byHand.map((step) => `By hand: ${fileLocation(step)}: ${step.what}`),
    ...first,
  ];
  const lines = [...comments.map((text) => `# ${printable(text, 1000)}`), ...commands];
  return `${lines.join('\n')}\n`;
}

/** What a person must know before running the commands. */
export function clientWarnings(index: FactIndex, { before, after }: ClientBump): string[] {
  const { introduced } = judgeEdit(index, before, after);
  const moved = isInOneGoMod(before) ? ['client', 'server'] : ['client'];
  const left = judgeState(index, stateOf(index, after)).findings.filter(
    (each) => isKnownBad(each) && moved.includes(topicOf(each)),
  );
  const found = uniqueBy([...introduced.filter(affectsVerdict), ...left], ({ id }) => id);
  const leavesServer = inStepInstruction(before) && serverVersion(before) !== clientVersion(after);
  return [
    ...found.map(({ id, message }) => `warning: ${message} (${id})`),
    ...(leavesServer
      ? [
          "warning: this project keeps etcd's modules at the server's version; without --client, bump moves both",
        ]
      : []),
  ];
}

/** For a project that moves its client with its server: the cost, and the commands to run after the patch. */
export function clientRemarks(index: FactIndex, { root, before, after }: PlannedBump): string[] {
  const to = clientVersion(after);
  if (to === null || to === clientVersion(before)) return [];
  const modules = modulesOnDisk(root, before);
  return [
    ...goStep(index, before, modules, to),
    ...forkSteps(before, modules, to).map((step) => `by hand: ${fileLocation(step)}: ${step.what}`),
    ...clientCommands(index, before, modules, to).map((command) => `then run: ${command}`),
    costSentence(clientCost(index, modules, to)),
  ];
}
