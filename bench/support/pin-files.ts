import { kubernetesFiles, PATHS, type KubernetesPins } from '@/test/support/kubernetes-tree';

interface Shape {
  /** Its size in Kubernetes 1.28. */
  bytes: number;
  /** The text around the pin: numbered entries, one of which names a revision. */
  entry: (at: number, revision: number) => string;
}

const go = (at: number, revision: number): string =>
  `\n// Setting${at} is the name of the file that holds the settings of component ${at}.\nconst Setting${at} = "component-${at}-${revision}.conf"\n`;

const shell = (at: number, revision: number): string =>
  `\n# Step ${at} of setting the cluster up.\nSTEP_${at}=\${STEP_${at}:-"step-${revision}"}\n`;

const SHAPES: Readonly<Record<string, Shape>> = {
  [PATHS.goMod]: {
    bytes: 13_500,
    entry: (at, revision) => `require example.org/owner-${at}/module v1.${at}.${revision}\n`,
  },
  [PATHS.constants]: { bytes: 32_600, entry: go },
  [PATHS.defaults]: { bytes: 6800, entry: go },
  [PATHS.testImages]: { bytes: 15_400, entry: go },
  [PATHS.upgradeTest]: { bytes: 2700, entry: go },
  [PATHS.gceUpgrade]: { bytes: 6100, entry: shell },
  [PATHS.testBinary]: { bytes: 6600, entry: shell },
  [PATHS.gceManifest]: { bytes: 3900, entry: (at, revision) => `{# note ${at}.${revision} #}\n` },
  [PATHS.sample]: { bytes: 840, entry: (at, revision) => `        key${at}: value-${revision}\n` },
  [PATHS.dependencies]: {
    bytes: 10_700,
    entry: (at, revision) =>
      `\n  - name: "tool-${at}"\n    version: 1.${at}.${revision}\n    refPaths:\n    - path: build/tools/tool-${at}/Makefile\n      match: TOOL_VERSION\\s*=\n`,
  },
};

export const PIN_PATHS = Object.keys(SHAPES);

/** A file that holds a pin, at its real size. Each revision differs in one other entry. */
export function pinFile(path: string, pins: KubernetesPins, revision: number): string {
  const shape = SHAPES[path];
  let text = kubernetesFiles(pins)[path] ?? '';
  for (let at = 0; shape && text.length < shape.bytes; at++)
    text += shape.entry(at, at === revision % 10 ? revision : 0);
  return text;
}

export const pinFiles = (pins: KubernetesPins, revision: number): Record<string, string> =>
  Object.fromEntries(PIN_PATHS.map((path) => [path, pinFile(path, pins, revision)]));
