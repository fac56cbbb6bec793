import { hash } from 'node:crypto';
import { gunzipSync } from 'node:zlib';
import { z } from 'zod';
import { canonicalJson } from '@/lib/domain/canonical-json';
import { errorCode, orNull } from '@/lib/domain/errors';
import { COLLECTIONS, noFacts } from '@/lib/domain/fact-keys';
import {
  COLLECTION_SCHEMAS,
  snapshotHeaderSchema,
  type Collection,
  type Snapshot,
} from '@/lib/domain/facts';
import { LIMITS } from '@/lib/domain/limits';
import { NEWEST_FORMAT, NEWEST_PATHS, newestSchema, type Newest } from '@/lib/domain/newest';
import { unpack, unpackedLength } from '@/lib/domain/packed';
import { parseSiteUrl } from '@/lib/domain/site-address';
import { HttpClient } from '@/lib/sources/http/client';
import { overLimit, SourceError } from '@/lib/sources/http/errors';
import {
  isTypedAsHtml,
  parseJson,
  readDocument,
  validate,
  type Reply,
} from '@/lib/sources/http/reply';

/** The site gave no answer, as opposed to a wrong one. */
export class UnreachableError extends Error {}

const fromNewerRelease = (): SourceError =>
  new SourceError('it is from a newer release of etcd-skew. Upgrade this one');

const snapshotSchema = snapshotHeaderSchema.extend(
  Object.fromEntries(COLLECTIONS.map((name) => [name, z.array(COLLECTION_SCHEMAS[name])])) as {
    [C in Collection]: z.ZodArray<(typeof COLLECTION_SCHEMAS)[C]>;
  },
);

/** Parsing drops the fields that this release does not know, and an answer without them could be wrong. */
function understood(packed: string): Snapshot {
  if ((orNull(() => unpackedLength(packed)) ?? 0) > LIMITS.unpackedSiteDataBytes)
    throw overLimit(`${NEWEST_PATHS.data}, once unpacked,`, LIMITS.unpackedSiteDataBytes, 'bytes');
  const json = orNull(() => unpack<object>(packed));
  // A site of an earlier release lacks the collections that were added since.
  const { data } = snapshotSchema.safeParse({ ...noFacts(), ...json });
  if (!data || canonicalJson(data) !== canonicalJson(json)) throw fromNewerRelease();
  return data;
}

/** Reads what a server or a published site offers. Any failure but an `UnreachableError` is the site's fault. */
export class SiteDownload {
  readonly #client: HttpClient;

  constructor(
    private readonly url: string,
    { offline, timeoutSeconds }: { offline: boolean; timeoutSeconds: number },
  ) {
    // The user named it, so it may be on a private address, as a mirror may.
    const location = { kind: 'url', url, credentials: null, mirrored: true } as const;
    const timeoutMs = timeoutSeconds * 1000;
    this.#client = new HttpClient({ host: new URL(url).host, location, offline, timeoutMs });
  }

  async newest(): Promise<Newest> {
    const { index } = NEWEST_PATHS;
    const bytes = await this.#get(index, async (reply) =>
      reply.status === 404 || (reply.status === 200 && isTypedAsHtml(reply))
        ? null
        : readDocument(reply, LIMITS.siteIndexBytes, index),
    );
    const json = bytes && parseJson(bytes, index);
    const { format } = z.object({ format: z.int() }).safeParse(json).data ?? {};
    if (format === undefined)
      throw new SourceError(
        `it has no ${index}. Either that is not the first page of an etcd-skew site, or the site has been taken down, or it runs release 0.2.0`,
      );
    if (format > NEWEST_FORMAT) throw fromNewerRelease();
    const newest = validate(newestSchema, json, index);
    return { ...newest, url: parseSiteUrl(newest.url, 'its own address') };
  }

  async snapshot({ snapshot, sha256 }: Newest): Promise<Snapshot> {
    const { data } = NEWEST_PATHS;
    // A server may have a newer snapshot by now. A file host ignores the query.
    const bytes = unzip(
      await this.#get(`${data}?at=${snapshot}`, (reply) =>
        readDocument(reply, LIMITS.siteDataBytes, data),
      ),
    );
    if (hash('sha256', bytes) === sha256) return understood(bytes.toString());
    throw new SourceError(
      `${data} does not match its checksum. If it was just published, try again`,
    );
  }

  close(): Promise<void> {
    return this.#client.close();
  }

  #get<T>(path: string, read: (reply: Reply) => Promise<T>): Promise<T> {
    const [url, headers] = [new URL(this.url + path), { 'cache-control': 'no-cache' }];
    let hasAnswered = false;
    return this.#client
      .request({ method: 'GET', url, headers, subject: path }, (reply) => {
        hasAnswered = true;
        return read(reply);
      })
      .catch((error: unknown) => {
        throw error instanceof SourceError && !hasAnswered
          ? new UnreachableError(error.message)
          : error;
      });
  }
}

function unzip(bytes: Buffer): Buffer {
  const { data } = NEWEST_PATHS;
  try {
    return gunzipSync(bytes, { maxOutputLength: LIMITS.siteDataBytes });
  } catch (error) {
    throw errorCode(error) === 'ERR_BUFFER_TOO_LARGE'
      ? overLimit(`${data}, once unzipped,`, LIMITS.siteDataBytes, 'bytes')
      : new SourceError(`${data} is cut short or damaged`);
  }
}
