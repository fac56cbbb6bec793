import { devNull } from 'node:os';
import { basename } from 'node:path';
import { print, say } from '@/lib/cli/output';
import { loadConfig } from '@/lib/config/config';
import { UserError } from '@/lib/domain/errors';
import { counted, printable } from '@/lib/domain/wording';
import { BUILT_IN_PROJECTS } from '@/lib/projects/built-in';
import { declarationSchema } from '@/lib/projects/declaration/schema';
import { defineProject } from '@/lib/projects/declared';
import { hasMixedTags, refNames } from '@/lib/projects/discovery/ref-names';
import type { ProjectDefinition } from '@/lib/projects/extract/definition';
import { selectRefs } from '@/lib/projects/extract/refs';
import { openLocalRepository, repositoryRoot } from '@/lib/sources/git/local-repository';
import { lineOfWorkTree } from './checkout';
import { caveats, configText, DOUBTS, readingLines } from './init-text';
import { headOf, propose, read, tagsOf, type Clone } from './propose';

const NO_ORIGIN =
  'The clone has no "origin" with a host. Set "repository", as links are made from it.';

const MIXED_TAGS =
  'The tags have several forms. Only those such as v1.2.3 are read, unless you set "tags".';

/** The host and path in a remote's address, without its user, password or ssh port. */
function repositoryOf(address: string | null): string | undefined {
  const url = URL.parse(
    (address ?? '').replace(/^(?:[\w.-]+@)?([\w.-]+):(?!\/\/)\/?/, 'ssh://$1/'),
  );
  const host = url?.protocol.startsWith('http') ? url.host : url?.hostname;
  return declarationSchema.shape.repository.safeParse(`${host ?? ''}${url?.pathname ?? ''}`).data;
}

function idFor(name: string, stated: string | undefined): string {
  const { id: schema } = declarationSchema.shape;
  if (stated !== undefined) {
    const problem = schema.safeParse(stated).error?.issues[0]?.message;
    if (problem) throw new UserError(`--id: ${problem}.`);
    return stated;
  }
  const id = name
    .toLowerCase()
    .replace(/\.git$/, '')
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, 36);
  const isFree = schema.safeParse(id).success && !BUILT_IN_PROJECTS.some((each) => each.id === id);
  return isFree ? id : `own-${id}`;
}

async function defaultBranchOf({ repository, refs }: Clone): Promise<string | null> {
  // Without an `origin` to ask, a usual name is a better guess than whatever is checked out.
  const usual = ['main', 'master'].find((name) => refs.some((ref) => ref.name === name));
  return (await repository.originBranch()) ?? usual ?? repository.currentBranch();
}

async function openClone(root: string): Promise<Clone> {
  const repository = openLocalRepository(root);
  const head = await repository.resolve('HEAD');
  if (!head) throw new UserError(`${root} has no commit at HEAD, and only commits are read.`);
  // The config that this is about to replace may be empty or wrong, so it is not read.
  const config = loadConfig({ ETCD_SKEW_CONFIG: devNull });
  return { repository, config, head, refs: await repository.refs() };
}

async function newestReading(clone: Clone, project: ProjectDefinition): Promise<string[]> {
  const newest = tagsOf(clone, project).at(-1);
  const ref = newest ?? headOf(clone, await lineOfWorkTree(clone.repository, project));
  const lines = (await read(clone, project, [ref])).flatMap(readingLines);
  return newest ? lines : [...lines, 'No tag such as v1.2.3 has these pins, so HEAD was read.'];
}

const quoted = (word: string): string =>
  /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;

export async function initCommand(directory: string, options: { id?: string }): Promise<void> {
  const root = repositoryRoot(directory);
  const clone = await openClone(root);
  const origin = repositoryOf(await clone.repository.originUrl());
  const builtIn = BUILT_IN_PROJECTS.find((each) => each.repository === origin && !options.id);
  const id = builtIn?.id ?? idFor(basename(origin ?? root), options.id);
  const branch = await defaultBranchOf(clone);
  const repository = origin ?? `localhost/${id}`;
  const base = { id, repository, ...refNames(clone.refs, branch), pins: [] };
  const proposal = builtIn
    ? { declaration: base, others: [], doubt: null }
    : await propose(clone, base);

  const { declaration, others, doubt } = proposal;
  const project = builtIn ?? defineProject(declaration);
  const notes = [
    ...(doubt ? [DOUBTS[doubt]] : await newestReading(clone, project)),
    ...caveats(proposal),
    ...(!builtIn && hasMixedTags(clone.refs) ? [MIXED_TAGS] : []),
    ...(origin ? [] : [NO_ORIGIN]),
  ];
  const mirrors = origin ? undefined : { [repository]: root };
  print(configText({ notes, project: builtIn ? id : declaration, mirrors, others, doubt }));

  // The comments are not seen when the output goes to a file.
  if (!process.stdout.isTTY) for (const note of notes) say(printable(note, 600));
  const needsLine =
    !project.kubernetesVersions && selectRefs(project.refs, clone.refs).length === 0;
  const target = `${quoted(directory)} --project ${id}${needsLine ? ' --line 0.1' : ''}`;
  if (doubt) {
    process.exitCode = 1;
    say('Save this as etcd-skew.yaml and choose under "pins". Then see what it reads:');
    say(`  etcd-skew inspect ${target}`);
  } else if (others.length > 0)
    say(`Found but did not declare ${counted(others.length, 'other pin')}; see the last comment.`);
  say(`${doubt ? 'Then' : 'Save this as etcd-skew.yaml. Then'} check each change with:`);
  say(`  etcd-skew check ${target} --base ${quoted(printable(branch ?? 'BRANCH'))}`);
}
