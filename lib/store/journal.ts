import { runSchema, sourceHealthSchema, type Run, type SourceHealth } from '@/lib/domain/source';
import type { Database } from './database';

/** This is two days of runs at the default schedule. */
export const KEPT_RUNS = 200;

const iso = (date: Date | null): string | null => date?.toISOString() ?? null;

/** The part of a journal that a run writes to. */
export type RunLog = Pick<
  Journal,
  'saveRun' | 'closeAbandonedRuns' | 'forgetOldRuns' | 'saveSources' | 'forgetSources'
>;

/** The log of runs and the health of each source. Neither is part of a snapshot. */
export class Journal {
  constructor(private readonly database: Database) {}

  /** Newest first. */
  async runs(limit = KEPT_RUNS): Promise<Run[]> {
    const rows = await this.database.prisma.run.findMany({
      orderBy: { startedAt: 'desc' },
      take: limit,
    });
    return rows.map((row) =>
      runSchema.parse({ ...row, startedAt: iso(row.startedAt), finishedAt: iso(row.finishedAt) }),
    );
  }

  async saveRun(run: Run): Promise<void> {
    await this.database.prisma.run.upsert({ where: { id: run.id }, create: run, update: run });
  }

  /** Marks unfinished runs as interrupted. Only call it when no other run can be going on. */
  async closeAbandonedRuns(): Promise<void> {
    await this.database.prisma.run.updateMany({
      where: { outcome: 'running' },
      data: { outcome: 'interrupted' },
    });
  }

  async forgetOldRuns(): Promise<void> {
    const { run } = this.database.prisma;
    const old = await run.findMany({
      orderBy: { startedAt: 'desc' },
      skip: KEPT_RUNS,
      select: { id: true },
    });
    if (old.length > 0) await run.deleteMany({ where: { id: { in: old.map(({ id }) => id) } } });
  }

  async sources(): Promise<SourceHealth[]> {
    const rows = await this.database.prisma.source.findMany({ orderBy: { id: 'asc' } });
    return rows.map((row) =>
      sourceHealthSchema.parse({
        ...row,
        lastSuccess: iso(row.lastSuccess),
        lastAttempt: iso(row.lastAttempt),
      }),
    );
  }

  async forgetSources(ids: readonly string[]): Promise<void> {
    await this.database.prisma.source.deleteMany({ where: { id: { in: [...ids] } } });
  }

  /** An attempt that did not succeed leaves the time of the last success as it was. */
  async saveSources(sources: readonly SourceHealth[]): Promise<void> {
    for (const source of sources)
      await this.database.prisma.source.upsert({
        where: { id: source.id },
        create: source,
        update: { ...source, lastSuccess: source.lastSuccess ?? undefined },
      });
  }
}
