import type { ReactNode } from 'react';
import { ChangeFacts } from '@/components/decisions/comparison';
import { GroupedFindings } from '@/components/findings';
import { Facts, Section, Separated } from '@/components/layout-parts';
import { EtcdLink, Link, Outside, ReleaseLink } from '@/components/link';
import { Shell } from '@/components/shell/shell';
import { Unknown } from '@/components/verdict';
import { permalinker, withProvenance } from '@/lib/answers/sharing';
import type { RequestContext } from '@/lib/answers/request-context';
import type { Project } from '@/lib/domain/facts';
import { isInherited } from '@/lib/domain/inheritance';
import { commitUrl, DEFAULT_PROJECT, paths } from '@/lib/domain/links';
import { clientPin } from '@/lib/domain/pins';
import type { Release } from '@/lib/domain/release';
import { formatDay, shortCommit } from '@/lib/domain/wording';
import { releaseReport } from '@/lib/answers/release/document';
import { releaseView, type ReleaseView } from '@/lib/answers/release/release';
import { ChainSection, OtherLinesSection, PinsSection } from './pins';
import { ReleaseAnswer } from './release-answer';
import { imageFacts, Pinned, ServersSection } from './servers';

function Summary({ project, release, servers }: ReleaseView): ReactNode {
  const client = clientPin(release);
  const { apiserverClient, kubernetes } = release;
  const [only] = servers.length === 1 ? servers : [];
  return (
    <Facts
      items={{
        Server:
          servers.length < 2 &&
          (only ? (
            <>
              <Pinned pin={only.pin} />
              {isInherited(only.pin) && ' (inherited default)'}
            </>
          ) : (
            <Unknown>none was found</Unknown>
          )),
        [project.clientIsApiserver ? 'Client' : `${project.name}’s own client`]: client ? (
          <Pinned pin={client} />
        ) : (
          'none'
        ),
        'kube-apiserver’s client':
          !project.clientIsApiserver &&
          (apiserverClient ? (
            <>
              <EtcdLink version={apiserverClient.version} />, from Kubernetes{' '}
              <ReleaseLink project={DEFAULT_PROJECT} name={`v${apiserverClient.kubernetes}`} />
            </>
          ) : (
            <Unknown>its exact Kubernetes release is not in the data</Unknown>
          )),
        Kubernetes:
          project.id !== DEFAULT_PROJECT && (kubernetes.join(', ') || <Unknown>not known</Unknown>),
        ...(only && imageFacts(only)),
      }}
    />
  );
}

function Provenance({
  project,
  release: { kind, date, commit, line, origin },
  support,
  next,
}: ReleaseView): ReactNode {
  const parts = [
    <Link key="line" to={paths.line(project.id, line)}>
      Line {line}
    </Link>,
    support?.text,
    date &&
      (kind === 'tag'
        ? `tagged ${formatDay(date)}`
        : `branch, with these pins at a commit of ${formatDay(date)}`),
    commit && (
      <Outside href={commitUrl(project.repository, commit)}>
        <code>{shortCommit(commit)}</code>
      </Outside>
    ),
    origin === 'baseline' && 'bundled',
    next && (
      <>
        next: <ReleaseLink project={project.id} name={next} />
      </>
    ),
  ];
  return (
    <p className="subtitle">
      <Separated items={parts.filter(Boolean)} by=" · " />
    </p>
  );
}

export function releasePage(request: RequestContext, project: Project, stored: Release): ReactNode {
  const view = releaseView(request.context, project, stored);
  const { release, sentence, change } = view;
  const name = `${project.name} ${release.ref}`;
  const path = paths.release(project.id, release.ref);
  const api = {
    path: `/api/v1/projects${path.replace(/^\/[^/]+/, '$&/releases')}`,
    csv: true,
    name: `${project.id}-${release.ref}`,
  };
  return (
    <Shell
      project={project}
      report={withProvenance(request, releaseReport(view, permalinker(request)), path, [project])}
      api={api}
    >
      <h1>{name}</h1>
      <Provenance {...view} />
      <ReleaseAnswer verdict={release.verdict} planPath={view.planPath}>
        {sentence}
      </ReleaseAnswer>
      <Summary {...view} />
      <ServersSection title="Servers" servers={view.servers} />
      <ChainSection release={release} />
      <Section title="Findings">
        <GroupedFindings groups={view.findings} />
      </Section>
      <PinsSection release={release} />
      <OtherLinesSection project={project} otherLines={view.otherLines} />
      {change && (
        <Section
          title={`What changed from ${change.from.ref}`}
          aside={
            <Link to={paths.compare(project.id, change.from.ref, release.ref)}>
              full comparison →
            </Link>
          }
        >
          <ChangeFacts view={change} withPins />
        </Section>
      )}
    </Shell>
  );
}
