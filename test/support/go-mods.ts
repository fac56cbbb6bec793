import { lineModulesOf } from '@/lib/projects/extract/modules';
import type { LineModules } from '@/lib/domain/go-mod';

export const ETCD = 'go.etcd.io/etcd';

/** A go.mod that has the client's three modules at one version, and then these lines. */
export const goModWith = (
  client: string,
  go: string,
  ...lines: string[]
): string => `module example.org/project

go ${go}

require (
\t${ETCD}/api/v3 v${client}
\t${ETCD}/client/pkg/v3 v${client} // indirect
\t${ETCD}/client/v3 v${client}
)

${lines.join('\n')}
`;

/** What is read of a repository with these files. */
export const modulesFrom = (
  files: Record<string, string>,
  place = { project: 'kubernetes', ref: 'release-1.34' },
): LineModules =>
  lineModulesOf(place, 'go.mod', { has: (path) => path in files, text: (path) => files[path] });
