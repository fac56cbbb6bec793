import { existsSync, lstatSync, readdirSync, readlinkSync, statSync } from 'node:fs';
import { basename, dirname, join, parse, resolve, sep } from 'node:path';
import { readSettingsText, settingsText } from '@/lib/config/yaml-file';
import { remembered } from '@/lib/domain/collections';
import { errorMessage, orNull, UserError } from '@/lib/domain/errors';
import { openLocalRepository } from '@/lib/sources/git/local-repository';
import type { Repository, TreeEntry } from '@/lib/sources/git/repository';
import type { Checkout } from './checkout';

interface Tracked extends TreeEntry {
  repository: Repository;
}

/** Where a path leads. With no `tracked`, that is the disk. */
export interface Place {
  path: string;
  tracked?: Tracked | undefined;
}

const MOST_LINKS = 40;

/** Some file systems take these for one name. */
const folded = (name: string): string => name.normalize().toUpperCase().toLowerCase();

function identity(path: string): string | null {
  const stats = orNull(() => statSync(path, { bigint: true }));
  return stats && `${stats.dev} ${stats.ino}`;
}

const linkOnDisk = (path: string): string | null =>
  orNull(() => (lstatSync(path).isSymbolicLink() ? readlinkSync(path) : null));

/**
 * The machine's files as they would be with `commit` checked out in place of `other`. What only `other`
 * has is not there, and what neither has is on the disk. Links are followed as `commit` has them.
 */
export class CommitFiles {
  private readonly listings = new Map<string, Promise<Tracked[]>>();
  private readonly workTree: string | null;

  constructor(
    private readonly checkout: Checkout,
    private readonly commit: string,
    private readonly other: string,
  ) {
    this.workTree = existsSync(join(checkout.root, '.git')) ? identity(checkout.root) : null;
  }

  /** Null if only the other commit has something there. */
  async find(given: string, links = 0): Promise<Place | null> {
    const whole = resolve(given);
    if (links > MOST_LINKS) throw new UserError(`${given}: too many symbolic links`);
    let path = parse(whole).root;
    const names = whole.slice(path.length).split(sep).filter(Boolean);
    let own: Tracked | undefined;
    let others: Tracked[] = [];

    for (const [at, name] of names.entries()) {
      const rest = names.slice(at + 1);
      own = (await this.inside(own, path)).find((each) => each.name === name);
      const listings = await Promise.all(others.map((each) => this.inside(each, path)));
      others = listings.flat().filter((each) => folded(each.name) === folded(name));
      path = join(path, name);
      if (!own && others.some(({ kind }) => kind !== 'folder' || rest.length === 0)) return null;

      const link = own ? own.kind === 'link' && (await this.text(path, own)) : linkOnDisk(path);
      // A link such as /dev/stdin ends at a pipe, which has no path.
      const isPipe =
        !own && path.startsWith('/proc/') && !existsSync(resolve(dirname(path), link || '.'));
      if (link && !isPipe) return this.find(resolve(dirname(path), link, ...rest), links + 1);
      if (!own && this.workTree !== null && identity(path) === this.workTree)
        [own, others] = [this.top(this.commit), [this.top(this.other)]];
    }
    return { path, tracked: own };
  }

  async read({ path, tracked }: Place): Promise<string> {
    if (!tracked) return readSettingsText(path);
    if (tracked.kind !== 'file') throw new UserError(`${path} is a folder, not a file`);
    return this.text(path, tracked);
  }

  async list({ path, tracked }: Place): Promise<string[]> {
    return tracked ? (await this.inside(tracked, path)).map(({ name }) => name) : readdirSync(path);
  }

  private top(id: string): Tracked {
    const { root, repository } = this.checkout;
    return { name: basename(root), kind: 'folder', id, repository };
  }

  private async inside(entry: Tracked | undefined, path: string): Promise<Tracked[]> {
    if (entry?.kind !== 'folder' && entry?.kind !== 'submodule') return [];
    return remembered(this.listings, entry.id, async () => {
      try {
        const repository = entry.kind === 'folder' ? entry.repository : openLocalRepository(path);
        return (await repository.entries(entry.id)).map((each) => ({ ...each, repository }));
      } catch (error) {
        throw new UserError(
          `Cannot read the ${entry.kind} ${path} at ${entry.id}; fetch it first: ${errorMessage(error)}`,
        );
      }
    });
  }

  private async text(path: string, { repository, id }: Tracked): Promise<string> {
    let bytes: Buffer | null = null;
    for await (const blob of repository.blobs([id])) bytes = blob.bytes;
    return settingsText(path, bytes);
  }
}
