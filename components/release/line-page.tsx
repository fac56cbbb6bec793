import type { ReactNode } from 'react';
import { StepChart } from '@/components/charts/lazy';
import { Printed } from '@/components/document/document';
import { Commands, Section } from '@/components/layout-parts';
import { hrefOf, liveHrefOf } from '@/components/link';
import { PatchLinks } from '@/components/patch-strip';
import { Shell } from '@/components/shell/shell';
import { releaseIn } from '@/lib/answers/arguments/release';
import { lineDocument } from '@/lib/answers/line/document';
import type { LineView } from '@/lib/answers/line/line';
import { releaseSummary } from '@/lib/answers/release/page-summary';
import { currentRequest, type RequestContext } from '@/lib/answers/request-context';
import { withProvenance } from '@/lib/answers/sharing';
import { capitalized } from '@/lib/document/findings';
import { frozenPath, paths, withQuery } from '@/lib/domain/links';
import { IS_PUBLISHED } from '@/lib/domain/published';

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
          ? `${hasPicture ? 'The picture is of this snapshot. ' : ''}The snippet gives the live badge, which shows the line’s newest release.`
          : 'for a README; it always shows the line’s newest release'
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
  const { project, name, support, chart } = view;
  const path = paths.line(project.id, name);
  const document = lineDocument(request.context.index, view);
  const patches = view.releases.map((release) => ({
    ...release,
    href: hrefOf(paths.release(project.id, release.ref)),
  }));
  const newest = releaseIn(request.context.index, project, view.newest.ref);
  return (
    <Shell
      summary={releaseSummary(request.context, project, name, newest, view.newest.sentence)}
      project={project}
      report={withProvenance(request, document, path, [project])}
    >
      <h1>
        {project.name} {name}
      </h1>
      <p className="subtitle">
        {capitalized(support.text) || 'No support dates in the data'} ·{' '}
        <a
          rel="nofollow"
          href={liveHrefOf(withQuery('/feed.atom', { project: project.id, line: name }))}
        >
          {request.isFrozen ? 'live feed' : 'feed'}
        </a>
      </p>
      <Printed
        blocks={document.blocks}
        slots={{
          releases: <PatchLinks patches={patches} />,
          chart: chart.points.length > 0 && <StepChart {...chart} />,
        }}
      />
      <BadgeSection {...view} />
    </Shell>
  );
}
