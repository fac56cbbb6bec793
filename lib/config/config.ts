import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { CronPattern } from 'croner';
import { z } from 'zod';
import { groupBy } from '@/lib/domain/collections';
import { orNull, UserError } from '@/lib/domain/errors';
import { imageHost, parseImageReference } from '@/lib/domain/image-reference';
import { didYouMean } from '@/lib/domain/nearest';
import { isOnGitHub, PULL_SOURCES } from '@/lib/domain/pull';
import { ETCD_REPOSITORY, type Credentials } from '@/lib/domain/source';
import { VULNDB_REPOSITORY } from '@/lib/domain/vulnerability';
import { listed } from '@/lib/domain/wording';
import { sourcesOf, type ProjectDefinition } from '@/lib/projects/extract/definition';
import { BUILT_IN_PROJECTS, DEFAULT_PROJECTS, OPT_IN_PROJECTS } from '@/lib/projects/built-in';
import {
  declaredProjectSchema,
  defineProject,
  type DeclaredProject,
} from '@/lib/projects/declared';
import { PACKAGE_ROOT } from './package-root';
import { parseYamlFile, readSettingsText, yamlBoolean, yamlCount } from './yaml-file';

export type Environment = Readonly<Record<string, string | undefined>>;

/** The validated config file. It is plain data, so that it can be sent to another process. */
export interface Config {
  schedule: string;
  projects: (string | DeclaredProject)[];
  baseline: boolean;
  images: string[];
  /** Maps a source's name to the absolute path or URL that it is read from. */
  mirrors: Record<string, string>;
  /** Maps the host that is contacted, which may be a mirror, to its credentials. */
  credentials: Record<string, Credentials>;
  advisories: string;
  pullRequests: boolean;
  vulnerabilities: boolean;
  inspectLayers: 'supported' | 'all' | 'none';
  layerBudgetMB: number;
  timeoutSeconds: number;
  offline: boolean;
  /** What is odd in the file, but no reason to refuse it. */
  warnings: string[];
}

/** What the file says. The rest of a `Config` depends on the environment too. */
type ConfigFile = Omit<Config, 'offline' | Switch> & { [Name in Switch]?: boolean | undefined };
type Switch = 'pullRequests' | 'vulnerabilities';

export const BUNDLED_ADVISORIES = resolve(PACKAGE_ROOT, 'data', 'advisories');

const BUILT_IN_IDS = BUILT_IN_PROJECTS.map(({ id }) => id);
const BUILT_IN_SOURCES = [
  ETCD_REPOSITORY,
  VULNDB_REPOSITORY,
  'registry.k8s.io',
  ...BUILT_IN_PROJECTS.flatMap(sourcesOf),
];

const isCron = (pattern: string): boolean => orNull(() => new CronPattern(pattern)) !== null;

const idOf = (project: string | DeclaredProject): string =>
  typeof project === 'string' ? project : project.id;

const projectIdSchema = z.string().refine((id) => BUILT_IN_IDS.includes(id), {
  error: ({ input }) =>
    `"${String(input)}" is not a built-in project.${didYouMean(String(input), BUILT_IN_IDS) || ` They are ${BUILT_IN_IDS.join(', ')}.`}`,
});

const sourceId = (key: string): string =>
  key.replace(/^https:\/\//, '').replace(/(?:\.git)?\/?$/, '');

/** YAML refuses a key that is repeated, but not one that is spelled in two ways. */
const respelledMirrors = (keys: readonly string[]): string[] =>
  [...groupBy(keys, sourceId).values()]
    .map((spellings) => spellings.map((key) => `"${key}"`))
    .filter((spellings) => spellings.length > 1)
    .map((same) => `${listed(same)} in mirrors name one source, so only the last is used.`);

function mirrorTarget(text: string, folder: string): string | null {
  const scp = /^([\w.-]+@[\w.-]+):(?!\/\/)(.+)$/.exec(text);
  const address = scp ? `ssh://${scp[1] ?? ''}/${scp[2] ?? ''}` : text;
  if (!address.includes('://')) {
    return /^[\w.-]+:\d+(?:\/|$)/.test(address)
      ? null
      : resolve(folder, address.replace(/^~(?=\/)/, homedir()));
  }
  const url = URL.parse(address);
  if (url?.protocol === 'file:')
    return url.host || /%2f/i.test(url.pathname) ? null : fileURLToPath(url);
  const isUsable =
    url && /^(?:https?|ssh|git):$/.test(url.protocol) && !url.search && /^[\w[]/.test(url.hostname);
  return isUsable ? url.href : null;
}

/** With no environment, credentials are checked for their form alone, and hold no secret. */
function schemaFor(folder: string, env: Environment | null): z.ZodType<ConfigFile> {
  const mirror = z.string().transform((text, context) => {
    const target = mirrorTarget(text, folder);
    // The value stays out of the message: it may hold a password.
    if (target === null)
      context.addIssue('expected a local path, or an http, https or ssh URL with no query');
    return target ?? '';
  });
  const credentials = z
    .strictObject({
      username: z.string().optional(),
      tokenEnv: z
        .string()
        .refine((name) => env === null || env[name], 'no environment variable of that name is set'),
    })
    .transform(({ username, tokenEnv }) => ({
      username: username ?? null,
      secret: env?.[tokenEnv]?.trim() ?? '',
    }));

  return z
    .strictObject({
      schedule: z
        .string()
        .refine(isCron, 'expected a cron pattern such as "*/15 * * * *"')
        .default('*/15 * * * *'),
      projects: z
        .array(z.union([projectIdSchema, declaredProjectSchema]))
        .min(1, 'list at least one project')
        .refine(
          (projects) => new Set(projects.map(idOf)).size === projects.length,
          'a project is listed twice',
        )
        .default(DEFAULT_PROJECTS.map(({ id }) => id)),
      baseline: yamlBoolean.default(true),
      images: z
        .array(
          z
            .string()
            .refine(
              (text) => text.includes('/') && parseImageReference(text),
              'expected an image repository or reference',
            ),
        )
        .default(['gcr.io/etcd-development/etcd']),
      mirrors: z.record(z.string(), mirror).default({}),
      credentials: z.record(z.string(), credentials).default({}),
      advisories: z
        .string()
        .transform((path) => resolve(folder, path))
        .default(BUNDLED_ADVISORIES),
      pullRequests: yamlBoolean.optional(),
      vulnerabilities: yamlBoolean.optional(),
      inspectLayers: z.enum(['supported', 'all', 'none']).default('supported'),
      layerBudgetMB: yamlCount.default(500),
      timeoutSeconds: yamlCount.pipe(z.number().min(1).max(3600)).default(30),
    })
    .transform((config, context) => {
      const known = [
        ...BUILT_IN_SOURCES,
        ...config.projects.flatMap((each) => (typeof each === 'string' ? [] : each.repository)),
      ];
      // A misspelt source would be read from the real host without a word.
      for (const key of Object.keys(config.mirrors).filter(
        (each) => !known.includes(sourceId(each)),
      )) {
        const host = imageHost(`${sourceId(key)}/etcd`);
        const isRetired = !key.includes('/') && key.includes('.') && host !== key.toLowerCase();
        const hint = isRetired
          ? ` Its images are read from ${host}.`
          : didYouMean(sourceId(key), known);
        if (hint)
          context.addIssue({
            code: 'custom',
            path: ['mirrors', key],
            message: `nothing reads this source.${hint}`,
          });
      }
      const mirrors = Object.entries(config.mirrors).map(
        ([key, target]) => [sourceId(key), target] as const,
      );
      const warnings = respelledMirrors(Object.keys(config.mirrors));
      return { ...config, mirrors: Object.fromEntries(mirrors), warnings };
    });
}

function isOffline(env: Environment): boolean {
  const value = env.ETCD_SKEW_OFFLINE?.trim() ?? '';
  const offline = value === '' ? false : yamlBoolean.safeParse(value).data;
  if (offline === undefined)
    throw new UserError(`ETCD_SKEW_OFFLINE must be 1 or 0, not "${value}"`);
  return offline;
}

/**
 * A site that mirrors GitHub's git may have no way to its API, and the mirrors may lack pull requests.
 * Its runs must not begin to fail, so it reads them only once its config names one of their sources.
 */
function mayReachPulls({ mirrors, credentials }: Pick<Config, 'mirrors' | 'credentials'>): boolean {
  const named = Object.keys({ ...mirrors, ...credentials });
  return PULL_SOURCES.some((id) => named.includes(id)) || !Object.keys(mirrors).some(isOnGitHub);
}

/** A site that mirrors even etcd may have no way to GitHub at all. */
const mayReachVulndb = ({ mirrors }: Pick<Config, 'mirrors'>): boolean =>
  VULNDB_REPOSITORY in mirrors || !(ETCD_REPOSITORY in mirrors);

/** The config's path, and whether the user named it, in which case it must exist. */
export function configPath(env: Environment): { path: string; isNamed: boolean } {
  const named = env.ETCD_SKEW_CONFIG?.trim() ?? '';
  return { path: named || 'etcd-skew.yaml', isNamed: named !== '' };
}

export function loadConfig(env: Environment): Config {
  const { path, isNamed } = configPath(env);
  return parseConfig(env, isNamed || existsSync(path) ? readSettingsText(path) : '');
}

const parseFile = (path: string, text: string, env: Environment | null, name = path): ConfigFile =>
  parseYamlFile(name, text, schemaFor(dirname(resolve(path)), env));

/** What a config that is not trusted says. It gets no variable of the environment. */
export const parseUntrustedConfig = (
  path: string,
  text: string,
): Pick<Config, 'projects' | 'advisories'> => parseFile(path, text, null);

/** The config, if its file held this text. Mistakes are reported under `name`. */
export function parseConfig(env: Environment, text: string, name?: string): Config {
  const config = parseFile(configPath(env).path, text, env, name);
  const offline = isOffline(env);
  // Offline, a source with no mirror is skipped, and so cannot fail.
  const pullRequests = config.pullRequests ?? (offline || mayReachPulls(config));
  const vulnerabilities = config.vulnerabilities ?? (offline || mayReachVulndb(config));
  return { ...config, pullRequests, vulnerabilities, offline };
}

export const enabledProjectIds = (config: Config): string[] => config.projects.map(idOf);

/**
 * The built-in projects, enabled or not, and then the user's own. A user's project replaces a
 * built-in one with the same id, so that a new built-in project never breaks a config.
 */
export function knownProjects({ projects }: Pick<Config, 'projects'>): ProjectDefinition[] {
  const own = projects.flatMap((each) => (typeof each === 'string' ? [] : defineProject(each)));
  return [...BUILT_IN_PROJECTS.filter(({ id }) => !own.some((each) => each.id === id)), ...own];
}

/** The projects whose facts are stored. An opt-in project is one of them only if it is listed. */
export const allProjects = (config: Pick<Config, 'projects'>): ProjectDefinition[] =>
  knownProjects(config).filter(
    (project) => !OPT_IN_PROJECTS.includes(project) || config.projects.includes(project.id),
  );

export function projectNamed(config: Config, id: string): ProjectDefinition {
  const projects = knownProjects(config);
  const project = projects.find((each) => each.id === id.toLowerCase());
  if (project) return project;
  const ids = projects.map((each) => each.id);
  throw new UserError(
    `There is no project "${id}".${didYouMean(id, ids) || ` The projects are ${ids.join(', ')}.`}`,
  );
}
