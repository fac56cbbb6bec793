import { isEtcdImage } from '@/lib/domain/cluster';
import { uniqueBy } from '@/lib/domain/collections';
import { UserError } from '@/lib/domain/errors';
import { imageTag } from '@/lib/domain/image-reference';
import { LIMITS } from '@/lib/domain/limits';
import { apiserverTags, readCache, repositoryOf } from './image-cache';
import {
  byImage,
  CONTROL_PLANE,
  ETCD_TOOL,
  kubernetes,
  managedBy,
  member,
  nameKeys,
  NOTHING,
  OTHER,
  workloadOf,
  type Sighting,
} from './sighting';
import { sizeByOrdinal } from './size';

/** A line that holds an image and nothing else, but perhaps `image:`, a count, or a pod's namespace and name before it. */
const IMAGE_LINE =
  /^[ \t]{0,40}(?:(?:- )?"?image"?:[ \t]{1,40}|\d{1,4} |(?:([a-z][a-z0-9-]{0,62})(?:\t| {2,260}))?([a-z][a-z0-9.-]{0,252})(?::\t|[ \t]{1,260}))?["'`]?([a-z0-9][\w.:-]{0,100}\/[\w./-]{1,200}[:@][\w.:@-]{1,210})["'`]?,?[ \t]{0,200}$/i;

/** JSONPath puts all images on one line. */
const BETWEEN_IMAGES =
  /[ ,](?=[\w.:-]{1,100}\/[\w./-]{1,200}[:@])(?<=\/[\w.-]{1,100}[:@][\w.:@-]{1,210}[ ,])/g;

/** `kubectl describe` names each pod above its images. `grep` may have taken the namespace away. */
export const DESCRIBED = /^(?= {0,16}Name: +(?:etcd\S*$|\S+\n {0,16}Namespace: ))/m;
const DESCRIBED_POD = /^ *Name: +([a-z0-9.-]{1,253})$(?:\n *Namespace: +([a-z0-9-]{1,63})$)?/m;
const FINISHED = /^ {0,16}(?:Controlled By: +Job\/|Status: +(?:Succeeded|Failed)$)/m;

interface ImageLine {
  namespace: string | null;
  name: string | null;
  image: string;
}

const isHosted = ({ namespace }: ImageLine): boolean =>
  namespace !== null && !CONTROL_PLANE.test(namespace);

/** `kubeadm config images list`, or the images of pods as `grep` and custom columns print them. */
function readPlainLines(lines: readonly ImageLine[]): Sighting[] {
  const images = lines.filter((line) => !isHosted(line)).map(({ image }) => image);
  const etcds = lines.filter(
    ({ image, name }) => isEtcdImage(image) && !ETCD_TOOL.test(name ?? ''),
  );
  const tags = apiserverTags(images);
  // No pod names the pause image, so a list with it is of what kubeadm would pull.
  if (tags.length > 0 && images.some((image) => /(?:^|\/)pause$/.test(repositoryOf(image))))
    return [
      ...kubernetes('kubeadm', tags[0]),
      ...etcds.flatMap(({ image }): Sighting[] => {
        const { version } = byImage(image);
        return version ? [{ kind: 'configured', version, image }, managedBy('kubeadm')] : [];
      }),
    ];
  return [
    ...tags.flatMap((tag) => kubernetes('binary', tag)),
    ...etcds.map((line) => {
      const { namespace, name, image } = line;
      const group = isHosted(line) ? workloadOf(namespace ?? '', name ?? '') : null;
      const sizes = group === null ? [] : [sizeByOrdinal(name ?? '')];
      return member('line', { ...byImage(image), name, keys: nameKeys(name), group, sizes });
    }),
  ];
}

/** An image of etcd anywhere in a line, with a tag that starts like a version, or with a digest. */
const ETCD_IMAGE =
  /(?<![\w.-])(?<!\w\/)[a-z0-9][\w.-]{0,100}(?::\d{1,5})?\/[\w./-]{0,200}etcd(?:-\w{3,7})?(?::v?[23]\.\d[\w.-]{0,120}\w|@sha256:[0-9a-f]{64})/gi;

/** A line about fetching an image, or about a container that has ended or only uses etcd's tools. */
const NO_MEMBER =
  /\b(?:pull|fail|error|back-?off|not found|exited|completed|etcdctl|etcdutl|grpc-proxy|(?:cron)?job\b|controller-uid)|\* \*|^\s*#\s*(?:- )?image:/i;

/** A node's images in its YAML or JSON, and the rows of `ctr images ls`. */
const CACHED = /(?:^|\s)(?:- \S+|"[^"\s]+",?(?<!: "[^"\s]+",?))\s*$| application\/vnd\./;

/** A StatefulSet or a Deployment in `kubectl get -o wide`, with its replicas. */
const WORKLOAD_ROW = /^(?:([a-z0-9-]{1,63}) +)?(?:[\w.]+\/)?([a-z0-9.-]{1,253}) +\d+\/(\d{1,3}) /;

/** What tells two lines with one image apart: the file or host that `grep` or `ssh` names, or a container's id. */
const ORIGIN = /^(?:([\w./-]{1,300}):(?:\d+:)?\s+(?:- )?"?image"?:|([0-9a-f]{12}) )/i;

function readMention(line: string, image: string): Sighting[] {
  const [, namespace = OTHER, name, replicas] = WORKLOAD_ROW.exec(line) ?? [];
  if (name)
    return Array.from({ length: Math.min(Number(replicas), LIMITS.members + 1) }, (_, at) =>
      member('template', {
        ...byImage(image),
        name: `${name}-${at}`,
        keys: nameKeys(`${name}-${at}`),
        group: `${namespace}/${name}`,
      }),
    );
  const [, file, container] = ORIGIN.exec(line) ?? [];
  // `grep -n` numbers the lines of one file.
  const origin = container ?? file?.replace(/^\d+$/, '') ?? '';
  return [member('mention', { ...byImage(image), keys: [`line ${origin} ${image}`] })];
}

/** Lines that no known output claims. `known` are the images that one does. */
function readOtherLines(lines: readonly string[], known: readonly string[]): Sighting[] {
  const found = lines
    .filter((line) => line.length <= 2000 && /etcd[\w-]{0,8}[:@]/i.test(line))
    .flatMap((line) =>
      (line.match(ETCD_IMAGE) ?? []).map((image) => ({ line, image: image.toLowerCase() })),
    )
    .filter(
      ({ line, image }) => isEtcdImage(image) && !NO_MEMBER.test(line) && !ETCD_TOOL.test(line),
    );
  // A pod and a node both give an image's digest beside its tag.
  const isTagged = known.some(isEtcdImage) || found.some(({ image }) => imageTag(image) !== null);
  const fresh = found.filter(
    ({ image }) => !known.includes(image) && (!isTagged || imageTag(image) !== null),
  );
  if (fresh.filter(({ line }) => WORKLOAD_ROW.test(line)).length > LIMITS.clusters)
    throw new UserError(`It shows more than ${LIMITS.clusters} etcd clusters, which is the limit.`);
  const cached = fresh.filter(({ line }) => CACHED.test(line)).map(({ image }) => image);
  return [
    ...(cached.length > 0 ? readCache(cached) : []),
    ...fresh.flatMap(({ line, image }) => (CACHED.test(line) ? [] : readMention(line, image))),
  ];
}

/** The marks that an installer leaves on the cluster's own etcd pod. */
function installerIn(text: string, sightings: readonly Sighting[]): Sighting[] {
  const own = sightings.flatMap((each) =>
    each.kind === 'member' && each.group === null ? each : [],
  );
  if (own.some(({ image }) => image?.includes('/hardened-etcd'))) return [managedBy('rke2')];
  const isKubeadm = /--(?:peer-)?cert-file=\/etc\/kubernetes\/pki\/etcd\//.test(text);
  return own.length > 0 && isKubeadm ? [managedBy('kubeadm')] : [];
}

/** The images in some text, which describes one pod at most. */
export function readImageLines(text: string): Sighting[] {
  if (!/etcd|kube-apiserver|hardened-kubernetes/i.test(text)) return [];
  const [, pod, podNamespace] = DESCRIBED_POD.exec(text) ?? [];
  const isFinished = pod !== undefined && FINISHED.test(text);
  const isWhole = podNamespace !== undefined && /^ *Containers:$/m.test(text);
  const [plain, others]: [ImageLine[], string[]] = [[], []];
  for (const line of new Set(text.replace(BETWEEN_IMAGES, '\n').split('\n'))) {
    if (!line.includes('/')) continue;
    const isDescribed = /^\s*Image(?: ID)?:/.test(line);
    if (isDescribed && isFinished) continue;
    const [, namespace, name, image] = IMAGE_LINE.exec(line) ?? [];
    // Any other image in a whole description is an argument, such as an operator's default.
    if (image === undefined && !(isWhole && line.startsWith(' '))) others.push(line);
    if (image !== undefined)
      plain.push({
        namespace: (isDescribed ? podNamespace : namespace) ?? null,
        name: (isDescribed ? pod : name) ?? null,
        image: image.toLowerCase(),
      });
  }
  const known = plain.map(({ image }) => image);
  const sightings = [
    ...readPlainLines(uniqueBy(plain, (line) => JSON.stringify(line))),
    ...readOtherLines(others, known),
  ];
  return [...(isFinished ? [NOTHING] : []), ...sightings, ...installerIn(text, sightings)];
}
