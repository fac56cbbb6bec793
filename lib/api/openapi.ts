import {
  OpenApiGeneratorV31,
  zodToOpenAPIRegistry,
  type RouteConfig,
} from '@asteasolutions/zod-to-openapi';
import { z } from 'zod';
import type { ErrorFields } from '@/lib/domain/errors';
import { findingSchema } from '@/lib/domain/finding';
import { listed } from '@/lib/domain/wording';
import { cellsSchema } from '@/lib/answers/shared/cells';
import { releaseObjectSchema } from '@/lib/answers/shared/release-object';
import { MEDIA_TYPES, type Endpoint, type Format, API_ROOT } from '@/lib/answers/endpoint';
import { ENDPOINTS } from '@/lib/routes/table';
import { OTHER_ROUTES } from './other-routes';

export type JsonSchema = z.core.JSONSchema.JSONSchema;

export interface Operation {
  operationId: string;
  summary: string;
  parameters?: { name: string; required: boolean; schema: JsonSchema }[];
  responses: Record<string, { content?: Record<string, { schema: JsonSchema }> }>;
}

/** The parts of the document that the reference page reads. */
interface OpenApi {
  info: { description: string };
  paths: Record<string, { get: Operation }>;
  components: { schemas: Record<string, JsonSchema> };
}

const errorBodySchema = z.object({
  error: z.object({
    code: z.string().describe('Such as `bad-request`, `not-found` or `unavailable`'),
    message: z.string(),
    suggestions: z.array(z.object({ label: z.string(), path: z.string().nullable() })).optional(),
  }),
}) satisfies z.ZodType<{ error: ErrorFields }>;

/** The document describes these once, and refers to them by name. */
export const SHARED_SCHEMAS = {
  Release: releaseObjectSchema,
  Finding: findingSchema,
  Cells: cellsSchema,
  Error: errorBodySchema,
};

/** The library's `.openapi(name)` names a copy, which the schemas that hold this one would not use. */
function named(refId: string, schema: z.ZodType): z.ZodType {
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- its own note says it is only a caution
  zodToOpenAPIRegistry.add(schema, { _internal: { refId } });
  return schema;
}

/** Every route that answers from the data takes these. */
export const MOMENT = {
  at: z.string().optional().describe("A snapshot's id. The answer then never changes"),
  on: z
    .string()
    .optional()
    .describe(
      'With `at`: the day on which support dates are read, by default that of the snapshot',
    ),
  failing: z
    .string()
    .optional()
    .describe(
      'With `at`: the sources to treat as failing, in the codes that a copied link has, or `none`. By default, those of the snapshot',
    ),
  read: z
    .string()
    .optional()
    .describe(
      "With `at`: the day on which etcd's releases were last read. Without it, the answer is never stale",
    ),
};

const FORMAT_MEANINGS: Readonly<Record<Format, string>> = {
  json: '`json` is the default',
  markdown: '`markdown` is for pasting in a thread',
  csv: '`csv` is for a spreadsheet',
  report: '`report` is the Markdown as JSON',
};

const nameOf = (path: string): string =>
  path.replace(/[^a-z]+([a-z]?)/g, (_, initial: string) => initial.toUpperCase());

type Content = Record<string, { schema: z.ZodType }>;

const text = (type: string): Content => ({ [type]: { schema: z.string() } });

function operation(
  path: string,
  summary: string,
  input: z.ZodRawShape,
  content: Content,
): RouteConfig {
  const part = (isInPath: boolean): z.ZodObject =>
    z.object(
      Object.fromEntries(
        Object.entries(input).filter(([name]) => path.includes(`{${name}}`) === isInPath),
      ),
    );
  return {
    method: 'get',
    path,
    operationId: `get${nameOf(path.replace(API_ROOT, ''))}`,
    summary,
    request: { params: part(true), query: part(false) },
    responses: {
      200: { description: 'The answer', content },
      304: { description: 'Unchanged since the ETag in If-None-Match' },
      default: {
        description: 'An error',
        content: { 'application/json': { schema: errorBodySchema } },
      },
    },
  };
}

function endpointOperation({ path, summary, input, output, formats }: Endpoint): RouteConfig {
  const format = formats.length > 1 && {
    format: z
      .enum(formats)
      .default('json')
      .describe(`The form of the answer: ${listed(formats.map((each) => FORMAT_MEANINGS[each]))}`),
  };
  const content: Content = { 'application/json': { schema: named(nameOf(path), output) } };
  for (const each of formats)
    if (each === 'markdown' || each === 'csv') Object.assign(content, text(MEDIA_TYPES[each]));
  return operation(API_ROOT + path, summary, { ...input.shape, ...format, ...MOMENT }, content);
}

const OPERATIONS = [
  ...ENDPOINTS.map(endpointOperation),
  ...OTHER_ROUTES.map(({ path, summary, input, type }) =>
    operation(path, summary, input ? { ...input.shape, ...MOMENT } : {}, text(type)),
  ),
];

export const openApi = (): OpenApi =>
  new OpenApiGeneratorV31([
    ...Object.entries(SHARED_SCHEMAS).map(([name, schema]) => ({
      type: 'schema' as const,
      schema: named(name, schema),
    })),
    ...OPERATIONS.map((route) => ({ type: 'route' as const, route })),
  ]).generateDocument({
    openapi: '3.1.0',
    info: {
      title: 'etcd-skew',
      version: '1',
      description:
        'Read-only, open to any origin, with ETags. Null means not known. Later releases may add fields.',
    },
  }) as unknown as OpenApi;
