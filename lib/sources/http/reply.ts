import { z } from 'zod';
import { overLimit, SourceError } from './errors';

export interface Reply {
  status: number;
  /** The origin of the server that answered, after any redirects. */
  origin: string;
  host: string;
  /** An absent header is the empty string. A repeated one is joined with commas. */
  header(name: string): string;
  body: AsyncIterable<Buffer>;
}

const ERROR_BODY_BYTES = 64 * 1024;

const STATUS_MEANINGS: Readonly<Record<number, string>> = {
  401: 'not accessible without valid credentials',
  403: 'access denied',
  404: 'not found',
  429: 'too many requests',
};

export const mediaTypeOf = (reply: Reply): string =>
  (reply.header('content-type').split(';')[0] ?? '').trim().toLowerCase();

export const isTypedAsHtml = (reply: Reply): boolean => mediaTypeOf(reply).includes('html');

const looksLikeHtml = (bytes: Buffer): boolean =>
  bytes.toString('utf8', 0, 1024).trimStart().startsWith('<');

export const readErrorBody = (reply: Reply): Promise<Buffer> =>
  readBody(reply, ERROR_BODY_BYTES, 'an error reply');

/** A captive portal or a misrouted proxy sends a web page, which says nothing of the source. */
export const isHtmlPage = async (reply: Reply): Promise<boolean> =>
  isTypedAsHtml(reply) || looksLikeHtml(await readErrorBody(reply));

/** Describes a failed reply. The body is left out, since a server may echo a secret in it. */
export function describeStatus({ host, status }: Reply, subject: string): string {
  const meaning = STATUS_MEANINGS[status];
  return `${host} answered ${status}${meaning ? ` (${meaning})` : ''} for ${subject}`;
}

export function expectSuccess(reply: Reply, subject: string): void {
  if (reply.status !== 200) throw new SourceError(describeStatus(reply, subject));
}

async function readBody(reply: Reply, maxBytes: number, subject: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of reply.body) {
    size += chunk.length;
    if (size > maxBytes) throw overLimit(subject, maxBytes, 'bytes');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** The body of a successful reply that should hold JSON. */
export async function readDocument(
  reply: Reply,
  maxBytes: number,
  subject: string,
): Promise<Buffer> {
  expectSuccess(reply, subject);
  const bytes = await readBody(reply, maxBytes, subject);
  if (looksLikeHtml(bytes)) {
    throw new SourceError(`${reply.host} answered with an HTML page for ${subject}`);
  }
  return bytes;
}

export const readJson = async <T>(
  reply: Reply,
  schema: z.ZodType<T>,
  maxBytes: number,
  subject: string,
): Promise<T> =>
  validate(schema, parseJson(await readDocument(reply, maxBytes, subject), subject), subject);

export function parseJson(text: Buffer | string, subject: string): unknown {
  try {
    return JSON.parse(text.toString());
  } catch {
    throw new SourceError(`${subject} is not JSON`);
  }
}

export function validate<T>(schema: z.ZodType<T>, value: unknown, subject: string): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const field = z.core.toDotPath(result.error.issues[0]?.path ?? []);
  throw new SourceError(`${subject} is malformed${field ? ` at ${field}` : ''}`);
}
