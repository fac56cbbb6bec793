import type { NextConfig } from 'next';

const config: NextConfig = {
  // The server compresses and tags whole responses as it caches them.
  compress: false,
  generateEtags: false,
  poweredByHeader: false,

  outputFileTracingRoot: process.cwd(),
  agentRules: false,
  experimental: { agentUpgrade: false, preloadEntriesOnStart: false },
};

export default config;
