import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { basicAuthorization } from '@/lib/domain/source';
import type { ReleaseObject } from '@/lib/answers/shared/release-object';
import { temporaryFolder } from './support/folders';
import { startGitServer, tagsAt } from './support/git-server';
import { ETCD_BUILD_PLATFORMS } from './support/images';
import { cli, installation, type Env } from './support/product';
import { skipsWithout } from './support/programs';
import { startRegistry } from './support/registry';
import { connect, readFound } from './support/registry-fixture';
import {
  PROXIED_HOST,
  selfSignedCertificate,
  startTlsFront,
  startTunnel,
  type Certificate,
} from './support/tls';
import { kubernetesRepository, pushEtcd } from './support/world';

afterEach(() => void vi.unstubAllEnvs());

const SOURCE = 'github.com/kubernetes/kubernetes';
const LOGIN = { username: 'reader', password: 'made-up-token-1234' };
let certificate: Certificate;

async function started<T extends { close(): Promise<void> }>(starting: Promise<T>): Promise<T> {
  const server = await starting;
  onTestFinished(() => server.close());
  return server;
}

const overTls = async (url: string): Promise<string> =>
  (await started(startTlsFront(url, certificate))).url + new URL(url).pathname;

async function releaseIn(env: Env, ref: string): Promise<ReleaseObject | undefined> {
  const { stdout } = await cli(['releases', 'kubernetes', '--json'], env);
  return (JSON.parse(stdout).releases as ReleaseObject[]).find((each) => each.ref === ref);
}

/** Sends everything for `PROXIED_HOST` to `url`. Returns the tunnels that were asked for. */
async function proxiedTo(url: string): Promise<string[]> {
  const proxy = await started(startTunnel(await overTls(url)));
  for (const name of ['https_proxy', 'no_proxy', 'NO_PROXY']) vi.stubEnv(name, undefined);
  vi.stubEnv('HTTPS_PROXY', proxy.url);
  return proxy.asked;
}

describe.skipIf(skipsWithout('openssl'))('over TLS', () => {
  beforeAll(() => void (certificate = selfSignedCertificate()));

  it('reads private sources, and sends nothing to one that it does not trust', async () => {
    const authorization = basicAuthorization(LOGIN.username, LOGIN.password);
    const git = await started(startGitServer(kubernetesRepository().path, authorization));
    const registry = await started(startRegistry({ auth: { kind: 'basic', login: LOGIN } }));
    await pushEtcd(registry, '3.6.5-0', 'etcd');
    const mirrors = {
      [SOURCE]: await overTls(git.url),
      'registry.k8s.io': await overTls(registry.url),
    };
    const login = { username: LOGIN.username, tokenEnv: 'TOKEN' };
    const credentials = Object.fromEntries(
      Object.values(mirrors).map((url) => [new URL(url).host, login]),
    );
    // The bundled releases name images to ask for, even when git cannot be read.
    const config = { projects: ['kubernetes'], images: [], mirrors, credentials };
    const env = { ...installation(config), TOKEN: LOGIN.password };

    const untrusted = await cli(['ingest'], env);
    expect(untrusted.code).toBe(1);
    expect(untrusted.stderr).toMatch(/kubernetes: .*certificate/);
    expect(untrusted.stderr).toMatch(/registry\.k8s\.io: .*certificate is not trusted/);
    expect([...git.requests, ...registry.requests]).toEqual([]);

    const trust = { GIT_SSL_CAINFO: certificate.file, NODE_EXTRA_CA_CERTS: certificate.file };
    expect(await cli(['ingest'], { ...env, ...trust })).toMatchObject({ code: 0 });
    expect(await releaseIn(env, 'v1.34.2')).toMatchObject({
      origin: 'ingest',
      platforms: ETCD_BUILD_PLATFORMS,
    });
    expect(registry.requests.filter(({ path }) => path.includes('/blobs/'))).not.toEqual([]);
  });

  it('reads a repository through a tunnel of HTTPS_PROXY', async () => {
    const git = await started(startGitServer(kubernetesRepository().path));
    const asked = await proxiedTo(git.url);
    vi.stubEnv('GIT_SSL_CAINFO', certificate.file);
    const url = `https://${PROXIED_HOST}${new URL(git.url).pathname}`;
    const refs = await tagsAt(url);
    expect(refs.map(({ name }) => name)).toContain('v1.34.2');
    expect(new Set(asked)).toEqual(new Set([`${PROXIED_HOST}:443`]));
  });

  it('reads an image through a tunnel of HTTPS_PROXY', async () => {
    const server = await started(startRegistry());
    await pushEtcd(server, '3.6.5-0', 'etcd');
    const asked = await proxiedTo(server.url);
    const registry = connect(`https://${PROXIED_HOST}`, { offline: false });
    onTestFinished(() => registry.close());
    // A running Node 20 cannot be given another root certificate.
    vi.stubEnv('NODE_TLS_REJECT_UNAUTHORIZED', '0');
    const { platforms } = await readFound(registry, '3.6.5-0');
    expect(platforms.map(({ platform }) => platform)).toEqual(ETCD_BUILD_PLATFORMS);
    expect(new Set(asked)).toEqual(new Set([`${PROXIED_HOST}:443`]));
  });
});

it('reads a repository through the ssh command', async () => {
  const repository = kubernetesRepository();
  // Like ssh, it takes the remote command as its last argument, but runs it here.
  const ssh = join(temporaryFolder(), 'ssh');
  writeFileSync(ssh, '#!/bin/sh\nfor command; do :; done\neval "$command"\n', { mode: 0o755 });
  const mirrors = { [SOURCE]: `ssh://git@127.0.0.1${repository.path}` };
  const env = {
    ...installation({ projects: ['kubernetes'], baseline: false, mirrors }),
    GIT_SSH_COMMAND: ssh,
  };
  expect(await cli(['ingest'], env)).toMatchObject({ code: 0 });
  expect(await releaseIn(env, 'v1.34.2')).toMatchObject({
    commit: repository.commitOf('v1.34.2'),
    server: { version: '3.6.5' },
  });
});
