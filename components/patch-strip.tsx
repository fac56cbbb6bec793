'use client';

import type { KeyboardEvent, ReactNode } from 'react';
import type { Verdict } from '@/lib/domain/finding';
import { VERDICT_LABELS } from '@/lib/domain/wording';

export interface Mark {
  ref: string;
  href: string;
  verdict: Verdict;
}

/** A strip is one stop for the Tab key; the arrow keys move within it. */
function moveFocus(event: KeyboardEvent<HTMLAnchorElement>): void {
  const { previousElementSibling, nextElementSibling } = event.currentTarget;
  const target = { ArrowLeft: previousElementSibling, ArrowRight: nextElementSibling }[event.key];
  if (!(target instanceof HTMLElement)) return;
  event.preventDefault();
  target.focus();
}

export const PatchStrip = ({ marks }: { marks: readonly Mark[] }): ReactNode => (
  <span className="strip">
    {marks.map(({ ref, href, verdict }, at) => (
      <a
        key={ref}
        href={href}
        className={`mark ${verdict}`}
        title={`${ref}: ${VERDICT_LABELS[verdict]}`}
        tabIndex={at === marks.length - 1 ? undefined : -1}
        onKeyDown={moveFocus}
      />
    ))}
  </span>
);
