import type { ReactNode } from 'react';
import { Bumps } from '@/components/etcd/bump';
import { FindingList, FindingNames, Gaps } from '@/components/findings';
import { PlatformChange } from '@/components/images/platform-list';
import { Empty, Facts, Section, Table } from '@/components/layout-parts';
import { ImageLink, Link } from '@/components/link';
import { Answer, Unknown, VerdictLabel } from '@/components/verdict';
import { unique } from '@/lib/domain/collections';
import { BASIS_LABELS, KIND_LABELS } from '@/lib/domain/images';
import { listed } from '@/lib/domain/wording';
import { shellText } from '@/lib/answers/shared/phrases';
import { describeFile } from '@/lib/answers/compare/document';
import type { Comparison, Side } from '@/lib/answers/compare/compare';

function ShellChange({ from, to }: Comparison['shell']): ReactNode {
  if (from === null || to === null) return <Unknown>not inspected</Unknown>;
  if (from === to) return `No change: ${shellText(to)}`;
  return to ? (
    'gained /bin/sh'
  ) : (
    <>
      <span className="platform lost">lost</span> <code>/bin/sh</code>
    </>
  );
}

export function ChangeFacts({
  view,
  withPins = false,
}: {
  view: Comparison;
  withPins?: boolean;
}): ReactNode {
  const moved = view.pins.filter(({ from, to }) => from !== to);
  const hasImage = Boolean(view.from.server?.image ?? view.to.server?.image);
  const isSameTag = view.from.server?.image === view.to.server?.image;
  if (withPins && moved.length === 0) return <Empty>No pin changed.</Empty>;
  const bases = unique(
    [view.from, view.to].flatMap(({ platformsBasis: basis }) =>
      basis && basis !== 'manifest' ? BASIS_LABELS[basis] : [],
    ),
  );
  return (
    <Facts
      items={{
        Pins:
          withPins &&
          moved.map(({ site, from, to }) => (
            <div key={site}>
              {site}:{' '}
              <span className="mono breakable">
                {from ?? 'none'} → {to ?? 'none'}
              </span>
            </div>
          )),
        Introduces: withPins && <FindingNames findings={view.introduced} />,
        Clears: withPins && <FindingNames findings={view.resolved} />,
        Image:
          hasImage &&
          !withPins &&
          (view.sameImage === null && !isSameTag ? (
            <Unknown>a digest is not known</Unknown>
          ) : view.sameImage === false ? (
            'Different images'
          ) : (
            'The same images'
          )),
        Platforms: hasImage && (
          <>
            <PlatformChange {...view.platforms} />
            {view.platforms.lost && bases.length > 0 && (
              <span className="reason">
                A list here is not from a manifest, but from {listed(bases, 'or')}.
              </span>
            )}
          </>
        ),
        Shell: hasImage && <ShellChange {...view.shell} />,
      }}
    />
  );
}

function SideBySide({ view: { from, to, pins } }: { view: Comparison }): ReactNode {
  const row = (name: string, cell: (side: Side) => ReactNode, isChanged = false): ReactNode => (
    <tr key={name} className={isChanged ? 'changed' : undefined}>
      <th scope="row">
        {name}
        {isChanged && <span className="detail"> changed</span>}
      </th>
      <td>{cell(from)}</td>
      <td>{cell(to)}</td>
    </tr>
  );
  return (
    <Table
      label="Side by side"
      onPhone="fit"
      columns={[
        'Pin',
        ...[from, to].map(({ name, path }) => (
          <Link key={name} to={path} className="breakable">
            {name}
          </Link>
        )),
      ]}
    >
      {row('Verdict', ({ verdict }) => (
        <VerdictLabel verdict={verdict} />
      ))}
      {pins.map((pin) =>
        row(
          pin.site,
          (side) => (
            <span className="mono breakable">
              {(side === from ? pin.from : pin.to) ?? <span className="muted">none</span>}
            </span>
          ),
          pin.from !== pin.to,
        ),
      )}
      {row('Digest', ({ image }) =>
        image?.digest ? (
          <ImageLink reference={image.reference}>{image.digest.slice(0, 19)}</ImageLink>
        ) : (
          <Unknown>not read</Unknown>
        ),
      )}
      {row('Kind', ({ image }) =>
        image?.kind ? KIND_LABELS[image.kind] : <Unknown>not read</Unknown>,
      )}
      {row('Entrypoint', ({ image }) =>
        image?.entrypoint ? (
          <code>{image.entrypoint.join(' ') || 'none'}</code>
        ) : (
          <Unknown>not read</Unknown>
        ),
      )}
    </Table>
  );
}

export const ComparisonResult = ({ view }: { view: Comparison }): ReactNode => (
  <>
    <Answer verdict={view.verdict}>{view.summary}</Answer>
    <ChangeFacts view={view} />
    <Bumps bumps={view.bumps} />
    <div className="pair">
      <Section title="Findings gained">
        <FindingList findings={view.introduced} none="None." />
      </Section>
      <Section title="Findings cleared">
        <FindingList findings={view.resolved} none="None." />
      </Section>
    </div>
    <Section title="Pins">
      <SideBySide view={view} />
    </Section>
    <Section title="Files in the binary folders" aside="of linux/amd64">
      {view.files?.length ? (
        <Table label="Files" onPhone="stack" columns={['Path', view.from.ref, view.to.ref]}>
          {view.files.map(({ path, from, to }) => (
            <tr key={path}>
              <th scope="row" className="mono">
                {path}
              </th>
              <td className={from ? 'mono' : 'muted'}>{describeFile(from)}</td>
              <td className={to ? 'mono' : 'muted'}>{describeFile(to)}</td>
            </tr>
          ))}
        </Table>
      ) : (
        <Empty>
          {view.files
            ? 'They are the same.'
            : 'Not inspected: the layers of one side or both have not been opened.'}
        </Empty>
      )}
    </Section>
    <Gaps gaps={view.gaps} />
  </>
);
