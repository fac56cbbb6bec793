import { unique } from '@/lib/domain/collections';
import type { Finding } from '@/lib/domain/finding';
import type { Image } from '@/lib/domain/image';
import { BASIS_LABELS, hasShell, platformsOf, shellBasis } from '@/lib/domain/images';
import { lackedByRecipe } from '@/lib/domain/own-images';
import { platformFamily, platformsMissingFrom } from '@/lib/domain/platform';
import { listed } from '@/lib/domain/wording';
import { finding } from '@/lib/rules/check';

const caveat = ({ reference, basis }: Image): string =>
  basis && basis !== 'manifest'
    ? ` The list for ${reference} comes from ${BASIS_LABELS[basis]}.`
    : '';

function platformsLost(before: Image, after: Image): Finding[] {
  const [had, has] = [platformsOf(before), platformsOf(after)];
  if (!had || after.state === 'missing') return [];
  const lost = platformsMissingFrom(has ?? [], has ? had : lackedByRecipe(after.reference, had));
  if (lost.length === 0) return [];
  const basis = has
    ? caveat(after)
    : ` ${after.reference} was not read; that comes from its build recipe.`;
  return [
    finding({
      id: 'platform-lost',
      level: 'caution',
      about: 'image',
      label: `lost ${listed(unique(lost.map(platformFamily)))}`,
      message: `${after.reference} lacks ${listed(lost)}, which ${before.reference} had.${caveat(before)}${basis}`,
      subjects: lost,
    }),
  ];
}

function shellLost(before: Image, after: Image): Finding[] {
  if (hasShell(before) !== true || hasShell(after) !== false) return [];
  const unopened = [before, after].filter(shellBasis).map(({ reference }) => reference);
  const basis =
    unopened.length > 0 ? ` For ${listed(unopened)}, that comes from the build recipe.` : '';
  return [
    finding({
      id: 'shell-lost',
      level: 'caution',
      about: 'image',
      label: 'lost /bin/sh',
      message: `${after.reference} has no shell (/bin/sh), which ${before.reference} had.${basis}`,
      subjects: [after.reference],
    }),
  ];
}

/** What the earlier image had and the later one lacks. What is not known of an image is not lost. */
export const imageLosses = (before: Image | undefined, after: Image | undefined): Finding[] =>
  before && after ? [...platformsLost(before, after), ...shellLost(before, after)] : [];
