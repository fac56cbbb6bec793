import { fold, footnote, paragraph, table, type Blocks } from '@/lib/document/blocks';
import { inShort } from '@/lib/document/content';
import { code, joined, muted, type Inline } from '@/lib/document/inline';
import { counted, listed } from '@/lib/domain/wording';
import type { ClientCost, ModuleCost } from '@/lib/rules/client/cost';
import type { ClientMove } from '@/lib/rules/client/move';

/** Reviewers ask about this one first. */
const GRPC = 'google.golang.org/grpc';

/** One sentence on what a client bump takes, or on why that is not known. */
export function costSentence({ to, needs, problem }: ClientCost): string {
  if (!needs) return `The cost of client ${to} is not known: ${problem ?? ''}.`;
  const { go, modules } = needs;
  const raised = modules.filter(({ from }) => from !== null);
  const grpc = raised.find(({ path }) => path === GRPC);
  const added = modules.length - raised.length;
  const count = (matches: (module: ModuleCost) => unknown): number =>
    modules.filter(matches).length;
  const [held, onList] = [count((each) => each.replacedBy), count((each) => each.listedAs)];
  const parts = [
    go && `needs Go ${go.to} (go.mod has ${go.from})`,
    raised.length > 0 &&
      `raises at least ${counted(raised.length, 'module')}${grpc ? ` (gRPC ${grpc.from ?? ''} → ${grpc.to})` : ''}`,
    // Many serve only etcd's tests, and its go.mod does not tell which.
    added > 0 &&
      `may add ${added > 1 ? 'some of ' : ''}${counted(added, 'module')} that etcd newly requires`,
  ].flatMap((part) => part || []);
  if (parts.length === 0) return `Client ${to} requires no newer Go and no newer module.`;
  return `${[
    `Client ${to} ${listed(parts)}`,
    ...(held > 0 ? [`a replace holds back ${held}`] : []),
    ...(onList > 0 ? [`hack/unwanted-dependencies.json lists ${onList}`] : []),
  ].join('; ')}.`;
}

export const LOWER_BOUND =
  'This is a lower bound, as these modules have requirements of their own. A new one enters go.mod only if a package of it is built.';

const remarkOn = ({ replacedBy, listedAs }: ModuleCost): string =>
  [listedAs && `listed as ${listedAs}`, replacedBy && `held back by a replace with ${replacedBy}`]
    .filter(Boolean)
    .join('; ');

type Moved = ClientMove['modules'][number];

const versionsOf = ({ from, to }: Moved): string =>
  from && to ? `${from} → ${to}` : to ? `${to}, new` : 'removed';

export const moduleLine = (module: ModuleCost): string =>
  `${module.path} ${versionsOf(module)}${remarkOn(module) && ` (${remarkOn(module)})`}`;

const modulesTable = <Row extends Moved>(
  label: string,
  rows: readonly Row[],
  remark: (row: Row) => Inline = () => null,
): Blocks =>
  table(label, rows, [
    ['Module', ({ path }) => code(path)],
    ['From', ({ from }) => (from ? code(from) : muted('not in go.mod'))],
    ['To', ({ to }) => (to ? code(to) : muted('removed'))],
    rows.some(remark) && ['Note', remark],
  ]);

/** The cost in one sentence, and on a page its modules under that. */
export function costFold(cost: ClientCost): Blocks {
  const modules = cost.needs?.modules ?? [];
  if (modules.length === 0) return paragraph(costSentence(cost));
  return fold(
    costSentence(cost),
    [
      modulesTable(`Modules that client ${cost.to} needs`, modules, remarkOn),
      footnote(LOWER_BOUND),
    ],
    { isIndented: true },
  );
}

const MOST_NAMED = 5;

/** What moves in go.mod with etcd's modules. The short forms name the first few. */
export function clientMoveBlocks(move: ClientMove | null): Blocks {
  if (!move) return null;
  const { go, modules, isShort, problem } = move;
  const named = modules
    .toSorted((a, b) => Number(b.path === GRPC) - Number(a.path === GRPC))
    .slice(0, MOST_NAMED)
    .map((module) => [code(module.path), ` ${versionsOf(module)}`]);
  const rest = modules.length - named.length;
  const summary = [
    `${counted(modules.length, 'other module moves', 'other modules move')} with the client`,
    inShort(': ', joined(named, '; '), rest > 0 && `; and ${rest} more`),
    '.',
  ];
  return [
    go && paragraph(`The Go version in go.mod moves from ${go.from} to ${go.to}.`),
    modules.length > 0 &&
      fold(summary, modulesTable('Modules that move', modules), { isIndented: true }),
    problem
      ? paragraph(problem)
      : modules.length === 0 && !isShort && paragraph('No other module moves with the client.'),
  ];
}
