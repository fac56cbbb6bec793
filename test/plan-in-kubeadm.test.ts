import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { ownVerdict } from '@/lib/answers/verdict/own-versions';
import type { PlanStep } from '@/lib/answers/shared/plan/plan';
import { upgradeView } from '@/lib/answers/upgrade/upgrade';
import { baselineContext } from './support/contexts';
import { skipsWithout } from './support/programs';
import { kubeadmManifest } from './support/real-cluster';
import { movesOf } from './support/steps';

/** Edits `etcd.local` only as each step's words say, and gives the image of the pod that kubeadm then writes. */
async function imagesAfter(plan: PlanStep[]): Promise<string[]> {
  let local: Record<string, string> = {};
  const images = [];
  for (const { text, release } of movesOf(plan)) {
    const kept = Object.entries(local).filter(
      ([field]) => !text.includes(`\`etcd.local.${field}\``),
    );
    const set = [...text.matchAll(/`etcd\.local\.(\w+): ([^`]+)`/g)].map(([, field, value]) => [
      field,
      value,
    ]);
    local = Object.fromEntries([...kept, ...set]);
    images.push(
      parse(await kubeadmManifest('cp1', local, {}, release ?? undefined)).spec.containers[0].image,
    );
  }
  return images;
}

test.skipIf(skipsWithout('kubeadm'))(
  'kubeadm writes the pod that each step of a plan promises',
  async () => {
    const context = baselineContext();
    const { plan } = upgradeView(context, { from: 'v1.33.4', to: 'v1.34.3' });
    expect(movesOf(plan).map(({ etcd }) => etcd)).toEqual(['3.5.32', '3.6.5']);
    expect(await imagesAfter(plan)).toEqual([
      'registry.k8s.io/etcd:3.5.32-0',
      'registry.k8s.io/etcd:3.6.5-0',
    ]);

    const remedy = ownVerdict(context, {
      server: '3.5.21',
      kubernetes: 'v1.34.3',
      installer: 'kubeadm',
    }).plan;
    expect(movesOf(remedy).map(({ etcd }) => etcd)).toEqual(['3.5.32', '3.6.14']);
    expect(await imagesAfter(remedy)).toEqual([
      'registry.k8s.io/etcd:3.5.32-0',
      'gcr.io/etcd-development/etcd:v3.6.14',
    ]);
  },
);
