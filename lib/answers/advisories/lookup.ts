import { wordsIn } from '@/lib/answers/arguments/words';
import { quoted } from '@/lib/answers/context';
import { recordsNamed, vulnerabilityView } from '@/lib/answers/vulnerability/vulnerability';
import { namesOf, type Advisory } from '@/lib/domain/advisory';
import { unique } from '@/lib/domain/collections';
import { UserError } from '@/lib/domain/errors';
import { paths } from '@/lib/domain/links';
import { nearest } from '@/lib/domain/nearest';
import { vulnerabilityIdsIn } from '@/lib/domain/vulnerability';
import type { FactIndex } from '@/lib/rules/fact-index';
import { advisoriesFor } from '@/lib/rules/reported';

export function advisoriesLike(
  index: Pick<FactIndex, 'advisories'>,
  words: readonly string[],
): Advisory[] {
  const text = words.join('-');
  const mentions = (advisory: Advisory): boolean => {
    const haystack = [...namesOf(advisory), advisory.title.toLowerCase()].join(' ');
    return text.length > 2 && words.every((word) => haystack.includes(word));
  };
  return index.advisories.filter(
    (advisory) => mentions(advisory) || nearest(text, namesOf(advisory)).length > 0,
  );
}

/** Finds an advisory by its id, or by an alias such as a CVE. */
export function advisoryIn(index: FactIndex, text: string): Advisory {
  const words = wordsIn(text);
  const advisory = index.advisories.find((each) => namesOf(each).includes(words.join(' ')));
  if (advisory) return advisory;
  const [record] = recordsNamed(index, text);
  if (record) {
    const path = paths.vulnerability(record.id);
    throw new UserError(
      `${quoted(text)} is no advisory of the catalogue. ${vulnerabilityView(index, record).summary}`,
      'not-found',
      [{ label: `the page ${path}`, path }],
    );
  }
  const suggestions = advisoriesLike(index, words)
    .slice(0, 5)
    .map(({ id }) => ({ label: id, path: paths.advisory(id), replaces: text }));
  throw new UserError(
    `The catalogue has no advisory ${quoted(text)}.`,
    'not-found',
    suggestions.length > 0 ? suggestions : [{ label: 'all advisories', path: '/advisories' }],
  );
}

/** The advisories that a text names by a CVE, GHSA or GO id, also one that only their record has. */
export function advisoriesWithId(index: FactIndex, text: string): Advisory[] {
  const ids = vulnerabilityIdsIn(text).map((id) => id.toLowerCase());
  return unique([
    ...index.advisories.filter(({ aliases }) =>
      aliases.some((alias) => ids.includes(alias.toLowerCase())),
    ),
    ...recordsNamed(index, text).flatMap((record) => advisoriesFor(index, record)),
  ]);
}
