import { etcdSpellingIn } from '@/lib/answers/arguments/etcd-version';
import type { Dated } from '@/lib/answers/data-age';
import { pinsSentence } from '@/lib/answers/shared/pin-sentences';
import { print, say } from '@/lib/cli/output';
import { UserError } from '@/lib/domain/errors';
import { clientVersion, serverVersion } from '@/lib/domain/pins';
import { counted } from '@/lib/domain/wording';
import { lastReadText } from '@/lib/rules/age';
import { forkSuffix } from '@/lib/rules/bump';
import { judgeState } from '@/lib/rules/judge-state';
import { stateOf, withServer } from '@/lib/rules/state';
import { type TargetOptions, targetOf } from './target';
import { proposeBump } from './bump-pull-request';
import { bumpRemarks } from './bump-remarks';
import { clientScript, clientWarnings, planClientBump } from './bump-client';
import { referenceFacts, type LocalTarget } from './workspace';
import { planBump, toPatch, writeBump, type PlannedBump } from './bump';
import { datedToday } from './gate-output';

export type BumpOptions = TargetOptions & { to: string; pullRequest?: string } & Record<
    'write' | 'unlisted' | 'minimum' | 'client',
    boolean
  >;

function outcomeOf(bump: PlannedBump, to: string, isWritten: boolean): string {
  const files = counted(bump.changes.length, 'file');
  if (bump.changes.length > 0)
    return isWritten ? `changed ${files}` : `${files} would change; add --write to apply`;
  const clientStays = clientVersion(bump.before) === clientVersion(bump.after);
  if (bump.byHand.length === 0 && bump.unmoved.length === 0 && clientStays)
    return `every ${bump.isInMapOnly ? "entry of kubeadm's version table on that etcd minor" : 'server pin'} is at ${to} already`;
  const already = serverVersion(bump.before) === to ? `the default is at ${to} already, and ` : '';
  return `${already}no file can be changed automatically`;
}

async function bumpClient(
  dated: Dated,
  target: LocalTarget,
  to: string,
  file: string | undefined,
): Promise<void> {
  const { index } = dated;
  const bump = await planClientBump(index, target, to);
  const proposal = await proposeBump(target, dated, bump, file);
  if (bump.isDone) {
    say(`every etcd module is at ${to} already`);
    return;
  }
  print(clientScript(index, bump));
  for (const warning of clientWarnings(index, bump)) say(warning);
  proposal.forEach(say);
  if (bump.commands.length === 0) process.exitCode = 1;
}

async function bumpTo(dated: Dated, target: LocalTarget, options: BumpOptions): Promise<void> {
  const { index } = dated;
  const to = etcdSpellingIn(index, options.to, '--to');
  if (!options.unlisted && !index.etcdRelease(to.version)) {
    throw new UserError(
      `--to: the data has no etcd release ${to.version}. If it is newer than the data, add --unlisted.`,
    );
  }
  if (options.client) return bumpClient(dated, target, to.version, options.pullRequest);
  if (!/^-\d+$/.test(to.suffix) && !forkSuffix(to)) to.suffix = '';

  const bump = await planBump(target, to, options);
  const proposal = await proposeBump(target, dated, bump, options.pullRequest);
  if (options.write) writeBump(bump);
  else print(toPatch(bump.changes));

  say(outcomeOf(bump, to.version, options.write));
  for (const remark of bumpRemarks(index, bump, to.version)) say(remark);
  const after = stateOf(index, bump.after);
  const state = { ...withServer(after, to.version), client: undefined };
  const judgement = judgeState(index, state);
  if (judgement.verdict === 'known-bad') say(`warning: ${pinsSentence(index, state, judgement)}`);
  proposal.forEach(say);
  for (const { site, version } of bump.unmoved)
    say(
      `not moved: users get etcd ${version ?? ''} (${site}) until you do the steps marked "by hand"`,
    );
  if (bump.unmoved.length > 0) process.exitCode = 1;
}

export async function bumpCommand(directory: string, options: BumpOptions): Promise<void> {
  const target = await targetOf(directory, options);
  const dated = datedToday(referenceFacts(target));
  await bumpTo(dated, target, options);
  const { stale } = dated.index;
  say(stale ? `warning: ${stale.message} (${stale.id})` : lastReadText(dated.lastRead));
}
