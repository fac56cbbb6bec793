import { basicAuthorization } from '@/lib/domain/source';
import { type Answer, errorAnswer, jsonAnswer } from './registry-http';

interface Login {
  username: string;
  password: string;
}

export type AuthOptions =
  /** Tokens from `/token`: for anyone, or only for the login. */
  | { kind: 'token'; login?: Login }
  | { kind: 'basic'; login: Login }
  /** One fixed bearer token, with no service that hands it out. */
  | { kind: 'bearer'; token: string };

const isLogin = (authorization: string | null, { username, password }: Login): boolean =>
  authorization === basicAuthorization(username, password);

/** Decides who may read the test registry. */
export class Gate {
  readonly #scopeOfToken = new Map<string, string | null>();
  #issued = 0;

  constructor(private readonly auth: AuthOptions | undefined) {}

  issueToken(url: URL, authorization: string | null): Answer {
    const login = this.auth?.kind === 'token' ? this.auth.login : undefined;
    if (login && !isLogin(authorization, login)) return errorAnswer(401, 'UNAUTHORIZED');
    const token = `issued-token-${++this.#issued}`;
    this.#scopeOfToken.set(`Bearer ${token}`, url.searchParams.get('scope'));
    return jsonAnswer(200, { token });
  }

  expireTokens(): void {
    this.#scopeOfToken.clear();
  }

  /** The 401 for a request that may not pass. */
  refusal(url: URL, repository: string | undefined, authorization: string | null): Answer | null {
    const challenge = this.#challenge(url, repository, authorization);
    return challenge ? errorAnswer(401, 'UNAUTHORIZED', { 'www-authenticate': challenge }) : null;
  }

  #challenge(
    url: URL,
    repository: string | undefined,
    authorization: string | null,
  ): string | null {
    switch (this.auth?.kind) {
      case undefined:
        return null;
      case 'basic':
        return isLogin(authorization, this.auth.login) ? null : 'Basic realm="registry"';
      case 'bearer':
        return authorization === `Bearer ${this.auth.token}` ? null : 'Bearer';
      case 'token': {
        const granted = this.#scopeOfToken.get(authorization ?? '');
        const challenge = `Bearer realm="${url.origin}/token",service="test-registry"`;
        if (!repository) return granted === undefined ? challenge : null;
        const scope = `repository:${repository}:pull`;
        return granted === scope ? null : `${challenge},scope="${scope}"`;
      }
    }
  }
}
