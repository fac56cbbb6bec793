import { etcdFlagsSite } from '@/lib/projects/extract/etcd-flags';

export const kubeadmFlagsSite = etcdFlagsSite(
  'cmd/kubeadm/app/phases/etcd/local.go',
  'func getEtcdCommand(',
  'kubeadm-old-flags',
);
