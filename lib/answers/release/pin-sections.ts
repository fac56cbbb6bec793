import type { ReleaseObject } from '@/lib/answers/shared/release-object';
import { minorsText } from '@/lib/answers/shared/servers';
import { siteName } from '@/lib/answers/shared/site-name';
import { drawing, section, table, type Block, type Blocks } from '@/lib/document/blocks';
import {
  code,
  flag,
  link,
  outside,
  remark,
  stacked,
  strong,
  unknown,
  type Inline,
} from '@/lib/document/inline';
import { releaseLink } from '@/lib/document/values';
import { inheritedFrom, isInherited, kubeadmChoice } from '@/lib/domain/inheritance';
import { paths } from '@/lib/domain/links';
import { AUDIENCE_LABELS, isShippedServer, pinLocation, unknownText } from '@/lib/domain/pins';
import { purposeOf, whyUnknown } from '@/lib/domain/stored-codes';
import { counted, NOT_BUNDLED } from '@/lib/domain/wording';
import type { OtherLine, ReleaseView } from './release';

type ShownPin = ReleaseObject['pins'][number];

function evidence(pin: ShownPin, pins: readonly ShownPin[] = []): Inline {
  const owner = inheritedFrom({ pins }, pin)?.replace('github.com/', '');
  return [
    owner && code(`${owner}: `),
    pin.path === null ? unknown(NOT_BUNDLED) : outside(code(pinLocation(pin)), pin.url),
  ];
}

function pinValue(pin: ShownPin, fault?: string | false): Inline {
  const { raw, version, problem, commitsAhead, kubernetes, role, note } = pin;
  if (problem !== null)
    return [unknown(unknownText(pin)), whyUnknown(pin) !== 'not-bundled' && remark(problem)];
  const isEtcd = version !== null && role !== 'kubernetes';
  const details = [
    isEtcd &&
      !raw?.includes(version) &&
      `${version}${commitsAhead > 0 ? ` and ${counted(commitsAhead, 'commit')}` : ''}, worked out from the commit`,
    role === 'server' && kubernetes.length > 0 && `for Kubernetes ${minorsText(kubernetes)}`,
    note,
  ].filter(Boolean);
  return [
    link(code(raw), isEtcd ? paths.etcd(version) : null),
    fault && [' ', flag(fault)],
    details.length > 0 && remark(details.join('; ')),
  ];
}

export function pinsSection({ pins }: ReleaseObject): Block {
  const shipped = pins.filter(isShippedServer).flatMap(({ version }) => version ?? []);
  const differs = ({ followsServer, version }: ShownPin): boolean =>
    followsServer && version !== null && shipped.length > 0 && !shipped.includes(version);
  const own = pins.filter(({ role }) => role !== 'other-line');
  return section(
    'Pins',
    table('Pins', own, [
      ['What', ({ site }) => siteName(site)],
      ['Used by', ({ audience }) => AUDIENCE_LABELS[audience]],
      ['Value', (pin) => pinValue(pin, differs(pin) && 'not the shipped server')],
      ['Where', (pin) => evidence(pin, pins)],
    ]),
    { aside: 'each place in its source that names an etcd version' },
  );
}

/** When another repository decides the server, this shows each step to it with its evidence. */
export function inheritanceSection({ pins }: ReleaseObject): Blocks {
  const server = pins.find(isShippedServer);
  if (!server || !pins.some(isInherited)) return null;
  const links = [
    kubeadmChoice({ pins }) ?? [],
    pins.filter((pin) => purposeOf(pin) === 'step'),
  ].flat();
  const items = (isInherited(server) ? [...links, server] : [server, ...links]).map((pin) => ({
    text: stacked([strong(pin.site), pinValue(pin), evidence(pin, pins)]),
  }));
  return section('How the server is decided', drawing('inheritance', items), {
    aside: isInherited(server) && 'The release has no pin of its own, so a default applies.',
  });
}

export function otherLinesSection({ project, otherLines }: ReleaseView): Block {
  const ownPin = ({ own, older }: OtherLine): Inline => [
    own
      ? [code(own.raw), ' in ', releaseLink(project.id, own.ref)]
      : unknown('no release in the data'),
    older === 'line' && [' ', flag('older')],
  ];
  return section(
    'The etcd that its kubeadm installs for other Kubernetes versions',
    table('Other lines', otherLines, [
      ['Kubernetes', ({ line }) => line],
      ['This kubeadm installs', ({ pin, older }) => pinValue(pin, older === 'map' && 'older')],
      ['That line’s own kubeadm, at the time', ownPin],
      ['Where', ({ pin }) => evidence(pin)],
    ]),
    {
      aside: 'kubeadm goes back only one minor, so older entries are unused',
    },
  );
}
