// Error messages that come from how etcd is run, and so are the symptom of no advisory.
import { compareText, isPresent } from '@/lib/domain/collections';
import { minorRefusing } from '@/lib/domain/etcd-flags';
import { hasShell, shellBasis } from '@/lib/domain/images';
import { flagsForNewEtcd } from '@/lib/domain/installer-pins';
import { DEFAULT_PROJECT, paths } from '@/lib/domain/links';
import { listed, sentences } from '@/lib/domain/wording';
import type { ViewContext } from '@/lib/answers/context';
import type { Hit } from './hit';

/** As runc words it. A log may escape the quotes. */
const NO_SHELL =
  /\bstat \/(?:usr\/)?bin\/(?:ba)?sh: no such file|\b(?:ba)?sh\\*": executable file not found/i;
const NO_SHELL_MESSAGE = 'stat /bin/sh: no such file or directory';

const UNDEFINED_FLAG = 'flag provided but not defined: ';

/** The flags that etcd 3.6 added and that installers pass. */
const NEW_FLAGS = ['--feature-gates', '--watch-progress-notify-interval'];

const refusedFlagsIn = (text: string): string[] =>
  [...text.toLowerCase().matchAll(/flag provided but not defined: --?([a-z\d-]{1,70})/g)]
    .map(([, name = '']) => `--${name}`)
    .filter((flag) => NEW_FLAGS.includes(flag) || minorRefusing(flag));

/** The known messages in a text, without whatever stands around them. */
export const messagesIn = (text: string): string[] => [
  ...(NO_SHELL.test(text) ? [NO_SHELL_MESSAGE] : []),
  ...refusedFlagsIn(text).map((flag) => UNDEFINED_FLAG + flag.slice(1)),
];

const hit = (kind: Hit['kind'], value: string, url: string, description: string): Hit => ({
  ...{ kind, value, url, description },
  ...{ project: null, verdict: null },
});

function shellHits({ index }: ViewContext): Hit[] {
  const advice =
    'The image has no shell. Call etcd or etcdctl directly in commands, probes and kubectl exec.';
  const images = index.facts.images
    .filter((image) => hasShell(image) === false)
    .sort((a, b) => compareText(b.reference, a.reference))
    .map((image) => {
      const description = ['image with no shell', shellBasis(image)].filter(isPresent).join(', ');
      return hit('image', image.reference, paths.image(image.reference), description);
    });
  return [hit('message', 'No shell', '/images', advice), ...images];
}

function newFlagHit({ index, projects }: ViewContext, flag: string): Hit {
  const installers = projects.flatMap(({ id, name }) => {
    const line = index.lines(id).find(({ newest }) => flagsForNewEtcd(newest)?.includes(flag));
    return line ? `${id === DEFAULT_PROJECT ? 'kubeadm' : name} from ${line.name}` : [];
  });
  const newestOn = (version: string): string =>
    index.newerPatches(version).at(-1)?.version ?? version;
  return hit(
    'message',
    'etcd 3.5 under a newer installer',
    paths.upgrade(DEFAULT_PROJECT, newestOn('3.5.0'), newestOn('3.6.0')),
    sentences(
      `etcd before 3.6 does not start with ${flag}.`,
      installers.length > 0 && `It is passed by ${listed(installers)}, whichever etcd is set.`,
      'Move etcd to 3.6 before you upgrade the installer.',
    ),
  );
}

function flagHit(context: ViewContext, flag: string): Hit {
  const minor = minorRefusing(flag);
  if (!minor) return newFlagHit(context, flag);
  const advice = `etcd ${minor} and later do not start with ${flag}. Remove or replace it. Give etcd’s pod to Check to find any others.`;
  return hit('message', `A flag that etcd ${minor} dropped`, '/check', advice);
}

export const messageHits = (context: ViewContext, text: string): Hit[] => [
  ...refusedFlagsIn(text).map((flag) => flagHit(context, flag)),
  ...(NO_SHELL.test(text) ? shellHits(context) : []),
];
