import { z } from 'zod';
import { LIMITS } from '@/lib/domain/limits';
import { DEFAULT_PROJECT } from '@/lib/domain/links';
import { daySchema } from '@/lib/domain/scalars';
import { patternProblem } from '@/lib/projects/formats/pattern';
import { parseYamlPath } from '@/lib/projects/formats/yaml-path';

const VERSION = /^v?\d{1,4}\.\d{1,4}(?:\.\d{1,4}(?:-(?:alpha|beta|rc)\.?\d{1,4})?)?$/;

const withoutV = (version: string): string => version.replace(/^v/, '');

const refPattern = (placeholder: string): z.ZodString =>
  z
    .string()
    .max(LIMITS.refNameLength)
    .regex(
      new RegExp(String.raw`^(?:\w[\w./+-]*)?\{${placeholder}\}[\w.+-]*\*?$`),
      `expected a name with {${placeholder}} in it, and * only at the end`,
    );

const fileSchema = z
  .string()
  .overwrite((path) => path.replace(/^\.\//, ''))
  .regex(
    /^(?!(?:.*\/)?\.{0,2}(?:\/|$))[\w.][\w./+@ -]*$/,
    "expected a path from the repository's root",
  );

function nameProblem(format: string, name: string): string | null {
  if (format === 'regex') return patternProblem(name);
  return format === 'yaml' && !parseYamlPath(name)
    ? 'expected a path such as image.tag, containers.0.image or containers[name=etcd].image'
    : null;
}

export const declaredPinSchema = z
  .strictObject({
    role: z.enum(['server', 'client', 'kubernetes']),
    file: z.union([fileSchema, z.array(fileSchema).min(1).max(10)], {
      error: 'expected a path, or a list of paths',
    }),
    format: z.enum(['go-mod', 'go', 'shell', 'make', 'yaml', 'regex']),
    name: z.string().min(1).max(200),
    label: z.string().min(1).max(60).optional(),
    audience: z.enum(['users', 'ci', 'tests', 'example']).optional(),
    kubernetes: z
      .string()
      .regex(/^v?1\.\d{1,3}$/, 'expected a Kubernetes minor such as 1.34')
      .transform(withoutV)
      .optional(),
    image: z
      .string()
      .regex(
        /^[\w.:-]+(?:\/[\w.-]+)+(?::[\w.-]*\{version\}[\w.-]*)?$/,
        'expected an image repository, with no tag or with one such as :v{version}',
      )
      .optional(),
    since: z
      .string()
      .regex(VERSION, 'expected a version such as 1.6.0')
      .transform(withoutV)
      .optional(),
  })
  .superRefine(({ format, name }, context) => {
    const message = nameProblem(format, name);
    if (message) context.addIssue({ code: 'custom', path: ['name'], message });
  });
export type DeclaredPin = z.infer<typeof declaredPinSchema>;

export const isShipped = ({ role, audience = 'users' }: DeclaredPin): boolean =>
  role === 'server' && audience === 'users';

export const isDay = (text: string): boolean => daySchema.safeParse(text).success;

/** Addresses of the site. Add none, because a config that already uses that id would stop loading. */
// prettier-ignore
const RESERVED_IDS = [
  'advisories', 'api', 'at', 'backports', 'badge', 'check', 'compare', 'etcd',
  'healthz', 'images', 'metrics', 'projects', 'readyz', 'search', 'status', 'upgrade',
];

/** The keys of a declaration, except `like`, which needs the list of built-in projects. */
export const declarationSchema = z.strictObject({
  id: z
    .string()
    .regex(/^[a-z][a-z0-9-]{0,39}$/, 'expected lower-case letters, digits and dashes')
    // Every other project's pages look Kubernetes releases up, so that one cannot be replaced.
    .refine((id) => id !== DEFAULT_PROJECT && !RESERVED_IDS.includes(id), 'this id is taken'),
  name: z.string().min(1).max(60).optional(),
  repository: z
    .string()
    .transform((text) => text.replace(/^https:\/\//, '').replace(/(?:\.git)?\/?$/, ''))
    .pipe(
      z
        .string()
        .regex(
          /^[a-z0-9][a-z0-9.:-]*(?:\/[\w.~-]+)+$/i,
          'expected host/owner/name; for a local path or a private URL, add it to "mirrors"',
        ),
    ),
  inherits: z.literal('kubeadm', { error: 'expected kubeadm' }).optional(),
  etcdAuth: z.stringbool({ error: 'expected true or false' }).optional(),
  since: z
    .string()
    .refine(
      (text) => VERSION.test(text) || isDay(text),
      'expected a version such as 0.20.0, or a day such as 2022-08-01',
    )
    .transform(withoutV)
    .optional(),
  tags: refPattern('version').optional(),
  branches: refPattern('line').optional(),
  defaultBranch: z
    .string()
    .regex(/^\w[\w./-]*$/, 'expected a branch name')
    .optional(),
  pins: z.array(declaredPinSchema).max(50).default([]),
});
export type Declaration = z.infer<typeof declarationSchema>;
