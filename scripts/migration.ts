// Compares prisma/migrations with the schema. With a name, writes the difference as a migration.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { bindMigrationAwareSqlAdapterFactory } from '@prisma/driver-adapter-utils';
import type { SchemaEngine } from '@prisma/schema-engine-wasm';
import { PrismaPGlite } from 'pglite-prisma-adapter';
import { PACKAGE_ROOT } from '@/lib/config/package-root';
import { readMigrations } from '@/lib/store/migrations';

const FOLDER = join(PACKAGE_ROOT, 'prisma', 'migrations');

type EngineModule = WebAssembly.ModuleImports & {
  __wbg_set_wasm(exports: WebAssembly.Exports): void;
  SchemaEngine: typeof SchemaEngine;
};

/** The package's own entry point imports a .wasm file, which Node 20 cannot do. */
async function loadEngine(): Promise<typeof SchemaEngine> {
  const location = import.meta.resolve('@prisma/schema-engine-wasm/schema_engine_bg');
  const glue = (await import(location)) as EngineModule;
  const bytes = readFileSync(new URL('schema_engine_bg.wasm', location));
  const { instance } = await WebAssembly.instantiate(bytes, { './schema_engine_bg.js': glue });
  glue.__wbg_set_wasm(instance.exports);
  (instance.exports.__wbindgen_start as (() => void) | undefined)?.();
  return glue.SchemaEngine;
}

async function missingSql(): Promise<string | null> {
  const schema = {
    path: 'schema.prisma',
    content: readFileSync(join(FOLDER, '..', 'schema.prisma'), 'utf8'),
  };
  const adapter = bindMigrationAwareSqlAdapterFactory(new PrismaPGlite(new PGlite()));
  const engine = await (
    await loadEngine()
  ).new({ datamodels: [[schema.path, schema.content]] }, () => undefined, adapter);
  const { exitCode, stdout } = await engine.diff({
    from: {
      tag: 'migrations',
      baseDir: FOLDER,
      lockfile: {
        path: 'migration_lock.toml',
        content: readFileSync(join(FOLDER, 'migration_lock.toml'), 'utf8'),
      },
      shadowDbInitScript: '',
      migrationDirectories: readMigrations(FOLDER).map(({ name, sql }) => ({
        path: name,
        migrationFile: { path: 'migration.sql', content: { tag: 'ok', value: sql } },
      })),
    },
    to: { tag: 'schemaDatamodel', files: [schema] },
    script: true,
    exitCode: true,
    filters: { externalTables: [], externalEnums: [] },
  });
  return exitCode === 0 ? null : stdout;
}

const [name] = process.argv.slice(2);
const sql = await missingSql();
if (sql === null) console.log('The migrations match the schema.');
else if (name === undefined)
  console.error(`The migrations lack this. Run "npm run migration -- NAME".\n\n${sql}`);
else {
  const folder = join(
    FOLDER,
    `${new Date().toISOString().replace(/\D/g, '').slice(0, 14)}_${name}`,
  );
  mkdirSync(folder);
  writeFileSync(join(folder, 'migration.sql'), sql);
  console.log(`Wrote ${folder}`);
}
// The engine leaves its databases open.
process.exit(sql !== null && name === undefined ? 1 : 0);
