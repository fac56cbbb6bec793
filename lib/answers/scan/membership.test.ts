import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { SeenCluster } from '@/lib/domain/cluster';
import { clustersInFiles, readSaved } from '@/lib/outputs/saved-files';
import { blockingFindings } from '@/lib/rules/gate';
import { ownVerdict } from '@/lib/answers/verdict/own-versions';
import { baselineContext } from '@/test/support/contexts';
import {
  apiserverPod,
  asJson,
  asYaml,
  endpointStatus,
  hostedPod,
  kubectlVersion,
  list,
  memberList,
  nodesWithRoles,
  pod,
  podTable,
  startLog,
} from '@/test/support/tool-outputs';
import { readClusters, writeClusters } from './address';
import { withGiven, type Given } from './given';
import { objectionsToScan, scanView } from './scan';

const context = baselineContext();
const [SOUND, BAD] = ['3.6.14', '3.5.1'];
const times = <T>(count: number, value: T): T[] => Array.from({ length: count }, () => value);
const sound = (count: number, format?: 'simple' | 'json'): string =>
  endpointStatus(times(count, SOUND), format);

const seenIn = (texts: readonly string[]): SeenCluster[] =>
  clustersInFiles(
    'c',
    texts.map((text, at) => readSaved(`file ${at}`, Buffer.from(text))),
  );

const scanOf = (texts: readonly string[], given: Given = {}) =>
  scanView(
    context,
    seenIn(texts).map((cluster) => withGiven(cluster, given)),
    false,
  );
const rowOf = (texts: readonly string[], given?: Given) => scanOf(texts, given).clusters[0];

/** Whether `--fail-on known-bad` exits 0. */
function passes(texts: readonly string[], given?: Given): boolean {
  const objections = objectionsToScan(scanOf(texts, given));
  return (
    !objections.isUnknown &&
    blockingFindings(context.index, objections, 'known-bad', []).length === 0
  );
}

/** The static pod on the node `cp-N`, which was started with `peers` members. */
function memberPod(version: string, at: number, peers = 1) {
  const initial = times(peers, 0).map((_, each) => `cp-${each}=https://192.0.2.${11 + each}:2380`);
  return pod(`etcd-cp-${at}`, `registry.k8s.io/etcd:${version}-0`, {
    command: [
      'etcd',
      `--advertise-client-urls=https://192.0.2.${11 + at}:2379`,
      `--initial-cluster=${initial.join()}`,
      `--name=cp-${at}`,
    ],
  });
}

const rowsOf = (table: string, keep: (line: string, at: number) => boolean): string =>
  table.split(/^/m).filter(keep).join('');

describe('a member that the input implies is unseen', () => {
  const servers = `--etcd-servers=${[11, 12, 13].map((host) => `https://192.0.2.${host}:2379`).join()}`;
  const log = startLog(SOUND).replace(
    '}',
    ',"initial-cluster":"a=http://a,b=http://b,c=http://c"}',
  );
  const health = [11, 12, 13].map((host) => `192.0.2.${host}:2379 is healthy: took = 2ms\n`);
  test.each([
    ["a pod's --initial-cluster", [asYaml(memberPod(SOUND, 0, 3))], 2],
    ["a log's initial cluster", [log], 2],
    ['control-plane nodes', [nodesWithRoles(...times(3, 'control-plane'), '<none>'), sound(1)], 2],
    [
      'kube-apiserver pods',
      [podTable(...['a', 'b', 'c'].map((at) => `kube-apiserver-${at}`)), sound(1)],
      2,
    ],
    [
      "kube-apiserver's etcd servers",
      [asYaml(apiserverPod('1.36.3', undefined, servers)), sound(1)],
      2,
    ],
    ["a pod's number", [asYaml(hostedPod('a', SOUND, 2))], 2],
    ['the health of endpoints', [health.join(''), sound(1)], 2],
    ['a table with no closing border', [rowsOf(sound(5), (_, at) => at < 6)], 1],
    ['a table with no head', [rowsOf(sound(3), (_, at) => at > 2)], 1],
    ['a member list whose ids differ', [memberList(3), sound(3).replace('3a2b', '9a2b')], 1],
  ])('%s', (_, texts, unseen) => {
    const row = rowOf(texts);
    expect(row).toMatchObject({ verdict: 'unknown', complete: false });
    expect(row?.unseen).toHaveLength(unseen);
  });

  test('what several tools show of one member does not stand in for the others', () => {
    const texts = [sound(1), 'etcd Version: 3.6.14', '{"etcdserver":"3.6.14"}', startLog(SOUND)];
    expect(rowOf(texts, { members: 3 })?.unseen).toHaveLength(2);
  });

  test("a hosted cluster's member list is not split between it and its host", () => {
    const pods = asYaml(list(hostedPod('a', SOUND, 0, 'cp'), hostedPod('a', SOUND, 1, 'cp')));
    expect(scanOf([pods, memberList(3)]).clusters).toMatchObject([
      { name: 'c/a/cp', unseen: ['cp-2'] },
    ]);
  });

  test('nodes that are marked for etcd are the only ones to run it', () => {
    const nodes = nodesWithRoles('etcd', ...times(3, 'control-plane'));
    expect(rowOf([nodes, sound(1)])?.complete).toBe(true);
  });

  test('a member that was replaced is not missed, once the present ones are known', () => {
    const pods = asYaml(list(...[0, 1, 2].map((at) => memberPod(SOUND, at, 4))));
    expect(passes([pods])).toBe(false);
    expect(passes([pods, memberList(3)])).toBe(true);
    expect(passes([pods, nodesWithRoles(...times(3, 'control-plane'))])).toBe(true);
    expect(passes([pods], { members: 3 })).toBe(true);
  });
});

describe('a member that a paste shows is not dropped', () => {
  const image = `registry.k8s.io/etcd:${SOUND}-0`;
  const columns = (other: string): string =>
    `etcd-cp1  ${image}\netcd-cp2  ${other}\netcd-cp3  ${other}\n`;
  const containers = [image, '73deb9a3f702', 'quay.io/coreos/etcd'].map(
    (each, at) => `abcdef12345${at}   ${each}   "etcd"   2 days ago   Up 2 days   m${at}\n`,
  );
  const metrics = `etcd_server_version{server_version="${SOUND}"} 1\n`;
  const peers = ['b2', 'c3'].map(
    (id) => `etcd_network_active_peers{Local="a1",Remote="${id}"} 1\n`,
  );
  test.each([
    ['pods on an image of another name', columns('corp.example/k8s/store:1'), 2],
    ['pods with no image', columns('<none>'), 2],
    ['pods with no tag', columns('quay.io/coreos/etcd'), 2],
    ['a variant of the image', `Image: ${image}\nImage: corp.example/etcd-fips:3.5.1\n`, 1],
    ['containers with no tag', containers.join(''), 2],
    ['a container that waits for its image', `Image: ${image}\n  Reason: ImagePullBackOff\n`, 1],
    ['a pull that failed', `Image: ${image}\nWarning  Failed to pull image "${image}"\n`, 1],
    ['a pod that waits for its image', `etcd-a  0/1  ErrImagePull  0  2d\nImage: ${image}\n`, 1],
    ['the peers in metrics', metrics + peers.join(''), 2],
    ["a follower's metrics", `${metrics}etcd_server_is_leader 0\n`, 1],
  ])('%s', (_, text, unseen) => {
    expect(rowOf([text])?.unseen).toHaveLength(unseen);
    expect(passes([text])).toBe(false);
  });

  test.each([
    ['descriptions', `Image: ${image}\nImage ID: registry.k8s.io/etcd@sha256:${'1'.repeat(64)}\n`],
    ['specs and statuses', `    - image: ${image}\n      image: ${image}\n`],
    ['JSONPath', `${image} `],
  ])('the same image in %s counts once for each pod', (_, text) => {
    expect(passes([text.repeat(2)])).toBe(false);
    expect(rowOf([text.repeat(3)], { members: 3 })).toMatchObject({
      verdict: 'ok',
      complete: true,
    });
  });
});

describe('a doubt stands until the members are counted', () => {
  const learner = sound(3, 'simple').replace('false, false', 'false, true');
  test.each([
    ['an even number of members', [sound(2)], 2],
    ['a learner', [learner], 3],
    ['a file that is not recognised', [sound(3), 'Calico 3.29.1'], 3],
    ['a host that Ansible cannot reach', [`${sound(1)}cp2 | UNREACHABLE! => {\n}\n`], 1],
    ['a host that pdsh cannot reach', [`${sound(1)}cp2: ssh: connect to host cp2: timed out\n`], 1],
    ['a table with no rows', [sound(1) + sound(0)], 1],
    ['an error among the output', [`${sound(3)}ssh: connect to host cp-3: timed out\n`], 3],
  ])('%s', (_, texts, count) => {
    expect(rowOf(texts)).toMatchObject({ verdict: 'unknown', unseen: [], complete: false });
    expect(rowOf(texts)?.summary).toContain('"etcdctl member list"');
    expect(rowOf([...texts, memberList(count)])).toMatchObject({ verdict: 'ok', complete: true });
    expect(rowOf(texts, { members: count })?.verdict).toBe('ok');
    expect(rowOf(texts, { members: count + 1 })?.unseen).toHaveLength(1);
  });

  test('a member list counts in JSON too, but not if it is cut off', () => {
    const members = [1, 2].map(
      (at) => `{"ID":${BigInt(`0x${at}a2b3c4d5e6f7081`)},"name":"m${at}","peerURLs":["x"]}`,
    );
    expect(passes([sound(2), `{"header":{},"members":[${members.join()}]}`])).toBe(true);
    const cut = memberList(2)
      .replaceAll(',', ' |')
      .replace(/^(?=.)/gm, '| ');
    expect(passes([sound(2), `+-----+\n${cut}`])).toBe(false);
  });

  test('a count cannot hide a member that is listed, is down or was never saved', () => {
    const down = 'Failed to get the status of endpoint 192.0.2.19:2379 (refused)';
    for (const other of [memberList(3), down, ''])
      expect(passes([sound(2), other], { members: 2 })).toBe(false);
  });
});

test('outputs that disagree both count, as one member, and the disagreement is named', () => {
  const row = rowOf([sound(3), asYaml(memberPod(BAD, 0))]);
  expect(row).toMatchObject({ verdict: 'known-bad', complete: true });
  expect(row?.summary).toContain('Its outputs disagree');
  expect(row?.summary).toContain(
    'etcd-cp-0 is 3.6.14 by its own report and 3.5.1 by its image tag.',
  );
});

test("an older kube-apiserver's client counts beside the newest", () => {
  const newest = [kubectlVersion('v1.24.17'), endpointStatus(['3.5.33'])];
  expect(passes(newest, { installer: 'kubeadm' })).toBe(true);
  expect(passes([...newest, kubectlVersion('v1.23.0')], { installer: 'kubeadm' })).toBe(false);
});

test('a cluster in the middle of a move is judged as that move, scanned or typed', () => {
  const row = rowOf([endpointStatus(['3.5.24', '3.6.5', '3.5.24'])]);
  expect(row?.verdict).toBe('known-bad');
  expect(row?.findings[0]).toMatchObject({ about: 'upgrade', version: '3.5.24' });
  expect(ownVerdict(context, { server: '3.5.24,3.6.5' }).findings).toEqual(row?.findings);
  expect(passes([endpointStatus(['3.5.33', SOUND, '3.5.33'])])).toBe(true);
});

test('the installer that is given is judged as a typed one, unless the input shows another', () => {
  const texts = [kubectlVersion('v1.34.1'), 'etcd Version: 3.5.16'];
  for (const installer of ['kubeadm', 'external', 'other'] as const)
    expect(rowOf(texts, { installer })).toMatchObject({
      installer,
      verdict: ownVerdict(context, { server: '3.5.16', kubernetes: '1.34.1', installer }).verdict,
    });
  expect(rowOf([kubectlVersion('v1.34.1+k3s1')], { installer: 'kubeadm' })).toMatchObject({
    installer: 'k3s',
    summary: expect.stringContaining('not judged as kubeadm'),
  });
});

test("the Check page's address keeps all that decides an answer", () => {
  const config =
    'apiVersion: kubeadm.k8s.io/v1beta4\netcd:\n  local:\n    imageTag: 3.6.14-0\nkind: ClusterConfiguration\n';
  const nameless = (clusters: SeenCluster[]): unknown =>
    clusters.map(({ members, problem, ...rest }) => ({
      ...rest,
      name: '',
      caveats: [],
      problem: problem !== null,
      members: members.map((member) => ({ ...member, name: '' })),
    }));
  for (const texts of [
    [sound(3), asYaml(memberPod(BAD, 0, 5)), ''],
    [sound(2), memberList(2), 'Calico', config, ...['v1.35.0', 'v1.34.1'].map(kubectlVersion)],
  ])
    expect(nameless(readClusters(writeClusters(seenIn(texts))))).toEqual(nameless(seenIn(texts)));
});

describe('taking part of the input away', () => {
  /** One output of a cluster, and the members whose rows, pods or files are left in it. */
  interface Output {
    kind: keyof typeof WRITERS;
    kept: number[];
  }

  const keeping = (kept: number[], head: number) => (line: string, at: number) =>
    at < head || line.startsWith('+') || kept.includes(at - head);

  const WRITERS = {
    table: (all, kept) => [rowsOf(endpointStatus(all), keeping(kept, 3))],
    simple: (all, kept) => [rowsOf(endpointStatus(all, 'simple'), keeping(kept, 0))],
    pods: (all, kept) => [asJson(list(...kept.map((at) => memberPod(all[at] ?? '', at, at + 1))))],
    logs: (all, kept) => kept.map((at) => startLog(all[at] ?? '', `cp-${at}`)),
    list: (all, kept) => [rowsOf(memberList(all.length), keeping(kept, 0))],
    nodes: (all, kept) => [rowsOf(nodesWithRoles(...all.map(() => 'master')), keeping(kept, 1))],
  } satisfies Record<string, (versions: string[], kept: number[]) => string[]>;

  const textsOf = (versions: string[], outputs: Output[]): string[] =>
    outputs.flatMap(({ kind, kept }) => WRITERS[kind](versions, kept));

  /**
   * What a reader who knew nothing of the rest could take for a whole cluster: the version of as many
   * members as anything names, and an odd number of them unless a list has just those.
   */
  function isWholeCluster(outputs: Output[]): boolean {
    const keptIn = (...kinds: Output['kind'][]): Set<number> =>
      new Set(outputs.flatMap(({ kind, kept }) => (kinds.includes(kind) ? kept : [])));
    const [seen, listed] = [keptIn('table', 'simple', 'pods', 'logs'), keptIn('list')];
    const started = listed.size > 0 ? 0 : Math.max(-1, ...keptIn('pods')) + 1;
    const nodes = keptIn('nodes').size;
    const wasReplaced = nodes >= 3 && started === nodes + 1;
    const hasLeader =
      keptIn('table', 'simple').size === 0 ||
      seen.has(0) ||
      seen.size > keptIn('table', 'simple').size;
    return (
      hasLeader &&
      seen.size >= Math.max(listed.size, nodes, wasReplaced ? 0 : started) &&
      (seen.size % 2 === 1 || listed.size === seen.size)
    );
  }

  test('never opens a gate, unless a whole and sound smaller cluster is left', () => {
    const kinds = Object.keys(WRITERS) as Output['kind'][];
    let opened = 0;
    fc.assert(
      fc.property(
        fc.array(fc.constantFrom(SOUND, SOUND, SOUND, BAD), { minLength: 2, maxLength: 5 }),
        fc.subarray(kinds, { minLength: 1, maxLength: 3 }),
        fc.array(
          fc.record({
            what: fc.constantFrom('file', 'row', 'member'),
            output: fc.nat(2),
            at: fc.nat(4),
          }),
          { minLength: 1, maxLength: 4 },
        ),
        (versions, chosen, removals) => {
          let outputs = chosen.map((kind): Output => ({ kind, kept: [...versions.keys()] }));
          let passed = passes(textsOf(versions, outputs));
          for (const { what, output, at } of removals) {
            outputs = outputs
              .filter((_, position) => what !== 'file' || position !== output)
              .map(({ kind, kept }, position) => {
                const loses = what === 'member' || (what === 'row' && position === output);
                return { kind, kept: kept.filter((each) => !loses || each !== at) };
              });
            const before = passed;
            passed = passes(textsOf(versions, outputs));
            if (before || !passed) continue;
            opened++;
            const shown = outputs.flatMap(({ kind, kept }) =>
              kind === 'list' || kind === 'nodes' ? [] : kept,
            );
            expect(shown.map((each) => versions[each])).not.toContain(BAD);
            expect(isWholeCluster(outputs), JSON.stringify(outputs)).toBe(true);
          }
        },
      ),
      { numRuns: 300 },
    );
    expect(opened).toBeGreaterThan(0);
  });
});
