import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { kindFiles } from '@/lib/projects/kind/samples.test';
import { TestRepository } from './support/git';
import { kubernetesFiles } from './support/kubernetes-tree';
import { cli, installation } from './support/product';

const values = (tag: string): string =>
  `etcd:\n  repository: registry.k8s.io/etcd\n  tag: ${tag}\n`;

function cloneOf(repository: TestRepository, origin?: string): string {
  const folder = repository.checkout('master');
  if (origin) execFileSync('git', ['-C', folder, 'remote', 'set-url', 'origin', origin]);
  return folder;
}

test('leads from a clone to a gate in two commands', async () => {
  const repository = new TestRepository()
    .release('acme-0.9.0', 'master', { 'README.md': 'No etcd yet.\n' })
    .release('acme-1.0.0', 'master', { 'values.yaml': values('3.5.21-0') })
    .release('acme-1.1.0', 'master', {
      'values.yaml': null,
      'chart/values.yaml': values('3.5.24-0'),
      Makefile: 'ETCD_VERSION = 3.5.24\n',
      'test/up.sh': 'ETCD_VERSION=3.4.34\n',
    })
    .commit('bad', { 'chart/values.yaml': values('3.5.9-0') }, { from: 'master' })
    .commit('copy', { Makefile: 'ETCD_VERSION = 3.5.26\n' }, { from: 'master' });
  const clone = cloneOf(repository, 'https://me:secret@git.example.org/acme/Platform.git');
  const env = installation({ projects: 'not valid' });
  const { code, stdout, stderr } = await cli(['init', clone], env);

  expect(code).toBe(0);
  expect(parse(stdout)).toEqual({
    projects: [
      {
        id: 'platform',
        repository: 'git.example.org/acme/Platform',
        tags: 'acme-{version}',
        since: '1.0.0',
        pins: [
          {
            role: 'server',
            file: ['chart/values.yaml', 'values.yaml'],
            format: 'yaml',
            name: 'etcd.tag',
            image: 'registry.k8s.io/etcd',
          },
          {
            role: 'server',
            file: 'Makefile',
            format: 'make',
            name: 'ETCD_VERSION',
            since: '1.1.0',
          },
        ],
      },
    ],
  });
  expect(stdout).toContain(
    'At acme-1.1.0 this reads:\n#   server for real clusters: 3.5.24 (chart/values.yaml:3)',
  );
  expect(stdout).toContain('test/up.sh:1 has 3.4.34');
  expect(stdout + stderr).not.toContain('secret');

  writeFileSync(env.ETCD_SKEW_CONFIG, stdout);
  const gate = /etcd-skew (check .*)/.exec(stderr)?.[1]?.split(' ') ?? [];
  const [same, bad, copy] = await Promise.all([
    cli(gate, env),
    cli([...gate, '--head', 'bad', '--no-registry'], env),
    cli([...gate, '--head', 'copy', '--no-registry'], env),
  ]);
  expect([same.code, bad.code, copy.code]).toEqual([0, 1, 1]);
  expect(copy.stdout).toContain('The servers besides the default move from 3.5.24 to 3.5.26.');
  expect(bad.stdout).toContain('3.5.9');
});

test('names a built-in project, and a fork of one', async () => {
  const files = kubernetesFiles({ line: '1.34', client: '3.6.4', server: '3.6.5-0' });
  const [kind, fork] = await Promise.all([
    cli([
      'init',
      cloneOf(
        new TestRepository().release('v0.30.0', 'master', kindFiles()),
        'git@github.com:kubernetes-sigs/kind.git',
      ),
    ]),
    cli([
      'init',
      cloneOf(
        new TestRepository().commit('master', files),
        'ssh://git@git.example.org:2222/acme/kubernetes',
      ),
    ]),
  ]);
  expect(parse(kind.stdout)).toEqual({ projects: ['kind'] });
  expect(kind.stdout).toContain('server for real clusters: 3.6.4 (kubeadm v1.34.0)');
  expect(parse(fork.stdout)).toMatchObject({
    projects: [
      { id: 'own-kubernetes', repository: 'git.example.org/acme/kubernetes', like: 'kubernetes' },
    ],
  });
  expect(fork.stdout).toContain('server for real clusters: 3.6.5');
});

test('shows each entry of a table that is in one file', async () => {
  const table = 'package a\n\nvar etcd = map[int]string{\n\t33: "3.5.24",\n\t34: "3.6.5",\n}\n';
  const repository = new TestRepository().release('v1.0.0', 'master', { 'etcd_version.go': table });
  const { stdout } = await cli(['init', cloneOf(repository)]);
  expect(stdout.match(/server for real clusters on \S+ \S+/g)).toEqual([
    'server for real clusters on 1.34: 3.6.5',
    'server for real clusters on 1.33: 3.5.24',
  ]);
});

test('leaves a choice to the maintainer, who uncomments it', async () => {
  const repository = new TestRepository().release('v1.0.0', 'master', {
    'values.yaml': values('3.5.24-0'),
    Dockerfile: 'FROM r.io/etcd:v3.5.21 AS etcd\n',
    'vars.yaml': 'kube_version: v1.34.0\n',
    'up.sh': 'kubeadm init\n',
  });
  const { code, stdout, stderr } = await cli(['init', cloneOf(repository)]);
  expect(code).toBe(1);
  expect(stderr).toContain('No pin is declared, as the files name different versions.');

  const inspect = /etcd-skew (inspect .*)/.exec(stderr)?.[1]?.split(' ') ?? [];
  const withLines = (chosen: RegExp) => {
    const env = installation({});
    writeFileSync(env.ETCD_SKEW_CONFIG, stdout.replace(chosen, ''));
    return cli(inspect, env);
  };
  expect(await withLines(/^$/)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('a pin with the role "server"'),
  });
  expect((await withLines(/# (?=- .*values)/)).stdout).toMatch(/3\.5\.24.*values\.yaml:3/);
  expect((await withLines(/# (?=- .*Dockerfile)/)).stdout).toMatch(/3\.5\.21.*Dockerfile:1/);
  expect((await withLines(/# (?=- .*vars|inherits)/g)).stdout).toMatch(/3\.6\.4.*kubeadm/);
});

test('does not take a repository for a fork of RKE2 by one file name', async () => {
  const files = { 'scripts/version.sh': 'ETCD_VERSION=v3.6.8\n' };
  const { stdout } = await cli(['init', cloneOf(new TestRepository().commit('master', files))]);
  expect(parse(stdout)).toMatchObject({ projects: [{ pins: [{ name: 'ETCD_VERSION' }] }] });
});

test('says where it came closest in a repository with no pin', async () => {
  const repository = new TestRepository().commit('master', {
    'up.sh': '#!/bin/sh\nETCD_VERSION=$(latest)\n',
  });
  expect(await cli(['init', cloneOf(repository)])).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(
      /Found no etcd pin in the 1 file .*up\.sh:2 sets one, but not to a plain/,
    ),
  });
});

test('bump moves each place of a declared pin and nothing else, with no tag to go by', async () => {
  const files = (version: string) => ({
    'a.yaml': `{ helm: 3.6.5, etcd: ${version} }\n---\netcd: "${version}" # was 3.6.5\n`,
    'get.sh': `curl /v3.6.5/etcd-v${version}-linux.tgz\n`,
    'a.go': `package a\n\nconst image = "etcd:${version}-0"\n`,
  });
  const pins = [
    { role: 'server', file: 'a.yaml', format: 'yaml', name: 'etcd' },
    { role: 'server', file: 'get.sh', format: 'regex', name: String.raw`etcd-v([\d.]+)-` },
    { role: 'server', file: 'a.go', format: 'go', name: 'image' },
  ];
  const env = installation({ projects: [{ id: 'acme', repository: 'git.example.org/a/b', pins }] });
  const clone = cloneOf(new TestRepository().commit('master', files('3.6.5')));
  const { stderr } = await cli(
    ['bump', clone, '--project', 'acme', '--to', '3.6.14', '--write'],
    env,
  );
  for (const [path, text] of Object.entries(files('3.6.14')))
    expect(readFileSync(join(clone, path), 'utf8'), stderr).toBe(text);
  expect(stderr.match(/by hand.*/g)).toEqual([
    'by hand: a.yaml:1: The line also has 3.6.5 outside the pin.',
    'by hand: get.sh:1: The line also has 3.6.5 outside the pin.',
  ]);
});
