import { z } from 'zod';
import type { Advisory } from '@/lib/domain/advisory';
import { unique } from '@/lib/domain/collections';
import { paths } from '@/lib/domain/links';
import { minorOf } from '@/lib/domain/version';
import { isAboutEtcd, type Vulnerability } from '@/lib/domain/vulnerability';
import { listed, sentences } from '@/lib/domain/wording';
import { advisories as advisoryFindings } from '@/lib/rules/checks/advisories';
import { gapInReview } from '@/lib/rules/checks/not-reviewed';
import { exposureOf, firstPatchWithout } from '@/lib/rules/dependencies';
import type { FactIndex } from '@/lib/rules/fact-index';
import { componentsOf, versionsRun, type State } from '@/lib/rules/state';
import { advisoriesWithId } from '@/lib/answers/advisories/lookup';
import { moduleName } from '@/lib/answers/shared/scanner';
import { recordsNamed, vulnerabilityView } from '@/lib/answers/vulnerability/vulnerability';

export const reportedIdSchema = z.object({
  id: z.string(),
  status: z.enum(['affected', 'clear', 'unknown']).describe('Whether this cluster has it'),
  answer: z.string(),
  path: z.string().nullable().describe('Its page, or null if the data has nothing on it'),
});
export type ReportedId = z.infer<typeof reportedIdSchema>;
type Answer = Pick<ReportedId, 'status' | 'answer'>;

const fixSentence = (version: string, fixedIn: string | null): string =>
  fixedIn ? `Fixed in ${fixedIn}.` : `No ${minorOf(version)} release is known to fix it.`;

const isPartlySeen = ({ servers }: State): boolean =>
  servers.some(({ version }) => version === null);

/** The answer where no version that was seen has it. That clears the cluster only if all were seen. */
const absent = (state: State, sentence: string): Answer =>
  isPartlySeen(state)
    ? { status: 'unknown', answer: `${sentence} Not every member was seen.` }
    : { status: 'clear', answer: sentence };

function ofAdvisories(index: FactIndex, state: State, named: readonly Advisory[]): Answer {
  const found = advisoryFindings(state, index).filter(({ id }) =>
    named.some((each) => each.id === id),
  );
  const advisory = named.find(({ id }) => id === found[0]?.id) ?? named[0];
  const title = `${advisory?.title ?? ''}.`;
  if (found.length > 0) {
    const where = unique(found.map(({ about, version }) => `${about} ${version ?? ''}`));
    const fixes = unique(found.map(({ version, fixedIn }) => fixSentence(version ?? '', fixedIn)));
    const when = advisory?.condition && `When: ${advisory.condition}`;
    return {
      status: 'affected',
      answer: sentences(title, `It is in etcd ${listed(where)}.`, ...fixes, when),
    };
  }
  const roles = unique(named.map(({ appliesTo }) => appliesTo));
  const judged = componentsOf(state).filter(({ role }) => roles.includes(role));
  const unseen = roles.find((each) => !judged.some(({ role }) => role === each));
  if (unseen)
    return { status: 'unknown', answer: `${title} This cluster's etcd ${unseen} was not seen.` };
  for (const { version } of judged) {
    const gap = gapInReview(version, index.facts.reviews);
    if (gap) return { status: 'unknown', answer: `${title} etcd ${version} ${gap}.` };
  }
  const versions = unique(judged.map(({ role, version }) => `${role} ${version}`));
  return absent(state, `${title} It is not in etcd ${listed(versions)}.`);
}

function ofRecord(index: FactIndex, state: State, record: Vulnerability): Answer {
  const versions = versionsRun(state);
  if (versions.length === 0 || isAboutEtcd(record))
    return { status: 'unknown', answer: vulnerabilityView(index, record).summary };
  const [affected = [], unread = []] = (['affected', 'unknown'] as const).map((exposure) =>
    versions.filter((version) => exposureOf(index, version, record) === exposure),
  );
  const modules = listed(record.affected.map(({ module }) => moduleName(module)));
  if (affected.length > 0)
    return {
      status: 'affected',
      answer: sentences(
        `An affected version of ${modules} is built into etcd ${listed(affected)}.`,
        ...unique(
          affected.map((each) => fixSentence(each, firstPatchWithout(index, each, record))),
        ),
        'That does not show that etcd calls the faulty code, so it does not change the verdict.',
      ),
    };
  if (unread.length > 0)
    return {
      status: 'unknown',
      answer: `It is in ${modules}, and the data does not say what etcd ${listed(unread)} is built with.`,
    };
  return absent(
    state,
    `etcd's own build of ${listed(versions)} has no affected version of ${modules}. An image that someone else compiled may have one.`,
  );
}

/** Whether a cluster has what a scanner reports. A reviewed advisory comes before a bare record. */
export function answerOnId(index: FactIndex, state: State, id: string): ReportedId {
  const [named, [record]] = [advisoriesWithId(index, id), recordsNamed(index, id)];
  if (named[0])
    return { id, ...ofAdvisories(index, state, named), path: paths.advisory(named[0].id) };
  if (record)
    return { id, ...ofRecord(index, state, record), path: paths.vulnerability(record.id) };
  const answer = 'The data has nothing on it, which does not mean that etcd is free of it.';
  return { id, status: 'unknown', answer, path: null };
}
