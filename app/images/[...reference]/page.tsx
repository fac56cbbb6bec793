import { FindingList } from '@/components/findings';
import { DigestsSection, FilesSection, PlatformsSection } from '@/components/images/image-sections';
import { ShellFact } from '@/components/images/shell-fact';
import { Commands, Facts, Separated } from '@/components/layout-parts';
import { EtcdLink, ImageLink } from '@/components/link';
import { PinnedBySection } from '@/components/pinned-by';
import { page } from '@/components/shell/page';
import { Shell } from '@/components/shell/shell';
import { Unknown } from '@/components/verdict';
import { withProvenance } from '@/lib/answers/sharing';
import { KIND_LABELS } from '@/lib/domain/images';
import { paths } from '@/lib/domain/links';
import { formatInstant, missingText } from '@/lib/domain/wording';
import { imageReport } from '@/lib/answers/images/document';
import { imageIn } from '@/lib/answers/arguments/image';
import { imageView } from '@/lib/answers/images/images';

export default page<'reference'>((request) => {
  const { context, params } = request;
  const view = imageView(context, imageIn(context.index, params.reference));
  const { version, twins, writtenAs } = view;
  const { reference, state, digest, kind, entrypoint, sightings, origin } = view.image;
  const notRead = <Unknown>{missingText(origin, 'not read')}</Unknown>;
  const isFound = state === 'found';
  return (
    <Shell
      shows={{ projects: context.projects, images: [reference] }}
      report={withProvenance(request, imageReport(view), paths.image(reference), context.projects, [
        reference,
      ])}
    >
      <h1 className="breakable">{reference}</h1>
      <p className="subtitle">
        {origin === 'baseline'
          ? 'Bundled facts; the registry has not been read.'
          : sightings[0] && `First seen ${formatInstant(sightings[0].firstSeen)}`}
      </p>
      {!isFound && (
        <p className="answer known-bad">
          <span className="verdict known-bad">Missing</span>{' '}
          <span>The registry answered 404 for this image.</span>
        </p>
      )}
      <FindingList findings={view.findings} unfolded />
      <Facts
        items={{
          'etcd version, by tag': version ? (
            <EtcdLink version={version} />
          ) : (
            <Unknown>its tag names none</Unknown>
          ),
          Digest: isFound && (digest ? <code className="breakable">{digest}</code> : notRead),
          Kind: isFound && (kind ? KIND_LABELS[kind] : notRead),
          Entrypoint:
            isFound && (entrypoint ? <code>{entrypoint.join(' ') || 'none'}</code> : notRead),
          Shell: isFound && <ShellFact image={view.image} origin={origin} />,
          'The same images as': twins.length > 0 && (
            <Separated
              items={twins.map((twin) => (
                <ImageLink key={twin} reference={twin} />
              ))}
            />
          ),
          'Also written as': writtenAs.length > 0 && (
            <code className="breakable">{writtenAs.join(', ')}</code>
          ),
        }}
      />
      <Commands lines={[`crane digest ${reference}`]} />
      {isFound && (
        <>
          <PlatformsSection {...view} />
          <FilesSection {...view} />
        </>
      )}
      <DigestsSection {...view} />
      <PinnedBySection rows={view.pinnedBy} />
    </Shell>
  );
});
