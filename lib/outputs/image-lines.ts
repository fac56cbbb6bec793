import { isEtcdImage } from '@/lib/domain/cluster';
import { UserError } from '@/lib/domain/errors';
import { imageTag } from '@/lib/domain/image-reference';
import { LIMITS } from '@/lib/domain/limits';
import { apiserverTags, readCache, repositoryOf } from './image-cache';
import {
  byImage,
  CONTROL_PLANE,
  ETCD_TOOL,
  isMemberPod,
  kubernetes,
  managedBy,
  member,
  nameKeys,
  NOTHING,
  OTHER,
  PULL_FAILURE,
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

/** The same for an image that has no tag or no registry, or that is not given at all. */
const VAGUE_LINE =
  /^[ \t]{0,40}(?:(?:- )?"?image"?:[ \t]{1,40}|(?:([a-z][a-z0-9-]{0,62})(?:\t| {2,260}))?([a-z][a-z0-9.-]{0,252})(?::\t|[ \t]{1,260}))"?(<none>|(?:sha256:)?[0-9a-f]{12,64}|etcd:[\w.-]{1,128}|[a-z][\w.:-]{0,100}\/[\w./-]{1,200})"?,?[ \t]{0,200}$/i;

interface ImageLine {
  namespace: string | null;
  name: string | null;
  image: string;
  /** How often it stands there. */
  count: number;
  /** How many of those could not be pulled. */
  down: number;
  /** Whether it is of a field that a pod has in both its spec and its status. */
  isField: boolean;
}

/** Such as `etcd-fips:3.5.1`. It may be etcd, but its tag need not be etcd's version. */
const isVariant = (image: string): boolean =>
  /\/etcd[-_][\w-]{1,40}:v?3\.\d/.test(image) && !ETCD_TOOL.test(image);

/** The lines of members. A pod that is named as one is one, whatever its image. */
function memberLines(lines: readonly ImageLine[]): ImageLine[] {
  const podOf = ({ namespace, name }: ImageLine): string => `${namespace}/${name}`;
  const shown = new Set(lines.filter(({ image }) => isEtcdImage(image)).map(podOf));
  return lines.filter((line) => {
    const { name, image } = line;
    if (ETCD_TOOL.test(name ?? '')) return false;
    if (isEtcdImage(image) || isVariant(image)) return true;
    if (!isMemberPod(name ?? '') || shown.has(podOf(line))) return false;
    shown.add(podOf(line));
    return true;
  });
}

/** A line with no name is a member each time that it stands there, but a spec and a status are one. */
function membersOf(lines: readonly ImageLine[]): Sighting[] {
  const arePairs = lines.every(({ isField, count }) => !isField || count % 2 === 0);
  return lines.flatMap((line) => {
    const { namespace, name, image, count, down, isField } = line;
    const group = isHosted(line) ? workloadOf(namespace ?? '', name ?? '') : null;
    const sizes = group === null ? [] : [sizeByOrdinal(name ?? '')];
    const times = name !== null ? 1 : isField && arePairs ? count / 2 : count;
    const caveat = `The image of ${name ?? 'a member'} could not be pulled, so that member is down.`;
    return Array.from({ length: Math.min(times, LIMITS.members + 1) }, (_, at) =>
      member('line', {
        ...(at < down ? { caveat } : isEtcdImage(image) && byImage(image)),
        ...{ name, keys: nameKeys(name), group, sizes },
      }),
    );
  });
}

const isHosted = ({ namespace }: ImageLine): boolean =>
  namespace !== null && !CONTROL_PLANE.test(namespace);

/** `kubeadm config images list`, or the images of pods as `grep` and custom columns print them. */
function readPlainLines(lines: readonly ImageLine[]): Sighting[] {
  const images = lines.filter((line) => !isHosted(line)).map(({ image }) => image);
  const etcds = memberLines(lines);
  const tags = apiserverTags(images);
  // No pod names the pause image, so a list with it is of what kubeadm would pull.
  if (tags.length > 0 && images.some((image) => /(?:^|\/)pause$/.test(repositoryOf(image))))
    return [
      ...kubernetes('kubeadm', tags[0]),
      ...etcds.flatMap(({ image }): Sighting[] => {
        const { version } = byImage(image);
        return version && isEtcdImage(image)
          ? [{ kind: 'configured', version, image }, managedBy('kubeadm')]
          : [];
      }),
    ];
  return [...tags.flatMap((tag) => kubernetes('binary', tag)), ...membersOf(etcds)];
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

/** A row of `docker ps` or `crictl ps` that runs etcd, by its image, its command or its name. */
const ETCD_CONTAINER =
  /^([0-9a-f]{12,64}) +(?:(?:\S*\/)?etcd(?:[:@]\S+)? +"|\S+ +"(?:[^\s"]*\/)?etcd[ "…]|\S+ .* (?:k8s_etcd_|Running +etcd ))/;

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
  const read = new Set(fresh.map(({ line }) => line));
  const unversioned = lines.flatMap((line) => {
    const id = line.length <= 2000 && !read.has(line) && ETCD_CONTAINER.exec(line)?.[1];
    const isKnown = (): boolean => line.split(/ +/).some((word) => known.includes(word));
    return id && !NO_MEMBER.test(line) && !isKnown()
      ? member('mention', { keys: [`line ${id}`] })
      : [];
  });
  return [
    ...unversioned,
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

/** The kubelet's event, which names the image. */
const FAILED_PULL = /(?:Failed to pull|Back-off pulling) image \\?"([^"\\]{1,500})/;

/** The images in some text, which describes one pod at most. */
export function readImageLines(text: string): Sighting[] {
  if (!/etcd|kube-apiserver|hardened-kubernetes/i.test(text)) return [];
  const [, pod, podNamespace] = DESCRIBED_POD.exec(text) ?? [];
  const isFinished = pod !== undefined && FINISHED.test(text);
  const isWhole = podNamespace !== undefined && /^ *Containers:$/m.test(text);
  const [plain, others] = [new Map<string, ImageLine>(), new Set<string>()];
  const unpulled = new Set<string>();
  const hasBoth = text.includes('{..image}');
  let last: ImageLine | undefined;
  for (const numbered of text.replace(BETWEEN_IMAGES, '\n').split('\n')) {
    const line = numbered.replace(/^\d{1,9}:(?= )/, '');
    if (last && /\breason"?:/i.test(line) && PULL_FAILURE.test(line)) {
      last.down++;
      last = undefined;
    }
    if (!/\/|etcd/.test(line)) continue;
    const failed = FAILED_PULL.exec(line)?.[1];
    if (failed) unpulled.add(failed.toLowerCase());
    const isDescribed = /^\s*Image(?: ID)?:/.test(line);
    if (isDescribed && isFinished) continue;
    const [, column, rowName, image] = IMAGE_LINE.exec(line) ?? VAGUE_LINE.exec(line) ?? [];
    if (image === undefined) {
      // Any other image in a whole description is an argument, such as an operator's default.
      if (!(isWhole && line.startsWith(' '))) others.add(line);
      continue;
    }
    const place = {
      namespace: (isDescribed ? podNamespace : column) ?? null,
      name: (isDescribed ? pod : rowName) ?? null,
      image: image.toLowerCase(),
    };
    const key = JSON.stringify(place);
    const isField = hasBoth || /^\s*(?:- )?"?image"?:/.test(line);
    last = plain.get(key) ?? { ...place, count: 0, down: 0, isField };
    // `uniq -c` puts the count first.
    last.count += Number(/^\s*([1-9]\d{0,3}) /.exec(line)?.[1] ?? 1);
    plain.set(key, last);
  }
  const lines = [...plain.values()].map((line) =>
    line.down === 0 && unpulled.has(line.image) ? { ...line, down: 1 } : line,
  );
  const mentions = readOtherLines(
    [...others],
    lines.map(({ image }) => image),
  );
  const isInDoubt =
    mentions.some((each) => each.kind === 'member' && each.source === 'mention') &&
    PULL_FAILURE.test(text);
  const sightings = [...readPlainLines(lines), ...mentions];
  if (isInDoubt) sightings.push({ kind: 'unread' });
  return [...(isFinished ? [NOTHING] : []), ...sightings, ...installerIn(text, sightings)];
}
