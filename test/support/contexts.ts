import { BUNDLED_ADVISORIES } from '@/lib/config/config';
import { noFacts } from '@/lib/domain/fact-keys';
import type { Facts } from '@/lib/domain/facts';
import type { Finding } from '@/lib/domain/finding';
import type { Release } from '@/lib/domain/release';
import { parseReleaseTag } from '@/lib/domain/release-tag';
import { withBundledFacts } from '@/lib/ingest/bundled-facts';
import { kubernetes } from '@/lib/projects/kubernetes/kubernetes';
import { judgeAll } from '@/lib/rules/judge';
import { releaseView, type ReleaseView } from '@/lib/answers/release/release';
import { frozenContext } from '@/lib/answers/moment';
import { projectIn, SnapshotIndex, type ViewContext } from '@/lib/answers/context';
import { kubernetesFiles, type KubernetesPins } from './kubernetes-tree';
import { releaseFrom } from './trees';

const bundled = new Map<boolean, Facts>();

/** The catalogue and etcd's releases; with `baseline`, the bundled releases and images too. */
export function bundledFacts(baseline: boolean): Facts {
  const config = { projects: [], baseline, advisories: BUNDLED_ADVISORIES };
  const facts = bundled.get(baseline) ?? withBundledFacts(noFacts(), config);
  bundled.set(baseline, facts);
  return facts;
}

/** A context of these facts over the catalogue, with no bundled release. */
export function contextOf(
  facts: Partial<Facts>,
  day = '2026-08-23',
  failingSources: string[] = [],
): ViewContext {
  const header = { id: 'test', takenAt: `${day}T12:00:00.000Z`, origin: 'ingest' } as const;
  const judged = judgeAll({ ...bundledFacts(false), ...facts });
  return frozenContext(new SnapshotIndex({ ...judged, ...header, failingSources }));
}

let baseline: ViewContext | undefined;

export const baselineContext = (): ViewContext => (baseline ??= contextOf(bundledFacts(true)));

/** A Kubernetes tag or `release-X.Y` branch, read from a tree with these pins. */
export function kubernetesRelease(
  ref: string,
  server: string,
  pins: Partial<KubernetesPins> = {},
): Release {
  const line = parseReleaseTag(ref)?.line ?? ref.replace('release-', '');
  const client = server.replace(/-\d+$/, '');
  return releaseFrom(kubernetes, ref, kubernetesFiles({ line, server, client, ...pins }));
}

/** Lines 1.27 to 1.35 with kubeadm's minimum read. */
export const contextWithMinimums = (): ViewContext =>
  contextOf({
    releases: [
      ...[27, 28, 29, 30, 31, 32].map((minor) =>
        kubernetesRelease(`v1.${minor}.0`, '3.5.16-0', { minimum: '3.4.13-4' }),
      ),
      kubernetesRelease('v1.33.0', '3.5.21-0', { minimum: '3.5.11-0' }),
      kubernetesRelease('v1.34.0', '3.6.5-0', { minimum: '3.5.21-0' }),
      kubernetesRelease('v1.35.0', '3.6.6-0', { minimum: '3.5.24-0' }),
    ],
  });

export function viewOf(context: ViewContext, ref: string, project = 'kubernetes'): ReleaseView {
  const release = context.index.release(project, ref);
  if (!release) throw new Error(`the context has no ${project} ${ref}`);
  return releaseView(context, projectIn(context, project), release);
}

export const idsOf = (findings: readonly Finding[]): string[] => findings.map(({ id }) => id);

export const findingIn = (
  { findings }: { findings: readonly Finding[] },
  id: string,
): Finding | undefined => findings.find((finding) => finding.id === id);
