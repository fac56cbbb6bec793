import { compareSides, releaseSide, type Comparison } from '@/lib/answers/compare/compare';
import type { ViewContext } from '@/lib/answers/context';
import { chipsOf, type Chip } from '@/lib/answers/pulls/chips';
import { versionText } from '@/lib/answers/shared/cells';
import { storedRelease, type ReleaseObject } from '@/lib/answers/shared/release-object';
import { shippedServers, type ShippedServer } from '@/lib/answers/shared/servers';
import { supportOf, type Support } from '@/lib/answers/shared/support';
import type { Project } from '@/lib/domain/facts';
import { serverPin } from '@/lib/domain/pins';
import type { Release } from '@/lib/domain/release';
import { compareVersions } from '@/lib/domain/version';
import { FactIndex, membersOf } from '@/lib/rules/fact-index';
import { releaseHeadline } from './way-out';

/** One entry of kubeadm's map for another line, beside what that line pins itself. */
export interface OtherLine {
  line: string;
  pin: ReleaseObject['pins'][number];
  own: { ref: string; raw: string } | null;
  older: 'map' | 'line' | null;
}

export interface ReleaseView {
  project: Project;
  release: ReleaseObject;
  sentence: string;
  /** The page with the plan that the sentence sums up. */
  planPath: string | null;
  support: Support | null;
  /** The open pull requests that move a pin of its line. */
  pulls: Chip[];
  servers: ShippedServer[];
  otherLines: OtherLine[];
  /** How the release differs from the previous one. */
  change: Comparison | null;
  next: string | null;
}

function otherLinesOf(index: FactIndex, release: ReleaseObject): OtherLine[] {
  const entries = release.pins.flatMap((pin) =>
    pin.role === 'other-line' && pin.kubernetes[0] ? { line: pin.kubernetes[0], pin } : [],
  );
  return entries
    .sort((a, b) => compareVersions(b.line, a.line))
    .map(({ line: name, pin }) => {
      const line = index.line(release.project, name);
      const { date } = release;
      // A tag is compared with what the other line had shipped by its date, and a branch with that
      // line's head.
      const contemporary =
        date === null
          ? line?.newest
          : line?.stable.findLast((each) => each.date !== null && each.date <= date);
      const peer = release.kind === 'branch' ? (line?.branch ?? line?.newest) : contemporary;
      const peerPin = peer && serverPin(peer);
      const order =
        pin.version && peerPin?.version ? compareVersions(pin.version, peerPin.version) : 0;
      const own = peer && peerPin ? { ref: peer.ref, raw: versionText(peerPin) } : null;
      return { line: name, pin, own, older: order === 0 ? null : order < 0 ? 'map' : 'line' };
    });
}

export function releaseView(context: ViewContext, project: Project, stored: Release): ReleaseView {
  const { index } = context;
  const release = storedRelease(context, project, stored);
  const line = index.line(project.id, stored.line);
  const members = line ? membersOf(line) : [];
  const position = members.indexOf(stored);
  const earlier = members.slice(0, position).filter((each) => line?.stable.includes(each));
  const previous = index.previous(stored);
  return {
    project,
    release,
    ...releaseHeadline(context, stored),
    support: line ? supportOf(context, line) : null,
    pulls: line ? chipsOf(context, project, line, null) : [],
    servers: shippedServers(index, project, stored, earlier),
    otherLines: otherLinesOf(index, release),
    change: previous
      ? compareSides(
          context,
          releaseSide(context, project, previous),
          releaseSide(context, project, stored),
        )
      : null,
    next:
      members
        .slice(position + 1)
        .find((each) => index.previous(each) === stored && line?.stable.includes(each))?.ref ??
      null,
  };
}
