import type { DeclaredPin } from '@/lib/projects/declaration/schema';
import { anyWord } from './words';

const OTHERS_CODE =
  /(?:^|\/)(?:_?vendor(?:ed)?|node_modules|(?:third|3rd)[_-]?party|Godeps|deps|testdata|fixtures?|github\.com|k8s\.io)\//i;
const PROSE_OR_DATA =
  /(?:^|\/)(?:docs?|documentation|website|site|changelogs?|licenses?|release-notes)(?:\/|$)|_test\.(?:go|ya?ml)$|\.(?:md|mdx|rst|adoc|html|svg|png|jpe?g|gif|pdf|t?gz|zip|sum|lock|patch|snap|golden)$/i;

/** Whether a file could hold a pin of the project's own. */
export const isWorthReading = (path: string): boolean =>
  !OTHERS_CODE.test(path) && !PROSE_OR_DATA.test(path);

/** Many installers carry this file for its other constants, and never use its etcd. */
export const isCopyOfKubeadm = (text: string): boolean =>
  /^\s*MinExternalEtcdVersion\s*=/m.test(text);

const isForTests = anyWord(
  String.raw`test\w* (?:int|m|unit|env)tests? e2e integration conformance hack bench\w* dev devel tiltfile`,
);
const isExample = anyWord('example\\w* sample\\w* demos? tutorials? contrib');

/** Who gets what a file pins, if not the project's users. */
export function audienceOf(path: string): DeclaredPin['audience'] {
  if (isForTests(path)) return 'tests';
  if (isExample(path)) return 'example';
  return /^(?:\.|(?:ci|tools)\/)/.test(path) ? 'ci' : undefined;
}

const BUILD_FILE =
  /(?:make|docker|container|just|task|vagrant|earth|mage)file|compose|(?:^|\/)scripts?\/|\.(?:mk|bzl|(?:ba)?sh)$/i;

/** A file such as `version.sh` or `versions.env`, which is there to say what is shipped. */
export const isVersionFile = (path: string): boolean => /(?:^|\/)versions?(?:\.\w+)?$/i.test(path);

/** Such a file may install etcd for users, but as often it starts one for a test or fetches etcdctl. */
export const isBuildFile = (path: string): boolean => BUILD_FILE.test(path) && !isVersionFile(path);
