import { describe, expect, it } from 'vitest';
import { BLANK_PIN } from './pins';
import type { Pin } from './release';
import {
  listIn,
  missingKubernetes,
  movedTo,
  purposeOf,
  storedList,
  storedMove,
  storedTopic,
  topicOf,
  whyUnknown,
} from './stored-codes';

// Snapshots hold this text, so no expectation here may ever be edited.

const link = (fields: Partial<Pin>): Pin => ({ ...BLANK_PIN, site: '', role: 'link', ...fields });

describe('what a stored pin is for', () => {
  it.each<[Partial<Pin>, string]>([
    [{ site: 'kubeadm map', role: 'server' }, 'kubeadm-map'],
    [{ site: 'kubeadm map', role: 'other-line' }, 'kubeadm-map'],
    [{ site: 'default of kubeadm', role: 'server' }, 'from-kubeadm'],
    [{ site: 'declared version', role: 'server' }, 'declared-version'],
    [{ site: 'refPaths', role: 'server' }, 'listed-files'],
    [{ site: 'kubeadm flags that etcd 3.7 refuses' }, 'kubeadm-old-flags'],
    [{ site: 'flags that etcd 3.7 refuses' }, 'old-flags'],
    [{ site: 'flags that etcd 3.5 refuses' }, 'new-flags'],
    [{ site: 'etcd versions that can be set' }, 'accepted-versions'],
    [{ site: 'need of the image', version: '3.5.21' }, 'image-need'],
    [{ site: 'image registry' }, 'step'],
    [{ site: 'checksums', version: '3.5.21' }, 'copy'],
    [{ site: 'by hand', version: '3.5.21', note: 'Add it.' }, 'instruction'],
  ])('reads %j as %s', (fields, purpose) => {
    expect(purposeOf(link(fields))).toBe(purpose);
  });

  it("takes a user's own pin for a plain value, even with the label of a link", () => {
    expect(purposeOf(link({ site: 'need of the image', role: 'server' }))).toBe('value');
  });
});

it('tells a value that was never read from one that could not be read', () => {
  const problems = [
    null,
    'the bundled data does not have it',
    'Kubernetes v1.34.9 is not in the bundled data',
    missingKubernetes('1.36.0-rc.1'),
    'it quotes a file which says that etcd is not in the bundled data',
  ];
  expect(problems.map((problem) => whyUnknown({ problem }))).toEqual([
    null,
    'not-bundled',
    'kubernetes-missing',
    'kubernetes-missing',
    'unreadable',
  ]);
});

it('tells an empty list from one that could not be read', () => {
  expect([storedList([]), storedList(['--a', '--b'])]).toEqual(['none', '--a --b']);
  expect(listIn(link({ raw: 'none' }))).toEqual([]);
  expect(listIn(link({ raw: '--a --b' }))).toEqual(['--a', '--b']);
  expect(listIn(link({ raw: '--a', problem: 'it is computed' }))).toBeNull();
});

it("tells kube-apiserver's client from a project's own", () => {
  const stored = storedTopic('apiserver-client', ['3.5.0']);
  expect(stored).toEqual({ about: 'client', subjects: ['3.5.0', 'kube-apiserver'] });
  expect(topicOf(stored)).toBe('apiserver-client');
  expect(topicOf(storedTopic('client', ['3.5.0']))).toBe('client');
  expect(topicOf({ about: 'release', subjects: ['kube-apiserver'] })).toBe('release');
});

it("reads the new values from an event's title", () => {
  const title = `k3s main: etcd client v3.6.4 → v3.6.5, server ${storedMove('a', 'b')} (Caution)`;
  expect(movedTo({ title })).toEqual(['v3.6.5', 'b']);
});
