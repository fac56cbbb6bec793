import { uniqueBy } from '@/lib/domain/collections';
import { parseEtcdVersion } from '@/lib/domain/etcd-version';
import { namesRegistry, tagIn } from '@/lib/domain/image-reference';
import { parseKubernetesVersion } from '@/lib/domain/release-tag';
import { declaredPinSchema, type DeclaredPin } from '@/lib/projects/declaration/schema';
import { probeOf } from '@/lib/projects/declaration/sites';
import { parseFile } from '@/lib/projects/extract/parse-file';
import { FormatError, type Value } from '@/lib/projects/formats/text';
import { evidenceOf, type Evidence } from './evidence';
import { audienceOf, isBuildFile } from './places';
import { ETCD_IMAGE, imageNameOf, type Sighting } from './sighting';
import { textSightings } from './text-sightings';
import { anyWord } from './words';
import { yamlSightings } from './yaml-sightings';

/** A pin that a repository seems to have. */
export interface Candidate {
  pin: DeclaredPin & { file: string };
  value: string;
  /** Null if the value is no version, as a commit is not. */
  version: string | null;
  line: number;
  evidence: Evidence;
  /** Whether `pin` reads this version. If not, it is never declared, but it can still disagree. */
  isReadable: boolean;
}

const MAX_PER_FILE = 60;

const KUBERNETES_IMAGE = /(?:^|\/)(?:kindest\/node|kube-apiserver)$/;
const KUBERNETES_NAME = /(?:kube(?:rnetes|adm)?|k8s)[._-]?(?:default[._-]?)?(?:version|ver\b)/i;
/** `1.34` in a name or a path, a file such as `v1.34.2.yaml`, or the bare `34:` that keys a map. */
const KUBERNETES_MINOR = /(?<!\d\.?)1\.([1-9]\d)(?:\.\d+\.\w+$|(?!\d|\.\d))|^([1-9]\d?):/;
const NOT_THE_SERVER =
  /etcd[._-]?(?:operator|manager|backup|druid|ctl|utl|client|exporter|defrag|chart)|go\.etcd\.io/i;
const isBound = anyWord('min minimum minimal max maximum oldest lowest highest');
/** The operator of a range, as in a chart's `kubeVersion: ">=1.22.0"`. `=>` is a map's arrow. */
const A_RANGE = /(?:(?<!=)[<>]=?|[~^])\s*$/;

const isExplanation = anyWord('examples? usage help description');
/** A flag just before its value, as in `--etcd-image IMAGE`. */
const A_FLAG = /(?<![\w-])--[\w-]+[= ]?["']?$/;

/** A script or a manifest may really pass a flag, but code that spells out a command is showing it. */
const isHelpText = (path: string, { words }: Sighting): boolean =>
  isExplanation(words.replace(/example\.\w+/g, '')) ||
  /\be\.g\b|\bsuch as\b/i.test(words) ||
  (A_FLAG.test(words) && !isBuildFile(path) && !/\.ya?ml$/.test(path));

function isAboutEtcd(path: string, text: string, sighting: Sighting): boolean {
  const { words } = sighting;
  const image = imageNameOf(sighting);
  if (image !== undefined && (ETCD_IMAGE.test(image) || !sighting.repository))
    return ETCD_IMAGE.test(image);
  // Any other version in this file is that of a chart.
  if (path.endsWith('Chart.yaml') && words !== '.appVersion') return false;
  if (NOT_THE_SERVER.test(words)) return false;
  if (/etcd/i.test(words)) return true;
  // A tool that installs nothing but etcd does not say whose version it is.
  if (/^(?:const )?default_?version\b/i.test(words)) return /etcd/i.test(text);
  // In a file or folder that is named for etcd, a plain "version" is etcd's.
  const place = path.split('/').slice(-3).join('/');
  return (
    /etcd/i.test(place) &&
    !NOT_THE_SERVER.test(place) &&
    /version|tag/i.test(words + (path.split('/').at(-1) ?? ''))
  );
}

const isAboutKubernetes = (sighting: Sighting): boolean =>
  KUBERNETES_IMAGE.test(imageNameOf(sighting) ?? '') || KUBERNETES_NAME.test(sighting.words);

const namesTests = anyWord('tests? envtest e2e');

function audienceAt(path: string, text: string, words: string): DeclaredPin['audience'] {
  // A command that only copies an image around prepares a test, and decides nothing.
  if (/\b(?:docker|podman|nerdctl|crictl|kind) +(?:pull|push|rmi|save|load|tag)\b/.test(words))
    return 'ci';
  if (namesTests(words) || text.includes('kubebuilder-tools')) return 'tests';
  return audienceOf(path);
}

function subjectOf(
  path: string,
  text: string,
  sighting: Sighting,
): [DeclaredPin['role'], string] | null {
  const tag = tagIn(sighting.value);
  const [etcd, kubernetes] = [parseEtcdVersion(tag), parseKubernetesVersion(tag)];
  if (isBound(sighting.words) || A_RANGE.test(sighting.words) || isHelpText(path, sighting))
    return null;
  if (etcd && isAboutEtcd(path, text, sighting)) return ['server', etcd];
  return kubernetes && isAboutKubernetes(sighting) ? ['kubernetes', kubernetes] : null;
}

function kubernetesMinorOf(path: string, { words }: Sighting): string | undefined {
  const [, dotted, bare] = KUBERNETES_MINOR.exec(`${words} ${path}`) ?? [];
  const minor = dotted ?? bare;
  return minor && `1.${minor}`;
}

const isCrd = (text: string): boolean => /^kind: CustomResourceDefinition/m.test(text);

/** A YAML file is looked at as text too, as it may hold scripts and unit files. */
function sightingsIn(path: string, text: string): Sighting[] {
  const inText = textSightings(path, text);
  // A generated CRD is huge, and has one default at many long paths. A pattern reads them all.
  if (!/\.ya?ml$/.test(path) || isCrd(text)) return inText;
  try {
    const inYaml = yamlSightings(text);
    const lines = new Set(inYaml.map(({ line }) => line));
    return [...inYaml, ...inText.filter(({ line }) => !lines.has(line))];
  } catch (error) {
    if (error instanceof FormatError || error instanceof RangeError) return inText;
    throw error;
  }
}

export const valuesOf = (pin: DeclaredPin, text: string): Value[] =>
  Object.values(parseFile([probeOf(pin)], Buffer.from(text))).flat();

function readsBack(pin: DeclaredPin, text: string, { value }: Sighting): boolean {
  if (!declaredPinSchema.safeParse(pin).success) return false;
  const values = valuesOf(pin, text);
  return values.length > 0 && values.every((each) => !each.problem && each.text === value);
}

/** The pins of etcd and of Kubernetes that one file seems to have. */
export function candidatesIn(path: string, text: string): Candidate[] {
  if (!/etcd|kube|k8s|kindest/i.test(path + text) || !/[13]\.\d+\.\d/.test(text)) return [];
  const relevant = sightingsIn(path, text).flatMap((sighting) => {
    const subject = subjectOf(path, text, sighting);
    return subject ? { sighting, subject } : [];
  });
  const candidates = relevant.slice(0, MAX_PER_FILE).flatMap(({ sighting, subject }) => {
    const [role, version] = subject;
    const { value, line, words, repository = '' } = sighting;
    const audience = audienceAt(path, text, words);
    const kubernetes = role === 'server' && kubernetesMinorOf(path, sighting);
    const hasImage =
      role === 'server' &&
      !sighting.isPartOfTag &&
      ETCD_IMAGE.test(repository) &&
      namesRegistry(repository);
    const pins = sighting.readers.map((reader) => ({
      role,
      file: path,
      ...reader,
      ...(audience && { audience }),
      ...(kubernetes && { kubernetes }),
      ...(hasImage && { image: repository }),
    }));
    const working = pins.find((each) => readsBack(each, text, sighting));
    const pin = working ?? pins[0];
    const evidence = evidenceOf(path, text, sighting);
    return pin ? { pin, value, version, line, evidence, isReadable: pin === working } : [];
  });
  return uniqueBy(candidates, ({ pin, value }) => `${pin.name} ${value}`);
}
