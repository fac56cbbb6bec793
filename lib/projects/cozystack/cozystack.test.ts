import { expect, test } from 'vitest';
import { clientPin, serverPin } from '@/lib/domain/pins';
import { workTo } from '@/test/support/plans';
import { goMod, releaseFrom, shipped, type TreeFiles } from '@/test/support/trees';
import { cozystack } from './cozystack';
import { COZYSTACK, cozystackFiles, COZYSTACK_OVERRIDE, operatorKnowledge } from './samples.test';

const read = (files: TreeFiles) => releaseFrom(cozystack, 'v1.5.4', files, operatorKnowledge);
const without = (files: TreeFiles, path: string): TreeFiles =>
  Object.fromEntries(Object.entries(files).filter(([each]) => each !== path));

test('takes the Kamaji chart only before the operator', () => {
  expect(shipped(read(without(cozystackFiles(), COZYSTACK.cluster)))).toMatchObject({
    server: '3.5.6',
    image: 'quay.io/coreos/etcd:v3.5.6',
  });
});

test.each(['v0.0.1', 'v0.1.0', 'v0.4.5'])('inherits the default of etcd-operator %s', (ref) => {
  expect(serverPin(read(cozystackFiles(ref)))).toMatchObject({
    version: '3.5.12',
    upstream: { ref },
  });
});

test('lets an override win', () => {
  expect(serverPin(read(cozystackFiles('v0.4.5', COZYSTACK_OVERRIDE)))).toMatchObject({
    version: '3.5.31',
    upstream: null,
  });
});

test("joins its own version to the operator's repository", () => {
  const files = {
    ...cozystackFiles('v0.5.3', '  version: {{ .Values.version | quote }}'),
    [COZYSTACK.values]: 'version: "3.6.11"\n',
  };
  expect(shipped(read(files))).toMatchObject({
    server: '3.6.11',
    image: 'quay.io/coreos/etcd:v3.6.11',
  });
});

test.each([
  ['an operator that was not read', cozystackFiles('v0.9.9')],
  ['an operator with no default', cozystackFiles('v0.5.3')],
  [
    'a templated override',
    cozystackFiles('v0.4.5', COZYSTACK_OVERRIDE.replace('v3.5.31', '{{ .Values.tag }}')),
  ],
  [
    'a version computed another way',
    {
      ...cozystackFiles('v0.5.3', '  version: {{ include "v" . }}'),
      [COZYSTACK.values]: 'version: 3.6.11\n',
    },
  ],
])('has no server with %s', (_, files) => {
  expect(serverPin(read(files))).toMatchObject({ version: null, problem: expect.any(String) });
});

test('reads its tenants in each era', () => {
  const early = (version: string): TreeFiles => ({
    ...without(cozystackFiles(), `${COZYSTACK.tenant}/files/versions.yaml`),
    [`${COZYSTACK.tenant}/templates/cluster.yaml`]: `kind: KamajiControlPlane\nspec:\n  version: ${version}\n---\nkind: MachineDeployment\nspec:\n  version: v1.23.10\n`,
  });
  const tenants = [early('1.29.0'), early('{{ $.Chart.AppVersion }}'), cozystackFiles()].map(
    (files) => read(files).kubernetes,
  );
  expect(tenants).toEqual([['1.29.0'], ['1.32.6'], ['1.30.14', '1.35.1']]);
});

test('has a client only once its go.mod has one', () => {
  expect(clientPin(read(cozystackFiles()))).toBeUndefined();
  expect(
    clientPin(
      read({
        ...cozystackFiles(),
        'go.mod': goMod('go.etcd.io/etcd/client/v3 v3.5.16 // indirect'),
      }),
    )?.version,
  ).toBe('3.5.16');
});

test("is bumped by an override while it inherits the operator's default", () => {
  expect(workTo(read(cozystackFiles()), '3.5.33')).toEqual({
    edits: [],
    byHand: [expect.stringMatching(/etcd-cluster.yaml .* quay.io.coreos.etcd:v3.5.33/)],
  });
});

test('also tests a new override and has Renovate track it, where the tree has those tools', () => {
  const files = {
    ...cozystackFiles(),
    'packages/extra/etcd/Makefile': 'test:\n\thelm unittest .\n',
    '.github/renovate.json': '{\n  "enabledManagers": ["gomod"]\n}\n',
  };
  expect(workTo(read(files), '3.5.33').byHand).toEqual([
    expect.stringContaining('.github/renovate.json'),
    expect.stringContaining('etcd-cluster.yaml'),
    expect.stringContaining('packages/extra/etcd/tests'),
  ]);
});

test('is bumped in its values and its chart test, and regenerates what repeats the values', () => {
  const chartTest = 'packages/extra/etcd/tests/backup-values-compat_test.yaml';
  const files = {
    ...cozystackFiles('v0.5.3', '  version: {{ .Values.version | quote }}'),
    [COZYSTACK.values]: 'version: "3.6.11"\n',
    [chartTest]: 'value: "3.6.11"\n',
    'packages/extra/etcd/README.md': '| `version` | The etcd to run. |\n',
    'packages/extra/etcd/values.schema.json': '{ "properties": { "version": {} } }\n',
  };
  expect(workTo(read(files), '3.6.14')).toEqual({
    edits: [`${COZYSTACK.values}:1 3.6.14`, `${chartTest}:1 3.6.14`],
    byHand: Array(2).fill(expect.stringContaining('make generate')),
  });
});
