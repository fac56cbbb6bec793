import type { NextConfig } from 'next';

// The built server reads the copy that the build makes (lib/server/next.ts), so keep this plain data.
const config: NextConfig = {
  // The response cache compresses and tags whole responses.
  compress: false,
  generateEtags: false,
  poweredByHeader: false,

  // `npm run typecheck` checks the types, so a build need not spend half its time on them.
  typescript: { ignoreBuildErrors: true },
  // See lib/domain/published.ts.
  env: { ETCD_SKEW_PUBLISHED: 'no' },
  allowedDevOrigins: ['127.0.0.1'],
  outputFileTracingRoot: import.meta.dirname,
  agentRules: false,
  experimental: { agentUpgrade: false, preloadEntriesOnStart: false },
};

export default config;
