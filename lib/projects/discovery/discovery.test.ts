import { describe, expect, test } from 'vitest';
import { goMod, type Files } from '@/test/support/trees';
import { choosePins, type Choice } from './choose';
import { isWorthReading } from './places';
import { hasMixedTags, refNames } from './ref-names';
import { Survey } from './survey';

function choose(files: Files, unread = 0): Choice | null {
  const survey = new Survey(unread);
  for (const [path, text] of Object.entries(files))
    if (isWorthReading(path)) survey.add(path, text);
  return choosePins(survey, (version) => version.startsWith('3.'));
}

const places = (files: Files): string[] | undefined =>
  choose(files)?.declared.map(({ pin, version }) =>
    [pin.file, version, pin.audience, pin.kubernetes].filter(Boolean).join(' '),
  );

const SERVER_MODULE = goMod('go.etcd.io/etcd/server/v3 v3.6.8');
const IMPORT = 'package main\n\nimport "go.etcd.io/etcd/server/v3/embed"\n';
const EMBED = `${IMPORT}func main() { embed.StartEtcd(config) }\n`;
const KUBEADM = { 'up.sh': 'kubeadm init\n' };
const VALUES = { 'chart/values.yaml': 'etcd:\n  version: 3.6.8\n' };

const go = (code: string): string => `package a\n\n${code}\n`;

test.each<[string, string, object]>([
  [
    'chart/values.yaml',
    'store:\n  image:\n    registry: r.io\n    repository: etcd\n    tag: 3.6.8-0\n',
    { format: 'yaml', name: 'store.image.tag', image: 'r.io/etcd' },
  ],
  [
    'templates/all.yaml',
    'kind: Job\nimage: a:1\n---\nkind: Pod\nimage: r.io/etcd:3.6.8\n',
    { format: 'yaml', name: '[kind=Pod].image' },
  ],
  [
    'pod.yaml',
    'containers:\n- name: db\n  image: r.io/etcd:3.6.8\n',
    { name: 'containers[name=db].image' },
  ],
  ['charts/etcd/Chart.yaml', 'version: 3.5.1\nappVersion: 3.6.8\n', { name: 'appVersion' }],
  ['a.go', 'package a\n\nconst etcdImage = "etcd:3.6.8-0"\n', { format: 'go', name: 'etcdImage' }],
  ['scripts/versions.sh', 'ETCD_VER=${ETCD_VER:-v3.6.8}\n', { format: 'shell', name: 'ETCD_VER' }],
  ['versions.mk', 'ETCD_VERSION ?= 3.6.8\n', { format: 'make', name: 'ETCD_VERSION' }],
  ['parts/etcd/version', 'v3.6.8\n', { format: 'regex' }],
  ['node.yaml', 'unit: |\n  Environment=IMAGE=r.io/etcd:v3.6.8\n', { format: 'regex' }],
  ['templates/a.yaml', '{{- if .a }}\nimage: r.io/etcd:v3.6.8\n{{- end }}\n', {}],
])('finds the pin in %s', (file, text, pin) => {
  expect(choose({ [file]: text })?.declared).toMatchObject([{ version: '3.6.8', pin }]);
});

test.each<[string, Files]>([
  ['prose', { 'README.md': 'ETCD_VERSION=3.6.8\n' }],
  ['release notes', { 'release-notes/1.txt': '- etcd v3.6.8\n', LICENSE: 'etcd v3.6.8\n' }],
  ['vendored code', { 'vendor/a/a.sh': 'ETCD_VERSION=3.6.8\n' }],
  ['a comment', { 'a.sh': '# ETCD_VERSION=3.6.8\n' }],
  ['a comment after code', { 'version.sh': 'ETCD_VERSION="${V:-}" # or "v3.6.8"\n' }],
  ['a sample command', { 'a.go': go('var text = `\n  acme up --etcd-image r.io/etcd:3.6.8`') }],
  ['a description', { 'a.yaml': 'etcd:\n  description: The version, such as 3.6.8\n' }],
  ['an example', { 'config/samples/a.yaml': 'etcdVersion: 3.6.8\n' }],
  ['a copy under deps', { 'deps/a/a.go': go('const DefaultEtcdVersion = "3.6.8"') }],
  [
    "another owner's module",
    {
      'go.mod': 'module github.com/acme/a\n',
      'copy/go.mod': 'module github.com/other/b\n',
      'copy/pkg/a.go': go('const DefaultEtcdVersion = "3.6.8"'),
    },
  ],
  [
    "a copy of kubeadm's constants",
    { 'a.go': go('const (\nMinExternalEtcdVersion = "3.5.11"\nDefaultEtcdVersion = "3.6.8"\n)') },
  ],
  ["a chart's own version", { 'Chart.yaml': 'dependencies:\n- name: etcd\n  version: 3.6.8\n' }],
  ['a job', { 'a.yaml': 'kind: CronJob\nimage: r.io/etcd:3.6.8\n' }],
  ['a list of images', { 'a.yaml': 'images:\n- r.io/etcd:3.6.8\n' }],
  ['a server that only tests start', { 'go.mod': SERVER_MODULE, 'testutil/a.go': EMBED }],
  [
    'a Kubernetes in a help text, a comparison or a development setup',
    {
      ...KUBEADM,
      'cmd/a.go': go('var text = `\n  acme new --kubernetes-version=v1.19.1`'),
      'types/a.go': go('var v1beta3KubeadmVersion = semver.MustParse("1.22.0")'),
      Tiltfile: 'kubernetes_version = "v1.36.1"\n',
    },
  ],
  [
    'a kubeadm that only tests run',
    { 'test/up.sh': 'kubeadm init\n', 'vars.yaml': 'kube_version: v1.34.0\n' },
  ],
  ['a minimum', { 'a.go': 'package a\n\nconst MinEtcdVersion = "3.6.8"\n' }],
  ['another program', { 'values.yaml': 'etcd:\n  image: r.io/etcd-manager:v3.0.17\n' }],
  ['a test', { 'hack/test.sh': 'ETCD_VERSION=3.6.8\n' }],
  ["a chart's test", { 'values.yaml': 'tests:\n  image: r.io/etcd:3.6.8\n' }],
  ['a pull before a test', { Makefile: 'load:\n\tdocker pull r.io/etcd:3.6.8\n' }],
  ['a server module that nothing starts', { 'go.mod': SERVER_MODULE, 'main.go': IMPORT }],
  ['a Kubernetes without kubeadm', { Makefile: 'KUBERNETES_VERSION = v1.34.0\n' }],
])('does not take %s for what users get', (_, files) => {
  expect(choose(files)).toBeNull();
});

test.each<[string, Files]>([
  ['a Makefile', { Makefile: 'ETCD_VERSION ?= 3.6.8\n' }],
  ['a Dockerfile', { Dockerfile: 'FROM r.io/etcd:3.6.8-r1 AS etcd\n' }],
  ['a script', { 'install.sh': 'ETCD_VER=v3.6.8\n' }],
  ['a plain manifest', { 'deploy/a.yaml': 'kind: StatefulSet\nimage: r.io/etcd:3.6.8\n' }],
  ['a Compose file', { 'docker-compose.yml': 'db:\n  image: r.io/etcd:v3.6.8\n' }],
  ['a version for a special case', { 'a.go': go('const fixedEtcdVersion = "3.6.8-0"') }],
  ['a version that is compared with', { 'a.go': go('var etcdVersion = semver.New("3.6.8")') }],
  ["a bare version in etcd's package", { 'etcd/a.go': go('const version = "3.6.8"') }],
  ['a line of a long string', { 'a.go': go('const text = `\netcdVersion: 3.6.8\n`') }],
])('offers %s, but does not declare it on its own', (_, files) => {
  expect(choose(files)).toMatchObject({
    doubt: 'no-setting',
    declared: [],
    others: [{ version: '3.6.8', isReadable: true }],
  });
});

test.each<[string, Files]>([
  ['another setting', { 'a.go': go('const DefaultEtcdVersion = "3.5.9"') }],
  ['a download', { 'get.sh': 'curl -O https://r.io/etcd-v3.5.9-linux.tgz\n' }],
  [
    'a server that is compiled in',
    { 'go.mod': SERVER_MODULE.replace('6.8', '5.9'), 'a.go': EMBED },
  ],
  ['a table', { 'vars/v1.34.yaml': 'etcd_version: v3.5.9\n' }],
  [
    'values that no pin can tell apart',
    { 'a.tpl': '{{ if .a }}\nimage: r.io/etcd:3.5.9\n{{ else }}\nimage: r.io/etcd:3.5.8\n' },
  ],
])('declares nothing if a setting disagrees with %s', (_, files) => {
  const choice = choose({ ...VALUES, ...files });
  expect(choice).toMatchObject({ doubt: 'disagreement', declared: [] });
  expect(choice?.others.map(({ version }) => version)).toEqual(
    expect.arrayContaining(['3.6.8', '3.5.9']),
  );
});

test('declares nothing from a clone that lacks files', () => {
  expect(choose(VALUES, 1)).toMatchObject({ doubt: 'missing-files', declared: [] });
});

test('declares the default, then its copies, and leaves other versions to the maintainer', () => {
  const files = {
    'charts/etcd/Chart.yaml': 'appVersion: 3.6.8\n',
    'charts/etcd/values.yaml': 'jobs:\n  etcd:\n    image: r.io/etcd\n    tag: v3.5.6\n',
    'test/up.sh': 'ETCD_VERSION=v3.6.8\n',
    'go.mod': goMod('go.etcd.io/etcd/client/v3 v3.6.5'),
  };
  expect(places(files)).toEqual([
    'charts/etcd/Chart.yaml 3.6.8',
    'test/up.sh 3.6.8 tests',
    'go.mod 3.6.5',
  ]);
  expect(choose(files)?.others).toMatchObject([{ version: '3.5.6' }]);
});

test('starts a table by Kubernetes minor at the default Kubernetes', () => {
  expect(
    places({
      'defaults/v1.33.yaml': 'etcd_version: v3.5.24\n',
      'defaults/v1.34.yaml': 'etcd_version: v3.6.5\n',
      'defaults/v1.35.yaml': 'etcd_version: v3.6.6\n',
      'old/v1.23.15.yaml': 'etcd_version: v3.5.6\n',
      'list.tpl': '{{ append $etcd_versions "v3.5.24" }}\n',
      'a.go': 'package a\n\nconst defaultKubeVersion = "v1.34.3"\n',
    }),
  ).toEqual([
    'defaults/v1.34.yaml 3.6.5 1.34',
    'defaults/v1.35.yaml 3.6.6 1.35',
    'defaults/v1.33.yaml 3.5.24 1.33',
    'a.go 1.34.3',
  ]);
});

test('reads a map that is keyed by bare minors as a table, however long it is', () => {
  const entries = Array.from({ length: 27 }, (_, at) => `\t${at + 10}: "3.5.${at + 2}-0",\n`);
  const file = `package a\n\nvar etcdVersions = map[int]string{\n${entries.join('')}}\n`;
  expect(places({ 'etcd_version.go': file })).toEqual(
    entries.map((_, at) => `etcd_version.go 3.5.${28 - at} 1.${36 - at}`),
  );
});

test("declares the copies of a table's entries too", () => {
  expect(
    places({
      'defaults/v1.33.yaml': 'etcd_version: v3.5.24\n',
      'defaults/v1.34.yaml': 'etcd_version: v3.6.5\n',
      'roles/v1.33.yaml': 'etcd_version: v3.5.21\n',
      'roles/v1.34.yaml': 'etcd_version: v3.6.5\n',
    }),
  ).toEqual([
    'defaults/v1.34.yaml 3.6.5 1.34',
    'defaults/v1.33.yaml 3.5.24 1.33',
    'roles/v1.34.yaml 3.6.5 1.34',
  ]);
});

test("puts the code's image before the Makefile, and makes up no image from part of a tag", () => {
  const choice = choose({
    Makefile: 'ETCD_VERSION = 3.6.8\n',
    'images.go': 'package a\n\nconst EtcdImage = Image("r.io/acme/etcd:3.6.8.1")\n',
  });
  expect(choice?.declared).toMatchObject([
    { version: '3.6.8', pin: { file: 'images.go' } },
    { pin: { file: 'Makefile' } },
  ]);
  expect(choice?.declared[0]?.pin.image).toBeUndefined();
});

test.each(['">=1.22.0-0"', '"> 1.22.0"', '^1.22.0', '~1.22.0'])(
  'does not take the range %s for the Kubernetes that it runs',
  (range) => {
    const chart = `appVersion: 3.6.8\nkubeVersion: ${range}\n`;
    expect(places({ 'etcd/Chart.yaml': chart })).toEqual(['etcd/Chart.yaml 3.6.8']);
  },
);

test('takes a server that is compiled in from the module that starts it', () => {
  const files = { 'go.mod': goMod(), 'store/go.mod': SERVER_MODULE, 'store/cmd/main.go': EMBED };
  expect(places(files)).toEqual(['store/go.mod 3.6.8']);
});

test('takes no other pin in place of a compiled-in server that is replaced by a commit', () => {
  const fork = 'r.io/etcd/server/v3 v3.5.0-alpha.0.0.20260101000000-0123456789ab';
  const replaced = `${SERVER_MODULE}\nreplace go.etcd.io/etcd/server/v3 => ${fork}\n`;
  expect(choose({ ...VALUES, 'etcd/go.mod': replaced, 'etcd/main.go': EMBED })).toMatchObject({
    declared: [],
    others: [{ version: '3.6.8' }, { pin: { file: 'etcd/go.mod' }, isReadable: false }],
  });
});

describe('a repository that runs kubeadm', () => {
  const files = { ...KUBEADM, 'defaults/main.yaml': 'kube_version: v1.34.0\n' };

  test('inherits its etcd if it pins only Kubernetes', () => {
    expect(choose({ ...files, Makefile: 'ENVTEST_K8S_VERSION = 1.30.0\n' })).toMatchObject({
      inherits: true,
      declared: [{ pin: { role: 'kubernetes', name: 'kube_version' } }],
    });
  });

  test('does not inherit from a Kubernetes that is not called the default', () => {
    const choice = choose({ ...KUBEADM, 'user-data': 'kubernetesVersion: 1.17.11\n' });
    expect(choice).toMatchObject({ doubt: 'no-setting', declared: [] });
  });

  test.each<[string, Files]>([
    ['two versions of Kubernetes', { 'b.yaml': 'kubernetesVersion: v1.33.0\n' }],
    ['an etcd that is computed', { 'b.yaml': 'etcd_version: "{{ table[minor] }}"\n' }],
    ['an etcd for a special case', { 'a.go': go('const fixedEtcdVersion = "3.5.10-0"') }],
  ])('does not inherit if it has %s', (_, more) => {
    const choice = choose({ ...files, ...more });
    expect(choice).toMatchObject({ inherits: false, declared: [] });
    expect(choice?.others.map(({ pin }) => pin.name)).toContain('kube_version');
  });
});

describe('the names of refs', () => {
  const named = (kind: 'tag' | 'branch', names: string) =>
    names.split(' ').map((name) => ({ name, kind, date: null }));

  test.each([
    ['v1.0.0 v1.1.0-rc.1 v1.1.0-alpha api/v1.0.0 api/v1.1.0 api/v1.2.0', undefined],
    ['v1.0.0+acme.1 v1.0.1+acme.2 v0.1.0', 'v{version}+acme.*'],
    ['1.0.0+3.4.7 2.0.0+3.5.1 2.0.1+3.5.4', '{version}+*'],
    ['1.0.0 1.0.1 nightly', '{version}'],
    ['4.1.0-202601010000.p0 4.1.1-202602020000.p0 4.2.0-ec.1-202603030000.p0', '{version}-20*'],
    ['v1.35 v1.36 installer-v2.3.4', undefined],
  ])('tags %s', (names, tags) => {
    expect(refNames(named('tag', names), 'main').tags).toBe(tags);
  });

  const patches = (count: number, suffix: string): string =>
    Array.from({ length: count }, (_, at) => `v1.0.${at}${suffix}`).join(' ');

  test.each([
    ['none fits most', '1.0.0-ant 1.0.1-ant 1.0.2-bee 1.0.3-cat'],
    ['it fits only the recent ones', `${patches(20, '-20260101')} ${patches(40, '')}`],
    ['it takes pre-releases too', '1.0.0-20260101 1.0.1-20260202 1.0.2-20260303-rc1'],
  ])('give no tag pattern if %s', (_, names) => {
    const refs = named('tag', names);
    expect([refNames(refs, 'main'), hasMixedTags(refs)]).toEqual([{}, true]);
  });

  test('branches', () => {
    const refs = named('branch', 'stable/1.2.x stable/1.3.x backport-1-to-release-1.2');
    expect(refNames(refs, 'trunk')).toEqual({
      branches: 'stable/{line}.x',
      defaultBranch: 'trunk',
    });
  });
});
