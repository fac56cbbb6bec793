import { hashOf } from '@/lib/domain/hash';
import { LIMITS } from '@/lib/domain/limits';
import { EXTRACTOR_VERSION } from '@/lib/projects/extract/parse-file';
import type { GitHub, OpenPull } from '@/lib/sources/github/github';
import type { Memo } from '@/lib/store/memo';

const WORD = 'etcd';
export const SCOPE = 'pull requests';

/**
 * One result for each open pull request of a repository, kept from run to run. GitHub changes a pull
 * request's `updated_at` on every push, label and new base, and only that makes its result stale.
 */
export class Results<T> {
  private constructor(
    private readonly memo: Memo,
    private readonly name: string,
    private readonly keyOf: (pull: OpenPull) => string,
    private readonly byKey: Map<string, T>,
  ) {}

  /** `inputs` is whatever else the results depend on. Those of closed pull requests are dropped. */
  static async load<T>(
    memo: Memo,
    name: string,
    inputs: unknown,
    open: readonly OpenPull[],
  ): Promise<Results<T>> {
    // The version of the code is in the key, so a stored result always has the form of a `T`.
    const version = hashOf([EXTRACTOR_VERSION, inputs]);
    const keyOf = (pull: OpenPull): string => hashOf([version, pull.number, pull.updated_at]);
    const stored = new Map((await memo.get(SCOPE, name)) as [string, T][] | undefined);
    const current = new Set(open.map(keyOf));
    return new Results(memo, name, keyOf, new Map([...stored].filter(([key]) => current.has(key))));
  }

  /** Undefined if the pull request has changed since its result was worked out. */
  get(pull: OpenPull): T | undefined {
    return this.byKey.get(this.keyOf(pull));
  }

  set(pull: OpenPull, result: T): T {
    this.byKey.set(this.keyOf(pull), result);
    return result;
  }

  save(): Promise<void> {
    return this.memo.set(SCOPE, new Map([[this.name, [...this.byKey]]]));
  }
}

export interface Candidates {
  open: OpenPull[];
  /** Null if these are all the open pull requests. */
  word: string | null;
}

/**
 * Many a bump does not name etcd, so every open pull request is a candidate. Where they are too many,
 * as in kubernetes/kubernetes, a word picks them, and `isLarge` then spares later runs the first try.
 */
export async function candidatesIn(
  github: GitHub,
  repository: string,
  isLarge: boolean,
): Promise<Candidates> {
  const all = isLarge ? null : await github.searchOpen(repository, null);
  const open = all ?? (await github.searchOpen(repository, WORD));
  if (open) return { open, word: all ? null : WORD };
  throw new Error(`over ${LIMITS.pullCandidates} open pull requests of ${repository} name ${WORD}`);
}
