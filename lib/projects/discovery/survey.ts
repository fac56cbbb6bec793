import { parseEtcdVersion } from '@/lib/domain/etcd-version';
import { lineFinder } from '@/lib/projects/formats/text';
import { candidatesIn, valuesOf, type Candidate } from './candidates';
import { audienceOf, isCopyOfKubeadm } from './places';

/** A call of etcd's own package for that, or an import of a library that wraps it. */
const STARTS_ETCD = /\/etcd\/server\/v3\/embed"$[^]*\.StartEtcd\(|\/embedded-?etcd"$/m;
const RUNS_KUBEADM = /kubeadm["', ]+init\b|kubeadm\.k8s\.io\//;
const SETS_ETCD = /etcd[_-]?(?:version|image|tag)\W{0,3}[:=]/i;

interface Place {
  path: string;
  lineNumber: number;
}

/** The host and owner in a go.mod's module path, such as `github.com/acme` or `k8s.io`. */
const ownerIn = (goMod = ''): string | undefined =>
  /^module\s+"?((?:github\.com\/)?[\w.-]+)\//m.exec(goMod)?.[1];

/** What one pass over a repository's files has found. */
export class Survey {
  files = 0;
  private readonly found: Candidate[] = [];
  private readonly settings: Place[] = [];
  private readonly kubeadmFiles: string[] = [];
  private readonly embeddingFiles: string[] = [];
  private readonly goMods = new Map<string, string>();

  /** `unread` is the number of files that the clone lacks. */
  constructor(readonly unread = 0) {}

  add(path: string, text: string): void {
    this.files += 1;
    if (/(?:^|\/)go\.mod$/.test(path)) return void this.goMods.set(path, text);
    if (isCopyOfKubeadm(text)) return;
    this.found.push(...candidatesIn(path, text));
    if (audienceOf(path)) return;
    if (RUNS_KUBEADM.test(text)) this.kubeadmFiles.push(path);
    if (path.endsWith('.go') && STARTS_ETCD.test(text)) this.embeddingFiles.push(path);
    const offset = text.search(SETS_ETCD);
    if (offset !== -1) this.settings.push({ path, lineNumber: lineFinder(text)(offset) });
  }

  /** Every user of Kubernetes' libraries requires the server, so it counts only if code starts it. */
  get candidates(): Candidate[] {
    const embedders = new Set(this.embeddingFiles.map((path) => this.goModOf(path)));
    return [
      ...this.found,
      ...[...embedders].flatMap((file) => this.requirement(file, 'server')),
      ...this.requirement('go.mod', 'client'),
    ].filter(({ pin }) => this.isOwn(pin.file));
  }

  get runsKubeadm(): boolean {
    return this.kubeadmFiles.some((path) => this.isOwn(path));
  }

  /** The first line that looks like a pin of etcd, whether or not it has a version in it. */
  get firstSetting(): Place | undefined {
    return this.settings.find(({ path }) => this.isOwn(path));
  }

  private goModOf(path: string): string {
    const folders = path.split('/').map((_, at, parts) => [...parts.slice(0, at), 'go.mod']);
    return folders.map((each) => each.join('/')).findLast((each) => this.goMods.has(each)) ?? '';
  }

  /** A Go module of another owner is a vendored copy, whatever its folder is called. */
  private isOwn(path: string): boolean {
    const [root, own] = ['go.mod', this.goModOf(path)].map((file) =>
      ownerIn(this.goMods.get(file)),
    );
    return !root || !own || root === own;
  }

  private requirement(file: string, role: 'server' | 'client'): Candidate[] {
    const pin = { role, file, format: 'go-mod', name: `go.etcd.io/etcd/${role}/v3` } as const;
    const [found] = valuesOf(pin, this.goMods.get(file) ?? '');
    if (!found) return [];
    const version = found.problem ? null : parseEtcdVersion(found.text);
    const line = found.line ?? 1;
    return [
      { pin, value: found.text, version, line, evidence: 'setting', isReadable: version !== null },
    ];
  }
}
