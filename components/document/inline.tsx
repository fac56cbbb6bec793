import { createElement, Fragment, type ReactNode } from 'react';
import { keptWhole } from '@/components/kept-whole';
import { AdvisoryLink, Link } from '@/components/link';
import { currentRequest } from '@/lib/answers/request-context';
import { isSlot, partsOf } from '@/lib/document/content';
import type { Inline, Span, Style } from '@/lib/document/inline';

/** What a page draws itself, by the name of its place in the document. */
export type Slots = Readonly<Record<string, ReactNode>>;

const CLASSES: Partial<Readonly<Record<Style, string>>> = {
  code: 'mono',
  muted: 'muted',
  detail: 'detail',
  unknown: 'not-known',
  warning: 'warning',
  flag: 'platform lost',
  unbroken: 'whole',
  line: 'own-line',
  remark: 'reason',
  spoken: 'hidden',
};

/** A word of this length, such as an image or a path, may break anywhere so that it fits a phone. */
const LONG_WORD = /\S{25}/;

/** The parts are in a fixed order, so they go in as children that need no keys. */
export const together = (nodes: readonly ReactNode[]): ReactNode =>
  nodes.length > 1 ? createElement(Fragment, null, ...nodes) : nodes[0];

const pageParts = (inline: Inline): ReturnType<typeof partsOf<string | Span>> =>
  partsOf<string | Span>(inline, 'page');

/** What fills a slot is not known here, so it may be long. */
export const hasLongWord = (inline: Inline): boolean =>
  pageParts(inline).some((part) =>
    typeof part === 'string' ? LONG_WORD.test(part) : isSlot(part),
  );

/** Every prop travels to the browser with the page, even one that is undefined. */
export function classProp(...names: (string | false | undefined)[]): { className?: string } {
  const className = names.filter(Boolean).join(' ');
  return className ? { className } : {};
}

function printSpan(span: Span, slots: Slots): ReactNode {
  const { text, style, tone, hint, path, advisory, anchor, href } = span;
  const props = {
    ...classProp(
      tone && `verdict ${tone}`,
      style && CLASSES[style],
      hasLongWord(text) && 'breakable',
    ),
    ...(hint && { title: hint }),
    children: printInline(text, slots),
  };
  if (path) return <Link to={path} {...props} />;
  if (anchor) return <a href={`#${anchor}`} {...props} />;
  if (href) return <a href={href} rel="noreferrer" {...props} />;
  if (advisory && currentRequest().context.index.advisory(advisory))
    return <AdvisoryLink id={advisory} {...props} />;
  return createElement(style === 'code' || style === 'strong' ? style : 'span', props);
}

/** Undefined if the page has nothing of it. */
export const printInline = (inline: Inline, slots: Slots): ReactNode =>
  together(
    pageParts(inline).map((part) => {
      if (typeof part === 'string') return keptWhole(part);
      return isSlot(part) ? slots[part.slot] : printSpan(part, slots);
    }),
  );
