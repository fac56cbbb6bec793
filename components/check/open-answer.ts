import { withQuery } from '@/lib/domain/links';
import { partClusters, readFiles, type OutputFile } from '@/lib/answers/scan/pasted-output';
import { keepNames } from './kept-names';

/** Reads tools' output here in the browser, and goes to the Check page with its versions alone. */
export async function openAnswer(
  checkHref: string,
  files: readonly OutputFile[],
  { together = false, etcdAuth = false } = {},
): Promise<void> {
  const { clusters, kept } = partClusters(await readFiles(files, together));
  keepNames(clusters, kept);
  location.assign(withQuery(checkHref, { clusters, etcdAuth: etcdAuth ? '1' : null }));
}

export { isOutput } from '@/lib/answers/scan/pasted-output';

export const pastedFile = (text: string): File => new File([text], 'Pasted text');
