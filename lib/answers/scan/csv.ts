import { toCsv } from '@/lib/document/csv';
import { unique } from '@/lib/domain/collections';
import { sentences } from '@/lib/domain/wording';
import { dayRead, type LastRead } from '@/lib/rules/age';
import { memberGroups } from './document';
import type { Scan } from './scan';

export const scanCsv = ({ clusters }: Scan, lastRead: LastRead): string =>
  toCsv(clusters, {
    cluster: ({ name }) => name,
    kubernetes: ({ kubernetes }) => kubernetes ?? 'unknown',
    installer: ({ installer }) => installer,
    etcd: (cluster) =>
      memberGroups(cluster)
        .map(({ text }) => text)
        .join('; '),
    members: ({ members, unseen }) =>
      [
        ...members.map(({ name, version }) => `${name}=${version}`),
        ...unseen.map((name) => `${name}=unknown`),
      ].join(' '),
    verdict: ({ verdict }) => verdict,
    findings: ({ findings }) =>
      unique(findings.flatMap(({ id, level }) => (level === 'note' ? [] : id))).join(' '),
    summary: ({ summary, vulnerabilities }) =>
      sentences(summary, ...vulnerabilities.map(({ id, answer }) => `${id}: ${answer}`)),
    target_etcd: ({ target }) => target.etcd,
    target_release: ({ target }) => target.release,
    upgrades: ({ upgrades }) => upgrades.map(({ to, verdict }) => `${to}=${verdict}`).join(' '),
    fix: ({ fix }) => fix,
    data_read_on: () => dayRead(lastRead),
  });
