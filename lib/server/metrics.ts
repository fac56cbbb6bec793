import { collectDefaultMetrics, Gauge, Registry } from 'prom-client';
import type { SourceHealth } from '@/lib/domain/source';
import { maintainedLines } from '@/lib/rules/support';
import type { ViewContext } from '@/lib/answers/context';
import { sourceStates } from '@/lib/answers/freshness';

const processMetrics = new Registry();
collectDefaultMetrics({ register: processMetrics });

export const METRICS_TYPE = processMetrics.contentType;

export async function metricsOf(
  context: ViewContext,
  health: readonly SourceHealth[],
  cacheBytes: number,
): Promise<string> {
  const registry = new Registry();
  const gauge = (name: string, help: string, ...labelNames: string[]): Gauge =>
    new Gauge({ name: `etcd_skew_${name}`, help, labelNames, registers: [registry] });

  const age = gauge(
    'source_last_success_age_seconds',
    'Time since the source was last read in full. Absent if it never was.',
    'source',
  );
  const states = gauge(
    'source_state',
    "1 for the source's state: ok, failing, skipped or never-read.",
    'source',
    'state',
  );
  for (const { id: source, state, lastSuccess } of sourceStates(context, health)) {
    states.set({ source, state }, 1);
    if (lastSuccess) age.set({ source }, (Date.now() - new Date(lastSuccess).getTime()) / 1000);
  }

  const { index, day, projects } = context;
  const bad = gauge(
    'known_bad_releases',
    'Stable releases of a supported line that are known-bad.',
    'project',
    'line',
  );
  const newestBad = gauge(
    'newest_release_known_bad',
    "1 if a supported line's newest release is known-bad.",
    'project',
    'line',
  );
  for (const { project, name: line, stable, newest } of projects.flatMap(({ id }) =>
    maintainedLines(index, id, day),
  )) {
    const releases = stable.filter((release) => index.assessment(release).verdict === 'known-bad');
    bad.set({ project, line }, releases.length);
    newestBad.set({ project, line }, Number(releases.includes(newest)));
  }

  gauge('page_cache_bytes', 'Size of the response cache.').set(cacheBytes);
  return Registry.merge([registry, processMetrics]).metrics();
}
