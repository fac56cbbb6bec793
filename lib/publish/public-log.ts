import type { Run, SourceHealth } from '@/lib/domain/source';
import type { Attempts } from '@/lib/store/transfer';

/** The first kind whose pattern matches counts, so the narrower ones come first. */
const KINDS: readonly (readonly [RegExp, string])[] = [
  [
    /accept-withdrawals/,
    'Much of it is gone. If that is right, publish once with --accept-withdrawals.',
  ],
  [/rate limit|(?:answered|error:|HTTP) 429\b|asked for a pause/i, 'It has set a rate limit.'],
  [/certificate|\bSSL\b|\bTLS\b|gnutls/i, 'No trusted connection to it could be made.'],
  [
    /(?:answered |error: |HTTP |\()40[13]\b|authentication|unauthori[sz]ed|permission denied/i,
    'It refused access.',
  ],
  [/timed? ?out|did not finish within|no progress|too slow/i, 'It did not answer in time.'],
  [
    /cut off|early EOF|unexpected disconnect|hung up|RPC failed|empty reply|reset by peer/i,
    'Its answer was cut off.',
  ],
  [
    /could not reach|ECONN|ENOTFOUND|EAI_AGAIN|resolve (?:host|proxy)|failed to connect|unable to connect/i,
    'It could not be reached.',
  ],
  [/(?:answered|error:|HTTP) 5\d\d\b/, 'It answered with an error of its own.'],
  [/refused to (?:contact|send)|redirected/, 'It led to an address that is not allowed.'],
  [/is over the limit|\bover \d/, 'It is over a size limit.'],
  [
    /HTML page|not JSON|malformed|damaged|its digest|than its stated|unknown type|not a container image|the search for/,
    'Its answer was not valid.',
  ],
  [
    /(?:answered|error:|HTTP) 404\b|not found|does not exist|not a git repository|lists no release/i,
    'It was not found.',
  ],
  [/ENOSPC|no space left/i, 'The disk of the machine that publishes was full.'],
];
const OTHER_KIND = 'It could not be read.';

/** A text that was made public by an earlier publish keeps its kind. */
const kindOf = (error: string): string =>
  [...KINDS.map(([, kind]) => kind), OTHER_KIND].find((kind) => error.startsWith(kind)) ??
  KINDS.find(([pattern]) => pattern.test(error))?.[1] ??
  OTHER_KIND;

const publicError = (error: string): string =>
  `${kindOf(error)} The output of "etcd-skew publish" says more.`;

/** The lines of a log that hold only a snapshot's id, a count, or a source's public name and its failure. */
function publicLog({ log }: Run, sources: readonly SourceHealth[]): string[] {
  return log.flatMap((line) => {
    if (/^(?:published snapshot [0-9a-z]+|no change)(?:; \d+ sources? failed)?$/.test(line))
      return line;
    const start = sources.map(({ id }) => `${id}: failed`).find((each) => line.startsWith(each));
    if (start === undefined) return [];
    return line === start ? line : `${start}: ${kindOf(line.slice(start.length + 2))}`;
  });
}

/**
 * An error can quote a mirror's address, a local path or whatever a server sent, and no list of
 * things to mask is complete. So none of its text is published, only fixed sentences about it.
 */
export const publicAttempts = ({ runs, sources }: Attempts): Attempts => ({
  runs: runs.map((run) => ({ ...run, log: publicLog(run, sources) })),
  sources: sources.map((source) => ({
    ...source,
    error: source.error && publicError(source.error),
  })),
});
