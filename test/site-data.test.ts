import { hash } from 'node:crypto';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { BUNDLED_ADVISORIES } from '@/lib/config/config';
import { PACKAGE_ROOT } from '@/lib/config/package-root';
import type { Snapshot } from '@/lib/domain/facts';
import { LIMITS } from '@/lib/domain/limits';
import { NEWEST_PATHS } from '@/lib/domain/newest';
import { pack, unpack } from '@/lib/domain/packed';
import { ETCD_REPOSITORY } from '@/lib/domain/source';
import { etcdFiles } from './support/etcd-sources';
import { hostFolder, type FileHost } from './support/file-host';
import { temporaryFolder } from './support/folders';
import { TestRepository } from './support/git';
import { kubernetesFiles } from './support/kubernetes-tree';
import { cli, installation, serve, spawned, type Env } from './support/product';
import { jsonAnswer, listen, send, writeHead, type Answer } from './support/registry-http';
import { checkOut, runStep, yamlAt } from './support/runner';
import { asYaml, kubeadmPod, kubectlVersion } from './support/tool-outputs';

const ADVISORY = `title: A fault that was found later
summary: It loses writes.
level: known-bad
severity: high
harm: crash
appliesTo: server
ranges:
  - { introduced: 3.6.14, fixed: 3.6.15 }
references:
  - https://github.com/etcd-io/etcd/pull/1
verifiedBy: a test
confidence: verified
`;

/** Only the data can say that v1.36.1 has a client with this fault. */
const CLIENT_FAULT = 'client-authority-header';

const pinning = (client: string, server = '3.6.14') =>
  kubernetesFiles({ line: '1.36', client, server: `${server}-0` });

const cluster = join(temporaryFolder(), 'cluster.txt');
const advisories = temporaryFolder();
const folder = temporaryFolder();
const kubernetes = new TestRepository().release('v1.36.0', 'release-1.36', pinning('3.6.14'));
const etcd = new TestRepository().release('v3.6.14', 'main', etcdFiles('3.6.14', null, '1.82.1'));
const config = {
  projects: ['kubernetes'],
  baseline: false,
  advisories,
  mirrors: { 'github.com/kubernetes/kubernetes': kubernetes.path, [ETCD_REPOSITORY]: etcd.path },
};

let host: FileHost;
/** What the site offered after its first publish, and after its second. */
const editions: { index: Record<string, unknown>; data: Buffer }[] = [];
const answers: Awaited<ReturnType<typeof askEverything>>[] = [];

const SERVER = ['verdict', '--server', '3.6.14', '--json'];

async function askEverything(user: Env) {
  const action = yamlAt('action.yml');
  const inputs: Env = { command: 'inspect', line: '1.36', site: host.url };
  const values = Object.entries<{ default: string }>(action.inputs).map(([name, input]) => [
    `inputs.${name}`,
    inputs[name] ?? input.default,
  ]);
  const step = await runStep(action.runs.steps[0], {
    cwd: checkOut(kubernetes, 'v1.36.0'),
    values: {
      ...Object.fromEntries(values),
      'github.event.merge_group.base_sha || github.event.before': '',
    },
    more: { GITHUB_ACTION_PATH: PACKAGE_ROOT, GITHUB_EVENT_NAME: 'push', GITHUB_REPOSITORY: 'a/b' },
  });
  const scan = ['scan', cluster, '--site', host.url];
  return {
    step,
    scan: await cli([...scan, '--json', '--fail-on', 'known-bad'], user),
    markdown: (await cli([...scan, '--format', 'markdown'], user)).stdout,
  };
}

beforeAll(async () => {
  cpSync(BUNDLED_ADVISORIES, advisories, { recursive: true });
  writeFileSync(cluster, `${kubectlVersion('v1.36.1')}\n---\n${asYaml(kubeadmPod('3.6.14-0'))}`);
  host = await hostFolder(folder);
  const user = installation();
  for (const change of [
    () => undefined,
    () => {
      writeFileSync(join(advisories, 'found-later.yaml'), ADVISORY);
      void kubernetes.release('v1.36.1', 'release-1.36', pinning('3.5.0')).path;
    },
  ]) {
    change();
    const published = await cli(['publish', folder, '--url', host.url], installation(config));
    expect(published).toMatchObject({ code: 0 });
    editions.push({
      index: JSON.parse(readFileSync(folder + NEWEST_PATHS.index, 'utf8')),
      data: readFileSync(folder + NEWEST_PATHS.data),
    });
    answers.push(await askEverything(user));
  }
}, 600_000);
afterAll(() => host.close());

describe('a site that is published again', () => {
  it("changes a scan's answer by its new advisory and its new pin", () => {
    const [before, after] = answers.map(({ scan }) => scan);
    for (const id of ['found-later', CLIENT_FAULT])
      expect([before?.stdout.includes(id), after?.stdout.includes(id)], id).toEqual([false, true]);
    expect([before?.code, after?.code]).toEqual([0, 1]);
  });

  it("changes the Action's answer", () => {
    expect(answers.map(({ step }) => step.code)).toEqual([0, 1]);
    expect(answers[1]?.step.summary).toContain('A fault that was found later');
  });

  it('is what Markdown links to, each time at the snapshot that was read', async () => {
    for (const [at, { markdown, step }] of answers.entries())
      for (const text of [markdown, step.summary]) {
        const links = [...text.matchAll(/\]\((http:\/\/127[^)]+)\)/g)].map(
          ([, link]) => link ?? '',
        );
        expect(links).not.toEqual([]);
        for (const link of links) {
          expect(link).toContain(`${host.url}/at/${String(editions[at]?.index.snapshot)}/`);
          expect((await fetch(link)).status, link).toBe(200);
        }
      }
  });
});

/** A site that offers one of the editions, or whatever a test puts in its place. */
async function siteOffering(edition: number) {
  const site = {
    ...editions[edition],
    requests: [] as string[],
    spoil: {} as Record<string, Answer | 'cut'>,
    user: installation(),
    ask: (...args: string[]) => cli([...SERVER, '--site', server.url, ...args], site.user),
    verdict: async () => JSON.parse((await site.ask()).stdout).verdict,
    close: () => server.close(),
  };
  const server = await listen(({ url = '' }, response) => {
    const [path = ''] = url.split('?');
    site.requests.push(path);
    const whole =
      path === NEWEST_PATHS.index ? jsonAnswer(200, site.index) : { status: 200, body: site.data };
    const answer = site.spoil[path] ?? whole;
    if (answer !== 'cut') return send(response, answer);
    writeHead(response, whole);
    response.write(site.data.subarray(0, 100), () => response.destroy());
  });
  onTestFinished(() => server.close());
  return Object.assign(site, { url: server.url });
}

const offering = (packed: string) => ({
  index: { ...editions[1]?.index, sha256: hash('sha256', packed) },
  data: gzipSync(packed),
});

function edited(edit: (snapshot: Snapshot) => object) {
  return offering(pack(edit(unpack<Snapshot>(gunzipSync(editions[1].data).toString()))));
}

describe("the copy of a site's data", () => {
  it('is downloaded again only once it has changed', async () => {
    const site = await siteOffering(0);
    expect([await site.verdict(), await site.verdict()]).toEqual(['ok', 'ok']);
    Object.assign(site, editions[1]);
    expect(await site.verdict()).toBe('known-bad');
    const { index, data } = NEWEST_PATHS;
    expect(site.requests).toEqual([index, data, index, index, data]);
  });

  it('passes no gate if its catalogue is older than the bundled one and lacks an advisory', async () => {
    const site = await siteOffering(0);
    const codeWith = async (date: string) => {
      const older = edited(({ advisories, reviews, ...rest }) => ({
        ...rest,
        advisories: advisories.filter(({ id }) => !['found-later', CLIENT_FAULT].includes(id)),
        reviews: reviews.map((review) => ({ ...review, date })),
      }));
      Object.assign(site, older);
      return site.ask('--fail-on', 'known-bad');
    };
    expect(await codeWith('2026-07-15')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(`lacks 1 advisory, such as ${CLIENT_FAULT}`),
    });
    expect((await codeWith('2999-01-01')).code).toBe(0);
  });

  it('is named in an annotation when it stands in, as is a site that gives no answer', async () => {
    const site = await siteOffering(0);
    const args = ['inspect', kubernetes.path, '--ref', 'v1.36.0', '--format', 'github'];
    await site.ask();
    await site.close();
    const stdoutOf = async (user: Env) => (await cli([...args, '--site', site.url], user)).stdout;
    expect(await stdoutOf(site.user)).toMatch(/^::warning .*a copy, as .* cannot be reached/m);
    expect(await stdoutOf(installation())).toMatch(/^::error .*no copy of its data is here/);
  });

  it('is never replaced by older data', async () => {
    const site = await siteOffering(1);
    await site.ask();
    Object.assign(site, editions[0]);
    expect((await site.ask()).stderr).toContain('now has older data');
    expect(await site.verdict()).toBe('known-bad');
  });

  it('stands in for a site that is down, and without one there is no answer', async () => {
    const site = await siteOffering(1);
    const { stdout } = await site.ask();
    site.spoil = { [NEWEST_PATHS.index]: { status: 503 } };
    expect(await site.ask()).toEqual({
      code: 0,
      stdout,
      stderr: expect.stringMatching(/cannot be reached.*503.*Using the copy of its data from \d/),
    });
    await site.close();
    expect(await site.ask()).toMatchObject({ code: 0, stdout });
    site.user = installation();
    expect(await site.ask()).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining('no copy of its data is here'),
    });
  });

  it('is kept through every wrong answer, each of which is refused with its cause', async () => {
    const { index, data } = NEWEST_PATHS;
    const html = { status: 200, headers: { 'content-type': 'text/html' }, body: '<html>' };
    const tooLarge = Buffer.alloc(LIMITS.siteDataBytes + 1);
    const endless = JSON.stringify(['a', ...Array.from({ length: 40 }, (_, at) => [at, at])]);
    const faults: [object, RegExp][] = [
      [{ spoil: { [index]: { status: 404 } } }, /has no \/api\/v1\/newest.json/],
      [{ spoil: { [index]: html } }, /has no \/api\/v1\/newest.json/],
      [{ index: { name: 'something else' } }, /has no \/api\/v1\/newest.json/],
      [{ index: { format: 2 } }, /from a newer release/],
      [edited((snapshot) => ({ ...snapshot, recalls: ['3.6.14'] })), /from a newer release/],
      [{ index: { ...editions[1]?.index, url: 'javascript:void 0' } }, /its own address must be/],
      [edited((snapshot) => ({ ...snapshot, takenAt: '2999-01-01T00:00:00Z' })), /clock/],
      [{ spoil: { [data]: 'cut' } }, /was cut off/],
      [{ data: editions[1]?.data.subarray(0, 1000) }, /cut short or damaged/],
      [{ data: editions[0]?.data }, /does not match its checksum/],
      [{ data: tooLarge }, /snapshot.data is over the limit/],
      [{ data: gzipSync(tooLarge) }, /once unzipped, is over the limit/],
      [offering(endless), /once unpacked, is over the limit/],
    ];
    const site = await siteOffering(0);
    await site.ask();
    for (const [fault, cause] of faults) {
      Object.assign(site, { ...editions[1], spoil: {} }, fault);
      expect(await site.ask()).toEqual({
        code: 2,
        stdout: '',
        stderr: expect.stringMatching(cause),
      });
    }
    await site.close();
    expect(await site.verdict()).toBe('ok');
  });
});

describe('--site', () => {
  it("gives a server's own answers, also from the environment and the built command", async () => {
    const env = installation(config);
    expect((await cli(['ingest'], env)).code).toBe(0);
    const server = await serve(env, '--no-ingest');
    onTestFinished(async () => void (await server.stop()));
    const user = { ...installation(), ETCD_SKEW_SITE: `${server.url}/` };
    const own = await fetch(`${server.url}/api/v1/projects/kubernetes/matrix?format=markdown`);
    expect((await spawned(['matrix', '--format', 'markdown'], user)).stdout).toBe(await own.text());
  });

  it.each([
    [['--site', 'https://site.invalid'], 'only loopback is contacted when offline'],
    [['--site', 'site.invalid'], '--site must be an http or https address'],
    [['--site', 'http://127.0.0.1/at/0123456789abcdef/'], 'not a permalink'],
    [['--site', 'http://127.0.0.1', '--at', 'a'], 'cannot go with --site'],
  ])('refuses %j', async (args, cause) => {
    expect(await cli([...SERVER, ...args])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(cause),
    });
  });
});

describe('without a site', () => {
  it('a scan uses the last run, once that has read etcd later than the bundle did', async () => {
    const knowsTag = async (mirrors: object) => {
      const env = installation({ ...config, mirrors });
      await cli(['ingest'], env);
      return (await cli(['scan', cluster, '--json'], env)).stdout.includes(CLIENT_FAULT);
    };
    const withoutEtcd = { ...config.mirrors, [ETCD_REPOSITORY]: undefined };
    expect([await knowsTag(withoutEtcd), await knowsTag(config.mirrors)]).toEqual([false, true]);
  });

  it('a change cannot bring the data that would judge it', async () => {
    const repository = new TestRepository()
      .release('v1.36.0', 'master', pinning('3.6.14'))
      .commit('master', { 'data/last-run.cache': 'anything' });
    const clone = checkOut(repository, 'master', 2);
    const env = { ETCD_SKEW_DATA_DIR: join(clone, 'data') };
    expect(await cli(['check', clone, '--base', 'HEAD^'], env)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('The change alters the data folder data'),
    });
  });
});
