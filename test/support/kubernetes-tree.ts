export const PATHS = {
  goMod: 'go.mod',
  constants: 'cmd/kubeadm/app/constants/constants.go',
  defaults: 'cmd/kubeadm/app/apis/kubeadm/v1beta4/defaults.go',
  etcdCommand: 'cmd/kubeadm/app/phases/etcd/local.go',
  dependencies: 'build/dependencies.yaml',
  gceManifest: 'cluster/gce/manifests/etcd.manifest',
  gceUpgrade: 'cluster/gce/upgrade-aliases.sh',
  testBinary: 'hack/lib/etcd.sh',
  testImages: 'test/utils/image/manifest.go',
  upgradeTest: 'test/e2e/framework/providers/gcp.go',
  sample: 'staging/src/k8s.io/sample-apiserver/artifacts/example/deployment.yaml',
} as const;

const LISTED: readonly string[] = [
  PATHS.gceManifest,
  PATHS.gceUpgrade,
  PATHS.constants,
  PATHS.testBinary,
  PATHS.sample,
  PATHS.upgradeTest,
  PATHS.testImages,
];

const SHELL_COMMANDS = `  "command": [
    "/bin/sh",
    "-c",
    "/usr/local/bin/migrate-if-needed.sh; exec /usr/local/bin/etcd"
  ],
  "livenessProbe": { "exec": { "command": ["/bin/sh", "-c", "exec etcdctl endpoint health"] } }
`;

/** The body of kubeadm's map, from the tag for each Kubernetes minor. */
export const mapOf = (tags: Record<number, string>): string =>
  Object.entries(tags)
    .map(([minor, tag]) => `\t\t${minor}: "${tag}",`)
    .join('\n');

export interface KubernetesPins {
  line: string;
  /** As go.mod writes it, without the `v`. */
  client: string;
  /** The image tag in kubeadm's map. */
  server: string;
  /** The image tag at every other site; by default, `server`. */
  others?: string;
  /** The body of kubeadm's map; by default, this minor and the one before. */
  map?: string;
  minimum?: string;
  registry?: string;
  /** The files to leave out of etcd's `refPaths`. */
  unlisted?: readonly string[];
  /** The image tag of the e2e image and the sample server; by default, `others`. */
  behind?: string;
  /** Whether the GCE manifest starts etcd and its probe through a shell. */
  usesShell?: boolean;
}

/** The file in which kubeadm puts etcd's flags together. */
export const etcdCommand = (body: string): string =>
  `package etcd\n\nfunc getEtcdCommand() []string {\n${body}\nreturn command(args)\n}\n`;

/** A small tree with each pin site of a recent Kubernetes, in its real shape. */
export function kubernetesFiles({
  line,
  client,
  server,
  others = server,
  map,
  minimum = '3.5.11-0',
  registry = 'registry.k8s.io',
  unlisted = [],
  behind = others,
  usesShell = false,
}: KubernetesPins): Record<string, string> {
  const minor = Number(line.split('.')[1]);
  const version = others.replace(/-\d+$/, '');
  return {
    [`CHANGELOG/CHANGELOG-${line}.md`]: `# ${line}\n`,
    [PATHS.goMod]: `module k8s.io/kubernetes

go 1.24.0

require (
\tgo.etcd.io/etcd/api/v3 v${client}
\tgo.etcd.io/etcd/client/v3 v${client}
)

require go.etcd.io/bbolt v1.4.2 // indirect
`,
    [PATHS.constants]: `package constants

const (
\t// The floor for an etcd that kubeadm does not manage.
\tMinExternalEtcdVersion = "${minimum}"

\tDefaultEtcdVersion = "${others}"
)

var (
\t// By Kubernetes minor.
\tSupportedEtcdVersion = map[uint8]string{
${map ?? `\t\t${minor - 1}: "${server}",\n\t\t${minor}: "${server}",`}
\t}
)
`,
    [PATHS.defaults]: `package v1beta4\n\nconst (\n\tDefaultImageRepository = "${registry}"\n)\n`,
    [PATHS.dependencies]: `dependencies:
  - name: "etcd"
    version: ${version}
    refPaths:
${LISTED.filter((path) => !unlisted.includes(path))
  .map((path) => `    - path: ${path}\n      match: etcd\n`)
  .join('')}
  - name: "etcd-image"
    version: 9.9.9
`,
    [PATHS.gceManifest]: `{
  "image": "{{ pillar.get('etcd_docker_repository', '${registry}/etcd') }}:{{ pillar.get('etcd_docker_tag', '${others}') }}",
  "value": "{{ pillar.get('etcd_version', '${version}') }}"
${usesShell ? SHELL_COMMANDS : ''}}
`,
    [PATHS.gceUpgrade]: `#!/usr/bin/env bash\nexport ETCD_IMAGE=${others}\nexport ETCD_VERSION=${version}\n`,
    [PATHS.testBinary]: `#!/usr/bin/env bash\nETCD_VERSION=\${ETCD_VERSION:-${version}}\n`,
    [PATHS.testImages]: `package image

var defaults = RegistryList{
\tGcEtcdRegistry: "${registry}",
}

func initImageConfigs(list RegistryList) {
\tconfigs[Etcd] = Config{list.GcEtcdRegistry, "etcd", "${behind}"}
}
`,
    [PATHS.upgradeTest]: `package providers\n\nconst etcdImage = "${others}"\n`,
    [PATHS.sample]: `kind: Deployment
spec:
  template:
    spec:
      containers:
      - name: wardle-server
        image: kube-sample-apiserver:latest
      - name: etcd
        image: gcr.io/etcd-development/etcd:v${behind.replace(/-\d+$/, '')}
`,
  };
}
