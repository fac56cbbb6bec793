import { KUBEADM_OLD_FLAGS_SITE } from '@/lib/domain/installer-pins';
import { etcdFlagsSite } from '@/lib/projects/extract/etcd-flags';

export const kubeadmFlagsSite = etcdFlagsSite(
  'cmd/kubeadm/app/phases/etcd/local.go',
  'func getEtcdCommand(',
  KUBEADM_OLD_FLAGS_SITE,
);
