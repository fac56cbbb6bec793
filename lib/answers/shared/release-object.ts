import { z } from 'zod';
import type { Project } from '@/lib/domain/facts';
import { findingSchema, verdictSchema, type Assessment } from '@/lib/domain/finding';
import { imageSchema } from '@/lib/domain/image';
import { platformsOf } from '@/lib/domain/images';
import { evidenceUrl } from '@/lib/domain/links';
import { clientPin, isShown, serverPin } from '@/lib/domain/pins';
import { pinSchema, releaseSchema, type Release } from '@/lib/domain/release';
import { apiserverClientsIn } from '@/lib/rules/apiserver';
import type { FactIndex } from '@/lib/rules/fact-index';
import type { ViewContext } from '@/lib/answers/context';

const pinned = z.object({ version: z.string(), raw: z.string() });

export const releaseObjectSchema = releaseSchema.omit({ pins: true }).extend({
  client: pinned.nullable(),
  apiserverClient: z
    .object({ version: z.string(), kubernetes: z.string() })
    .nullable()
    .describe(
      "Where `client` is not kube-apiserver's: the client of the newest Kubernetes release that it runs",
    ),
  server: pinned.extend({ image: z.string().nullable() }).nullable(),
  platforms: z.array(z.string()).nullable(),
  platformsBasis: imageSchema.shape.basis,
  verdict: verdictSchema,
  findings: z.array(findingSchema),
  pins: z.array(
    pinSchema.extend({ url: z.string().nullable().describe('Its line at a fixed commit') }),
  ),
});
export type ReleaseObject = z.infer<typeof releaseObjectSchema>;

/**
 * kube-apiserver's client is known only for an exact Kubernetes release, since it varies within a
 * minor.
 */
function apiserverClientOf(
  index: FactIndex,
  project: Pick<Project, 'clientIsApiserver'>,
  release: Release,
): ReleaseObject['apiserverClient'] {
  const [client] = project.clientIsApiserver
    ? []
    : apiserverClientsIn(index, release.kubernetes.slice(-1));
  return client?.version ? { version: client.version, kubernetes: client.kubernetes } : null;
}

export function releaseObject(
  index: FactIndex,
  project: Pick<Project, 'repository' | 'clientIsApiserver'>,
  release: Release,
  { verdict, findings }: Assessment,
): ReleaseObject {
  const [client, server, image] = [
    clientPin(release),
    serverPin(release),
    index.shippedImage(release),
  ];
  return {
    ...release,
    client: client?.version && client.raw ? { version: client.version, raw: client.raw } : null,
    apiserverClient: apiserverClientOf(index, project, release),
    server:
      server?.version && server.raw
        ? { version: server.version, raw: server.raw, image: server.image }
        : null,
    platforms: platformsOf(image),
    platformsBasis: image?.basis ?? null,
    verdict,
    findings,
    pins: release.pins
      .filter(isShown)
      .map((pin) => ({ ...pin, url: evidenceUrl(project, release, pin) })),
  };
}

export const storedRelease = (
  { index }: ViewContext,
  project: Project,
  release: Release,
): ReleaseObject => releaseObject(index, project, release, index.assessment(release));
