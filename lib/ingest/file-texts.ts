import { unique } from '@/lib/domain/collections';
import { decodeText } from '@/lib/projects/formats/text';
import type { Repository } from '@/lib/sources/git/repository';

/** The text of each blob that is not too large, by its id. */
export async function textsOf(
  repository: Repository,
  ids: readonly string[],
): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  for await (const { id, bytes } of repository.blobs(unique(ids)))
    if (bytes) texts.set(id, decodeText(bytes));
  return texts;
}

/** Reads some files at some commits. One that is missing or too large has no text. */
export async function textsAt(
  repository: Repository,
  commits: readonly string[],
  paths: readonly string[],
): Promise<(commit: string, path: string) => string | undefined> {
  const ids = await repository.blobIds(commits, paths);
  const wanted = [...ids.values()].flatMap((blobs) => [...blobs.values()]);
  const texts = await textsOf(repository, wanted);
  return (commit, path) => texts.get(ids.get(commit)?.get(path) ?? '');
}

export async function textsAtTip(
  repository: Repository,
  paths: readonly string[],
): Promise<string[]> {
  const commit = await repository.resolve('HEAD');
  if (!commit) throw new Error('it has no default branch');
  const textAt = await textsAt(repository, [commit], paths);
  return paths.map((path) => {
    const text = textAt(commit, path);
    if (text === undefined) throw new Error(`${path} is missing or too large`);
    return text;
  });
}
