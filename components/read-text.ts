import { openAnswer } from '@/components/check/open-answer';
import { fetchJson } from '@/components/shell/fetch-json';
import { UserError } from '@/lib/domain/errors';
import { LIMITS } from '@/lib/domain/limits';
import { SENDABLE } from '@/lib/domain/sendable';
import { isOutput } from '@/lib/answers/scan/inputs';
import { faultTerms, fieldTerms, searchTerms, type Vocabulary } from '@/lib/answers/search/terms';
import { isAboutOneThing, toolOutputIn } from '@/lib/answers/arguments/tool-output';

export interface TextReading {
  newestEtcd: string;
  /** Where a tool's output is answered, if this field leads there. */
  checkHref?: string | undefined;
  /** For search: the API routes that have the words which it knows. */
  vocabulary?: Record<keyof Vocabulary, string>;
}

/** Room for `etcd --version` or a scanner's row. */
const SHORT_OUTPUT = 300;

/** Whether a text is output that says more than its terms would. Throws if long output is damaged. */
const needsCheck = (text: string): boolean =>
  text.length > SHORT_OUTPUT
    ? isOutput(text)
    : toolOutputIn(text) !== null && !isAboutOneThing(text);

async function load({
  advisories,
  projects,
}: Record<keyof Vocabulary, string>): Promise<Vocabulary> {
  const [first, second] = await Promise.all([
    fetchJson<Pick<Vocabulary, 'advisories'>>(advisories),
    fetchJson<Pick<Vocabulary, 'projects'>>(projects),
  ]);
  return { ...first, ...second };
}

/** What a field may send in place of a text. Null if the text was output, whose answer is opening. */
export async function readText(text: string, reading: TextReading): Promise<string | null> {
  const { newestEtcd, checkHref } = reading;
  const isLarge = text.length > LIMITS.objectBytes;
  const vocabulary = reading.vocabulary && !isLarge ? await load(reading.vocabulary) : undefined;
  // A log may also show a fault's symptom, which must not be passed over.
  const showsFault = vocabulary && faultTerms(text, vocabulary).length > 0;
  if (checkHref && !showsFault && needsCheck(text)) {
    await openAnswer(checkHref, text);
    return null;
  }

  const tooMuch = new UserError('This is too much text for this field, so it was not sent.');
  if (isLarge) throw tooMuch;
  const terms = vocabulary
    ? searchTerms(text, newestEtcd, vocabulary).join(' ')
    : fieldTerms(text, newestEtcd).join(', ');
  if (terms.length > LIMITS.searchLength) throw tooMuch;
  if (terms === '')
    throw new UserError(
      `No version, id or known ${vocabulary ? 'error message' : 'output'} is in this text, so it was not sent.`,
    );
  if (!vocabulary && !new RegExp(`^(?:${SENDABLE})$`).test(terms))
    throw new UserError('This text names more than one thing, so it was not sent.');
  return terms;
}
