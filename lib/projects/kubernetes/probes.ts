import { probe, type Probe } from '@/lib/projects/extract/probe';
import {
  readMakeVariable,
  readPillarDefault,
  readWordAfter,
} from '@/lib/projects/formats/assignments';
import { goFile, type GoFile } from '@/lib/projects/formats/go-file';
import type { GoExpression } from '@/lib/projects/formats/go-syntax';
import { etcdContainerImages, readTemplateFields } from '@/lib/projects/formats/manifest-template';
import { found, linesWith, unreadable, type Value } from '@/lib/projects/formats/text';
import {
  childOf,
  itemsOf,
  scalarText,
  scalarValue,
  yamlDocuments,
  yamlListItem,
} from '@/lib/projects/formats/yaml';

const DEPENDENCIES = 'build/dependencies.yaml';
export const GCE_MANIFEST = 'cluster/gce/manifests/etcd.manifest';
const TEST_IMAGES = 'test/utils/image/manifest.go';

export const declaredVersion = probe(DEPENDENCIES, 'the version of etcd', (text) => {
  const entry = yamlListItem(text, 'dependencies', 'etcd');
  if (!entry) return [];
  const version = childOf(entry, 'version');
  const what = 'the version of etcd';
  return [version ? scalarValue(version, what) : unreadable('', entry.line, `${what} is missing`)];
});

export const declaredSites = probe(DEPENDENCIES, 'the refPaths of etcd', (text) => {
  const list = childOf(yamlListItem(text, 'dependencies', 'etcd'), 'refPaths');
  if (list && list.kind !== 'list' && scalarText(list) !== '')
    return [unreadable('', list.line, 'the refPaths of etcd are not a list')];
  return itemsOf(list).map((item) =>
    scalarValue(childOf(item, 'path') ?? item, 'a refPath of etcd'),
  );
});

/** A tag such as `3.4.3.0` is an etcd version and a revision. */
const withoutRevision = (value: Value): Value => ({
  ...value,
  text: value.text.replace(/^(\d+\.\d+\.\d+)\.\d+$/, '$1'),
});

export const cleanupImage = probe(
  'cluster/gce/manifests/etcd-empty-dir-cleanup.yaml',
  'the cleanup image',
  (text) => readWordAfter(text, '/etcd-empty-dir-cleanup:').map(withoutRevision),
);

export const cleanupRecipe = probe(
  'cluster/images/etcd-empty-dir-cleanup/Makefile',
  'ETCD_VERSION and TAG',
  (text) => [
    ...readMakeVariable(text, 'ETCD_VERSION'),
    ...readMakeVariable(text, 'TAG').map(withoutRevision),
  ],
);

/** The image bundles one etcd of each minor, for migrations. The last is the one that it runs. */
export const newestBundled = (path: string, name: string): Probe =>
  probe(path, `the last of ${name}`, (text) =>
    linesWith(text, name)
      .filter((each) => each.text.startsWith(name) && /^ ?\??=/.test(each.text.slice(name.length)))
      .map((each) => found(each.text.split(/[\s,="]+/).findLast(Boolean) ?? '', each.line)),
  );

export const gceDefault = (name: string): Probe =>
  probe(GCE_MANIFEST, name, (text) => readPillarDefault(text, name));

export const containerImage = (...paths: string[]): Probe =>
  probe(paths, 'the etcd container', (text) => {
    const images = etcdContainerImages(readTemplateFields(text));
    // These manifests are plain YAML. One that does not parse may be hiding the image.
    if (images.length === 0) yamlDocuments(text);
    return images;
  });

/**
 * Reads the constant `etcdImage`. Older trees write the tag into the upgrade test's environment
 * instead.
 */
export const upgradeImage = (path: string): Probe =>
  probe(path, 'etcdImage', (text) => {
    const file = goFile(text);
    const constant = file.constant('etcdImage');
    const inline = readWordAfter(file.code, '"TEST_ETCD_IMAGE=').filter((value) => value.text);
    return [...constant, ...inline];
  });

/** Reads the three values of `configs[Etcd] = Config{registry, "etcd", tag}`. */
function readTestImage(
  text: string,
  read: (file: GoFile, parts: GoExpression[]) => Value[],
): Value[] {
  const file = goFile(text);
  const config = file.assigned('configs[Etcd]');
  if (!config) return [];
  const positional = config.kind === 'composite' ? config.elements.filter(({ key }) => !key) : [];
  if (positional.length === 3)
    return read(
      file,
      positional.map(({ value }) => value),
    );
  const problem = 'configs[Etcd] is not a literal of registry, name and tag';
  return [unreadable(config.source, file.lineAt(config.offset), problem)];
}

export const testImageTag = probe(TEST_IMAGES, 'the tag of configs[Etcd]', (text) =>
  readTestImage(text, (file, [, , tag]) => (tag ? [file.stringValue(tag, 'the etcd tag')] : [])),
);

export const testImageRepository = probe(TEST_IMAGES, 'the repository of configs[Etcd]', (text) =>
  readTestImage(text, (file, [registry, name]) => {
    if (registry?.kind !== 'name' || name?.kind !== 'string') return [];
    // A variable stands for a field of the default registry list, directly or through another.
    const variable = file.assigned(registry.name) ?? registry;
    const host =
      variable.kind === 'name' ? file.field(variable.name.split('.').at(-1) ?? '') : variable;
    const value = host && file.stringValue(host, 'the etcd registry');
    return value ? [{ ...value, text: `${value.text}/${name.value}` }] : [];
  }),
);
