import type { Advisory } from '@/lib/domain/advisory';
import { unique } from '@/lib/domain/collections';
import { etcdIssuesIn, etcdPullsIn } from '@/lib/domain/etcd-reference';
import { vulnerabilityIdsIn } from '@/lib/domain/vulnerability';
import type { FactIndex } from '@/lib/rules/fact-index';
import { recordsNamed } from '@/lib/answers/vulnerability/vulnerability';
import { advisoriesWithId } from '@/lib/answers/advisories/lookup';
import { ETCD_SLUG, mentionsIn } from './mentions';

type Catalogued = Pick<FactIndex, 'advisories'>;

/** People quote part of a message. Fewer words than this would match by chance. */
const FEWEST_WORDS = 3;

/** A shorter part, such as "no space left on device", is printed by many faults. */
const TELLING_LENGTH = 25;

/** Logs wrap, quote and escape a message, so only its words are compared. */
const wordsOf = (text: string): string =>
  (
    text
      .toLowerCase()
      .replace(/\\+[nt]/g, ' ')
      .match(/[a-z\d]+/g) ?? []
  )
    // A message is often retyped, and then gains or loses a plural.
    .map((word) => ` ${word.replace(/s$/, '')}`)
    .join('');

const partsOf = (symptom: string): string[] => symptom.split('…').map(wordsOf);

function holdsAll(pasted: string, parts: readonly string[]): boolean {
  let from = 0;
  return parts.every((part) => {
    const at = `${pasted} `.indexOf(`${part} `, from);
    from = at + part.length;
    return at !== -1;
  });
}

const isQuoteOf = (pasted: string, parts: readonly string[]): boolean =>
  pasted.split(' ').length > FEWEST_WORDS && parts.some((part) => part.includes(pasted));

const advisoriesWhere = (index: Catalogued, matches: (parts: string[]) => boolean): Advisory[] =>
  index.advisories.filter(({ symptoms }) => symptoms.map(partsOf).some(matches));

/** The advisories whose fault prints what a text shows: a whole symptom, or most of one. */
export function advisoriesWithSymptom(index: Catalogued, text: string): Advisory[] {
  const pasted = wordsOf(text);
  const isTelling = (parts: string[]): boolean =>
    pasted.length >= Math.max(TELLING_LENGTH, parts.join('').length / 2);
  return advisoriesWhere(
    index,
    (parts) => holdsAll(pasted, parts) || (isTelling(parts) && isQuoteOf(pasted, parts)),
  );
}

/** The advisories with a symptom that a text is any part of. That is too little to name the fault. */
export function advisoriesQuoted(index: Catalogued, text: string): Advisory[] {
  const pasted = wordsOf(text);
  return advisoriesWhere(index, (parts) => isQuoteOf(pasted, parts));
}

/** A name from etcd's or Kubernetes' code, such as `RequestWatchProgress`. */
const IDENTIFIER = /\b[A-Za-z]*[a-z]{2}[A-Z][a-z]{2}[A-Za-z]*\b/g;

/** The names from code that are among some words, each with an advisory that has it. */
export const identifiersIn = (
  index: Catalogued,
  words: readonly string[],
): { identifier: string; advisory: Advisory }[] =>
  index.advisories.flatMap((advisory) => {
    const { title, summary, symptoms, effects } = advisory;
    const text = [title, summary, ...symptoms, ...effects.map(({ effect }) => effect)].join(' ');
    return unique(text.match(IDENTIFIER) ?? [])
      .filter((identifier) => words.includes(identifier.toLowerCase()))
      .map((identifier) => ({ identifier, advisory }));
  });

const numbersLinked = (text: string): number[] => [...etcdPullsIn(text), ...etcdIssuesIn(text)];

/** The advisories that cite a pull request or issue of etcd, named by its link or its number. */
export function advisoriesCiting(index: FactIndex, text: string): Advisory[] {
  const numbers = mentionsIn(text)
    .filter(({ repository }) => repository === null || repository === ETCD_SLUG)
    .map(({ number }) => number);
  if (numbers.length === 0) return [];
  return index.advisories.filter(({ references }) =>
    numbersLinked(references.join(' ')).some((number) => numbers.includes(number)),
  );
}

/** The CVE, GHSA and GO ids in a text that no advisory and no record has. */
export const unknownIdsIn = (index: FactIndex, text: string): string[] =>
  vulnerabilityIdsIn(text).filter(
    (id) => advisoriesWithId(index, id).length + recordsNamed(index, id).length === 0,
  );
