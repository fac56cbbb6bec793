import { versionText } from '@/lib/answers/shared/cells';
import { imageName, lostPlatforms, shellFact } from '@/lib/answers/shared/image-words';
import { minorsText, noPlatformsText, type ShippedServer } from '@/lib/answers/shared/servers';
import { section, table, type Blocks } from '@/lib/document/blocks';
import { inShort, onPage } from '@/lib/document/content';
import {
  codeList,
  detail,
  remark,
  stacked,
  unbroken,
  unknown,
  type Inline,
  type Span,
} from '@/lib/document/inline';
import { etcdLink } from '@/lib/document/values';
import { BASIS_LABELS } from '@/lib/domain/images';
import { unknownText } from '@/lib/domain/pins';
import type { Pin } from '@/lib/domain/release';
import { FactIndex } from '@/lib/rules/fact-index';

export const pinnedVersion = (pin: Pin): Span =>
  pin.version ? etcdLink(pin.version, versionText(pin)) : unknown(unknownText(pin));

export const imageOf = (index: FactIndex, { pin }: ShippedServer): Inline =>
  pin.image && imageName(index, pin.image);

export function platformsOfServer({ platforms, origin }: ShippedServer): Inline {
  const { state, present, lost, basis } = platforms;
  if (state !== 'read') return unknown(noPlatformsText(state, origin));
  return [
    stacked([codeList(present), lostPlatforms(lost)]),
    basis &&
      basis !== 'manifest' &&
      remark(`from ${BASIS_LABELS[basis]}`, onPage(', not from its manifest')),
  ];
}

export const shellOfServer = ({ pin, image, origin }: ShippedServer): Inline =>
  pin.image && shellFact(image, origin);

/** Only a release that has several servers has this. */
export function serversSection(
  index: FactIndex,
  title: string,
  servers: readonly ShippedServer[],
): Blocks {
  const purpose = (server: ShippedServer): Inline => [
    unbroken(
      server.kubernetes.length > 0
        ? `Kubernetes ${minorsText(server.kubernetes)}`
        : server.pin.site,
    ),
    server === servers[0] && [onPage(' ', detail('default')), inShort(' (default)')],
  ];
  return (
    servers.length > 1 &&
    section(
      title,
      table('Servers', servers, [
        ['For', purpose],
        ['Server', ({ pin }) => pinnedVersion(pin)],
        ['Image', (server) => imageOf(index, server)],
        ['Platforms', platformsOfServer],
        ['Shell', shellOfServer, 'page'],
      ]),
    )
  );
}
