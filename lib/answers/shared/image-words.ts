import {
  code,
  codeList,
  detail,
  flag,
  outside,
  stacked,
  unknown,
  type Inline,
  type Span,
} from '@/lib/document/inline';
import { imageLink } from '@/lib/document/values';
import type { Image } from '@/lib/domain/image';
import { hasShell, shellBasis } from '@/lib/domain/images';
import { missingText } from '@/lib/domain/wording';
import { FactIndex } from '@/lib/rules/fact-index';

export const shellText = (shell: boolean | null | undefined): string =>
  typeof shell === 'boolean' ? (shell ? 'has /bin/sh' : 'no /bin/sh') : 'not inspected';

/** Evidence for a bundled fact is an address or only a name. */
export const sourceLink = (text: string, source: string): Span =>
  outside(text, source.startsWith('https://') ? source : null);

/** Whether an image has a shell, and how that is known if its layers were not inspected. */
export function shellFact(image: Image | undefined, origin: Image['origin']): Inline {
  const [shell, basis] = [hasShell(image), shellBasis(image)];
  if (shell === null) return unknown(missingText(origin, 'not inspected'));
  const source = image?.recipeShell?.source ?? '';
  return [shellText(shell), basis && [' ', detail(sourceLink(basis, source))]];
}

/** Only an image that is in the data has a page to link to. */
export function imageName(index: FactIndex, reference: string): Span {
  const image = index.image(reference);
  return image ? imageLink(image.reference, reference) : code(reference);
}

export const lostPlatforms = (lost: readonly string[]): Inline =>
  lost.length > 0 && [flag('lost'), ' ', codeList(lost)];

export function platformChangeWords({
  lost,
  gained,
}: Record<'lost' | 'gained', readonly string[] | null>): Inline {
  if (lost === null || gained === null) return unknown('not read');
  if (lost.length + gained.length === 0) return 'no change';
  return stacked([lostPlatforms(lost), gained.length > 0 && ['gained ', codeList(gained)]]);
}
