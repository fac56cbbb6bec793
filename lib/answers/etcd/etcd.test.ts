import { describe, expect, it } from 'vitest';
import { backportsView } from '@/lib/answers/backports/backports';
import { backportsDocument } from '@/lib/answers/backports/document';
import { compare } from '@/lib/answers/compare/compare';
import { compareDocument } from '@/lib/answers/compare/document';
import { projectIn } from '@/lib/answers/context';
import { pullDocument } from '@/lib/answers/pulls/pull-document';
import { pullPage } from '@/lib/answers/pulls/pull-page';
import { unknownIdsIn } from '@/lib/answers/search/faults';
import { search } from '@/lib/answers/search/search';
import { bumpContents } from '@/lib/answers/shared/bump-contents';
import { toMarkdown } from '@/lib/document/markdown';
import { shorten } from '@/lib/document/shorten';
import { outstandingRecords } from '@/lib/rules/reported';
import { baselineContext } from '@/test/support/contexts';
import { etcdObject, etcdView } from './etcd';

const context = baselineContext();
const { index } = context;
const ask = (version: string, since?: string) => etcdObject(etcdView(context, { version, since }));

describe('the bundled facts of etcd', () => {
  it('give 3.6.6 the Go and the gRPC that a scanner found in its image', () => {
    const { go, vulnerabilities } = ask('3.6.6');
    expect(go).toBe('1.24.10');
    expect(vulnerabilities.find(({ aliases }) => aliases.includes('CVE-2026-33186'))).toMatchObject(
      {
        module: 'google.golang.org/grpc',
        found: '1.71.1',
        fixedIn: '3.6.9',
      },
    );
  });

  it.each([
    ['3.6.5', '3.6.6', false],
    ['3.6.13', '3.6.14', true],
    ['3.6.6', '3.6.6', false],
    ['3.5.33', '3.6.0', true],
    ['3.6.14', '3.6.99', null],
  ])('say whether client code changed from %s to %s', (since, version, changed) => {
    expect(ask(version, since).clientChanged).toBe(changed);
  });

  it('hold no sentence of a changelog or a record', () => {
    const entries = index.facts.etcdBuilds.flatMap(({ changelog }) => changelog ?? []);
    expect(entries.length).toBeGreaterThan(1000);
    expect(entries.filter(({ text, section }) => text ?? section)).toEqual([]);
    expect(index.facts.vulnerabilities.filter(({ summary }) => summary)).toEqual([]);
  });

  it('have no record about etcd that the catalogue lacks', () => {
    expect(outstandingRecords(index)).toEqual([]);
  });

  it('do not call an etcd clean whose Go or whose release is not known', () => {
    for (const version of ['3.3.27', '3.6.99'])
      expect(etcdView(context, { version }).scan.summary).toMatch(
        /^What a scanner would report is not known/,
      );
  });
});

describe('a bump', () => {
  it('does not add a module that an old go.mod had only left out', () => {
    const has = (version: string) =>
      ask(version).vulnerabilities.find(({ aliases }) => aliases.includes('CVE-2022-32149'));
    expect(has('3.5.6')).toMatchObject({ found: '0.3.6', fixedIn: '3.5.7' });
    expect(has('3.4.16')).toMatchObject({ found: '0.3.3', fixedIn: '3.4.23' });
    expect(bumpContents(index, { role: 'server', from: '3.5.6', to: '3.5.7' }).added).toEqual([]);
  });

  it('never clears 0 while a Go is unknown', () => {
    expect(bumpContents(index, { role: 'server', from: '3.5.7', to: '3.5.6' }).summary).toMatch(
      /unknown Go version and adds at least \d+ dependency vulnerabilities, and the vulnerabilities that it clears are not known/,
    );
  });

  it('is refused as a question if since is the later version', () => {
    expect(() => ask('3.6.5', '3.6.6')).toThrow('3.6.6 is later than 3.6.5');
  });

  it('that goes back adds what the bump forward clears', () => {
    const back = bumpContents(index, { role: 'server', from: '3.6.9', to: '3.6.8' });
    expect(back.summary).toContain('goes back past');
    expect(back.added).toEqual(ask('3.6.9', '3.6.8').cleared);
  });

  it("of the client alone claims nothing of the server's Go", () => {
    expect(bumpContents(index, { role: 'client', from: '3.6.5', to: '3.6.6' }).summary).toBe(
      'etcd client 3.6.5 → 3.6.6: 7 changelog entries; no client code changed.',
    );
  });

  it("has its line in the Markdown of Compare, a plan and a pull request's page", () => {
    const change = index.facts.changes.findLast(
      ({ project, role, pullRequest }) => project === 'k0s' && role === 'server' && pullRequest,
    );
    const documents = [
      compareDocument(index, compare(context, { from: 'v1.34.1', to: 'v1.34.2' })),
      backportsDocument(context, '', backportsView(context, { advisory: 'CVE-2026-73500' })),
      pullDocument(
        index,
        pullPage(context, projectIn(context, 'k0s'), String(change?.pullRequest)),
      ),
    ];
    for (const document of documents)
      expect(toMarkdown(shorten(document))).toMatch(/etcd [\w.-]+ → [\w.-]+: \d+ changelog entr/);
  });
});

describe('search', () => {
  const found = (text: string) =>
    search(context, text).flatMap((hit) => (hit.exact ? hit.value : []));

  it.each([
    ['too many learner member in cluster', 'upgrade-3-6-learner-promotion'],
    ['RequestWatchProgress is disabled', 'watch-progress-unsupported'],
    [
      'flag provided but not defined: -experimental-initial-corrupt-check',
      'upgrade-3-7-experimental-flags',
    ],
    ['invalid downgrade; server version is lower', 'downgrade-one-minor-at-a-time'],
    [
      String.raw`msg="{\"level\":\"fatal\",\"error\":\"wal: max entry size limit exceeded, recBytes: 865\"}"`,
      'wal-torn-record-blocks-start',
    ],
    ['panic: tocommit(107) is out of range [lastIndex(84)]', 'raft-message-for-other-member'],
    [
      'panic: watcher minimum revision 92 should not\nexceed current revision 16',
      'watch-restore-panic',
    ],
    ['15069', 'wal-torn-record-blocks-start'],
    ['etcd-io/etcd#22142', 'cve-2026-73500'],
    ['https://github.com/etcd-io/etcd/pull/18799/files', 'txn-partly-applied'],
    ['https://nvd.nist.gov/vuln/detail/CVE-2018-1099', 'cve-2018-1098'],
    ['GO-2024-2527', 'insecure-ciphers-selectable'],
  ])('finds the advisory from %s', (text, id) => {
    expect(found(text)).toContain(id);
  });

  it('finds each advisory from each of its own symptoms', () => {
    for (const { id, symptoms } of index.advisories)
      for (const symptom of symptoms)
        expect(found(`E0102 ${symptom.replaceAll('…', '7')}`)).toContain(id);
  });

  it.each([
    'kubernetes/kubernetes#15069',
    'etcd[15069]: ready to serve client requests',
    'flag provided but not defined: -colour',
    'too many',
    'wal: file not foundation',
  ])('finds no advisory from %s', (text) => {
    expect(found(text)).toEqual([]);
  });

  it.each([
    ['no space left on device', 'defrag-error-panic'],
    ['file not found', 'wal-purge-on-shutdown'],
    ['authentication handshake failed', 'client-tls-failover'],
  ])('only suggests an advisory from the everyday words "%s"', (text, value) => {
    expect(search(context, text)).toContainEqual(expect.objectContaining({ value, exact: false }));
  });

  it.each(['libssl3 3.0.11 3.0.13 deb CVE-2024-0727 Medium', 'stdlib v1.24.10 CVE-2099-11111'])(
    "takes no package's version for a release in %s",
    (text) => {
      expect(search(context, text)).toEqual([]);
    },
  );

  it('answers every id of a long list, and names those that it does not know', () => {
    const ids = ask('3.6.6').vulnerabilities.map(({ id }) => id);
    const text = `${ids.join(' ')} CVE-2024-2961 CVE-2020-15113`;
    expect(new Set(ids).size).toBeGreaterThan(60);
    expect(found(text)).toHaveLength(new Set(ids).size + 1);
    expect(unknownIdsIn(index, text)).toEqual(['CVE-2024-2961']);
  });

  it('suggests the records that call an id related', () => {
    expect(search(context, '| golang.org/x/net | CVE-2023-44487 | HIGH |')).toMatchObject([
      { value: 'CVE-2023-39325', exact: false },
      { value: 'GO-2023-2153', exact: false },
    ]);
  });

  it('sends someone who gives a dependency as an advisory to its page, not round again', () => {
    expect(() => backportsView(context, { advisory: 'CVE-2026-33186' })).toThrow(
      expect.objectContaining({
        suggestions: [expect.objectContaining({ label: 'the page /vulnerabilities/GO-2026-4762' })],
      }),
    );
  });

  it.each([
    '| google.golang.org/grpc | CVE-2026-33186 | CRITICAL | fixed | v1.33.1 | 1.79.3 |',
    'https://avd.aquasec.com/nvd/cve-2026-33186',
    'CVE\u20112026\u201133186',
    'https://pkg.go.dev/vuln/GO-2026-4762',
    'https://github.com/advisories/GHSA-p77j-4mvh-x3m3',
  ])("finds a dependency's vulnerability, and nothing else, from %s", (text) => {
    expect(search(context, text)).toMatchObject([
      {
        kind: 'vulnerability',
        value: 'CVE-2026-33186',
        description: expect.stringContaining('gone from etcd in 3.4.42, 3.5.28 and 3.6.9'),
      },
    ]);
  });
});
