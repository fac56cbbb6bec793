import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import type { Env } from './product';

export interface PagesApi {
  /** What a runner gives to a job that may deploy. */
  env: Env;
  /** The statuses that a deployment goes through. It stays in the last. */
  statuses: string[];
  cancelled: string[];
  close(): Promise<void>;
}

/**
 * GitHub's Pages deployments, as they are reported to work: a version must be a commit, and one that
 * was deployed before succeeds without changing the site.
 */
export async function startPagesApi(
  isCommit: (version: string) => boolean,
  putLive: (artifact: number) => void,
): Promise<PagesApi> {
  const seen = new Set<string>();
  let looks = 0;

  function answer(request: string, token: string | undefined, body: string): [number, object] {
    if (request === 'GET /identity?api-version=2.0' && token === 'Bearer for-identity')
      return [200, { value: 'the-identity' }];
    if (token !== 'Bearer the-token') return [401, { message: 'Bad credentials' }];
    const [, method, id, cancel] =
      /^(\w+) \/repos\/me\/skew\/pages\/deployments(?:\/(\w+)(\/cancel)?)?$/.exec(request) ?? [];
    if (method === 'POST' && !id) {
      const { artifact_id, pages_build_version: version, oidc_token } = JSON.parse(body);
      if (oidc_token !== 'the-identity' || typeof artifact_id !== 'number') return [400, {}];
      if (!isCommit(version)) return [404, { message: 'Not Found' }];
      if (!seen.has(version) && api.statuses.includes('succeed')) putLive(artifact_id);
      seen.add(version);
      looks = 0;
      return [200, { id: version }];
    }
    if (!seen.has(id)) return [404, { message: 'Not Found' }];
    if (!cancel) return [200, { status: api.statuses[looks++] ?? api.statuses.at(-1) }];
    api.cancelled.push(id);
    return [204, {}];
  }

  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const [status, json] = answer(`${method} ${url}`, headers.authorization, await text(request));
    response.writeHead(status).end(JSON.stringify(json));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const api: PagesApi = {
    env: {
      GITHUB_API_URL: url,
      GITHUB_REPOSITORY: 'me/skew',
      ACTIONS_ID_TOKEN_REQUEST_URL: `${url}/identity?api-version=2.0`,
      ACTIONS_ID_TOKEN_REQUEST_TOKEN: 'for-identity',
    },
    statuses: ['deployment_in_progress', 'deployment_attempt_error', 'succeed'],
    cancelled: [],
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
  return api;
}
