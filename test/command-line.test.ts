import { beforeAll, describe, expect, it } from 'vitest';
import { cli, installation, logged, serve } from './support/product';

const COMMANDS = [
  'serve',
  'worker',
  'ingest',
  'releases',
  'matrix',
  'inspect',
  'check',
  'backports',
  'upgrade',
  'bump',
  'export',
  'import',
  'baseline',
];

it.each(COMMANDS)('%s has --help', async (command) => {
  expect(await cli([command, '--help'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(`Usage: etcd-skew ${command}`),
  });
});

it.each([
  [['matrx'], {}, "unknown command 'matrx'"],
  [['releases'], {}, "missing required argument 'project'"],
  [['releases', 'kuberentes'], {}, 'Did you mean "kubernetes"?'],
  [['matrix', '--format', 'xml'], {}, "'xml' is invalid"],
  [['worker'], {}, 'needs DATABASE_URL'],
  [['serve'], { PORT: 'eighty' }, 'PORT must be a number'],
  [['serve'], { PUBLIC_URL: 'skew.example' }, 'PUBLIC_URL must be'],
  [
    ['matrix'],
    { DATABASE_URL: 'mysql://user:hunter2@127.0.0.1/x' },
    'DATABASE_URL must start with postgresql://',
  ],
  [['ingest'], { ETCD_SKEW_CONFIG: 'absent.yaml' }, 'absent.yaml: no such file'],
])('%j exits 2 with one line that names the cause', async (args, env, cause) => {
  const { code, stdout, stderr } = await cli(args, env);
  expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
  expect(stderr).toMatch(/^etcd-skew: [^\n]+\n$/);
  expect(stderr).toContain(cause);
  expect(stderr).not.toContain('hunter2');
});

describe('questions about stored data', () => {
  const env = { ...installation(), ETCD_SKEW_LOG_FORMAT: 'json' };
  let server: Awaited<ReturnType<typeof serve>>;
  beforeAll(async () => {
    server = await serve(env);
    return () => server.stop();
  });

  it('prints releases as the API gives them', async () => {
    const { stdout } = await cli(['releases', 'kubespray', '--json'], env);
    expect(JSON.parse(stdout)).toEqual(
      await (await fetch(`${server.url}/api/v1/projects/kubespray/releases`)).json(),
    );
  });

  it('prints the matrix as an aligned table', async () => {
    const { stdout, stderr } = await cli(['matrix', '--lines', '1.27'], env);
    expect(stdout).toMatch(/^1\.27 \(ended\) +v1\.27\.16 +3\.5\.7 +3\.5\.12-0 .* Known bad/m);
    expect(stderr).toBe('');
  });

  it('answers the upgrade and backport questions', async () => {
    expect((await cli(['upgrade', 'v1.33.13', 'v1.34.10'], env)).stdout).toMatch(
      /Set etcd 3\.5\.32, then upgrade[^]*upgrade-3-6-zombie-members/,
    );
    const { lines } = JSON.parse(
      (await cli(['backports', '--advisory', 'cve-2026-73500', '--json'], env)).stdout,
    );
    expect(lines).toContainEqual(
      expect.objectContaining({ line: '1.36', current: '3.6.8', target: '3.6.14' }),
    );
  });

  it('suggests a release for one that does not exist', async () => {
    expect(await cli(['upgrade', 'v1.33.99', '1.34'], env)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Try v1.33.13'),
    });
  });

  it('logs nothing but JSON in that format', async () => {
    await logged(server, /no change/);
    const lines = server
      .log()
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(lines).toContainEqual(expect.objectContaining({ level: 'info', msg: 'no change' }));
    expect((await server.stop()).stdout).toBe('');
  });
});
