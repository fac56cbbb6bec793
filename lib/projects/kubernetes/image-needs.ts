import { BLANK_PIN } from '@/lib/domain/pins';
import type { Pin } from '@/lib/domain/release';
import { SHELL, SITE_FOR } from '@/lib/domain/stored-codes';
import { probe } from '@/lib/projects/extract/probe';
import type { Site } from '@/lib/projects/extract/site';
import { found, linesWith } from '@/lib/projects/formats/text';

/** A shell as the first word of a command, in a list of JSON or YAML. */
const STARTS_SHELL = /(?:^|^- +|\[ *)["']?(?:(?:\/usr)?\/bin\/)?(?:ba)?sh["']? *(?:[,\]#]|$)/;

const needOf = ({ path, version }: Pin, raw: string, lineNumber: number | null): Pin[] =>
  version === null
    ? []
    : [
        {
          ...BLANK_PIN,
          site: SITE_FOR['image-need'],
          role: 'link',
          path,
          lineNumber,
          raw,
          version,
        },
      ];

/** Adds the lines that start a shell, for a manifest whose only container is etcd. */
export function withShellUses(path: string, site: Site): Site {
  const uses = probe(path, 'the uses of a shell', (text) =>
    linesWith(text, 'sh')
      .filter((each) => STARTS_SHELL.test(each.text))
      .map(({ line }) => found(SHELL, line)),
  );
  return {
    ...site,
    probes: [...site.probes, uses],
    pins(tree) {
      const pins = site.pins(tree);
      const lines = tree.all(uses).filter(({ problem }) => !problem);
      const [pin] = pins;
      return [...pins, ...lines.flatMap(({ line }) => (pin ? needOf(pin, SHELL, line) : []))];
    },
  };
}

/** Adds that the site's image is run on a platform that etcd's image may drop. */
export const runsOn = (platform: string, site: Site): Site => ({
  ...site,
  pins: (tree) => site.pins(tree).flatMap((pin) => [pin, ...needOf(pin, platform, pin.lineNumber)]),
});
