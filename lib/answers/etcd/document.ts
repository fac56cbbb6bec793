import { bumpDetails, changelogBlocks, vulnerabilityLink } from '@/lib/answers/shared/bump-blocks';
import { pinnedBySection } from '@/lib/answers/shared/pinned-by-section';
import { moduleName, NO_VERDICT, OWN_BUILD, recordsCredit } from '@/lib/answers/shared/scanner';
import {
  facts,
  fold,
  footnote,
  list,
  paragraph,
  section,
  subtitle,
  table,
  verdict,
  type AnswerDocument,
  type Block,
  type Blocks,
} from '@/lib/document/blocks';
import { inShort, onPage, slot } from '@/lib/document/content';
import { groupedFindings } from '@/lib/document/findings';
import { joined, muted, outside, remark, unknown } from '@/lib/document/inline';
import { etcdLink, imageLink } from '@/lib/document/values';
import type { Vulnerability } from '@/lib/domain/vulnerability';
import { formatDay, sentences } from '@/lib/domain/wording';
import { FactIndex } from '@/lib/rules/fact-index';
import type { EtcdView } from './etcd';

function etcdFacts({ go, images }: EtcdView): Block {
  const links = images.map(({ reference, state }) => [
    imageLink(reference),
    state === 'missing' && ' (missing)',
  ]);
  return facts({
    'Built with': go ? `Go ${go}` : unknown('an unknown Go'),
    'Images of this version': links.length > 0 ? joined(links) : unknown('none has been read'),
  });
}

/** Records about etcd itself that the catalogue lacks. */
export const reportedSection = (reported: readonly Vulnerability[]): Blocks =>
  reported.length > 0 &&
  section(
    'Reported, not reviewed',
    [
      list(reported.map((record) => [vulnerabilityLink(record), ' ', record.summary])),
      footnote(
        'That database has given wrong versions for etcd before. So until a report is reviewed here, it is a caution on every patch of each etcd minor that it names.',
      ),
    ],
    { aside: 'from the Go vulnerability database' },
  );

function changesSection({ version, release, bump, since, isReviewed }: EtcdView): Blocks {
  if (!release) return null;
  const changes = fold(
    bump?.summary ?? onPage(`The changelog of ${version}`),
    bump ? bumpDetails(bump) : changelogBlocks([release]),
    { isOpen: !isReviewed || since !== null, isIndented: true },
  );
  return section('What changed', [changes, slot('since')], {
    aside: !isReviewed && 'not yet reviewed for faults',
  });
}

function scannerSection(index: FactIndex, { scan: { summary, rows, gaps } }: EtcdView): Block {
  const reported = table('Dependency vulnerabilities', rows, [
    ['Vulnerability', (row) => [vulnerabilityLink(row), row.summary && remark(row.summary)]],
    ['Found in', ({ module, found }) => `${moduleName(module)} ${found}`],
    ['First etcd without it', ({ fixedIn }) => (fixedIn ? etcdLink(fixedIn) : muted('none'))],
  ]);
  return section(
    'What a scanner reports',
    [
      reported
        ? fold([summary, inShort(` ${NO_VERDICT}`)], reported, { isIndented: true })
        : paragraph(gaps.length > 0 ? unknown(summary) : summary),
      onPage(footnote(sentences(NO_VERDICT, OWN_BUILD, recordsCredit(index)))),
    ],
    { aside: 'in the Go version and the modules that this etcd is built with' },
  );
}

export function etcdDocument(index: FactIndex, view: EtcdView): AnswerDocument {
  const { release, verdict: judged } = view;
  return {
    title: `etcd ${view.version}`,
    blocks: [
      subtitle(
        release
          ? [`Released ${formatDay(release.date)} · `, outside('changelog', release.url)]
          : unknown('The data does not list this as an etcd release.'),
      ),
      verdict(judged.verdict, judged.summary),
      onPage(etcdFacts(view), reportedSection(view.reported)),
      changesSection(view),
      section('Advisories', groupedFindings(judged.findings, []), {
        aside: 'as a server and as a client',
      }),
      scannerSection(index, view),
      pinnedBySection(view.pinnedBy),
    ],
  };
}
