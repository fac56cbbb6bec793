import { isPresent, unique } from '@/lib/domain/collections';
import { UserError } from '@/lib/domain/errors';
import type { Facts } from '@/lib/domain/facts';
import { DATA_STALE, NOT_CHECKED, type Finding } from '@/lib/domain/finding';
import { canonicalImage, imageHost } from '@/lib/domain/image-reference';
import { previousMinorPin } from '@/lib/domain/kubeadm-map';
import { isOfList, withMovedSites } from '@/lib/domain/left-behind';
import { isShippedServer, pinLocation, serverPin, serverVersion } from '@/lib/domain/pins';
import type { Pin, Release } from '@/lib/domain/release';
import { SITE_FOR } from '@/lib/domain/stored-codes';
import { freshContext } from '@/lib/ingest/context';
import { readImages } from '@/lib/ingest/read-images';
import { withGoMods } from '@/lib/ingest/read-modules';
import { bumpsOfEdit } from '@/lib/answers/shared/bump-contents';
import { clientMove } from '@/lib/rules/client/move';
import type { CheckOutcome } from './check-document';
import type { LastRead } from '@/lib/rules/age';
import { FactIndex } from '@/lib/rules/fact-index';
import { nameGaps } from '@/lib/rules/gaps';
import { isAccepted, staleReason } from '@/lib/rules/gate';
import { judgeEdit, otherImagesCompared } from '@/lib/rules/judge-edit';
import { affectsVerdict, sortFindings } from '@/lib/rules/verdict';
import type { BaseSettings } from './base-settings';
import { linesOfPair, openCheckout, resolveRevision, type Revision } from './checkout';
import { hiddenPins } from './hidden-pins';
import { uncommittedEdits, unreadableEdits } from './unread-edits';
import { readRevisions, referenceFacts, type LocalTarget } from './workspace';
import { datedToday } from './gate-output';

export interface CheckOptions {
  base: string;
  head: string;
  /** Ids of findings that are introduced on purpose. */
  accept: readonly string[];
  registry: boolean;
  format?: string;
}

export interface CheckResult extends Omit<CheckOutcome, 'base' | 'head'> {
  index: FactIndex;
  lastRead: LastRead;
  base: Release;
  head: Release;
  exitCode: 0 | 1 | 2;
}

/**
 * A branch that is behind its base would seem to undo the base's newer pins, so the head is
 * compared with the commit it started from, as a pull request's own diff is.
 */
export async function readChange(
  target: LocalTarget,
  options: Pick<CheckOptions, 'base' | 'head'>,
): Promise<[Release, Release]> {
  const { directory, project, line } = target;
  const { repository } = await openCheckout(directory);
  const [base, head] = await Promise.all([
    resolveRevision(repository, project, options.base),
    resolveRevision(repository, project, options.head),
  ]);
  const [[baseLine, headLine], forkPoint] = await Promise.all([
    linesOfPair(repository, project, [base, head], line),
    head.kind === 'branch' ? repository.mergeBase(base.commit, head.commit) : null,
  ]);
  if (head.kind === 'branch' && forkPoint === null && (await repository.isShallow()))
    throw new UserError(
      `This clone is shallow and lacks the commit where ${head.ref} forked from ${base.ref}, so the change cannot be told from the base's own. Fetch more history of both with "git fetch --unshallow" or "--deepen=N"; in GitHub Actions, set "fetch-depth: 0".`,
    );
  const isBehind = forkPoint !== null && ![base.commit, head.commit].includes(forkPoint);
  // The fork point is an earlier commit than the tag, so it must not be reported under the tag's
  // name.
  const start: Revision = isBehind
    ? {
        ref: base.kind === 'tag' ? forkPoint : base.ref,
        kind: 'branch',
        commit: forkPoint,
        line: null,
        date: null,
      }
    : base;
  const revisions = [
    { ...start, line: baseLine },
    { ...head, line: headLine },
  ];
  const [before, after] = await readRevisions(repository, target, revisions);
  if (!before || !after) throw new TypeError('two revisions give two releases');
  return [before, after];
}

const imagesOf = (release: Release, matches: (pin: Pin) => boolean): string[] =>
  unique(
    release.pins
      .filter(matches)
      .map(({ image }) => image)
      .filter(isPresent)
      .map(canonicalImage),
  );

type ImageCheck = Pick<CheckResult, 'couldNotCheck' | 'skipped'> &
  Pick<Facts, 'images'> & { hasFailed: boolean };

/**
 * Reads the images that the change adds, and the ones that users pulled before it. With `bundled`,
 * those facts take the registry's place.
 */
async function checkImages(
  { config }: LocalTarget,
  base: Release,
  head: Release,
  bundled: FactIndex | null,
): Promise<ImageCheck> {
  const follows = (pin: Pin): boolean => pin.followsServer;
  const added = imagesOf(head, follows).filter((image) => !imagesOf(base, follows).includes(image));
  const [had, has] = [imagesOf(base, isShippedServer), imagesOf(head, isShippedServer)];
  const open = unique([
    ...(had.join() === has.join() ? [] : [...had, ...has]),
    ...otherImagesCompared(base, head).map(canonicalImage),
  ]);
  const read = unique([...open, ...added, ...(added.length > 0 ? has : [])]);
  if (bundled)
    return {
      images: bundled.facts.images,
      couldNotCheck: [],
      skipped: read.map(
        (image) =>
          `${image}: not read (--no-registry), ${bundled.image(image) ? 'so the stored facts about it are used' : 'and not in the data'}`,
      ),
      hasFailed: false,
    };

  const context = freshContext({
    config,
    cacheFolder: '',
    log: () => null,
    clock: () => new Date(),
  });
  const { sources } = context;
  const wantsLayers = config.inspectLayers !== 'none';
  const images = await readImages(context, [], { read, open: wantsLayers ? open : [] });

  const offline = read.filter(
    (image) => sources.outcomes.get(imageHost(image))?.state === 'skipped',
  );
  const failures = [...sources.outcomes.values()].flatMap(({ id, error }) =>
    error ? `${id}: ${error}` : [],
  );
  const unopened =
    failures.length > 0
      ? []
      : images.filter(
          ({ reference, state, contents }) =>
            open.includes(reference) && state === 'found' && !contents,
        );
  const gone = images.filter(
    ({ reference, state }) =>
      state === 'missing' && !has.includes(reference) && had.includes(reference),
  );
  const note = (image: string): string => `${image}: skipped (offline)`;
  return {
    images,
    hasFailed: failures.length > 0,
    couldNotCheck: [...failures, ...offline.filter((image) => open.includes(image)).map(note)],
    skipped: [
      ...offline.filter((image) => !open.includes(image)).map(note),
      ...gone.map(
        ({ reference }) =>
          `${reference}: the registry no longer has it, so nothing is compared with it`,
      ),
      ...unopened.map(({ reference }) => `${reference}: layers not inspected`),
    ],
  };
}

export const TOO_OLD_TO_CHECK = `the data is too old (${DATA_STALE})`;

const LIST_OF_PINS = [SITE_FOR['declared-version'], SITE_FOR['listed-files']];

/** Whether a finding says that one of these sites cannot be read. */
const isUnreadable = ({ id, subjects }: Finding, sites: readonly string[]): boolean =>
  id === 'pin-unreadable' && sites.some((site) => subjects.some((each) => each.startsWith(site)));

/** What says which other pins matter. */
function unreadableInBoth(base: Release, head: Release): string[] {
  const unreadable = (release: Release): Pin[] =>
    [previousMinorPin(release), ...release.pins.filter(isOfList)]
      .filter(isPresent)
      .filter(({ problem }) => problem !== null);
  return unreadable(head)
    .filter(({ site }) => unreadable(base).some((each) => each.site === site))
    .map(
      (pin) =>
        `${pinLocation(pin)} is unreadable in both the base and the head: ${pin.problem ?? ''}`,
    );
}

export async function checkChange(
  target: LocalTarget & BaseSettings,
  options: CheckOptions,
): Promise<CheckResult> {
  const [base, head] = await readChange(target, options);
  const dated = datedToday(referenceFacts(target, target.catalogue), options.format);
  const { facts, stale } = dated.index;
  const { images, hasFailed, couldNotCheck, skipped } = await checkImages(
    target,
    base,
    withMovedSites(base, head),
    options.registry ? null : dated.index,
  );
  // Once a registry is asked, no bundled fact may stand in for an answer that never came.
  const index = new FactIndex({ ...facts, images }, stale);

  const { repository } = await openCheckout(target.directory);
  const trees = await withGoMods(index, repository, base, head);
  const { notReviewed, first, ...change } = judgeEdit(index, ...trees);
  const found = sortFindings(index, [
    ...change.introduced.filter((each) => !notReviewed.includes(each)),
    ...(await hiddenPins(target, base, head)),
  ]);
  const accepted = found.filter((each) => isAccepted(index, each, options.accept));
  const open = found.filter((each) => !accepted.includes(each));
  const unread = open.filter((each) =>
    isUnreadable(each, [...LIST_OF_PINS, SITE_FOR['kubeadm-map']]),
  );
  const unknown = [...unread, ...open.filter(({ id }) => id === NOT_CHECKED)];
  couldNotCheck.push(...unique(unknown.map(({ id, message }) => `${message} (${id})`)));
  // Without the list, a site that was left behind cannot be told from one that drifts.
  const lacksList = unread.some((each) => isUnreadable(each, LIST_OF_PINS));
  const introduced = open.filter(
    (each) => !unknown.includes(each) && !(lacksList && each.id === 'pin-drift'),
  );

  const [before, after] = [serverVersion(base), serverVersion(head)];
  const blocks = introduced.some(affectsVerdict);
  if (before === null && after === null)
    couldNotCheck.push('the server pin is unreadable in both the base and the head');
  else if (before === null)
    couldNotCheck.push('the server pin of the base is unreadable, so the change cannot be checked');
  else if (!serverPin(head)) couldNotCheck.push('the head has no server pin');
  if (after !== null)
    couldNotCheck.push(
      ...unreadableInBoth(base, head),
      ...(await unreadableEdits(target, base, head)),
    );
  couldNotCheck.push(...(await uncommittedEdits(target, options.head, head)));
  const isImageUnknown = after !== null && !serverPin(head)?.image;
  if (isImageUnknown && before !== after && target.project.packaging === 'image')
    skipped.push("the image: its name was not found in the head's files");
  if (staleReason(index, options.accept)) couldNotCheck.push(TOO_OLD_TO_CHECK);
  const exitCode = hasFailed || (!blocks && couldNotCheck.length > 0) ? 2 : blocks ? 1 : 0;
  return {
    index,
    lastRead: dated.lastRead,
    base,
    head,
    introduced,
    resolved: change.resolved,
    accepted,
    notReviewed,
    first,
    bumps: bumpsOfEdit(index, { before: base, after: head }),
    clientMove: clientMove(index, ...trees),
    altered: target.altered,
    couldNotCheck,
    skipped,
    notChecked: nameGaps(change.gaps),
    exitCode,
  };
}
