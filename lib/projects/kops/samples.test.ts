import { type Files, type Sample } from '@/test/support/trees';

const KOPS_CHOICE = `if b.ControlPlaneKubernetesVersion().IsGTE("1.34.0") {
\t\t\tc.Version = LatestEtcd36Version
\t\t} else {
\t\t\tc.Version = LatestEtcd35Version
\t\t}`;

export const kopsFiles = ({
  constants = 'LatestEtcd35Version = "3.5.30"\n\tLatestEtcd36Version = "3.6.11"',
  choice = KOPS_CHOICE,
  oldest = '1.31.0',
  images = '{Version: components.LatestEtcd35Version, Image: "registry.k8s.io/etcd:v" + components.LatestEtcd35Version},',
} = {}): Files => ({
  'pkg/model/components/etcd.go': `package components

const (
\t${constants}
)

func (b *Builder) BuildOptions(c *Cluster) {
\tif c.Version == "" {
\t\t${choice}
\t}
}
`,
  'pkg/model/components/etcdmanager/options.go': `package etcdmanager\n\nvar etcdLatestImages = []etcdVersion{\n\t${images}\n}\n`,
  'upup/pkg/fi/cloudup/apply_cluster.go': `package cloudup\n\nconst OldestSupportedKubernetesVersion = "${oldest}"\n`,
});

export const sample: Sample = {
  files: kopsFiles(),
  releaseTags: ['v1.34.0-beta.1'],
  otherTags: ['1.18.0-alpha.2'],
};
