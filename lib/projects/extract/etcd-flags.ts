import { SITE_FOR, storedList } from '@/lib/domain/stored-codes';
import type { SyntaxNode } from '@lezer/common';
import { unique } from '@/lib/domain/collections';
import { goFile } from '@/lib/projects/formats/go-file';
import { childrenOf, parseGo } from '@/lib/projects/formats/go-syntax';
import { FormatError, type Value } from '@/lib/projects/formats/text';
import { linkPin } from './pin-from';
import { probe } from './probe';
import type { Site } from './site';

const MAX_FLAGS = 32;

type Etcd = 'old' | 'new';

/** etcd does not start with a flag that it does not know. 3.6 renamed these, and 3.7 dropped the old names. */
const REFUSED_BY: Record<Etcd, RegExp> = {
  new: /"(?:--)?(experimental-[\w-]{1,80})[="]/g,
  old: /"(?:--)?(feature-gates|watch-progress-notify-interval)[="]/g,
};

/** The test by which kubeadm keeps the old flags for an etcd that is older than 3.6. */
const IS_NEW_ETCD = /(?:^|&& )\w+\.AtLeast\(\w+\.MustParse\w*\("v?3\.[67]\.0"\)\)$/;

/**
 * Whether that etcd would be given the flag at this offset. Any other condition cannot be evaluated.
 * Only the function around the flag is parsed, because the parser lacks some of Go's newer syntax.
 */
function reaches(etcd: Etcd, source: string, offset: number): boolean {
  const file = goFile(source);
  const line = file.lineAt(offset);
  const start = file.code.lastIndexOf('\nfunc ', offset) + 1;
  const end = file.code.indexOf('\nfunc ', offset);
  const text = source.slice(start, end < 0 ? undefined : end + 1);
  const flag = parseGo(text)?.resolveInner(offset - start, 1);
  if (!flag) throw new FormatError('the function that passes a flag cannot be parsed', line);
  for (let node: SyntaxNode | null = flag; node; node = node.parent) {
    if (node.name === 'SwitchStatement' || node.name === 'IfStatement') {
      const body = childrenOf(node).find(({ name }) => name === 'Block');
      if (body && IS_NEW_ETCD.test(text.slice(node.from, body.from).trim().replace(/^if /, '')))
        return etcd === (flag.from < body.to ? 'new' : 'old');
      throw new FormatError('a flag is passed under a condition that cannot be evaluated', line);
    }
  }
  return true;
}

function refusedFlags(etcd: Etcd, text: string, builder: string): Value[] {
  const file = goFile(text);
  // If the command is built elsewhere, finding no flag here would prove nothing.
  if (!file.code.includes(builder)) return [];
  const written = [...file.code.matchAll(REFUSED_BY[etcd])];
  if (written.length > MAX_FLAGS) throw new FormatError(`it names over ${MAX_FLAGS} flags`, null);
  const passed = written.filter(({ index }) => reaches(etcd, text, index));
  const list = storedList(unique(passed.map(([, name = '']) => `--${name}`)));
  const [first] = passed;
  return [{ key: null, text: list, line: first ? file.lineAt(first.index) : null, problem: null }];
}

/**
 * The flags in a Go file that a newer or an older etcd would be given and refuse. `builder` is part
 * of the declaration of the function that puts etcd's command together.
 */
export function etcdFlagsSite(
  path: string,
  builder: string,
  purpose: 'old-flags' | 'kubeadm-old-flags' = 'old-flags',
): Site {
  const oldFlags = probe(path, "etcd's experimental flags", (text) =>
    refusedFlags('new', text, builder),
  );
  const newFlags = probe(path, 'the flags of etcd 3.6', (text) =>
    refusedFlags('old', text, builder),
  );
  return {
    probes: [oldFlags, newFlags],
    secondary: true,
    pins: (tree) => [
      ...tree.all(oldFlags).map((value) => linkPin(value, SITE_FOR[purpose])),
      ...tree.all(newFlags).map((value) => linkPin(value, SITE_FOR['new-flags'])),
    ],
  };
}
