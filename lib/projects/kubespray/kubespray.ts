import { groupBy } from '@/lib/domain/collections';
import { parseEtcdVersion } from '@/lib/domain/etcd-version';
import { serverPins } from '@/lib/domain/pins';
import type { Pin } from '@/lib/domain/release';
import { parseKubernetesVersion } from '@/lib/domain/release-tag';
import { compareVersions, isOlder, isVersion, minorOf } from '@/lib/domain/version';
import { acceptedVersionsSite } from '@/lib/projects/extract/accepted-versions';
import {
  byHand,
  companionSite,
  copiesOf,
  mentions,
  type Companion,
} from '@/lib/projects/extract/companions';
import type { ProjectDefinition } from '@/lib/projects/extract/definition';
import {
  cleanText,
  etcdPin,
  kubernetesPin,
  linkPin,
  SHIPPED_SERVER,
} from '@/lib/projects/extract/pin-from';
import { yamlEntries, yamlKeys, yamlValue } from '@/lib/projects/extract/probe';
import type { Site } from '@/lib/projects/extract/site';
import type { Located, Tree } from '@/lib/projects/extract/tree';
import { distributionRefs } from '@/lib/projects/distribution';

const ROLES = ['roles/kubespray_defaults', 'roles/kubespray-defaults'];
const inRoles = (...files: string[]): string[] =>
  ROLES.flatMap((role) => files.map((file) => `${role}/${file}`));

const DOWNLOADS = [
  ...inRoles('vars/main/main.yml', 'vars/main.yml', 'defaults/main/download.yml'),
  'roles/download/defaults/main/main.yml',
  'roles/download/defaults/main.yml',
];
const CHECKSUMS = inRoles('vars/main/checksums.yml', 'defaults/main/checksums.yml');

const ALL_CHECKSUMS = [
  ...CHECKSUMS,
  'roles/download/defaults/main/checksums.yml',
  'roles/download/defaults/main.yml',
];

const etcdVersion = yamlValue(DOWNLOADS, 'etcd_version');
const etcdByKubernetes = yamlEntries(DOWNLOADS, 'etcd_supported_versions');
const etcdChecksums = yamlKeys(ALL_CHECKSUMS, 'etcd_binary_checksums.amd64');
const kubeVersion = yamlValue(
  inRoles('defaults/main/main.yml', 'defaults/main.yaml'),
  'kube_version',
);
const kubeletChecksums = yamlKeys(CHECKSUMS, 'kubelet_checksums.amd64');
const registry = yamlValue(DOWNLOADS, 'quay_image_repo');
const repository = yamlValue(DOWNLOADS, 'etcd_image_repo');
const tag = yamlValue(DOWNLOADS, 'etcd_image_tag');

// These are the only Jinja expressions that are evaluated. They are written without their spaces.
const LOOKUP = '{{etcd_supported_versions[kube_major_version]}}';
const FIRST_KUBELET = "{{(kubelet_checksums['amd64']|dict2items)[0].key}}";
const FIRST_BELOW =
  /^\{\{\(etcd_binary_checksums\['amd64'\]\.keys\(\)\|select\('version','(\d+\.\d+(?:\.\d+)?)','<'\)\)\[0\]\}\}$/;
const OFF_AMD64_SUFFIX = "{%-ifimage_arch!='amd64'-%}-{{image_arch}}{%-endif-%}";

const compact = (text: string | null): string => text?.replaceAll(' ', '') ?? '';

function defaultKubernetes(tree: Tree): Pin {
  const stated = tree.required(kubeVersion);
  const isComputed = compact(stated.text) === FIRST_KUBELET;
  const value = isComputed
    ? (tree.all(kubeletChecksums)[0] ?? tree.missing(kubeletChecksums))
    : stated;
  return kubernetesPin(value, 'default Kubernetes');
}

/** A literal stands as it is. An expression gives the first checksum key that is below its bound. */
function evaluate(tree: Tree, value: Located): Located {
  if (!value.text.includes('{')) return value;
  const bound = FIRST_BELOW.exec(compact(value.text))?.[1];
  if (bound === undefined) return { ...value, problem: 'it is computed in an unknown way' };
  const first = tree
    .all(etcdChecksums)
    .find(({ text }) => !isVersion(text) || isOlder(text, bound));
  return first ?? { ...value, problem: `${etcdChecksums.name} has no version below ${bound}` };
}

function serverPin(tree: Tree, value: Located, kubernetes: string[]): Pin {
  const image = compact(
    `${cleanText(tree.optional(repository)) ?? ''}:${cleanText(tree.optional(tag)) ?? ''}`,
  )
    .replace(OFF_AMD64_SUFFIX, '')
    .replace('{{quay_image_repo}}', (name) => cleanText(tree.optional(registry)) ?? name)
    .replace('{{etcd_version}}', () => value.text);
  return etcdPin(tree, value, { ...SHIPPED_SERVER, site: 'etcd version', kubernetes, image });
}

function mappedServers(tree: Tree, lookup: Located, kubernetes: string | null): Pin[] {
  const stated = tree.all(etcdByKubernetes);
  const entries = stated.flatMap((entry) => {
    const minor = parseKubernetesVersion(entry.key ?? '');
    return minor === null ? [] : { minor, entry, value: evaluate(tree, entry) };
  });
  const chosen = entries.find(({ minor }) => kubernetes !== null && minor === minorOf(kubernetes));
  if (!chosen) {
    const problem = `${etcdByKubernetes.name} has no entry for the default Kubernetes version`;
    return [serverPin(tree, stated.find((entry) => entry.problem) ?? { ...lookup, problem }, [])];
  }
  const defaultFirst = [chosen, ...entries.filter((entry) => entry !== chosen)];
  const servers = [...groupBy(defaultFirst, ({ value }) => value.text).values()].map((group) =>
    serverPin(
      tree,
      (group[0] ?? chosen).value,
      group.map(({ minor }) => minor).sort(compareVersions),
    ),
  );
  return chosen.value === chosen.entry
    ? servers
    : [...servers, linkPin(chosen.entry, 'computed by')];
}

const servers: Site = {
  probes: [
    etcdVersion,
    etcdByKubernetes,
    etcdChecksums,
    kubeVersion,
    kubeletChecksums,
    registry,
    repository,
    tag,
  ],
  pins(tree) {
    const kubernetes = defaultKubernetes(tree);
    const stated = tree.required(etcdVersion);
    return compact(stated.text) === LOOKUP
      ? [...mappedServers(tree, stated, kubernetes.version), kubernetes]
      : [serverPin(tree, evaluate(tree, stated), []), kubernetes];
  },
};

const checksummed = acceptedVersionsSite([etcdChecksums], (tree) => tree.all(etcdChecksums));

const architectures = yamlKeys(ALL_CHECKSUMS, 'etcd_binary_checksums');
const readme = mentions('README.md', '[etcd](', /\[etcd\]\([^)]{1,200}\) (\S+)/);

const isAt = ({ path, lineNumber }: Pin, value: Located): boolean =>
  path === value.path && lineNumber === value.line;

/** Whether an expression picks this server from the checksums, so that no file states it. */
const isChecksumKey = (tree: Tree, server: Pin): boolean =>
  tree.all(etcdChecksums).some((key) => isAt(server, key));

/** Kubespray checks each download, so a version without its own checksums cannot be installed. */
function checksumStep(tree: Tree, server: Pin): Companion[] {
  const keys = tree.all(architectures).filter(({ problem }) => !problem);
  const [first] = keys;
  if (!first) return [];
  const names = keys.map(({ text }) => text);
  const each = `for each architecture (${names.join(', ')})`;
  const unbuilt = names.includes('arm') ? ', except that arm has no build and takes 0' : '';
  const source = `The checksums are in the SHA256SUMS file of that etcd release${unbuilt}.`;
  if (!isChecksumKey(tree, server))
    return [byHand(first, `Add the checksum of <version> ${each}, unless it is there. ${source}`)];
  const entry = tree.all(etcdByKubernetes).find((stated) => isAt(server, evaluate(tree, stated)));
  const bound = entry && FIRST_BELOW.exec(compact(entry.text))?.[1];
  const choice = bound ? ` ${entry.path} takes the first entry below ${bound}.` : '';
  const add = `Add a new entry for <version> above the older versions, with its own checksum, ${each}.`;
  return [byHand(server, `${add} Keep the old entries. ${source}${choice}`)];
}

/**
 * Kubespray often moves the newest Kubernetes minor alone. So only the first entry on each etcd minor
 * is edited, and the others are left to the maintainer.
 */
function otherMinorSteps(tree: Tree, server: Pin): Companion[] {
  const leader = serverPins({ pins: servers.pins(tree) }).find(
    ({ version }) => version && minorOf(version) === minorOf(server.version ?? version),
  );
  return tree
    .all(etcdByKubernetes)
    .filter((entry) => parseEtcdVersion(entry.text) === server.version)
    .filter((entry) => !leader || !isAt(leader, entry))
    .map((entry) => ({
      ...byHand(
        entry,
        `Kubernetes ${entry.key ?? ''} still gets ${entry.text}. Set it to <version> if that minor is to move too.`,
      ),
      // A bump reads each entry back, and entries that come to share a version become one pin.
      raw: entry.text,
    }));
}

/** The README must not name a version before users get it. */
function readmeSteps(tree: Tree, server: Pin): Companion[] {
  if (!isChecksumKey(tree, server)) return copiesOf(server, 'README', tree.all(readme));
  // New checksums move the server at once, and the README then still names an earlier patch.
  return tree
    .all(readme)
    .filter(({ text }) => minorOf(parseEtcdVersion(text) ?? '0') === minorOf(server.version ?? '0'))
    .map((place) => ({
      ...byHand(place, 'Name <version> here once its checksums are in.'),
      raw: place.text,
    }));
}

const companions = companionSite(servers, [architectures, readme], (tree, server) => [
  ...checksumStep(tree, server),
  ...otherMinorSteps(tree, server),
  ...readmeSteps(tree, server),
]);

export const kubespray: ProjectDefinition = {
  id: 'kubespray',
  name: 'Kubespray',
  repository: 'github.com/kubernetes-sigs/kubespray',
  packaging: 'image',
  clientIsApiserver: false,
  refs: distributionRefs({ tags: /^v2\.\d+\.\d+$/, defaultBranches: ['master', 'main'] }),
  sites: [servers, checksummed, companions],
};
