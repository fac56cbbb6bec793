import type { ReactNode } from 'react';
import { StepChart } from '@/components/charts/lazy';
import { Commands, Empty, Facts, Section } from '@/components/layout-parts';
import { hrefOf, liveHrefOf, ReleaseLink } from '@/components/link';
import { PatchLinks } from '@/components/patch-strip';
import { Shell } from '@/components/shell/shell';
import { Unknown } from '@/components/verdict';
import { permalinker, withProvenance } from '@/lib/answers/sharing';
import { currentRequest, type RequestContext } from '@/lib/answers/request-context';
import { frozenPath, paths, withQuery } from '@/lib/domain/links';
import { IS_PUBLISHED } from '@/lib/domain/published';
import { formatDay } from '@/lib/domain/wording';
import { lineReport } from '@/lib/answers/line/document';
import { capitalized } from '@/lib/answers/shared/phrases';
import type { LineView } from '@/lib/answers/line/line';
import { ReleaseAnswer } from './release-answer';
import { ServersSection } from './servers';
import { StepsTable } from './steps-table';

const dayOrUnknown = (day: string | null): ReactNode =>
  day ? formatDay(day) : <Unknown>not in the data</Unknown>;

/** The image has the page's own snapshot in its address, so it changes when the page does. */
function BadgeSection({ project, name }: LineView): ReactNode {
  const { origin, moment, isFrozen } = currentRequest();
  const badge = paths.badge(project.id, name);
  // A published site has only the live badge.
  const hasPicture = !(IS_PUBLISHED && isFrozen);
  const snippet = `[![etcd](${origin}${badge})](${origin}${paths.line(project.id, name)})`;
  return (
    <Section
      title="Badge"
      aside={
        isFrozen
          ? `${hasPicture ? 'The picture is of this snapshot. ' : ''}The snippet gives the live badge, which follows the line.`
          : 'for a README; it follows the line'
      }
    >
      {hasPicture && (
        <p>
          <img
            src={liveHrefOf(frozenPath(badge, moment))}
            alt={`Badge for ${project.name} ${name}`}
            height={20}
          />
        </p>
      )}
      <Commands lines={[snippet]} />
    </Section>
  );
}

export function linePage(request: RequestContext, view: LineView): ReactNode {
  const { project, name, support, newest, steps, basis, chart } = view;
  const path = paths.line(project.id, name);
  const hasDates = support.endOfLife !== null;
  return (
    <Shell
      project={project}
      report={withProvenance(request, lineReport(view, permalinker(request)), path, [project])}
    >
      <h1>
        {project.name} {name}
      </h1>
      <p className="subtitle">
        {capitalized(support.text.replace(/^until/, 'supported until')) ||
          'No support dates in the data'}{' '}
        ·{' '}
        <a
          rel="nofollow"
          href={liveHrefOf(withQuery('/feed.atom', { project: project.id, line: name }))}
        >
          {request.isFrozen ? 'live feed' : 'feed'}
        </a>
      </p>
      <ReleaseAnswer verdict={newest.verdict} planPath={newest.planPath}>
        <ReleaseLink project={project.id} name={newest.ref} />: {newest.sentence}
      </ReleaseAnswer>
      <Facts
        items={{
          Released: hasDates && dayOrUnknown(support.released),
          'Maintenance from': hasDates && dayOrUnknown(support.maintenanceFrom),
          'End of life': hasDates && dayOrUnknown(support.endOfLife),
          'Next cherry-pick deadline':
            hasDates && support.state !== 'ended' && dayOrUnknown(support.nextDeadline),
          Releases: (
            <PatchLinks
              patches={view.releases.map((release) => ({
                ...release,
                href: hrefOf(paths.release(project.id, release.ref)),
              }))}
            />
          ),
        }}
      />
      <ServersSection title={`The servers of ${newest.ref}`} servers={view.servers} />
      <Section
        title="Client and server over time"
        aside={
          basis === 'commits'
            ? 'by the date of each merge'
            : 'by release date; the commits have not been read'
        }
      >
        {chart.points.length > 0 && <StepChart {...chart} />}
        {steps.length === 0 ? (
          <Empty>Neither pin has moved on this line.</Empty>
        ) : (
          <StepsTable view={view} />
        )}
      </Section>
      <BadgeSection {...view} />
    </Shell>
  );
}
