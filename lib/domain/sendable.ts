// What a text field may put into an address. It is the `pattern` of every such field, so the browser
// itself refuses anything else, whether or not any script has loaded. A browser compiles it with the
// `v` flag and anchors it. It turns a pasted line break into a space, so no form may take free words.

const oneOf = (...forms: string[]): string => `(?:${forms.join('|')})`;
const { raw } = String;

const NAME = raw`[A-Za-z][A-Za-z\d]{0,23}`;

/** It has at most three numbers, so an IP address is none. */
const VERSION = raw`[A-Za-z]?\d{1,4}\.\d{1,4}(?:\.(?:\d{1,4}|[xX*]))?(?:[\-+_][\w.+\-]{1,60})?`;

/** Such as `v1.34.2`, `origin/release-1.34` or `talos:v1.11.0`. */
const REF = raw`(?:${NAME}[\-\/:_]){0,4}${oneOf(VERSION, 'main', 'master')}`;

/** A slip such as `3,5,21`, which gets suggestions. */
const MISTYPED = raw`[vV]?\d[.,][\w.,]{1,8}`;

const VULNERABILITY = raw`(?:CVE|cve|GO|go)-\d{4}-\d{4,7}|(?:GHSA|ghsa)(?:-\w{4}){3}`;
const LISTED = oneOf(REF, VULNERABILITY);

const DIGEST = raw`sha256:[\da-f]{64}`;
const PATH = raw`[\w.\-]{1,100}`;

/** A public registry, or an account on Docker Hub. Any other host may be private. */
const REGISTRY = raw`(?:registry\.k8s\.io|(?:k8s\.)?gcr\.io|(?:quay|docker|ghcr)\.io|public\.ecr\.aws|localhost:\d{1,5}|[\w\-]{1,100})`;
const IMAGE = raw`${REGISTRY}(?:\/${PATH}){1,6}${oneOf(`:${PATH}(?:@${DIGEST})?`, `@${DIGEST}`)}`;

const PULL = raw`(?:${PATH}\/${PATH}#|etcd#|(?:PR|pr) ?#?|#)\d{1,9}`;

/** A word or an id, such as `k3s` or `upgrade-3-6-v2-data`. A key mixes letters and digits more. */
const SYLLABLE = raw`(?:[A-Za-z]{1,24}(?:\d{1,2}[a-z]?)?|\d{1,9})`;
const WORD = `${SYLLABLE}(?:-${SYLLABLE}){0,9}`;

const SHORT_COMMIT = raw`[\da-f]{12}`;

const AROUND = '[\\s"\'`“”‘’]*';

export const SENDABLE =
  AROUND +
  oneOf(
    raw`(?:${NAME} )?${LISTED}(?:[ ,]+${LISTED})*`,
    ...[MISTYPED, IMAGE, DIGEST, PULL, WORD, SHORT_COMMIT],
  ) +
  AROUND;
