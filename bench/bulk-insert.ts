import { insertRows, type Row } from '@/lib/store/database';
import { Install } from '@/test/support/install';
import { median, repeated } from './support/measure';
import { against, type Result } from './support/results';

const ROUNDS = 3;

async function cpuTime(work: () => Promise<unknown>): Promise<number> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

/** Stores the bundled pins again, both ways. Once Prisma is about as quick, `insertRows` can go. */
export async function benchBulkInsert(): Promise<Result[]> {
  const install = await Install.create('embedded', { baseline: true });
  await install.newest();
  return install.withDatabase(async ({ prisma }) => {
    const pins = await prisma.pin.findMany();
    const timeOf = async (insert: (rows: Row<'Pin'>[]) => Promise<unknown>): Promise<number> =>
      median(
        await repeated(ROUNDS, async () => {
          await prisma.pin.deleteMany();
          return cpuTime(() => insert(pins));
        }),
      );
    const raw = await timeOf((rows) => insertRows(prisma, { Pin: rows }));
    const typed = await timeOf((data) => prisma.pin.createMany({ data }));
    return [
      {
        work: `inserting ${pins.length} pins with SQL, against \`createMany\`, in CPU time`,
        figures: against(raw, typed),
        value: typed / raw,
        unit: '× faster',
        target: { atLeast: 2 },
      },
    ];
  });
}
