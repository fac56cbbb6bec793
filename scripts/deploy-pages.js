// Deploys the publish workflow's artifact to GitHub Pages, and waits until the live site shows it.
// actions/deploy-pages gives each deployment the workflow's own commit as its version, and Pages is
// reported to drop a version that it has seen, with success. This runs without any dependency.
import { setTimeout as sleep } from 'node:timers/promises';

const FAILURES = [
  'deployment_failed',
  'deployment_content_failed',
  'deployment_cancelled',
  'deployment_lost',
];

/**
 * @param {string} name
 * @returns {string}
 */
function setting(name) {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set.`);
  return value;
}

/**
 * @param {string} url
 * @param {string | null} token
 * @param {object} [body] what to post
 * @returns {Promise<Record<string, string | undefined>>}
 */
async function ask(url, token, body) {
  const response = await fetch(url, {
    headers: {
      accept: 'application/json',
      ...(token && { authorization: `Bearer ${token}` }),
      ...(body && { 'content-type': 'application/json' }),
    },
    ...(body && { method: 'POST', body: JSON.stringify(body) }),
    signal: AbortSignal.timeout(30_000),
  });
  const text = await response.text();
  if (!response.ok)
    throw new Error(`${url.split('?')[0]} answered ${response.status}: ${text.slice(0, 200)}`);
  /** @type {unknown} */
  const answer = JSON.parse(text);
  return /** @type {Record<string, string | undefined>} */ (answer);
}

/** @type {(error: unknown) => string} */
const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * Looks until nothing is amiss or the time is up. A look that fails is tried again.
 * @param {() => Promise<string | null>} look says what is still amiss
 * @returns {Promise<string | null>} what was amiss at the last look
 */
async function waitFor(look) {
  const waitMs = Number(setting('WAIT_SECONDS')) * 1000;
  const end = Date.now() + waitMs;
  for (;;) {
    const amiss = await look().catch(messageOf);
    if (amiss === null || Date.now() >= end) return amiss;
    await sleep(waitMs / 100);
  }
}

/** @returns {Promise<void>} */
async function deploy() {
  const deployments = `${setting('GITHUB_API_URL')}/repos/${setting('GITHUB_REPOSITORY')}/pages/deployments`;
  const [token, commit] = [setting('GITHUB_TOKEN'), setting('COMMIT')];
  const identity = await ask(
    setting('ACTIONS_ID_TOKEN_REQUEST_URL'),
    setting('ACTIONS_ID_TOKEN_REQUEST_TOKEN'),
  );
  const { id = commit } = await ask(deployments, token, {
    artifact_id: Number(setting('ARTIFACT')),
    // Pages is reported to refuse a version that is no commit of the repository.
    pages_build_version: commit,
    oidc_token: identity.value,
  });

  let status = '';
  const unfinished = await waitFor(async () => {
    status = (await ask(`${deployments}/${id}`, token)).status ?? '';
    return [...FAILURES, 'succeed'].includes(status) ? null : `its status is ${status}`;
  });
  if (unfinished !== null) {
    // It could otherwise stand in the way of the next run's.
    await ask(`${deployments}/${id}/cancel`, token, {}).catch(() => null);
    throw new Error(`The deployment did not finish: ${unfinished}`);
  }
  if (status !== 'succeed') throw new Error(`The deployment ended as ${status}.`);
}

/** @returns {Promise<void>} */
async function confirm() {
  const [url, snapshot, time] = [setting('URL'), setting('SNAPSHOT'), setting('PUBLISHED_AT')];
  // Most publishes make no snapshot, so the time must match too.
  const amiss = await waitFor(async () => {
    const live = await ask(`${url}/_site/state.json?now=${Date.now()}`, null);
    if (live.snapshot === snapshot && live.publishedAt === time) return null;
    return `it has snapshot ${live.snapshot ?? 'none'}, published ${live.publishedAt ?? 'never'}`;
  });
  const wanted = `snapshot ${snapshot}, published ${time}`;
  if (amiss !== null) throw new Error(`${url} does not show ${wanted}: ${amiss}`);
  console.log(`${url} shows ${wanted}`);
}

try {
  await deploy();
  await confirm();
} catch (error) {
  console.log(`::error::${messageOf(error).replace(/\s+/g, ' ')}`);
  process.exitCode = 1;
}
