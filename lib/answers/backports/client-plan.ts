import { z } from 'zod';
import { costFold } from '@/lib/answers/shared/client-cost';
import { paragraph, type Blocks } from '@/lib/document/blocks';
import { unique } from '@/lib/domain/collections';
import { DEFAULT_PROJECT } from '@/lib/domain/links';
import { clientPin, clientVersion } from '@/lib/domain/pins';
import type { Release } from '@/lib/domain/release';
import { isOfFork } from '@/lib/domain/stored-codes';
import { isOlder, minorOf } from '@/lib/domain/version';
import { patchMove } from '@/lib/rules/backport';
import { isInOneGoMod } from '@/lib/rules/bump';
import { clientCost, clientCostSchema } from '@/lib/rules/client/cost';
import type { FactIndex } from '@/lib/rules/fact-index';
import { affects } from '@/lib/rules/ranges';
import { affectsVerdict } from '@/lib/rules/verdict';

export const clientPlanSchema = z.object({
  advice: z.string().describe('Whether the client has to move, and how far'),
  costs: z
    .array(clientCostSchema)
    .describe("Those of the cheapest client with the fix, the plan's and the server's version"),
});
export type ClientPlan = z.infer<typeof clientPlanSchema>;

/** The lowest patch that clears all that `to` clears of the client, if it clears anything. */
function cheapestFix(index: FactIndex, from: string, to: string): string | undefined {
  const ranges = index.advisories
    .filter((advisory) => advisory.appliesTo === 'client' && affectsVerdict(advisory))
    .filter((advisory) => affects(advisory, from) && !affects(advisory, to))
    .flatMap((advisory) => advisory.ranges);
  return patchMove(index, { role: 'client', ranges }, from)?.to;
}

function stayAdvice(index: FactIndex, from: string, server: string): string {
  const changed = index.clientCodeChanged(from, server);
  if (changed === false)
    return `The client can stay on ${from}: no client code changed up to ${server}.`;
  const code = changed ? 'Client code changed' : 'It is not known whether client code changed';
  return `This plan leaves the client on ${from}. ${code} up to ${server}.`;
}

/**
 * The choices for a line's client, where the plan moves it to `client` and the server to `server`.
 * A release branch keeps its client's minor, so a server on another one offers no choice.
 */
export function clientPlanOf(
  index: FactIndex,
  base: Release,
  client: string | null,
  server: string | null,
): ClientPlan | null {
  const from = clientVersion(base);
  const isAhead = from && server && minorOf(from) === minorOf(server) && isOlder(from, server);
  const followed = isAhead ? server : null;
  const hasChoice = !isInOneGoMod(base);
  const fix = hasChoice && from && client && cheapestFix(index, from, client);
  const changed = hasChoice && from && client ? index.clientCodeChanged(from, client) : null;
  const advice = fix
    ? `${fix} is the lowest client to take for the fix${followed && followed !== fix ? `, and ${followed} matches the server` : ''}.`
    : client
      ? `This project moves its client with the server${changed === false ? `, though it can stay on ${from ?? ''}: no client code changed` : ''}.`
      : from && followed && stayAdvice(index, from, followed);
  if (!advice) return null;
  const versions = unique([fix, client, followed].flatMap((version) => version || []));
  const modules = index.lineModules(base);
  // With no go.mod, every cost is unknown for the one reason.
  const shown = modules?.problem === null ? versions : [client ?? followed ?? ''];
  return { advice, costs: shown.map((to) => clientCost(index, modules, to)) };
}

/** Says how to get what the data lacks. */
export function clientGapNotes(index: FactIndex, base: Release, client: string | null): string[] {
  const pin = clientPin(base);
  if (!client || index.lineModules(base) || (pin && isOfFork(pin))) return [];
  const project = base.project === DEFAULT_PROJECT ? '' : ` --project ${base.project}`;
  return [
    `For the client's cost and the commands that move all its modules, run "etcd-skew bump .${project} --client --to ${client}" in a checkout.`,
  ];
}

export const clientPlanBlocks = (plan: ClientPlan | null): Blocks =>
  plan && [paragraph(plan.advice), plan.costs.map(costFold)];
