import { acceptedVersionsSite } from '@/lib/projects/extract/accepted-versions';
import { probe } from '@/lib/projects/extract/probe';
import { goFile } from '@/lib/projects/formats/go-file';
import { found, unreadable, type Value } from '@/lib/projects/formats/text';

export const DEFAULTS = 'pkg/model/components/etcd.go';
export const MANAGER = 'pkg/model/components/etcdmanager';
export const OPTIONS = `${MANAGER}/options.go`;

const LIST = /^var (?:etcdLatestImages|etcdSupportedImages|supportedEtcdVersions) = [\w[\]]+\{/m;

/** The whole of the list is cut into structs, entries of a map, strings and anything else. */
const ITEM = /\{[^{}]{0,500}\}|"[^"\n]{0,200}"(?:: +"[^"\n]{0,200}")?|[^\s,]/g;

/** From 1.36 an entry names a constant. */
const VERSION = /^(?:\{\s*Version: +)?(?:"([\w.-]{1,40})"|components\.(\w{1,80}))(?:[,:]|$)/;

function readEntry(source: string, line: number): Value {
  const [, version, constant] = VERSION.exec(source) ?? [];
  const isSymlink = source.includes('SymlinkToVersion');
  if (version) return found(version, line, isSymlink ? 'symlink' : null);
  if (constant && !isSymlink) return found(constant, line, 'constant');
  return unreadable(source, line, 'the entry has an unknown form');
}

/** The versions that kOps does not refuse. A symlink runs the binary of a later patch. */
export const listedVersions = probe(OPTIONS, 'the supported etcd versions', (text) => {
  const file = goFile(text);
  const list = LIST.exec(file.code);
  if (!list) return [];
  const start = list.index + list[0].length;
  const entries: Value[] = [];
  for (const { 0: item, index } of file.code.slice(start).matchAll(ITEM)) {
    if (item === '}') return entries;
    const entry = readEntry(item, file.lineAt(start + index));
    if (entry.problem) return [entry];
    entries.push(entry);
  }
  return [];
});

const constants = probe(DEFAULTS, 'the latest etcd versions', (text) => {
  const file = goFile(text);
  return [...file.code.matchAll(/\b(LatestEtcd\d{1,4}Version) +=/g)]
    .slice(0, 20)
    .flatMap(([, name = '']) => file.constant(name).map((value) => ({ ...value, key: name })));
});

export const bundledVersions = acceptedVersionsSite([listedVersions, constants], (tree) =>
  tree
    .all(listedVersions)
    .filter(({ key }) => key !== 'symlink')
    .map((entry) => {
      if (entry.key !== 'constant') return entry;
      const value =
        tree.all(constants).find(({ key }) => key === entry.text) ?? tree.missing(constants);
      return { ...entry, text: value.text, problem: value.problem };
    }),
);
