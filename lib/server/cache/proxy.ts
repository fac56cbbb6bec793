import { once } from 'node:events';
import {
  request as httpRequest,
  type IncomingMessage,
  type RequestListener,
  type RequestOptions,
} from 'node:http';
import { errorMessage } from '@/lib/domain/errors';
import { failure, type Reply } from '@/lib/server/replies';
import { PolledAddress } from './polled-address';
import { Queue } from './queue';
import { ResponseCache } from './response-cache';
import { collect, send, type WholeResponse } from './whole-response';

export interface ProxyOptions {
  /** The origin of the app behind the cache. */
  upstream: string;
  /** The only request headers that the app gets. They are part of the cache's key. */
  vary: string[];
  /** Paths that must answer however busy the app is, with the milliseconds that each may take. */
  probes: Record<string, number>;
  /** The probe whose ETag changes whenever a response that is not immutable might. */
  versionProbe: string;
}

const VERSION_FRESH_MS = 100;
/** Under load the last version is used while the next is fetched. After a quiet spell it is awaited. */
const QUIET_MS = 400;
const VERSION_WAIT_MS = 1000;
const TRACKING_PARAMETER = /^(?:utm_[^=]*|fbclid|gclid)(?:=|$)/;

/** Links that differ only in what a tracker added to them share one response. */
const withoutTracking = (target: string): string =>
  target.replace(/\?(.*)/, (_, query: string) => {
    const kept = query.split('&').filter((pair) => !TRACKING_PARAMETER.test(pair));
    return kept.length > 0 ? `?${kept.join('&')}` : '';
  });

const whole = ({ status, headers, body }: Reply): Promise<WholeResponse> =>
  collect(status, headers, [Buffer.from(body)]);

const BUSY = whole(
  failure(
    503,
    { code: 'unavailable', message: 'The server is busy. Try again shortly.' },
    { 'retry-after': '5' },
  ),
);

/** A caching reverse proxy. It knows HTTP, and nothing of what the app behind it serves. */
export class CachingProxy {
  private readonly cache = new ResponseCache();
  private readonly queue = new Queue();
  private readonly probes = new Map<string, PolledAddress>();
  private askedAt = -Infinity;

  constructor(private readonly options: ProxyOptions) {
    for (const path of Object.keys(options.probes)) void this.probe(path).ask();
  }

  /** Learns the app's version as it is now. A request that is under way may be from before. */
  async catchUp(): Promise<void> {
    const probe = this.probe(this.options.versionProbe);
    await probe.ask();
    await probe.ask();
  }

  readonly handle: RequestListener = (request, response) => {
    // No request body is read, so a connection that may have sent one is not used again.
    if (request.method !== 'GET' && request.method !== 'HEAD')
      response.setHeader('connection', 'close');
    this.answer(request)
      .then((answer) => send(request, response, answer))
      .catch(() => response.destroy());
  };

  private async answer({
    method,
    url = '',
    headers: given,
    socket,
  }: IncomingMessage): Promise<WholeResponse> {
    const path = withoutTracking(url);
    if (method !== 'GET' && method !== 'HEAD') return this.forward({ method, path });
    const [pathname = ''] = path.split('?');
    const waitMs = pathname.startsWith('/') && this.options.probes[pathname];
    if (waitMs) return this.probe(pathname).get(0, waitMs);

    const headers = Object.fromEntries(
      this.options.vary.flatMap((name) => (name in given ? [[name, given[name]]] : [])),
    );
    const load = async (isWanted: () => boolean): Promise<WholeResponse> =>
      (await this.queue.run(socket, () => this.forward({ path, headers }), isWanted)) ?? BUSY;
    const key = `${path} ${JSON.stringify(headers)}`;
    return this.cache.get(key, await this.version(), load, () => socket.writable);
  }

  private probe(path: string): PolledAddress {
    const probe =
      this.probes.get(path) ??
      new PolledAddress(() =>
        this.forward({ path, headers: { 'x-cache-bytes': this.cache.bytes } }),
      );
    this.probes.set(path, probe);
    return probe;
  }

  private async version(): Promise<string> {
    const wasQuiet = performance.now() - this.askedAt > QUIET_MS;
    this.askedAt = performance.now();
    const { headers } = await this.probe(this.options.versionProbe).get(
      VERSION_FRESH_MS,
      wasQuiet ? VERSION_WAIT_MS : 0,
    );
    return headers.etag;
  }

  /** Never fails: if the app gives no answer, the result is a 502. */
  private async forward(options: RequestOptions): Promise<WholeResponse> {
    try {
      const request = httpRequest(this.options.upstream, {
        ...options,
        setHost: false,
        timeout: 0,
      });
      const [response] = (await once(request.end(), 'response')) as [IncomingMessage];
      // From here on, a broken connection also fails the response.
      request.on('error', () => undefined);
      return await collect(response.statusCode ?? 502, response.headers, response);
    } catch (error) {
      const message = `The server failed: ${errorMessage(error)}.`;
      return whole(failure(502, { code: 'internal', message }));
    }
  }
}
