import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { indexBy } from '@/lib/domain/collections';
import { LIMITS } from '@/lib/domain/limits';
import { formatInstant } from '@/lib/domain/wording';
import { HttpClient, type HttpOptions } from '@/lib/sources/http/client';
import { SourceError } from '@/lib/sources/http/errors';
import { parseNextLink, parseRetryAfter } from '@/lib/sources/http/headers';
import { readErrorBody, readJson, type Reply } from '@/lib/sources/http/reply';

const HEADERS = { accept: 'application/vnd.github+json', 'x-github-api-version': '2022-11-28' };
const PAGE_SIZE = 100;
/** The search allowance comes back every minute, which is worth waiting for. The hourly one is not. */
const LONGEST_WAIT_MS = 65_000;
/** No allowance lasts longer, so a wrong header cannot stop the runs for good. */
const LONGEST_PAUSE_MS = 3_600_000;

const openPullSchema = z.object({
  number: z.int().min(1).max(999_999_999),
  title: z.string(),
  state: z.string(),
  draft: z.boolean().default(false),
  labels: z.array(z.object({ name: z.string() })),
  updated_at: z.string(),
});
export type OpenPull = z.infer<typeof openPullSchema>;

const pageSchema = z.object({
  total_count: z.int(),
  incomplete_results: z.boolean(),
  items: z.array(openPullSchema),
});

const detailSchema = z.object({ state: z.string(), base: z.object({ ref: z.string() }) });

/** The time at which a used-up allowance comes back, or null if some of it is left. */
const resetTime = (reply: Reply): number | null =>
  reply.header('x-ratelimit-remaining') === '0'
    ? Number(reply.header('x-ratelimit-reset')) * 1000 || null
    : null;

/** GitHub answers 403 or 429 at a limit. A secondary limit may show only in the message, and then lasts a minute. */
async function pauseAskedBy(reply: Reply): Promise<number | null> {
  if (reply.status !== 403 && reply.status !== 429) return null;
  const [retryAfter, reset] = [reply.header('retry-after'), resetTime(reply)];
  if (retryAfter) return parseRetryAfter(retryAfter, Date.now());
  if (reset !== null) return Math.max(0, reset - Date.now());
  const isLimit = reply.status === 429 || /rate limit/i.test(String(await readErrorBody(reply)));
  return isLimit ? 60_000 : null;
}

const limitedUntil = (time: number): SourceError =>
  new SourceError(
    `it has set a rate limit until ${formatInstant(new Date(time).toISOString())}; a token in credentials raises it`,
  );

const slugOf = (repository: string): string => repository.replace('github.com/', '');

/** Asks GitHub's REST API about pull requests, one request at a time. Make a new one for each run. */
export class GitHub {
  readonly #client: HttpClient;
  /** Searches and other requests have separate allowances. */
  readonly #resets = new Map<'search' | 'core', number | null>();

  /** Until when GitHub has said to ask nothing. The next run must be told. */
  pausedUntil = 0;
  /** Whether the last reply was a limit. If a request ends on one, this run asks no more. */
  #isLimited = false;

  constructor(private readonly options: HttpOptions) {
    this.#client = new HttpClient({
      ...options,
      concurrentRequests: 1,
      pauseAskedBy: async (reply) => {
        const pauseMs = await pauseAskedBy(reply);
        this.#isLimited = pauseMs !== null;
        if (pauseMs !== null) this.pausedUntil = Date.now() + Math.min(pauseMs, LONGEST_PAUSE_MS);
        return pauseMs;
      },
    });
  }

  /**
   * Every open pull request, or those with `word` in their title or description. It gives null if
   * there are too many to read, and throws if some may be missing.
   */
  async searchOpen(repository: string, word: string | null): Promise<OpenPull[] | null> {
    const subject = `the open pull requests of ${slugOf(repository)}`;
    const found: OpenPull[] = [];
    let total = 0;
    // Sorted by age, a new pull request cannot push another from one page to the next.
    let query: string | undefined = `?${new URLSearchParams({
      q: `${word ? `${word} in:title,body ` : ''}repo:${slugOf(repository)} is:pr is:open`,
      sort: 'created',
      order: 'asc',
      per_page: String(PAGE_SIZE),
    }).toString()}`;
    while (query && found.length <= LIMITS.pullCandidates) {
      const path: string = `/search/issues${query}`;
      const [page, link] = await this.#get('search', path, pageSchema, subject);
      if (page.incomplete_results) throw new SourceError(`the search for ${subject} timed out`);
      if (page.total_count > LIMITS.pullCandidates) return null;
      total = Math.max(total, page.total_count);
      found.push(...page.items);
      // Only the link's query is used, so the server cannot choose where the token goes.
      query = page.items.length > 0 ? URL.parse(parseNextLink(link) ?? '')?.search : undefined;
    }
    const distinct = [...indexBy(found, ({ number }) => number).values()];
    if (distinct.length !== total)
      throw new SourceError(`the search for ${subject} gave ${distinct.length} of ${total}`);
    return distinct.filter(({ state }) => state === 'open');
  }

  /** The branch that a pull request would merge into, or null if it has just been closed. */
  async baseOf(repository: string, number: number): Promise<string | null> {
    const slug = slugOf(repository);
    const path = `/repos/${slug}/pulls/${number}`;
    const [{ state, base }] = await this.#get('core', path, detailSchema, `${slug}#${number}`);
    return state === 'open' ? base.ref : null;
  }

  close(): Promise<void> {
    return this.#client.close();
  }

  /** Returns the body and the `Link` header. It never asks while the allowance is known to be used up. */
  async #get<T>(
    allowance: 'search' | 'core',
    path: string,
    schema: z.ZodType<T>,
    subject: string,
  ): Promise<[T, string]> {
    const { location, signal } = this.options;
    const reset = Math.max(this.#resets.get(allowance) ?? 0, this.pausedUntil);
    if (this.#isLimited || reset - Date.now() > LONGEST_WAIT_MS) throw limitedUntil(reset);
    // The extra second allows for a clock that is a little ahead of GitHub's.
    if (reset > Date.now()) await sleep(reset - Date.now() + 1000, undefined, { signal });

    const url = new URL(location.url + path);
    const authorization = location.credentials && `Bearer ${location.credentials.secret}`;
    const request = { method: 'GET', url, headers: HEADERS, authorization, subject } as const;
    return this.#client
      .request(request, async (reply): Promise<[T, string]> => {
        this.#resets.set(allowance, resetTime(reply));
        return [await readJson(reply, schema, LIMITS.listingBytes, subject), reply.header('link')];
      })
      .catch((error: unknown) => {
        throw this.#isLimited ? limitedUntil(this.pausedUntil) : error;
      });
  }
}
