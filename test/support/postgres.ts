import { execFileSync, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { listen } from './registry-http';

export interface TestPostgres {
  /** The URL of a new, empty database. */
  createDatabase(): Promise<string>;
  /** Plain SQL that rebuilds a database. */
  dump(url: string): string;
  /** Cuts every connection off, as a crash would. */
  stop(): Promise<void>;
  start(): Promise<void>;
  close(): Promise<void>;
}

const DEBIAN_FOLDER = '/usr/lib/postgresql';

const programs = (existsSync(DEBIAN_FOLDER) ? readdirSync(DEBIAN_FOLDER) : [])
  .map((version) => join(DEBIAN_FOLDER, version, 'bin'))
  .findLast((folder) => existsSync(join(folder, 'initdb')));

export const hasPostgres: boolean = programs !== undefined;

/** For `skipIf`. In CI the tests run regardless, so that a missing server fails them. */
export const skipsPostgres: boolean = !hasPostgres && process.env.CI !== 'true';

/** The time zone and date style are odd on purpose: neither may shift a stored time. */
const SETTINGS = [
  'listen_addresses=127.0.0.1',
  'unix_socket_directories=',
  'fsync=off',
  'timezone=Asia/Kathmandu',
  'datestyle=German',
];

/** PostgreSQL refuses to run as root. */
function account(): { uid: number; gid: number } | undefined {
  const id = (flag: string): number => Number(execFileSync('id', [flag, 'postgres']).toString());
  return process.getuid?.() === 0 ? { uid: id('-u'), gid: id('-g') } : undefined;
}

export async function freePort(): Promise<string> {
  const server = await listen(() => undefined);
  await server.close();
  return new URL(server.url).port;
}

export async function query(url: string, sql: string): Promise<Record<string, unknown>[]> {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query<Record<string, unknown>>(sql).finally(() => client.end())).rows;
}

function accepting(server: ChildProcess): Promise<void> {
  return new Promise((resolve, reject) => {
    let log = '';
    server.on('exit', () => reject(new Error(`PostgreSQL did not start: ${log}`)));
    server.stderr?.on('data', (chunk: Buffer) => {
      log = (log + chunk.toString()).slice(-4000);
      if (log.includes('ready to accept connections')) resolve();
    });
  });
}

/** Runs Debian's server on a free loopback port, with its data in a temporary folder. */
export async function startPostgres(): Promise<TestPostgres> {
  if (programs === undefined) throw new Error("Install Debian's postgresql to run this");
  const folder = mkdtempSync(join(tmpdir(), 'etcd-skew-postgres-'));
  const owner = account();
  if (owner) chownSync(folder, owner.uid, owner.gid);
  const options = { ...owner, cwd: folder, env: { ...process.env, LC_ALL: 'C' } };
  const layout = ['--username=postgres', '--auth=trust', '--encoding=UTF8', '--no-sync'];
  execFileSync(join(programs, 'initdb'), [...layout, folder], options);

  const port = await freePort();
  const urlOf = (name: string): string => `postgresql://postgres@127.0.0.1:${port}/${name}`;
  const args = ['-D', folder, '-p', port, ...SETTINGS.flatMap((setting) => ['-c', setting])];
  let server: ChildProcess | undefined;
  let databases = 0;
  const postgres: TestPostgres = {
    async createDatabase() {
      const name = `test_${++databases}`;
      await query(urlOf('postgres'), `CREATE DATABASE ${name}`);
      return urlOf(name);
    },
    dump: (url) =>
      execFileSync(join(programs, 'pg_dump'), ['--no-owner', '--rows-per-insert=500', url])
        .toString()
        .replace(/^(?:--|\\).*\n/gm, ''),
    start: () => accepting((server ??= spawn(join(programs, 'postgres'), args, options))),
    async stop() {
      if (server?.kill('SIGQUIT')) await once(server, 'exit');
      server = undefined;
    },
    async close() {
      await postgres.stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
  await postgres.start();
  return postgres;
}
