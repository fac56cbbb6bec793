import type { PropsWithChildren, ReactNode } from 'react';
import { Outside } from '@/components/link';
import { Unknown } from '@/components/verdict';
import type { Image } from '@/lib/domain/image';
import { hasShell, shellBasis } from '@/lib/domain/images';
import { missingText } from '@/lib/domain/wording';
import { shellText } from '@/lib/answers/shared/phrases';

/** Evidence for a bundled fact is an address or only a name. */
export const Source = ({
  source,
  children = source,
}: PropsWithChildren<{ source: string }>): ReactNode => (
  <Outside href={source.startsWith('https://') ? source : null}>{children}</Outside>
);

/** Whether an image has a shell, and how that is known if its layers were not inspected. */
export function ShellFact({
  image,
  origin,
}: {
  image: Image | undefined;
  origin: Image['origin'];
}): ReactNode {
  const [shell, basis] = [hasShell(image), shellBasis(image)];
  if (shell === null) return <Unknown>{missingText(origin, 'not inspected')}</Unknown>;
  return (
    <>
      {shellText(shell)}{' '}
      {basis && (
        <span className="detail">
          <Source source={image?.recipeShell?.source ?? ''}>{basis}</Source>
        </span>
      )}
    </>
  );
}
