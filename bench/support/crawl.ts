import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from 'undici';
import type { Served } from '@/test/support/product';
import { median, repeated, timed } from './measure';
import { download } from './product';
import { ratio, type Result } from './results';

const CRAWLERS = 8;
const READS = 21;
const READER_PAUSE_MS = 50;

/** The reader and the crawlers all ask for the matrix, each time under an address that is new. */
export async function whileCrawled({ url }: Served): Promise<Result> {
  let asked = 0;
  const fetchMatrix = (connection?: Client): Promise<unknown> =>
    download(`${url}/?asked=${(asked += 1)}`, connection);
  // From a shared pool, the reader would get a connection that a crawler has just used.
  const reader = new Client(url);
  const read = async (): Promise<number> =>
    median(
      await repeated(READS, () =>
        sleep(READER_PAUSE_MS).then(() => timed(() => fetchMatrix(reader))),
      ),
    );

  await read();
  const idle = await read();
  const crawl = new AbortController();
  const crawlers = Array.from({ length: CRAWLERS }, async () => {
    while (!crawl.signal.aborted) await fetchMatrix();
  });
  const [busy] = await Promise.all([read().finally(() => crawl.abort()), ...crawlers]);
  await reader.close();
  return ratio(`an uncached page while ${CRAWLERS} connections crawl, against idle`, busy, idle, 4);
}
