import type { Requirements } from '@/lib/domain/etcd-build';
import { GO_LINE, isSplitModule } from '@/lib/domain/go-mod';
import { highestOf, isSemver } from '@/lib/domain/semver';
import { isEtcdModule } from '@/lib/domain/vulnerability';
import { printable } from '@/lib/domain/wording';
import { readGoMod, readGoRequirements } from '@/lib/projects/formats/go-mod';
import { FormatError } from '@/lib/projects/formats/text';

const isModule = (path: string, version: string): boolean =>
  isSemver(version) && /^[!-~]{1,300}$/.test(path);

export interface GoMod {
  required: Requirements;
  /** Before Go 1.17, go.mod left out most indirect modules, and only go.sum names those. */
  listsAll: boolean;
}

export function parseGoMod(text: string): GoMod {
  const required = readGoRequirements(text).flatMap(({ key, text: written, line, problem }) => {
    const [path, version] = [key ?? '', written.replace(/^v/, '')];
    if (isEtcdModule(path)) return [];
    if (problem !== null || !isModule(path, version))
      throw new FormatError(printable(problem ?? `${path} has no valid version`), line);
    return [[path, version] as const];
  });
  const [, minor = '0'] = /^go[ \t]+1\.(\d+)/m.exec(text) ?? [];
  return { required: new Map(required), listsAll: Number(minor) >= 17 };
}

/** The modules whose code, and not only whose go.mod, has a checksum. Go builds the newest of each. */
export function parseGoSum(text: string): Requirements {
  const modules = text.split('\n').flatMap((line, at) => {
    const [path = '', written = '', checksum] = line.trim().split(/\s+/);
    const version = written.replace(/^v/, '');
    if (path === '' || written.endsWith('/go.mod') || isEtcdModule(path)) return [];
    if (!checksum || !isModule(path, version))
      throw new FormatError('a line is not a module, a version and a checksum', at + 1);
    return [[path, version] as const];
  });
  return highestOf(modules);
}

/** Where each of etcd's modules has its go.mod, from 3.5. A tag has only some of them. */
export const MODULE_FILES: ReadonlyMap<string, string> = new Map([
  ['v3', 'go.mod'],
  ['client/v2', 'client/v2/go.mod'],
  ['client/v3', 'client/v3/go.mod'],
  ...['api', 'cache', 'client/pkg', 'etcdctl', 'etcdutl', 'pkg', 'raft', 'server', 'tests'].map(
    (folder) => [`${folder}/v3`, `${folder}/go.mod`] as const,
  ),
]);

/** What one of etcd's modules asks of a program that imports it. Its own `replace` lines do not count there. */
export function parseImportedGoMod(text: string): Requirements {
  const { go, modules } = readGoMod(text);
  const others = modules.flatMap(({ path, version }) =>
    version === null || isSplitModule(path) ? [] : [[path, version] as const],
  );
  return new Map([[GO_LINE, go], ...others]);
}
