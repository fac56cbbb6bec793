import pLimit from 'p-limit';
import { blankCluster, type SeenCluster } from '@/lib/domain/cluster';
import { unique } from '@/lib/domain/collections';
import { UserError } from '@/lib/domain/errors';
import { didYouMean } from '@/lib/domain/nearest';
import { printable } from '@/lib/domain/wording';
import { say } from '@/lib/cli/output';
import { clustersIn } from '@/lib/outputs/clusters';
import { readOutput } from '@/lib/outputs/read-output';
import type { Sighting } from '@/lib/outputs/sighting';
import {
  askContext,
  KubectlError,
  listContexts,
  type KubectlRequest,
} from '@/lib/sources/kubectl/kubectl';

export interface LiveOptions {
  context: string[];
  allContexts?: boolean;
  /** In seconds, for all the requests to one cluster. */
  timeout: number;
  parallel: number;
}

/** Gives a failure as a value, because a cluster may answer one request and refuse the next. */
async function attempt<T>(work: Promise<T>): Promise<T | KubectlError> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof KubectlError) return error;
    throw error;
  }
}

function sightingsIn(json: string): Sighting[] {
  try {
    return readOutput(json);
  } catch (error) {
    throw error instanceof UserError ? new KubectlError('its answer could not be read') : error;
  }
}

const found = (answer: Sighting[] | KubectlError): Sighting[] =>
  answer instanceof KubectlError ? [] : answer;

async function readContext(context: string, seconds: number): Promise<SeenCluster[]> {
  const name = printable(context);
  const signal = AbortSignal.timeout(seconds * 1000);
  const ask = (request: KubectlRequest): Promise<Sighting[] | KubectlError> =>
    attempt(askContext(context, request, signal).then(sightingsIn));

  const [version, all] = await Promise.all([ask('version'), ask('pods')]);
  const isNarrowed = all instanceof KubectlError && all.isTooMuch;
  const pods = isNarrowed ? await ask('systemPods') : all;
  const sightings = [...found(version), ...found(pods)];
  if (pods instanceof KubectlError) {
    const what = version instanceof KubectlError ? 'It' : 'Its pods';
    const limit = signal.aborted ? ` of ${seconds} s` : '';
    const problem = `${what} could not be read: ${pods.message}${limit}.`;
    return clustersIn(name, sightings).map((cluster) => ({ ...cluster, problem }));
  }

  // Nodes are worth a request only if nothing else has shown the etcd, or who installs it.
  const [own] = clustersIn(name, sightings);
  const isHidden = own?.members.length === 0 && (own.manager === null || own.manager === 'talos');
  const nodes = isHidden ? found(await ask('nodes')) : [];
  const clusters = clustersIn(name, [...sightings, ...nodes]);
  // A live cluster has an etcd of its own, even if nothing shows it.
  const [main = blankCluster(name), ...hosted] =
    clusters[0]?.name === name ? clusters : [blankCluster(name), ...clusters];
  const problem =
    version instanceof KubectlError && main.kubernetes === null
      ? `Its version could not be read: ${version.message}.`
      : null;
  const elsewhere = isNarrowed
    ? unread(
        `${context}/other namespaces`,
        `Only kube-system was read. For the other pods, ${all.message}.`,
      )
    : [];
  return [{ ...main, problem }, ...hosted, ...elsewhere];
}

const unread = (context: string, problem: string): SeenCluster[] => [
  { ...blankCluster(printable(context)), problem },
];

/** Reads several clusters at a time, and says on standard error as each is done. */
export async function readContexts(options: LiveOptions): Promise<SeenCluster[]> {
  const { context, allContexts, timeout, parallel } = options;
  if (!allContexts && context.length === 0) return [];
  const known = await attempt(listContexts(AbortSignal.timeout(30_000)));
  if (known instanceof KubectlError)
    throw new UserError(`The contexts could not be listed: ${known.message}.`);
  if (allContexts && known.length === 0) throw new UserError('The kubeconfig has no contexts.');

  const wanted = unique([...context, ...(allContexts ? known : [])]);
  const read = async (each: string): Promise<SeenCluster[]> => {
    if (!known.includes(each))
      return unread(
        each,
        printable(`The kubeconfig has no such context.${didYouMean(each, known)}`),
      );
    return readContext(each, timeout).catch((error: unknown) => {
      if (error instanceof UserError) return unread(each, error.message);
      throw error;
    });
  };
  let done = 0;
  const reporting = async (each: string): Promise<SeenCluster[]> => {
    const clusters = await read(each);
    say(`[${++done}/${wanted.length}] ${printable(each)}: ${clusters[0]?.problem ?? 'read'}`);
    return clusters;
  };
  const limit = pLimit(parallel);
  return (await Promise.all(wanted.map((each) => limit(reporting, each)))).flat();
}
