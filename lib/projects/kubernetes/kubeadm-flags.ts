import type { SyntaxNode } from '@lezer/common';
import { unique } from '@/lib/domain/collections';
import { KUBEADM_OLD_FLAGS_SITE, EMPTY_LIST } from '@/lib/domain/installer-pins';
import { linkPin } from '@/lib/projects/extract/pin-from';
import { probe } from '@/lib/projects/extract/probe';
import type { Site } from '@/lib/projects/extract/site';
import { goFile } from '@/lib/projects/formats/go-file';
import { childrenOf, parseGo } from '@/lib/projects/formats/go-syntax';
import { FormatError, found, type Value } from '@/lib/projects/formats/text';

const FLAG = /"(?:--)?(experimental-[\w-]{1,80})[="]/g;

/** The test by which kubeadm keeps the old flags for an etcd that is older than 3.6. */
const IS_NEW_ETCD = /(?:^|&& )\w+\.AtLeast\(\w+\.MustParse\w*\("v?3\.[67]\.0"\)\)$/;

/** Whether etcd 3.7 would be given the flag at this node. Any other condition cannot be evaluated. */
function reachesNewEtcd(text: string, flag: SyntaxNode, line: number): boolean {
  for (let node: SyntaxNode | null = flag; node; node = node.parent) {
    if (node.name === 'SwitchStatement' || node.name === 'IfStatement') {
      const body = childrenOf(node).find(({ name }) => name === 'Block');
      if (body && IS_NEW_ETCD.test(text.slice(node.from, body.from).trim().replace(/^if /, '')))
        return flag.from < body.to;
      throw new FormatError('a flag is passed under a condition that cannot be evaluated', line);
    }
  }
  return true;
}

function readFlags(text: string): Value[] {
  const file = goFile(text);
  // If the command is built elsewhere, finding no flag here would prove nothing.
  if (!file.code.includes('func getEtcdCommand(')) return [];
  const written = [...file.code.matchAll(FLAG)];
  const root = written.length > 0 ? parseGo(text) : undefined;
  if (root === null) throw new FormatError('it is not valid Go', 1);
  const passed = written.filter(
    ({ index }) => root && reachesNewEtcd(text, root.resolveInner(index, 1), file.lineAt(index)),
  );
  const [first] = passed;
  if (!first) return [{ key: null, text: EMPTY_LIST, line: null, problem: null }];
  return [
    found(unique(passed.map(([, name = '']) => `--${name}`)).join(' '), file.lineAt(first.index)),
  ];
}

const flags = probe('cmd/kubeadm/app/phases/etcd/local.go', "etcd's experimental flags", readFlags);

/** etcd 3.7 removed every `--experimental-*` flag, and does not start if it is given one. */
export const kubeadmFlagsSite: Site = {
  probes: [flags],
  secondary: true,
  pins: (tree) => tree.all(flags).map((value) => linkPin(value, KUBEADM_OLD_FLAGS_SITE)),
};
