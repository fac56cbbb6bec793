import { distance } from 'fastest-levenshtein';

/** The candidates within a few typing mistakes of `text`, nearest first. */
export function nearest(text: string, candidates: readonly string[], maxMistakes = 2): string[] {
  const wanted = text.toLowerCase().slice(0, 200);
  return candidates
    .map((candidate) => ({ candidate, mistakes: distance(wanted, candidate.toLowerCase()) }))
    .filter(({ mistakes }) => mistakes <= maxMistakes)
    .sort((a, b) => a.mistakes - b.mistakes)
    .map(({ candidate }) => candidate);
}

export function didYouMean(text: string, candidates: readonly string[]): string {
  const [best] = nearest(text, candidates);
  return best === undefined ? '' : ` Did you mean "${best}"?`;
}
