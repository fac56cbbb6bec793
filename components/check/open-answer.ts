import {
  clustersInGroups,
  contentsOf,
  groupName,
  withInputs,
  type DroppedFile,
  type Group,
} from '@/lib/answers/scan/inputs';
import { splitPrivate } from '@/lib/answers/scan/private-details';
import { withQuery } from '@/lib/domain/links';
import { keep } from './kept';

/** Goes to the Check page with the versions alone. `said` is what the reader has said of the cluster. */
export function openGroups(
  checkHref: string,
  groups: readonly Group[],
  said: Record<string, string | null> = {},
): void {
  if (groups.length === 0) {
    location.assign(checkHref);
    return;
  }
  const seen = clustersInGroups(groups);
  const { clusters, names } = splitPrivate(seen);
  const inputs = groups.map((group) => ({
    name: groupName(group),
    inputs: group,
    contents: group.map(contentsOf),
  }));
  keep(clusters, { names, inputs });
  const etcdAuth = document.querySelector('input[name=etcdAuth]:checked') && '1';
  // What was said of one cluster must not settle a doubt about another.
  location.assign(withQuery(checkHref, { clusters, ...(seen.length === 1 && said), etcdAuth }));
}

/** Reads a paste or files here in the browser, and opens the answer for them and the `earlier` inputs. */
export async function openAnswer(
  checkHref: string,
  given: string | readonly DroppedFile[],
  earlier: readonly Group[] = [],
): Promise<void> {
  const query = new URLSearchParams(location.search);
  // The form below an answer is about that answer, so a new check does not take it.
  const isSame = earlier.length === 1 || !query.has('clusters');
  const installer =
    document.querySelector<HTMLOptionElement>('select[name=installer] :checked:not([value=""])')
      ?.value ?? null;
  const members = earlier.length > 0 ? query.get('members') : null;
  openGroups(checkHref, await withInputs(earlier, given), isSame ? { members, installer } : {});
}
