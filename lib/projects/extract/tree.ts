import type { Pin, Release } from '@/lib/domain/release';
import type { Value } from '@/lib/projects/formats/text';
import type { ParsedFile } from './parse-file';
import type { Probe } from './probe';

export type Located = Value & { path: string };

export type FileAt = (path: string) => ParsedFile | undefined;

export interface EtcdCommit {
  version: string;
  commitsAhead: number;
}

/** Facts from other repositories that a pin may need. */
export interface Knowledge {
  etcdCommit(commit: string): EtcdCommit | null;
  /** The default that the project's upstream repository states at one of its tags. */
  upstreamDefault(tag: string): Pin | null;
  kubernetesRelease(version: string): Release | null;
}

/** The parsed files of one commit. */
export class Tree {
  constructor(
    private readonly fileAt: FileAt,
    readonly line: string,
    /** The tag that names this commit, if it is read as a tag. */
    readonly tag: string | null,
    readonly knowledge: Knowledge,
  ) {}

  all(probe: Probe): Located[] {
    for (const path of probe.paths) {
      const values = this.fileAt(path)?.[probe.name];
      if (values?.length) return values.map((value) => ({ path, ...value }));
    }
    return [];
  }

  /** The single value that a probe finds. If it finds two that differ, the value is unreadable. */
  optional(probe: Probe): Located | undefined {
    const [first, ...others] = this.all(probe);
    const rival = others.find((other) => other.text !== first?.text || other.problem);
    if (!first || !rival || first.problem) return first;
    if (rival.problem) return rival;
    return { ...first, problem: `${probe.name} has another value on line ${String(rival.line)}` };
  }

  required(probe: Probe): Located {
    return this.optional(probe) ?? this.missing(probe);
  }

  missing(probe: Probe): Located {
    const existing = probe.paths.find((path) => this.fileAt(path));
    const problem = existing ? `${probe.name} is not in the file` : 'the file does not exist';
    return { path: existing ?? probe.paths[0] ?? '', key: null, text: '', line: null, problem };
  }
}
