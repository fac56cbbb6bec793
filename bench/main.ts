// npm run bench [NAME…]
import { execFileSync } from 'node:child_process';
import { cpus, totalmem } from 'node:os';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '@/lib/config/package-root';
import { errorMessage } from '@/lib/domain/errors';
import '@/test/support/clock';
import { removeTemporaryFolders } from '@/test/support/folders';
import { closeDatabases } from '@/test/support/install';
import { benchBulkInsert } from './bulk-insert';
import { benchClientCost } from './client-cost';
import { benchCommandLine } from './command-line';
import { benchHostileFiles } from './hostile-files';
import { benchIngest } from './ingest';
import { benchLayers } from './layers';
import { benchPlan } from './plan';
import { benchPublish } from './publish';
import { benchPublishGrowth } from './publish-growth';
import { benchScale } from './scale';
import { benchScan } from './scan';
import { benchSite } from './site';
import { benchServing } from './serving';
import { passes, toTable, type Result } from './support/results';
import { benchWeek } from './week';

const BENCHMARKS: Record<string, { run: () => Promise<Result[]>; needsPages?: boolean }> = {
  'command-line': { run: benchCommandLine },
  plan: { run: benchPlan, needsPages: true },
  ingest: { run: benchIngest },
  'client-cost': { run: benchClientCost },
  'bulk-insert': { run: benchBulkInsert },
  serving: { run: benchServing, needsPages: true },
  scale: { run: benchScale, needsPages: true },
  publish: { run: benchPublish, needsPages: true },
  'publish-growth': { run: benchPublishGrowth, needsPages: true },
  site: { run: benchSite, needsPages: true },
  week: { run: benchWeek },
  layers: { run: benchLayers },
  scan: { run: benchScan },
  hostile: { run: benchHostileFiles },
};

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !Object.hasOwn(BENCHMARKS, name));
if (unknown !== undefined) {
  console.error(
    `There is no benchmark "${unknown}". They are ${Object.keys(BENCHMARKS).join(', ')}.`,
  );
  process.exit(2);
}
const chosen = Object.entries(BENCHMARKS).filter(
  ([name]) => asked.length === 0 || asked.includes(name),
);
if (chosen.some(([, { needsPages }]) => needsPages))
  execFileSync(process.execPath, [join(PACKAGE_ROOT, 'scripts', 'prepare.js')], {
    stdio: 'inherit',
  });

const results: Result[] = [];
for (const [name, { run }] of chosen) {
  const startedAt = performance.now();
  try {
    results.push(...(await run()));
    console.error(`${name}: done in ${Math.round((performance.now() - startedAt) / 1000)} s`);
  } catch (error) {
    console.error(`${name}: failed: ${errorMessage(error)}`);
    process.exitCode = 2;
  }
}
await closeDatabases();
removeTemporaryFolders();

const machine = `${cpus().length} × ${cpus()[0]?.model ?? 'CPU'}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
console.log(`${toTable(results)}\n\n${machine}, Node ${process.versions.node}`);
process.exitCode ??= results.every(passes) ? 0 : 1;
