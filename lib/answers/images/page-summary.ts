import { imageIn } from '@/lib/answers/arguments/image';
import type { Summarize } from '@/lib/answers/page-summary';
import { paths } from '@/lib/domain/links';

export const summarizeImage: Summarize = ({ index }, { reference: name = '' }) => {
  const { reference } = imageIn(index, name);
  return {
    title: reference,
    description: 'Its digest, platforms and contents, and who pins it.',
    verdict: null,
    path: paths.image(reference),
  };
};
