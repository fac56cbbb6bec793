import { remembered } from '@/lib/domain/collections';
import { dayOf } from '@/lib/domain/wording';
import { TestRepository, type Files } from '@/test/support/git';
import { PATHS, type KubernetesPins } from '@/test/support/kubernetes-tree';
import { PIN_PATHS, pinFile, pinFiles } from './pin-files';

// These give about the commits and distinct blobs of kubernetes/apiserver: 12,594 and 2,205.
const LINES = 25;
const TAGS_A_LINE = 40;
const MASTER_COMMITS_A_LINE = 380;
const COMMITS_A_TAG = 3;
/** One commit in this many edits the file. */
const EDITS = { goMod: { master: 8, branch: 3 }, other: { master: 60, branch: 47 } };
const TAGS_A_BUMP = 14;

const FIRST_MINOR = 12;
const DAYS_A_LINE = 110;

function pinsOf(index: number, bumps: number): KubernetesPins {
  const minor = 2 + Math.floor(index / 5);
  const patch = (index % 5) + (bumps % 10);
  return {
    line: `1.${FIRST_MINOR + index}`,
    client: `3.${minor}.${patch}`,
    server: `3.${minor}.${patch + 1}-0`,
  };
}

class HistoryWriter {
  readonly repository = new TestRepository();
  private commits = 0;

  /** Every commit edits some other source file; now and then it edits one that holds a pin. */
  edit(branch: string, pins: KubernetesPins, day: number, from?: string): void {
    const number = ++this.commits;
    const place = branch === 'master' ? 'master' : 'branch';
    const files: Files = {
      [`pkg/area-${number % 40}/file-${number % 23}.go`]: `package area // ${number}\n`,
    };
    for (const [at, path] of PIN_PATHS.entries()) {
      const oneIn = EDITS[path === PATHS.goMod ? 'goMod' : 'other'][place];
      if ((number + at * 5) % oneIn === 0) files[path] = pinFile(path, pins, number);
    }
    this.commit(branch, files, day, from);
  }

  bump(branch: string, pins: KubernetesPins, day: number): void {
    this.commit(branch, pinFiles(pins, ++this.commits), day);
  }

  private commit(branch: string, files: Files, day: number, from?: string): void {
    const date = dayOf(new Date(Date.UTC(2018, 5, day)));
    const message = `Merge pull request #${this.commits} from someone/topic\n\nA change`;
    this.repository.commit(branch, files, { date, message, from });
  }
}

function write(scale: number): string {
  const writer = new HistoryWriter();
  for (let index = 0; index < LINES; index++) {
    const start = index * DAYS_A_LINE;
    let pins = pinsOf(index, 0);
    writer.bump('master', pins, start);
    for (let at = 0; at < MASTER_COMMITS_A_LINE; at++) writer.edit('master', pins, start + at / 4);

    const isLast = index === LINES - 1;
    const branch = isLast ? 'master' : `release-${pins.line}`;
    for (let patch = 0; patch < TAGS_A_LINE * scale; patch++) {
      const day = start + DAYS_A_LINE + (patch * 9) / scale;
      for (let at = 0; at < COMMITS_A_TAG; at++)
        writer.edit(branch, pins, day, patch + at === 0 && !isLast ? 'master' : undefined);
      if ((patch + 1) % TAGS_A_BUMP === 0)
        writer.bump(branch, (pins = pinsOf(index, (patch + 1) / TAGS_A_BUMP)), day);
      const tag = isLast ? `v${pins.line}.0-alpha.${patch}` : `v${pins.line}.${patch}`;
      writer.repository.tag(tag, branch, dayOf(new Date(Date.UTC(2018, 5, day))));
    }
    writer.repository.git('pack-refs', '--all');
  }
  writer.repository.git('repack', '-a', '-d', '-q');
  return writer.repository.path;
}

const written = new Map<number, string>();

/** The folder of a repository in Kubernetes' layout, with 25 branches and `scale` × 1,000 tags. */
export const generatedHistory = (scale = 1): string =>
  remembered(written, scale, () => write(scale));
