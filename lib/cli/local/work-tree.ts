import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unique } from '@/lib/domain/collections';
import { UserError } from '@/lib/domain/errors';
import { noFacts } from '@/lib/domain/fact-keys';
import { LIMITS } from '@/lib/domain/limits';
import type { Pin, Release } from '@/lib/domain/release';
import { knowledgeFor } from '@/lib/ingest/knowledge';
import {
  extract,
  probesByPath,
  probesOf,
  type ProjectDefinition,
} from '@/lib/projects/extract/definition';
import { parseFile } from '@/lib/projects/extract/parse-file';
import { Tree } from '@/lib/projects/extract/tree';
import type { Pinned } from '@/lib/rules/state';
import { openLocalRepository, repositoryRoot } from '@/lib/sources/git/local-repository';
import { lineOfWorkTree, parseLine } from './checkout';
import type { LocalTarget } from './workspace';

/** Latin-1 maps bytes to characters one to one, so whatever is not edited survives exactly. */
export const BYTES = 'latin1';

/** The text of each file in a work tree that may hold a pin. */
export function pinFiles(root: string, project: ProjectDefinition): Map<string, string> {
  const paths = [...probesByPath(probesOf(project.sites)).keys()].filter((path) =>
    lstatSync(join(root, path), { throwIfNoEntry: false })?.isFile(),
  );
  return new Map(paths.map((path) => [path, readFileSync(join(root, path), BYTES)]));
}

export function readTree(
  project: ProjectDefinition,
  files: ReadonlyMap<string, string>,
  line: string,
): Pinned {
  const probes = probesByPath(probesOf(project.sites));
  const parsed = new Map(
    [...files].map(([path, text]) => [
      path,
      parseFile(
        probes.get(path) ?? [],
        text.length > LIMITS.fileBytes ? null : Buffer.from(text, BYTES),
      ),
    ]),
  );
  const { pins, kubernetes } = extract(
    project,
    new Tree((path) => parsed.get(path), line, null, knowledgeFor(project, noFacts())),
  );
  return { project: project.id, ref: 'of this tree', kubernetes, pins };
}

interface WorkTree {
  root: string;
  line: string;
  files: Map<string, string>;
  tree: Pinned;
}

export async function openWorkTree({
  directory,
  project,
  line: stated,
}: LocalTarget): Promise<WorkTree> {
  const root = repositoryRoot(directory);
  if (!existsSync(join(root, '.git')))
    throw new UserError(`${directory} is a bare repository; bump needs a work tree.`);
  const repository = openLocalRepository(root);
  const line = stated === undefined ? await lineOfWorkTree(repository, project) : parseLine(stated);
  const files = pinFiles(root, project);
  return { root, line, files, tree: readTree(project, files, line) };
}

/** The files whose pins on disk differ from those of the commit that was read. */
export function editedSince(root: string, project: ProjectDefinition, commit: Release): string[] {
  const files = pinFiles(root, project);
  const { pins } = readTree(project, files, commit.line);
  const isOnDisk = ({ site, path, raw }: Pin): boolean =>
    pins.some((each) => each.site === site && each.path === path && each.raw === raw);
  return unique(
    commit.pins.flatMap((pin) =>
      pin.path && files.has(pin.path) && !pin.upstream && !isOnDisk(pin) ? pin.path : [],
    ),
  );
}
