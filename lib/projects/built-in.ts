import type { ProjectDefinition } from '@/lib/extract/definition';
import { cozystack } from './cozystack';
import { k0s } from './k0s';
import { k3s } from './k3s';
import { kops } from './kops';
import { kubernetes } from './kubernetes';
import { kubespray } from './kubespray';
import { rke2 } from './rke2';
import { talos } from './talos';

export const BUILT_IN_PROJECTS: readonly ProjectDefinition[] = [
  kubernetes,
  cozystack,
  rke2,
  k3s,
  k0s,
  talos,
  kops,
  kubespray,
];
