import type { NextConfig } from 'next';

const config: NextConfig = {
  // The server compresses and tags whole responses as it caches them.
  compress: false,
  generateEtags: false,
  poweredByHeader: false,
  // CI runs the type checker over all the source; a user's first start need not wait for it.
  typescript: { ignoreBuildErrors: true },
  outputFileTracingRoot: process.cwd(),
  agentRules: false,
  experimental: { agentUpgrade: false, preloadEntriesOnStart: false },
};

export default config;
