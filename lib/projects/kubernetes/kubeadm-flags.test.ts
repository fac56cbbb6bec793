import { expect, test } from 'vitest';
import { flagsForNewEtcd, flagsForOldEtcd } from '@/lib/domain/installer-pins';
import { etcdCommand, kubernetesFiles, PATHS } from '@/test/support/kubernetes-tree';
import { releaseFrom } from '@/test/support/trees';
import { kubernetes } from './kubernetes';

const files = kubernetesFiles({ line: '1.34', client: '3.6.4', server: '3.6.5-0' });
const read = (body: string) =>
  releaseFrom(kubernetes, 'v1.34.2', { ...files, [PATHS.etcdCommand]: etcdCommand(body) });

const CORRUPT_CHECK = 'args = append(args, Arg{Name: "experimental-initial-corrupt-check"})';
const IS_NEW =
  'v, err := version.ParseSemantic(tag); err == nil && v.AtLeast(version.MustParseSemantic("3.6.0"))';

test.each([
  [
    'the keys of a map',
    'args := map[string]string{\n"experimental-a": "true",\n"name": node,\n"experimental-b": "5s",\n}',
    ['--experimental-a', '--experimental-b'],
  ],
  ['a list of arguments', CORRUPT_CHECK, ['--experimental-initial-corrupt-check']],
  ['a comment', '// "experimental-a" went away.\nargs := []Arg{{Name: "feature-gates"}}', []],
  ['the branch for an old etcd', `if ${IS_NEW} {\nuse(gates)\n} else {\n${CORRUPT_CHECK}\n}`, []],
  [
    'the branch for a new etcd',
    `if ${IS_NEW} {\n${CORRUPT_CHECK}\n}`,
    ['--experimental-initial-corrupt-check'],
  ],
])('the flags that etcd 3.7 would get are read from %s', (_, body, flags) => {
  expect(flagsForOldEtcd(read(body))).toEqual(flags);
});

const GATES = 'args = append(args, Arg{Name: "feature-gates"})';

test.each([
  ['a kubeadm that has only the old ones', CORRUPT_CHECK, []],
  ['one that chooses by version', `if ${IS_NEW} {\n${GATES}\n} else {\n${CORRUPT_CHECK}\n}`, []],
  [
    'one that has only the new ones',
    'args := []Arg{{Name: "feature-gates"}, {Name: "watch-progress-notify-interval"}}',
    ['--feature-gates', '--watch-progress-notify-interval'],
  ],
  ['one with an unknown condition', `if cfg.Careful {\n${GATES}\n}`, null],
])('the flags that etcd 3.5 would refuse are read from %s', (_, body, flags) => {
  expect(flagsForNewEtcd(read(body))).toEqual(flags);
});

test('a flag under any other condition is unreadable, with its line', () => {
  const release = read(`if cfg.Careful {\n${CORRUPT_CHECK}\n}`);
  expect(flagsForOldEtcd(release)).toBeNull();
  expect(release.pins.filter(({ problem }) => problem)).toMatchObject([
    { path: PATHS.etcdCommand, lineNumber: 5 },
  ]);
});

test('a tree without the file says nothing about flags', () => {
  expect(flagsForOldEtcd(releaseFrom(kubernetes, 'v1.34.2', files))).toBeNull();
});
