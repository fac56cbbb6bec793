import { tagIn } from '@/lib/domain/image-reference';
import { childOf, scalarText, yamlDocuments, type YamlNode } from '@/lib/projects/formats/yaml';
import { VERSION, type Sighting } from './sighting';

const VERSIONED = new RegExp(`^${VERSION}(?:[-+][\\w.+-]*)?$`);

const textAt = (node: YamlNode | undefined, key: string): string =>
  scalarText(childOf(node, key)) ?? '';

const keyStep = (key: string): string => (/^[^."[\]*]+$/.test(key) ? `.${key}` : `."${key}"`);

/** A name goes on pointing at its item when the list is put in another order. */
function itemStep(item: YamlNode, at: number): string {
  const name = textAt(item, 'name');
  return /^[\w./-]+$/.test(name) ? `[name=${name}]` : `.${at}`;
}

/** Charts write an image as `registry`, `repository` and `tag`, or as `image` and `tag`. */
function repositoryIn(map: YamlNode | undefined): string | undefined {
  const name = ['repository', 'repo', 'image'].map((key) => textAt(map, key)).find(Boolean);
  return name && [textAt(map, 'registry'), name].filter(Boolean).join('/');
}

/** The paths that pick out one document, for when several have the same keys. */
function documentSteps(document: YamlNode): string[] {
  const kind = `[kind=${textAt(document, 'kind')}]`;
  return ['', kind, `${kind}[metadata.name=${textAt(childOf(document, 'metadata'), 'name')}]`];
}

function sightingsUnder(node: YamlNode, path: string, parent?: YamlNode): Sighting[] {
  if (node.kind === 'map')
    return node.entries.flatMap(({ key, value }) =>
      sightingsUnder(value, path + keyStep(key), node),
    );
  if (node.kind === 'list')
    return node.items.flatMap((item, at) => sightingsUnder(item, path + itemStep(item, at)));
  if (node.kind !== 'scalar' || !VERSIONED.test(tagIn(node.text))) return [];
  const repository = /(?:tag|version)$/i.test(path) ? repositoryIn(parent) : undefined;
  return [{ value: node.text, line: node.line, words: path, name: path, repository, readers: [] }];
}

/** Throws a `FormatError` if the file is not YAML, as a Helm template is not. */
export const yamlSightings = (text: string): Sighting[] =>
  yamlDocuments(text).flatMap((document) =>
    sightingsUnder(document, '').map((sighting) => ({
      ...sighting,
      readers: documentSteps(document).map((step) => ({
        format: 'yaml' as const,
        name: (step + sighting.words).replace(/^\./, ''),
      })),
    })),
  );
