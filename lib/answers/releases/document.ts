import type { ReleaseObject } from '@/lib/answers/shared/release-object';
import { table, type AnswerDocument } from '@/lib/document/blocks';
import { code, verdictBadge, type Inline } from '@/lib/document/inline';
import { codeOrUnknown } from '@/lib/document/values';
import { clientPin, unknownText } from '@/lib/domain/pins';
import { counted } from '@/lib/domain/wording';

function clientCell(release: ReleaseObject): Inline {
  if (release.client) return code(release.client.version);
  const pin = clientPin(release);
  return pin ? unknownText(pin) : 'none';
}

export const releasesDocument = (
  name: string,
  releases: readonly ReleaseObject[],
): AnswerDocument => ({
  title: `${counted(releases.length, 'release')} of ${name}`,
  blocks: table('Releases', releases, [
    ['Release', ({ ref }) => code(ref)],
    ['Date', ({ date }) => date ?? 'unknown'],
    ['Client', clientCell],
    ['Server', ({ server }) => codeOrUnknown(server?.version)],
    ['Verdict', ({ verdict }) => verdictBadge(verdict)],
    ['Origin', ({ origin }) => (origin === 'baseline' ? 'bundled' : 'read')],
  ]),
});
