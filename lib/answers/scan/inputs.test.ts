import { describe, expect, it } from 'vitest';
import { baselineContext } from '@/test/support/contexts';
import {
  asYaml,
  endpointStatus,
  kubeadmPod,
  kubectlVersion,
  memberList,
  nodesWithRoles,
  SECRET,
} from '@/test/support/tool-outputs';
import { clustersInGroups, withInputs, type Group } from './inputs';
import { scanView } from './scan';

/** A paste, or the files of one drop by their names. */
type Given = string | Record<string, string>;

async function groupsOf(...all: Given[]): Promise<Group[]> {
  let groups: Group[] = [];
  for (const given of all)
    groups = await withInputs(
      groups,
      typeof given === 'string'
        ? given
        : Object.entries(given).map(([name, text]) => new File([text], name)),
    );
  return groups;
}

const layoutOf = async (...all: Given[]): Promise<string[]> =>
  (await groupsOf(...all)).map((group) =>
    group.map(({ name }) => name.replace('Paste ', '')).join(),
  );

const verdictOf = async (...all: Given[]): Promise<string> =>
  scanView(baselineContext(), clustersInGroups(await groupsOf(...all)), false).verdict;

const VERSION = kubectlVersion('v1.36.3');
const STATUS = endpointStatus(['3.6.14', '3.6.14', '3.6.14']);
const ELSEWHERE = STATUS.replaceAll('192.0.2.', '198.51.100.').replaceAll('a2b3', 'ffff');
const PRINTED = 'etcd Version: 3.6.14\n';
const NODES = nodesWithRoles('control-plane', 'control-plane', 'control-plane');
const podOf = (at: number): string => asYaml(kubeadmPod('3.6.14-0', at));

describe('what comes next', () => {
  it.each<[string, Given[]]>([
    ['the version and then the members', [VERSION, STATUS]],
    ['one pod after another', [podOf(0), podOf(1), podOf(2)]],
    ['the members by two tools', [STATUS, memberList(3), podOf(1)]],
    ['files named for their tools', [{ 'version.txt': VERSION, 'status.txt': STATUS }]],
    ['a CVE alone', [STATUS, 'CVE-2026-73500']],
  ])('is the same cluster: %s', async (_, all) => expect(await groupsOf(...all)).toHaveLength(1));

  it.each<[string, Given[]]>([
    ['other members', [STATUS, ELSEWHERE]],
    ['other ids at the same addresses', [STATUS, STATUS.replaceAll('a2b3', 'ffff')]],
    ['a pod at another address', [ELSEWHERE, podOf(0)]],
    ['another Kubernetes', [VERSION + STATUS, kubectlVersion('v1.35.7')]],
    ['another installer', [podOf(0), kubectlVersion('v1.36.3+k3s1')]],
    ['other nodes', [NODES, NODES.replaceAll('cp-', 'eu-')]],
    ['files named for two clusters', [{ 'prod.txt': STATUS }, { 'staging.txt': VERSION }]],
  ])('is another cluster: %s', async (_, all) => expect(await groupsOf(...all)).toHaveLength(2));

  it('goes to the one cluster that it fits, and stands alone if several do', async () => {
    expect(await layoutOf(VERSION, STATUS, VERSION, ELSEWHERE)).toEqual(['1,2', '3,4']);
    expect(await layoutOf(STATUS, ELSEWHERE, memberList(3), VERSION)).toEqual(['1,3', '2', '4']);
  });

  it('is joined only by a member in common, among the files of several clusters', async () => {
    const files = { version: VERSION, a: STATUS, b: ELSEWHERE, c: memberList(3) };
    expect(await layoutOf(files)).toEqual(['version', 'a,c', 'b']);
  });

  it('is refused if it cannot be read, or is one too many', async () => {
    await expect(groupsOf(STATUS, 'Calico 3.29.1')).rejects.toThrow('These can be read');
    const many = Object.fromEntries(Array.from({ length: 200 }, (_, at) => [`${at}.txt`, PRINTED]));
    await expect(groupsOf(STATUS, many)).rejects.toThrow('The limit is 200');
  });
});

describe('joined inputs', () => {
  it('are green once every member is shown', async () => {
    expect(await verdictOf(NODES, podOf(0), podOf(1))).toBe('unknown');
    expect(await verdictOf(NODES, podOf(0), podOf(1), podOf(2))).toBe('ok');
    expect(await verdictOf(NODES, PRINTED.repeat(3))).toBe('ok');
    expect(await verdictOf(NODES, { cp1: PRINTED, cp2: PRINTED }, { cp3: PRINTED })).toBe('ok');
  });

  it.each<[string, Given[]]>([
    ['the same paste again', [NODES, PRINTED, PRINTED, PRINTED]],
    ['a paste that repeats the last', [NODES, PRINTED, PRINTED.repeat(2)]],
    ['the same file again', [NODES, { cp1: PRINTED }, { cp1: PRINTED }, { cp1: PRINTED }]],
    ['the same pod again', [NODES, podOf(0), podOf(0), podOf(0)]],
    ["another cluster's members", [endpointStatus(['3.6.14', '3.6.14']), ELSEWHERE]],
    ["another cluster's version", [VERSION, STATUS, VERSION]],
    ['a file that failed', [{ a: STATUS, b: 'Error: context deadline exceeded' }]],
  ])('stay unknown with %s', async (_, all) => expect(await verdictOf(...all)).toBe('unknown'));

  it('hold none of the text that they were read from', async () => {
    expect(JSON.stringify(await groupsOf(podOf(0), `CVE-2026-1234 ${SECRET}`))).not.toContain(
      SECRET,
    );
  });
});
