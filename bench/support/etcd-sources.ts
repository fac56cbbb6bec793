import { ETCD_REPOSITORY } from '@/lib/domain/source';
import { VULNDB_REPOSITORY } from '@/lib/domain/vulnerability';
import { MODULE_FILES } from '@/lib/ingest/etcd/requirements';
import { etcdFiles, osvRecord, pullLink } from '@/test/support/etcd-sources';
import { TestRepository, type Files } from '@/test/support/git';

// These give about the tags, commits, files and records of the real repositories in August 2026.
const MINORS = 8;
const PATCHES = 30;
const COMMITS_A_MINOR = 2700;
const COMMITS_A_PATCH = 12;
const CLIENT_FILES = 300;
const MODULES = 70;
const ENTRIES_A_PATCH = 6;
const RECORDS = 4300;
/** One record in this many matches an etcd. */
const MATCHING = 27;

const times = <T>(count: number, make: (at: number) => T): T[] =>
  Array.from({ length: count }, (_, at) => make(at));

function packed(repository: TestRepository): string {
  repository.git('repack', '-a', '-d', '-q');
  return repository.path;
}

function releaseFiles(minor: number, patch: number): Files {
  const files = etcdFiles(
    `3.${minor}.${patch}`,
    `1.${18 + minor}.${patch >> 1}`,
    `1.${60 + minor}.0`,
  );
  const modules = times(
    MODULES,
    (at) => `require example.org/module-${at} v1.${minor}.${Math.floor(patch / (8 + at))}\n`,
  );
  const server = `${files['server/go.mod'] ?? ''}${modules.join('')}`;
  const goMods = [...MODULE_FILES].map(([name, path]): [string, string | null] => [
    path,
    minor < 5 ? null : server.replace('server/v3', name),
  ]);
  return { ...files, ...Object.fromEntries(goMods), 'server/go.mod': server };
}

function changelog(minor: number): string {
  const entry = (at: number): string =>
    `- Fix [a fault that takes about this many words to describe, number ${at}](${pullLink(10_000 + at)})\n`;
  return times(
    PATCHES,
    (patch) =>
      `## v3.${minor}.${patch} (2026-01-01)\n\n### etcd server\n\n${times(ENTRIES_A_PATCH, entry).join('')}\n`,
  ).join('');
}

function generatedEtcd(): string {
  const repository = new TestRepository('main');
  let commits = 0;
  const edit = (branch: string, from?: string): void => {
    const number = ++commits;
    const path =
      number % 7 === 0
        ? `client/v3/part-${number % 15}/file-${number % CLIENT_FILES}.go`
        : `server/part-${number % 40}/file-${number % 23}.go`;
    repository.commit(
      branch,
      { [path]: `package part // ${number}\n` },
      { date: '2025-01-01', ...(from && { from }) },
    );
  };
  for (let minor = 0; minor < MINORS; minor++) {
    const branch = `release-3.${minor}`;
    times(COMMITS_A_MINOR, () => edit('main'));
    edit(branch, 'main');
    for (let patch = 0; patch < PATCHES; patch++) {
      times(COMMITS_A_PATCH, () => edit(branch));
      repository.release(`v3.${minor}.${patch}`, branch, releaseFiles(minor, patch));
    }
    repository.commit('main', { [`CHANGELOG/CHANGELOG-3.${minor}.md`]: changelog(minor) });
  }
  return packed(repository);
}

function generatedVulndb(): string {
  const records = times(RECORDS, (at) => {
    const modules =
      at % MATCHING === 0
        ? { stdlib: [`0 1.${20 + (at % 6)}.${at % 11}`] }
        : { [`example.org/other-${at}`]: ['0 1.2.3', '2.0.0 2.0.5'] };
    const references = times(4, (number) => ({
      type: 'WEB',
      url: `https://example.org/${at}/${number}`,
    }));
    const rest = {
      aliases: [`CVE-2026-${10_000 + at}`],
      details: `Words of ${at}. `.repeat(50),
      references,
    };
    return Object.entries(osvRecord(`GO-2026-${1000 + at}`, modules, rest));
  });
  return packed(new TestRepository().commit('master', Object.fromEntries(records.flat())));
}

let written: Record<string, string> | undefined;

/** The folders of etcd and of the vulnerability database, in the form of `mirrors`. */
export const generatedEtcdSources = (): Record<string, string> =>
  (written ??= { [ETCD_REPOSITORY]: generatedEtcd(), [VULNDB_REPOSITORY]: generatedVulndb() });
