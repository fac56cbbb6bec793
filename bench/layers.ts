import { createCipheriv } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { buildImage } from '@/test/support/images';
import { installation, start } from '@/test/support/product';
import { buildTar } from '@/test/support/registry-layers';
import { startWorld, type World } from '@/test/support/world';
import { peakBytes } from './support/measure';
import { megabytes, type Result } from './support/results';

const LARGE_BYTES = 400e6;

/** Seeded noise, which gzip cannot shrink. */
const noise = (bytes: number): Buffer =>
  createCipheriv('aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16)).update(Buffer.alloc(bytes));

/** `check` has no database, so the layer is all that differs between two runs. */
async function peakReading(
  { config, registry, repository }: World,
  bytes: number,
): Promise<number> {
  const archive = await buildTar({ '/usr/local/bin/etcd': noise(bytes) });
  const layers = [{ bytes: gzipSync(archive, { level: 0 }) }];
  await registry.push('etcd', '3.6.5-0', await buildImage({ platforms: ['linux/amd64'], layers }));

  const args = ['check', repository.path, '--base', 'v1.34.1', '--head', 'v1.34.2'];
  const { child, finished } = start(args, installation(config));
  let peak = 0;
  while (child.exitCode === null && child.signalCode === null) {
    peak = Math.max(peak, peakBytes(child.pid));
    await sleep(5);
  }
  const { stdout, stderr } = await finished;
  if (!stdout.includes('shell')) throw new Error(`the layer was not read: ${stdout}${stderr}`);
  return peak;
}

export async function benchLayers(): Promise<Result[]> {
  const world = await startWorld();
  try {
    const [small, large] = [await peakReading(world, 1000), await peakReading(world, LARGE_BYTES)];
    return [
      {
        work: `extra memory to read a layer of ${megabytes(LARGE_BYTES)}`,
        figures: `a peak of ${megabytes(large)} against ${megabytes(small)} for 1 kB`,
        value: (large - small) / 1e6,
        unit: ' MB',
        target: { atMost: 150 },
      },
    ];
  } finally {
    await world.registry.close();
  }
}
