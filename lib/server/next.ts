import { AsyncLocalStorage } from 'node:async_hooks';
import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import { join } from 'node:path';
import { requestSource, type RequestContext } from '@/lib/answers/request-context';
import { PACKAGE_ROOT } from '@/lib/config/package-root';
import { UserError } from '@/lib/domain/errors';
import { isDataPath } from '@/lib/domain/links';
import { CORS_HEADERS, pagePolicy, SAFETY_HEADERS } from './replies';

/** Next's router sends these when an open page refreshes itself. */
export const ROUTER_HEADERS = ['rsc', 'next-router-state-tree', 'next-url'];

export type Render = (
  request: IncomingMessage,
  response: ServerResponse,
  context: RequestContext,
) => Promise<void>;

/**
 * The config that the pages were built with, as JSON. Given this, as its own standalone server is,
 * Next does not compile next.config.ts, which takes a native compiler and 35 MB.
 */
function builtConfig(): string {
  const build = join(PACKAGE_ROOT, '.next');
  if (!existsSync(join(build, 'BUILD_ID')))
    throw new UserError('The pages have not been built. Run "npm start".');
  const manifest = readFileSync(join(build, 'required-server-files.json'), 'utf8');
  return JSON.stringify((JSON.parse(manifest) as { config: unknown }).config);
}

/** Starts Next as a custom server. With `dev` it compiles on demand and reloads open pages. */
export async function startNext(httpServer: Server, { dev }: { dev: boolean }): Promise<Render> {
  Object.assign(process.env, {
    NODE_ENV: dev ? 'development' : 'production',
    NEXT_TELEMETRY_DISABLED: '1',
    ...(!dev && { __NEXT_PRIVATE_STANDALONE_CONFIG: builtConfig() }),
  });
  const { default: next } = await import('next');
  const app = next({ dir: PACKAGE_ROOT, dev, httpServer, webpack: true, quiet: !dev });
  await app.prepare();
  const handle = app.getRequestHandler();
  const requests = new AsyncLocalStorage<RequestContext>();
  requestSource.current = () => requests.getStore();

  return (request, response, context) => {
    const { pathname, search } = context.url;
    // Next takes the nonce from this request header. It is new for each render, so nobody can
    // learn it before the content that it protects is fixed.
    const policy = pagePolicy(randomBytes(16).toString('base64'), { dev });
    request.headers['content-security-policy'] = policy;
    request.url = pathname + search;
    // Next gives its own files their caching, and `route` in lib/api/respond.ts gives data theirs.
    const headers = isDataPath(pathname)
      ? CORS_HEADERS
      : {
          'content-security-policy': policy,
          ...(!pathname.startsWith('/_next/') && { 'cache-control': 'no-cache' }),
        };
    response.setHeaders(new Map(Object.entries({ ...SAFETY_HEADERS, ...headers })));
    return requests.run(context, () => handle(request, response));
  };
}
