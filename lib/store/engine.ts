import { dirname } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { PGlite, type QueryOptions, type Results, type Transaction } from '@electric-sql/pglite';
import { errorCode, errorMessage } from '@/lib/domain/errors';
import { hasRoom } from './disk-space';
import { DamagedError, DiskFullError } from './errors';

const SETTINGS = [
  // With one connection and one process, PostgreSQL's default buffers are mostly idle memory.
  'shared_buffers=8MB',
  'TimeZone=UTC',
  // Each line of the log then starts with its SQLSTATE.
  'log_line_prefix=%e ',
];
const FATAL_LINE = /^(\w{5}) (?:FATAL|PANIC): +(.*)/;
const DISK_FULL = '53100';
/** The SQLSTATE classes that blame a statement: a bad value, a constraint, a failed transaction, a limit. */
const STATEMENT_FAULTS = /^(?:22|23|25|53|54)/;

const failureOf = (code: string | null, message: string): Error =>
  code === DISK_FULL ? new DiskFullError() : new DamagedError(message);

/**
 * PGlite does not notice that PostgreSQL has stopped after a fatal error, and loops for ever on the
 * next query. An instance watches the log for that, and fails every query from then on.
 */
class Instance extends PGlite {
  constructor(
    folder: string,
    private readonly state: { stoppedBy: Error | null } = { stoppedBy: null },
  ) {
    super(folder, {
      startParams: [...PGlite.defaultStartParams, ...SETTINGS.flatMap((each) => ['-c', each])],
      onStderr(line) {
        const [, code, message = ''] = FATAL_LINE.exec(line) ?? [];
        if (code) state.stoppedBy ??= failureOf(code, message);
        return false;
      },
    });
  }

  get stoppedBy(): Error | null {
    return this.state.stoppedBy;
  }

  override async execProtocolStream(
    ...args: Parameters<PGlite['execProtocolStream']>
  ): ReturnType<PGlite['execProtocolStream']> {
    // Queries never wait for anything, so a long series of them would starve this thread's timers.
    await setImmediate();
    if (this.state.stoppedBy) throw this.state.stoppedBy;
    return super.execProtocolStream(...args).catch((error: unknown) => {
      const code = errorCode(error);
      if (this.state.stoppedBy) throw this.state.stoppedBy;
      if (code === DISK_FULL) throw new DiskFullError();
      if (STATEMENT_FAULTS.test(code ?? '')) throw error;
      // Nothing more is written to a folder that PostgreSQL cannot read.
      throw (this.state.stoppedBy = new DamagedError(errorMessage(error)));
    });
  }

  /** A stopped instance cannot shut down, so it only lets go of its files. */
  override async close(): Promise<void> {
    await (this.stoppedBy ? this.fs?.closeFs().catch(() => undefined) : super.close());
  }
}

async function startInstance(folder: string): Promise<Instance> {
  const instance = new Instance(folder);
  try {
    await instance.waitReady;
    return instance;
  } catch (error) {
    const failure = instance.stoppedBy ?? new DamagedError(errorMessage(error));
    if (instance.stoppedBy) await instance.close();
    throw hasRoom(dirname(folder)) ? failure : new DiskFullError();
  }
}

/** The embedded PostgreSQL. If a full disk stops it, it starts again once there is room. */
export class Engine {
  private restart: Promise<Instance> | undefined;

  private constructor(
    private readonly folder: string,
    private instance: Instance,
  ) {}

  static async start(folder: string): Promise<Engine> {
    return new Engine(folder, await startInstance(folder));
  }

  async query<T>(sql: string, parameters?: unknown[], options?: QueryOptions): Promise<Results<T>> {
    return (await this.running()).query(sql, parameters, options);
  }

  async transaction<T>(work: (transaction: Transaction) => Promise<T>): Promise<T> {
    return (await this.running()).transaction((transaction) =>
      // Prisma's adapter does not await a rollback, so one that fails would end the process.
      work({ ...transaction, rollback: () => transaction.rollback().catch(() => undefined) }),
    );
  }

  /** For Prisma's adapter, which calls only `query` and `transaction`. */
  asPGlite(): PGlite {
    return this as Pick<PGlite, 'query' | 'transaction'> as PGlite;
  }

  async close(): Promise<void> {
    await this.restart?.catch(() => undefined);
    await this.instance.close();
  }

  private async running(): Promise<Instance> {
    if (this.instance.stoppedBy instanceof DiskFullError && hasRoom(this.folder)) {
      this.restart ??= this.instance.close().then(() => startInstance(this.folder));
      this.instance = await this.restart.catch((error: unknown) => {
        if (error instanceof DiskFullError) this.restart = undefined;
        throw error;
      });
      this.restart = undefined;
    }
    return this.instance;
  }
}
