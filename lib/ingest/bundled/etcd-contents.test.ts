import { expect, test } from 'vitest';
import { z } from 'zod';
import { COLLECTION_SCHEMAS } from '@/lib/domain/facts';
import { readBundledBuilds } from './etcd-contents';

test.each(['etcdBuilds', 'etcdModules', 'etcdGoMods'] as const)(
  'the bundled %s are exactly as their schema gives them',
  (name) => {
    const facts = readBundledBuilds()[name];
    expect(facts.length).toBeGreaterThan(0);
    expect(JSON.stringify(facts)).toBe(
      JSON.stringify(z.array(COLLECTION_SCHEMAS[name]).parse(facts)),
    );
  },
);
