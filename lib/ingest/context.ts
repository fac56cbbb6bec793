import type { Config } from '@/lib/config/config';
import type { Memo } from '@/lib/store/memo';
import type { SourceReader } from './source-reader';

/** What every step of a run works with. */
export interface RunContext {
  config: Config;
  sources: SourceReader;
  memo: Memo;
  /** What each source's refs were when its facts were last stored. Updated as sources are read. */
  fingerprints: Map<string, unknown>;
  /** Accept a listing that lacks most of the refs read before. */
  acceptWithdrawals: boolean;
  now: Date;
  log: (line: string) => void;
}

export const NO_MEMO: Memo = {
  get: () => Promise.resolve(undefined),
  all: () => Promise.resolve(new Map()),
  set: () => Promise.resolve(),
  forget: () => Promise.resolve(),
};
