import { hash } from 'node:crypto';
import {
  mkdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { groupBy } from '@/lib/domain/collections';
import { errorCode, errorMessage, orNull } from '@/lib/domain/errors';
import { SITE_FILES, type SiteFile } from '@/lib/domain/site-files';
import { tryLockFolder, type FolderLock } from '@/lib/worker/folder-lock';
import {
  isSafePath,
  manifestText,
  readManifest,
  refusedFolder,
  WORK_FOLDER,
  type Part,
  type Parts,
} from './manifest';

export interface Outcome {
  files: number;
  bytes: number;
  written: number;
  removed: number;
}

const pathsIn = (parts: Parts): string[] =>
  [...parts.values()].flatMap(({ files }) => Object.keys(files));

const hashOfFile = (bytes: Buffer): string => hash('sha256', bytes).slice(0, 16);

/**
 * The folder of a published site, as parts that are each made again only when their inputs change.
 * New files are drafted in a work folder, so nothing that a reader sees changes before `commit`.
 */
export class SiteFolder {
  /** The files that were lost or changed after a publish wrote them. */
  readonly damaged: string[] = [];
  private readonly parts: Parts = new Map();
  private readonly paths = new Set<string>();
  /** The draft of each file that changes, by its path, in the order in which they will be moved. */
  private readonly drafts = new Map<string, string>();

  private draftCount = 0;

  private constructor(
    readonly path: string,
    private readonly lock: FolderLock,
    readonly before: Parts,
    private readonly isNew: boolean,
  ) {}

  static open(path: string): SiteFolder {
    let isNew: boolean;
    try {
      isNew = mkdirSync(path, { recursive: true }) !== undefined;
    } catch (error) {
      throw refusedFolder(
        path,
        errorCode(error) === 'EEXIST' ? 'it is not a folder' : errorMessage(error),
      );
    }
    // A folder that is not ours must not even get a lock.
    readManifest(path);
    const work = join(path, WORK_FOLDER);
    try {
      mkdirSync(work, { recursive: true });
    } catch (error) {
      throw refusedFolder(path, errorMessage(error));
    }
    const lock = tryLockFolder(work);
    if (!('release' in lock)) throw refusedFolder(path, `process ${lock.pid} is publishing to it`);
    const folder = new SiteFolder(path, lock, readManifest(path), isNew);
    rmSync(folder.draftFolder, { recursive: true, force: true });
    mkdirSync(folder.draftFolder);
    return folder;
  }

  /** Keeps a part as it is, if it was made from the same inputs and its files are as they were written. */
  keep(name: string, key: string): boolean {
    const part = this.before.get(name);
    if (part?.key !== key) return false;
    const paths = Object.keys(part.files);
    const damaged = paths.filter((path) => this.hashAt(path) !== part.files[path]);
    for (const path of damaged) this.damaged.push(path);
    if (damaged.length > 0) return false;
    this.parts.set(name, part);
    for (const path of paths) this.paths.add(path);
    return true;
  }

  /** Whether a part that was kept or replaced so far has this file. */
  has(path: string): boolean {
    return this.paths.has(path);
  }

  async replace(
    name: string,
    inputs: Omit<Part, 'files'>,
    files: AsyncIterable<SiteFile>,
    signal: AbortSignal,
  ): Promise<void> {
    const part: Part = { ...inputs, files: {} };
    for await (const { path: address, content } of files) {
      // Rendering never waits, so a signal is only seen if the loop does.
      await new Promise(setImmediate);
      signal.throwIfAborted();
      const path = decodeURIComponent(address);
      // A page whose name no file can have still opens, through 404.html.
      if (!isSafePath(path) || dirname(path).includes('/index.html')) continue;
      const bytes = Buffer.from(content);
      part.files[path] = hashOfFile(bytes);
      this.paths.add(path);
      if (!this.holds(path, bytes)) writeFileSync(this.draftOf(path), bytes);
    }
    this.parts.set(name, part);
  }

  /** `write` must sync its file, because the history is the one thing that cannot be made again. */
  async replaceHistory(write: (file: string) => Promise<void>): Promise<void> {
    const draft = this.draftOf(SITE_FILES.history);
    await write(draft);
    if (this.holds(SITE_FILES.history, readFileSync(draft))) this.drafts.delete(SITE_FILES.history);
  }

  /**
   * Moves the drafts in, without a pause in which a signal could be handled. If the process is killed
   * even so, each file is whole and has what it links to, and the next publish completes the rest.
   */
  commit(): Outcome {
    const { paths } = this;
    const stale = [...new Set(pathsIn(this.before))].filter((path) => !paths.has(path));
    // Files that are new come first, so that no page that is replaced links to one that is not there yet.
    const byIsNew = groupBy(this.drafts, ([path]) => this.sizeOf(path) === undefined);
    const moves = [true, false].flatMap((isNew) => byIsNew.get(isNew) ?? []);
    const changing = [...this.parts].filter(([name, part]) => this.before.get(name) !== part);
    const meanwhile: Parts = new Map(this.before);
    for (const [name, part] of changing) {
      const files = { ...this.before.get(name)?.files, ...part.files };
      meanwhile.set(name, { ...part, key: '', files });
    }
    // Everything that takes room on the disk is done first.
    const [first, last] = [meanwhile, this.parts].map((parts, at) => {
      const draft = join(this.draftFolder, `manifest-${at}`);
      writeFileSync(draft, manifestText(parts), { flush: true });
      return draft;
    }) as [string, string];
    const manifest = join(this.path, SITE_FILES.manifest);
    for (const path of [SITE_FILES.manifest, ...this.drafts.keys()])
      mkdirSync(dirname(join(this.path, path)), { recursive: true });

    const isSameList = this.holds(SITE_FILES.manifest, readFileSync(last));
    // The history comes before the manifest, which must never name a snapshot that the history lacks.
    const move = ([path, draft]: [string, string]): void =>
      renameSync(draft, join(this.path, path));
    moves.filter(([path]) => path === SITE_FILES.history).forEach(move);
    if (!isSameList) renameSync(first, manifest);
    moves.filter(([path]) => path !== SITE_FILES.history).forEach(move);
    for (const path of stale) this.remove(path);
    if (!isSameList) renameSync(last, manifest);

    const all = [...paths, SITE_FILES.history, SITE_FILES.manifest];
    return {
      files: all.length,
      bytes: this.bytesIn(all),
      written: moves.length + Number(!isSameList),
      removed: stale.length,
    };
  }

  bytesOf(name: string): number {
    return this.bytesIn(Object.keys(this.parts.get(name)?.files ?? {}));
  }

  close(): void {
    rmSync(this.draftFolder, { recursive: true, force: true });
    this.lock.release();
    rmSync(join(this.path, WORK_FOLDER), { recursive: true, force: true });
    // This fails unless the folder is still empty.
    if (this.isNew) orNull(() => rmdirSync(this.path));
  }

  private get draftFolder(): string {
    return join(this.path, WORK_FOLDER, 'drafts');
  }

  /** The history's draft keeps its ending, which says that it is compressed. */
  private draftOf(path: string): string {
    const name = path === SITE_FILES.history ? path : String((this.draftCount += 1));
    const draft = join(this.draftFolder, name);
    this.drafts.set(path, draft);
    return draft;
  }

  private sizeOf(path: string): number | undefined {
    return orNull(() => statSync(join(this.path, path), { throwIfNoEntry: false }))?.size;
  }

  private bytesIn(paths: readonly string[]): number {
    return paths.reduce((sum, path) => sum + (this.sizeOf(path) ?? 0), 0);
  }

  private hashAt(path: string): string | null {
    return orNull(() => hashOfFile(readFileSync(join(this.path, path))));
  }

  private holds(path: string, bytes: Buffer): boolean {
    return this.sizeOf(path) === bytes.length && readFileSync(join(this.path, path)).equals(bytes);
  }

  private remove(path: string): void {
    rmSync(join(this.path, path), { force: true });
    // Each folder above it goes too, until one is not empty.
    orNull(() => {
      for (let folder = dirname(path); folder !== '/'; folder = dirname(folder))
        rmdirSync(join(this.path, folder));
    });
  }
}
