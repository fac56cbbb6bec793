import { expect, test } from 'vitest';
import { acceptedVersions } from '@/lib/domain/installer-pins';
import { serverPin } from '@/lib/domain/pins';
import { workTo } from '@/test/support/plans';
import { releaseFrom, serversOf, shipped, type TreeFiles } from '@/test/support/trees';
import { kubespray } from './kubespray';
import { KUBESPRAY_LOOKUP, kubesprayBelow, kubesprayFiles } from './samples.test';

const read = (files: TreeFiles) => releaseFrom(kubespray, 'v2.28.1', files);
const kubeVersion = { 'roles/kubespray-defaults/defaults/main.yaml': 'kube_version: v1.24.6\n' };
const image = `quay_image_repo: "quay.io"\netcd_image_repo: "{{ quay_image_repo }}/coreos/etcd"\netcd_image_tag: "{{ etcd_version }}{%- if image_arch != 'amd64' -%}-{{ image_arch }}{%- endif -%}"\n`;

test('reads a plain version', () => {
  const release = read({
    ...kubeVersion,
    'roles/download/defaults/main.yml': `etcd_version: v3.5.0\n${image}`,
  });
  expect(shipped(release)).toMatchObject({
    server: '3.5.0',
    image: 'quay.io/coreos/etcd:v3.5.0',
    kubernetes: ['1.24.6'],
  });
});

test.each([
  'roles/download/defaults/main.yml',
  'roles/download/defaults/main/main.yml',
  'roles/kubespray-defaults/defaults/main/download.yml',
])('looks up its default Kubernetes in the map of %s', (path) => {
  const map = 'etcd_supported_versions:\n  v1.23: "v3.5.3"\n  v1.24: "v3.5.4"\n  v1.22: "v3.5.3"\n';
  expect(serversOf(read({ ...kubeVersion, [path]: map + KUBESPRAY_LOOKUP }))).toEqual([
    ['3.5.4', '1.24'],
    ['3.5.3', '1.22 1.23'],
  ]);
});

test.each(['defaults/main/download.yml', 'vars/main/main.yml'])(
  'computes in %s the first amd64 key below the bound, in file order',
  (file) => {
    const release = read(
      kubesprayFiles({ '1.32': kubesprayBelow('3.7'), '1.30': kubesprayBelow('3.6') }, file),
    );
    expect(serversOf(release)).toEqual([
      ['3.6.10', '1.32'],
      ['3.5.21', '1.30'],
    ]);
    expect(serverPin(release)).toMatchObject({
      path: expect.stringContaining('checksums.yml'),
      lineNumber: 9,
      image: 'quay.io/coreos/etcd:v3.6.10',
    });
  },
);

test.each([
  [{ '1.32': `"{{ etcd_binary_checksums['amd64'] | first }}"` }, 'unknown way'],
  [{ '1.32': kubesprayBelow('3.4') }, 'no version below 3.4'],
  [{ '1.31': '3.5.16' }, 'no entry'],
])('cannot read %j', (entries, reason) => {
  expect(serverPin(read(kubesprayFiles(entries)))).toMatchObject({
    version: null,
    problem: expect.stringContaining(reason),
  });
});

test('is bumped by a new checksum entry for each architecture, never by renaming the old one', () => {
  expect(workTo(read(kubesprayFiles({ '1.32': kubesprayBelow('3.7') })), '3.6.14')).toEqual({
    edits: [],
    byHand: [
      'README.md:1 Name 3.6.14 here once its checksums are in.',
      expect.stringMatching(
        /checksums.yml:9 Add a new entry for 3.6.14 .*\(arm64, amd64\).* below 3.7/,
      ),
    ],
  });
});

test.each([
  ['3.5.33', 2, [/main.yml:3 Kubernetes 1.31 still gets 3.5.21/, /main.yml:4 .* 1.30 .* 3.5.16/]],
  ['3.4.20', 5, []],
])('edits one entry of a literal map for %s, and names the others', (version, line, others) => {
  const entries = { '1.32': '3.5.21', '1.31': '3.5.21', '1.30': '3.5.16', '1.29': '3.4.13' };
  const { edits, byHand } = workTo(read(kubesprayFiles(entries)), version);
  expect(edits.map((edit) => edit.split(':')[1])).toEqual([`${line} ${version}`]);
  expect(byHand).toEqual([
    expect.stringContaining(`Add the checksum of ${version}`),
    ...others.map((step) => expect.stringMatching(step)),
  ]);
});

test('accepts the versions that have a checksum for amd64', () => {
  const release = read(kubesprayFiles({ '1.32': kubesprayBelow('3.7') }));
  expect(acceptedVersions(release)).toEqual(['3.5.21', '3.5.22', '3.6.10']);
});

test.each([
  ['\n    v3.5.6: aa', ['3.5.6']],
  [' aa', null],
])('accepts what the checksums of an older layout name: %j', (entries, versions) => {
  const text = `etcd_version: v3.5.6\netcd_binary_checksums:\n  amd64:${entries}\n`;
  const release = read({ ...kubeVersion, 'roles/download/defaults/main.yml': text });
  expect(acceptedVersions(release)).toEqual(versions);
  expect(release.pins.filter(({ problem }) => problem)).toEqual([]);
});

test.each([
  ['3.6.9', ['README.md:1 Name 3.6.10 here once its checksums are in.']],
  ['3.6.10', []],
])('with the checksums in, asks for the README while it is behind, as at %s', (named, byHand) => {
  const files = kubesprayFiles({ '1.32': kubesprayBelow('3.7') });
  const release = read({ ...files, 'README.md': `- [etcd](https://etcd.io) ${named}\n` });
  expect(workTo(release, '3.6.10')).toEqual({ edits: [], byHand });
});
