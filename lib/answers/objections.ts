import type { Assessment } from '@/lib/domain/finding';
import { objectionsTo, type Objections } from '@/lib/rules/gate';
import type { Matrix } from '@/lib/answers/matrix/matrix';
import type { Upgrade } from '@/lib/answers/upgrade/upgrade';

export { objectionsTo, type Objections };

/** Both the move and where it arrives. */
export const objectionsToUpgrade = ({ findings, steps, arrival }: Upgrade): Objections => ({
  findings: [...findings, ...arrival.findings],
  isUnknown: !steps.every(({ complete }) => complete),
});

/** A filter that matches no row passes, but a project with no data at all is unknown. */
export const objectionsToMatrix = ({ lines }: Matrix, shown: readonly Assessment[]): Objections =>
  lines.length === 0 ? { findings: [], isUnknown: true } : objectionsTo(shown);
