import { join } from 'node:path';
import { z } from 'zod';
import {
  packModules,
  unpackModules,
  type ChangelogEntry,
  type EtcdBuild,
} from '@/lib/domain/etcd-build';
import { mergeByKey } from '@/lib/domain/fact-keys';
import type { Facts } from '@/lib/domain/facts';
import { packGoMods, unpackGoMods } from '@/lib/domain/go-mod';
import { readingSchema } from '@/lib/domain/source';
import { VULNDB_REPOSITORY, vulnerabilitySchema } from '@/lib/domain/vulnerability';
import { BASELINE_FOLDER, readJson, records, withoutBlanks, writeJson } from './baseline';

/** No project's id has a dot, so these names are free. */
const [BUILDS, VULNERABILITIES] = ['etcd.builds', 'etcd.vulnerabilities'];

// The sentences of changelogs and records are their authors', so they are blank in the baseline.
const NO_WORDS = { section: null, text: null };
const BLANK_ENTRY = { ...NO_WORDS, pulls: [], ids: [] };
const BLANK_BUILD = {
  origin: 'baseline',
  go: null,
  hasModules: false,
  clientFiles: [],
  changelog: null,
};
const BLANK_RECORD = { aliases: [], related: [], summary: null, fixes: [] };

type Builds = Pick<Facts, 'etcdBuilds' | 'etcdModules' | 'etcdGoMods'>;
type Records = Pick<Facts, 'vulnerabilities' | 'readings'>;

const read = (name: string): unknown => readJson(join(BASELINE_FOLDER, `${name}.json`));

interface BundledBuild extends Partial<Omit<EtcdBuild, 'changelog'>> {
  version: string;
  clientCode: string;
  changelog?: Partial<ChangelogEntry>[];
}

/** A test holds this file to the schemas. To parse it with them here would add a twentieth to every `check`. */
export function readBundledBuilds(): Builds {
  const { etcdBuilds, etcdModules, etcdGoMods } = read(BUILDS) as Omit<Builds, 'etcdBuilds'> & {
    etcdBuilds: BundledBuild[];
  };
  const whole = (build: BundledBuild): EtcdBuild => ({
    version: build.version,
    origin: 'baseline',
    go: build.go ?? null,
    hasModules: build.hasModules ?? false,
    clientCode: build.clientCode,
    clientFiles: build.clientFiles ?? [],
    changelog: build.changelog?.map((entry) => ({ ...BLANK_ENTRY, ...entry })) ?? null,
  });
  return { etcdBuilds: etcdBuilds.map(whole), etcdModules, etcdGoMods };
}

export const readBundledRecords = (): Records =>
  z
    .object({
      vulnerabilities: records(vulnerabilitySchema, BLANK_RECORD),
      readings: z.array(readingSchema),
    })
    .parse(read(VULNERABILITIES));

/** What etcd's tags are made of and what is reported of them. What was read from a source wins. */
export function withBundledContents(stored: Facts, useBaseline: boolean): Builds & Records {
  const builds = useBaseline
    ? readBundledBuilds()
    : { etcdBuilds: [], etcdModules: [], etcdGoMods: [] };
  const readBuilds = stored.etcdBuilds.filter(({ origin }) => origin === 'ingest');
  const etcdBuilds = mergeByKey('etcdBuilds', builds.etcdBuilds, readBuilds);
  const stillBundled = etcdBuilds.filter(({ origin }) => origin === 'baseline');
  const requirements = new Map([
    ...unpackModules({ ...builds, etcdBuilds: stillBundled }),
    ...unpackModules({ ...stored, etcdBuilds: readBuilds }),
  ]);
  // A snapshot from before these were kept has read the tag, but not them.
  const goMods = new Map([
    ...unpackGoMods(builds.etcdGoMods),
    ...[...unpackGoMods(stored.etcdGoMods)].filter(([tag]) =>
      readBuilds.some(({ version }) => version === tag),
    ),
  ]);

  const readings = stored.readings.filter(({ bundledOn }) => bundledOn === null);
  const records = readings.some(({ source }) => source === VULNDB_REPOSITORY)
    ? { vulnerabilities: stored.vulnerabilities, readings: [] }
    : useBaseline
      ? readBundledRecords()
      : { vulnerabilities: [], readings: [] };
  return {
    etcdBuilds,
    etcdModules: packModules(requirements),
    etcdGoMods: packGoMods(goMods),
    vulnerabilities: records.vulnerabilities,
    readings: mergeByKey('readings', records.readings, readings),
  };
}

/** `day` is that of the vulnerability database's newest commit, if it was read. */
export function writeBundledContents(folder: string, facts: Facts, day: string | null): void {
  writeJson(folder, BUILDS, {
    credit: 'Read from the tags and changelogs of etcd-io/etcd.',
    etcdBuilds: facts.etcdBuilds.map((build) => {
      const changelog =
        build.changelog?.map((entry) => withoutBlanks({ ...entry, ...NO_WORDS }, BLANK_ENTRY)) ??
        null;
      return withoutBlanks({ ...build, origin: 'baseline', changelog }, BLANK_BUILD);
    }),
    etcdModules: facts.etcdModules,
    etcdGoMods: facts.etcdGoMods,
  });
  writeJson(folder, VULNERABILITIES, {
    credit: 'Ids and versions from the Go vulnerability database, golang/vulndb (CC BY 4.0).',
    readings: facts.readings
      .filter(({ source }) => source === VULNDB_REPOSITORY)
      .map((reading) => ({ ...reading, bundledOn: day ?? reading.bundledOn })),
    vulnerabilities: facts.vulnerabilities.map((record) =>
      withoutBlanks({ ...record, summary: null }, BLANK_RECORD),
    ),
  });
}
