/** A pull request or an issue that a text names. */
export interface Mention {
  /** Its owner and name in lower case, if the text gives them. */
  repository: string | null;
  number: number;
}

const MOST_MENTIONS = 20;

const MENTION =
  /(?:([\w.-]{1,100}\/[\w.-]{1,100})(?:\/(?:pull|issues)\/|#)|\b(etcd|k\/k) ?#|(?<![^\s,("'`])#|\b(?:pr|pull request) ?#?)(\d{1,9})\b/gi;

/** A bare number may be anything in a longer text, such as a port or a process id. */
const NUMBER_ALONE =
  /^\W*(?:(etcd|k8s|kubernetes)\W*)?(?:(?:pr|pull|request|issue)\W*){0,2}(\d{3,9})\W*$/i;

export const ETCD_SLUG = 'etcd-io/etcd';

const SHORT_NAMES = new Map([
  ...['etcd', 'coreos/etcd'].map((name) => [name, ETCD_SLUG] as const),
  ...['k/k', 'k8s', 'kubernetes'].map((name) => [name, 'kubernetes/kubernetes'] as const),
]);

function mention(name: string | undefined, digits: string | undefined): Mention {
  const repository = name?.toLowerCase() ?? null;
  return { repository: SHORT_NAMES.get(repository ?? '') ?? repository, number: Number(digits) };
}

export function mentionsIn(text: string): Mention[] {
  const alone = NUMBER_ALONE.exec(text);
  if (alone) return [mention(alone[1], alone[2])];
  return [...text.matchAll(MENTION)]
    .slice(0, MOST_MENTIONS)
    .map(([, slug, short, digits]) => mention(slug ?? short, digits));
}
