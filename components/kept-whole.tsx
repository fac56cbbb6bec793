import { createElement, Fragment, type ReactNode } from 'react';

/** Such as `3.6.5-0`, `3.5.0–3.5.12`, `CVE-2026-73500` or `8 Jan 2027`, but not inside an image's name. */
const VERSION_OR_DAY =
  /(?<![^\s(])(v?\d+(?:\.\d+){1,2}[-–+][\w.+–-]{0,20}\w|(?:CVE|GO)-\d+-\d+|\d\d? [A-Z][a-z]{2} \d{4})/;

/** A browser may break a line at any dash or space, so each version and day in the text is kept whole. */
export function keptWhole(text: string): ReactNode {
  const parts = text.split(VERSION_OR_DAY);
  if (parts.length === 1) return text;
  const whole = (part: string, at: number): ReactNode =>
    at % 2 === 1 ? <span className="whole">{part}</span> : part;
  return createElement(Fragment, null, ...parts.map(whole).filter(Boolean));
}
