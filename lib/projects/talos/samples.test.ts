import { goMod, type Files, type Sample } from '@/test/support/trees';

export const talosFiles = (tag = 'v3.6.4', image = 'registry.k8s.io/etcd'): Files => ({
  'go.mod': goMod('go.etcd.io/etcd/client/v3 v3.6.3'),
  'hack/release.toml': 'commit = "HEAD"\n',
  Dockerfile: 'COPY --from=docs-build /tmp/cli.md /website/content/v1.10/reference/\n',
  'pkg/machinery/constants/constants.go': `package constants

const (
\tDefaultKubernetesVersion = "1.34.1"
\tDefaultEtcdVersion = "${tag}"
\tEtcdImage = "${image}"
)
`,
});

export const sample: Sample = {
  files: talosFiles(),
  releaseTags: ['v1.11.0', 'v1.14.0-alpha.2'],
  otherTags: ['pkg/machinery/v1.11.0'],
};
