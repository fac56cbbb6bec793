import type { PlanStep } from './plan';
import { code, link, type Permalinker, type Phrase, type ReportRow } from '@/lib/document/report';

/** Text in which backticks mark what is typed. */
export const withCode = (text: string): Phrase =>
  text.split('`').map((part, at) => (at % 2 === 1 ? code(part) : part));

/** A plan as the items of a checklist. Each links to the question from there on. */
export const planRows = (plan: readonly PlanStep[], permalink: Permalinker): ReportRow[] =>
  plan.map(({ title, details, path }, at) => ({
    id: `step ${at}`,
    cells: [
      [path ? link(title, permalink(path)) : title],
      ...(details.length > 0 ? [withCode(details.join(' '))] : []),
    ],
  }));
