import type { Pin } from '@/lib/domain/release';
import { SITE_FOR } from '@/lib/domain/stored-codes';
import { minorsBetween, shiftMinor } from '@/lib/domain/version';
import {
  cleanText,
  etcdPin,
  linkPin,
  refused,
  SHIPPED_SERVER,
} from '@/lib/projects/extract/pin-from';
import { goConstant, probe } from '@/lib/projects/extract/probe';
import type { Site } from '@/lib/projects/extract/site';
import type { Located, Tree } from '@/lib/projects/extract/tree';
import { goFile } from '@/lib/projects/formats/go-file';
import { unreadable, type Value } from '@/lib/projects/formats/text';

const CONSTANTS = 'cmd/kubeadm/app/constants/constants.go';
const MAP = 'SupportedEtcdVersion';
const ENTRY_ASSIGNMENT = /\bSupportedEtcdVersion\[[^\]\n]{1,100}\] ?=(?!=)/;
const API_VERSIONS = [
  'v1',
  'v1beta6',
  'v1beta5',
  'v1beta4',
  'v1beta3',
  'v1beta2',
  'v1beta1',
  'v1alpha3',
  'v1alpha2',
];

/** Every earlier name of kubeadm's registry now leads to this one. */
const CURRENT_REGISTRY = 'registry.k8s.io';

function readMap(text: string): Value[] {
  const file = goFile(text);
  const map = file.assigned(MAP);
  if (!map) return [];
  if (map.kind !== 'composite' || map.elements.length === 0) {
    return [unreadable(map.source, file.lineAt(map.offset), `${MAP} is not a map with entries`)];
  }
  const change = ENTRY_ASSIGNMENT.exec(file.code);
  if (change) return [unreadable('', file.lineAt(change.index), `${MAP} is changed by code`)];
  return map.elements.map(({ key, value }) =>
    file.stringValue(value, `an entry of ${MAP}`, key?.source.replace(/\s/g, '') ?? ''),
  );
}

const versionMap = probe(CONSTANTS, MAP, readMap);
const defaultVersion = goConstant(CONSTANTS, 'DefaultEtcdVersion');
const externalMinimum = goConstant(CONSTANTS, 'MinExternalEtcdVersion');
const registry = goConstant(
  API_VERSIONS.map((version) => `cmd/kubeadm/app/apis/kubeadm/${version}/defaults.go`),
  'DefaultImageRepository',
);

/** A key is a minor number, or this line's minor plus N in the one computed form kubeadm has used. */
function minorOfKey(key: string, line: string): string | null {
  if (/^(?:0|[1-9]\d{0,2})$/.test(key)) return `1.${key}`;
  const skew = /^uint8\(getSkewedKubernetesVersion\(([-+]?\d)\)\.Minor\(\)\)$/.exec(key)?.[1];
  return skew === undefined ? null : shiftMinor(line, Number(skew));
}

function imageFor(tree: Tree, tag: Located): string | null {
  const stated = tree.optional(registry);
  const host = stated ? cleanText(stated) : CURRENT_REGISTRY;
  return host && `${host}/etcd:${tag.text}`;
}

function entryPin(tree: Tree, entry: Located): Pin {
  const minor = minorOfKey(entry.key ?? '', tree.line);
  const fields = {
    site: SITE_FOR['kubeadm-map'],
    role: 'other-line',
    image: imageFor(tree, entry),
  } as const;
  const pin = etcdPin(tree, entry, { ...fields, kubernetes: minor === null ? [] : [minor] });
  return minor ? pin : refused(pin, `the key ${entry.key ?? ''} of ${MAP} cannot be evaluated`);
}

/**
 * kubeadm uses the entry for its own minor. If that minor is outside the keys, it uses the nearest
 * key.
 */
function chooseEntry(entries: readonly [Pin, ...Pin[]], line: string): [Pin, Partial<Pin>] {
  const distance = (pin: Pin): number => minorsBetween(line, pin.kubernetes[0] ?? line);
  const unknownKey = entries.find((pin) => pin.kubernetes.length === 0);
  const own = entries.find((pin) => pin.kubernetes[0] === line);
  if (own && entries.some((pin) => pin.kubernetes[0] === line && pin.raw !== own.raw))
    return [own, refused(own, `${MAP} has two entries for ${line}`)];
  const decided = own ?? unknownKey;
  if (decided) return [decided, {}];

  const nearest = entries.reduce((a, b) => (Math.abs(distance(b)) < Math.abs(distance(a)) ? b : a));
  if (entries.some((pin) => distance(pin) * distance(nearest) < 0)) {
    return [nearest, { ...refused(nearest, `${MAP} skips the key for ${line}`), raw: null }];
  }
  const key = nearest.kubernetes.join();
  return [
    nearest,
    { note: `${MAP} has no key for ${line}, so kubeadm takes the nearest, ${key}.` },
  ];
}

export const kubeadmSite: Site = {
  probes: [versionMap, registry],
  pins(tree) {
    const [first = tree.missing(versionMap), ...rest] = tree.all(versionMap);
    const entries = [entryPin(tree, first), ...rest.map((entry) => entryPin(tree, entry))] as const;
    const [chosen, changes] = chooseEntry(entries, tree.line);
    return [
      { ...chosen, ...changes, ...SHIPPED_SERVER, kubernetes: [] },
      ...tree.all(registry).map((value) => linkPin(value, 'image registry')),
      ...entries.filter((pin) => pin !== chosen),
    ];
  },
};

export const kubeadmFallbackSite: Site = {
  probes: [defaultVersion, externalMinimum, registry],
  secondary: true,
  pins: (tree) => [
    ...tree.all(defaultVersion).map((value) =>
      etcdPin(tree, value, {
        ...SHIPPED_SERVER,
        site: 'kubeadm default',
        audience: 'fallback',
        image: imageFor(tree, value),
      }),
    ),
    ...tree.all(externalMinimum).map((value) =>
      etcdPin(tree, value, {
        site: 'external minimum',
        role: 'external-minimum',
        audience: 'external-etcd',
      }),
    ),
  ],
};
