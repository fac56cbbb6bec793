import type { Dispatcher } from 'undici';
import { errorCode } from '@/lib/domain/errors';
import { LIMITS } from '@/lib/domain/limits';
import { type Connections, hostOf } from './connections';
import { HttpError, overLimit, SourceError } from './errors';
import { parseRetryAfter, parseWarnings } from './headers';
import type { Outages } from './outages';
import { describeStatus, type Reply } from './reply';
import { Watchdog } from './watchdog';

export interface HttpRequest {
  method: 'GET' | 'HEAD';
  url: URL;
  headers: Readonly<Record<string, string>>;
  /** Kept apart from the other headers, because it never follows a redirect to another origin. */
  authorization?: string | null;
  /** What is asked for, as an error message should name it. */
  subject: string;
}

/** Sends a request and hands its reply to `read`. The body can be read until `read` settles. */
export type Exchange = <T>(request: HttpRequest, read: (reply: Reply) => Promise<T>) => Promise<T>;

export interface TransportOptions {
  connections: Connections;
  outages: Outages;
  signal: AbortSignal;
  onWarning: (text: string) => void;
  /** How long a request may go without finishing or making real progress. */
  timeoutMs?: number;
  /** Reads a server's own way of setting a limit, and gives the milliseconds to wait or null. */
  pauseAskedBy?: (reply: Reply) => Promise<number | null>;
}

const REDIRECT_STATUSES = new Set([301, 302, 303, 307, 308]);
const TEMPORARY_STATUSES = new Set([408, 429, 500, 502, 503, 504]);
const CERTIFICATE_CODE = /CERT|^UNABLE_TO_VERIFY/;
const UNRESOLVED_CODES = new Set(['ENOTFOUND', 'EAI_AGAIN', 'EAI_FAIL']);

/** Makes one try of a request. It follows redirects and turns failures into `SourceError`s. */
export class Transport {
  constructor(private readonly options: TransportOptions) {}

  readonly exchange: Exchange = async (request, read) => {
    const watchdog = new Watchdog(this.options.timeoutMs ?? 30_000);
    try {
      let url = request.url;
      for (let redirects = 0; redirects <= LIMITS.redirects; redirects++) {
        const response = await this.#send(request, url, watchdog);
        try {
          const reply = toReply(response, url, watchdog);
          parseWarnings(reply.header('warning')).forEach((text) => this.options.onWarning(text));
          await this.#throwIfTemporary(reply, request.subject);
          if (!REDIRECT_STATUSES.has(reply.status)) return await read(reply);
          url = redirectTarget(reply, url);
        } finally {
          // A body that has fully arrived keeps its connection. Any other closes it.
          response.body.on('error', () => undefined).destroy();
        }
      }
      throw overLimit(`the way to ${request.subject}`, LIMITS.redirects, 'redirects');
    } finally {
      watchdog.stop();
    }
  };

  async #send(
    request: HttpRequest,
    url: URL,
    watchdog: Watchdog,
  ): Promise<Dispatcher.ResponseData> {
    const { connections, outages, signal } = this.options;
    const authorization = url.origin === request.url.origin ? request.authorization : null;
    try {
      signal.throwIfAborted();
      outages.throwIfDown(url.origin);
      const response = await watchdog.race(
        connections.to(url).request({
          method: request.method,
          origin: url.origin,
          path: url.pathname + url.search,
          headers: {
            ...request.headers,
            'user-agent': 'etcd-skew',
            ...(authorization && { authorization }),
          },
          signal: watchdog.signal,
          // undici would otherwise open a new connection after every HEAD.
          reset: false,
        }),
      );
      outages.noteAnswer(url.origin);
      return response;
    } catch (error) {
      if (error instanceof SourceError) throw error;
      const isUnresolved = UNRESOLVED_CODES.has(errorCode(error) ?? '');
      const cause = isUnresolved ? 'its name does not resolve' : causeOf(error, watchdog);
      const failure = { origin: url.origin, isTemporary: !isUnresolved, status: null };
      throw new HttpError(`could not reach ${hostOf(url)}: ${cause}`, failure);
    }
  }

  async #throwIfTemporary(reply: Reply, subject: string): Promise<void> {
    const { origin, status } = reply;
    const pauseMs = (await this.options.pauseAskedBy?.(reply)) ?? standardPause(reply);
    if (pauseMs === null) return;
    const failure = { origin, status, isTemporary: true, pauseMs };
    throw new HttpError(describeStatus(reply, subject), failure);
  }
}

const standardPause = (reply: Reply): number | null =>
  TEMPORARY_STATUSES.has(reply.status)
    ? parseRetryAfter(reply.header('retry-after'), Date.now())
    : null;

function toReply(response: Dispatcher.ResponseData, url: URL, watchdog: Watchdog): Reply {
  const [status, origin, host] = [response.statusCode, url.origin, hostOf(url)];
  async function* body(): AsyncIterable<Buffer> {
    try {
      for await (const chunk of response.body as AsyncIterable<Buffer>) {
        watchdog.noteProgress(chunk.length);
        yield chunk;
      }
    } catch (error) {
      const message = `the reply from ${host} was cut off: ${causeOf(error, watchdog)}`;
      throw new HttpError(message, { origin, status, isTemporary: true });
    }
  }
  const header = (name: string): string => [response.headers[name] ?? []].flat().join(', ');
  return { status, origin, host, header, body: body() };
}

/** Only the code is shown, since an error's own message may quote a URL or a header. */
function causeOf(error: unknown, watchdog: Watchdog): string {
  if (watchdog.signal.aborted) return `timed out after ${watchdog.timeoutMs / 1000} s`;
  const code = errorCode(error);
  if (code === 'UND_ERR_ABORTED') return 'the proxy refused the connection';
  if (code && CERTIFICATE_CODE.test(code)) return `its certificate is not trusted (${code})`;
  return code ? `the connection failed (${code})` : 'the connection failed';
}

function redirectTarget(reply: Reply, from: URL): URL {
  const location = reply.header('location');
  const target = location && location.length <= LIMITS.urlLength && URL.parse(location, from);
  if (!target) throw new SourceError(`${reply.host} redirected without a usable address`);
  if (from.protocol === 'https:' && target.protocol === 'http:') {
    throw new SourceError(`${reply.host} redirected from https to plain http`);
  }
  return target;
}
