import type { PlannedUpgrade } from '@/lib/domain/cluster';
import { parseKubernetesVersion } from '@/lib/domain/release-tag';
import { CONTROL_PLANE_ROLE, controlPlaneAmong, hostWith, talosIn } from './kubernetes-objects';
import {
  addressKeys,
  etcdVersion,
  host,
  isMemberPod,
  kubernetes,
  MAIN,
  managedBy,
  member,
  nameKeys,
  NOTHING,
  plainName,
  PULL_FAILURE,
  staticGroupOf,
  workloadOf,
  type Sighting,
} from './sighting';

const VERSION = String.raw`(v?\d\.\d{1,3}\.\d[\w.+-]{0,80})`;
const GAP = String.raw`[ \t]{1,260}`;

/** Before 1.28, kubectl printed a Go struct. The client's version says nothing of the cluster. */
const SERVER_VERSION = new RegExp(
  String.raw`\bServer Version: (?:version\.Info\{[^}]{0,200}GitVersion:")?(?=v)${VERSION}`,
  'gi',
);
const DISTRIBUTION_VERSION = new RegExp(String.raw`\b(rke2|k3s) version ${VERSION}`, 'gi');

const readVersions = (text: string): Sighting[] => [
  ...[...text.matchAll(SERVER_VERSION)].flatMap(([, version]) => kubernetes('apiserver', version)),
  ...[...text.matchAll(DISTRIBUTION_VERSION)].flatMap(([, program, version]) => [
    ...kubernetes('binary', version),
    // The version of a development build does not say whose it is.
    managedBy(program?.toLowerCase() === 'k3s' ? 'k3s' : 'rke2'),
  ]),
  ...(/\bClient Version: v/i.test(text) ? [NOTHING] : []),
];

/** A row of `kubectl get nodes`: name, status, roles, age and version. */
const NODE_ROW = new RegExp(
  String.raw`(?<=\S)${GAP}(?:Ready|NotReady|Unknown)(?:,\w{1,30})?${GAP}(\S{1,200})${GAP}\d\w{1,8}${GAP}${VERSION}([^\n]{0,200}Talos \([\w.-]{1,40}\))?`,
  'gi',
);

const readNodes = (text: string): Sighting[] =>
  controlPlaneAmong([...text.matchAll(NODE_ROW)], ([, roles = '']) =>
    CONTROL_PLANE_ROLE.test(roles),
  ).flatMap(({ 1: roles = '', 2: version, 3: system = '', index }) => [
    ...hostWith(
      roles,
      text
        .slice(Math.max(0, index - 253), index)
        .split(/\s/)
        .at(-1) ?? '',
    ),
    ...kubernetes('kubelet', version),
    ...talosIn(system),
  ]);

/** A row of `kubectl get pods`: perhaps a namespace, then name, ready, status and, if wide, the address. */
const POD_ROW = new RegExp(
  String.raw`(?:^ {0,8}([a-z0-9-]{1,63})${GAP}|(?<!\S))(?:pod/)?([a-z0-9.-]{1,253})${GAP}\d{1,2}/\d{1,2}${GAP}([A-Z][\w:/]{1,40})${GAP}\d{1,6}(?: \(\w{1,9} ago\))?${GAP}\w{2,9}(?:${GAP}([\d.]{7,15})\b)?`,
  'gm',
);

/** The list shows that members exist, but not what they run. */
const readPods = (text: string): Sighting[] =>
  (/\d\/\d/.test(text) ? [...text.matchAll(POD_ROW)] : []).map(
    ([, namespace, name = '', status = '', address = '']) => {
      const isHosted = namespace !== undefined && namespace !== 'kube-system';
      if (!isHosted && name.startsWith('kube-apiserver-')) return host('apiserver', name);
      if (!isMemberPod(name) || status === 'Completed') return NOTHING;
      const role = staticGroupOf(name);
      // A static pod is named for its node, and so is its member.
      const node = isHosted || role !== MAIN ? null : name.replace(/^etcd-(?!\d+$)/, '');
      return member(PULL_FAILURE.test(status) ? 'silent' : 'pod-table', {
        name,
        keys: [...nameKeys(name, node), ...addressKeys([address])],
        group: isHosted ? workloadOf(namespace, name) : role === MAIN ? null : role,
      });
    },
  );

/** Before 1.30 the plan has no column for the node, and the oldest ones write "API Server". */
const PLAN_ROW = new RegExp(
  String.raw`(?<!\S)(kube-apiserver|API Server|etcd)(?:${GAP}(?!v?\d\.\d{1,3}\.\d{1,3}(?:[-+]|\s))([\w.-]{1,253}))?${GAP}${VERSION}${GAP}${VERSION}`,
  'gi',
);

/** `kubeadm upgrade plan`, which may offer both a patch and the next minor. */
function readPlan(text: string): Sighting[] {
  const current = /\[upgrade\/versions\] Cluster version: (\S{1,80})/i.exec(text)?.[1];
  if (!current && !/\bCOMPONENT\s{1,40}(?:NODE\s{1,260})?CURRENT\s/i.test(text)) return [];
  const isExternal = text.includes('External components that should be upgraded');
  const sightings = kubernetes('apiserver', current);
  const plans: PlannedUpgrade[] = [];
  for (const [, component = '', node, now, target = ''] of text.matchAll(PLAN_ROW)) {
    const plan = plans.at(-1);
    if (component.toLowerCase() === 'etcd') {
      const [name, version] = [plainName(node), etcdVersion(now)];
      const keys = name ? nameKeys(name) : ['plan'];
      sightings.push(member('plan', { name, version, keys, group: MAIN }));
      sightings.push(managedBy(isExternal ? 'external' : 'kubeadm'));
      if (plan && !isExternal) plan.etcd = etcdVersion(target);
      continue;
    }
    sightings.push(...kubernetes('apiserver', now));
    if (node) sightings.push(host('apiserver', `kube-apiserver-${node}`));
    const version = parseKubernetesVersion(target.toLowerCase());
    if (version && version !== plan?.kubernetes) plans.push({ kubernetes: version, etcd: null });
  }
  return [...sightings, ...plans.map((plan): Sighting => ({ kind: 'plan', ...plan }))];
}

export const readKubernetesText = (text: string): Sighting[] =>
  [readVersions, readNodes, readPods, readPlan].flatMap((read) => read(text));
