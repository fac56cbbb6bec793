import { installation } from '@/test/support/product';
import { command, serving } from './support/product';
import { median, repeated, timed } from './support/measure';
import { ratio, type Result } from './support/results';

const ROUNDS = 9;
const QUESTION = ['verdict', '--server', '3.5.9', '--kubernetes', '1.30'];

/** The same question of the same data, from a server on loopback and from the data folder. */
export const benchSite = (): Promise<Result[]> =>
  serving(installation(), async ({ url }) => {
    const env = installation();
    const round = async (): Promise<Record<'site' | 'local', number>> => ({
      site: await timed(() => command([...QUESTION, '--site', url], env)),
      local: await timed(() => command(QUESTION, env)),
    });
    // The first round fills both caches.
    const times = (await repeated(ROUNDS + 1, round)).slice(1);
    const [site, local] = [times.map((each) => each.site), times.map((each) => each.local)];
    return [
      ratio(
        '`verdict --site` with a warm cache, against without',
        median(site),
        median(local),
        1.5,
      ),
    ];
  });
