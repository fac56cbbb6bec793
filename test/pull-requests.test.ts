import { marked } from 'marked';
import { afterAll, afterEach, assert, beforeEach, describe, expect, it } from 'vitest';
import { backportsView } from '@/lib/answers/backports/backports';
import { backportsDocument } from '@/lib/answers/backports/document';
import { projectIn, type ViewContext } from '@/lib/answers/context';
import { nextStepsOf } from '@/lib/answers/matrix/next-step';
import { pullPage } from '@/lib/answers/pulls/pull-page';
import { pullsView } from '@/lib/answers/pulls/pulls';
import { search } from '@/lib/answers/search/search';
import { checkChange } from '@/lib/cli/local/check';
import { toMarkdown } from '@/lib/document/markdown';
import { shorten } from '@/lib/document/shorten';
import type { Facts } from '@/lib/domain/facts';
import { PROMOTER } from '@/lib/domain/pull';
import { kubernetes } from '@/lib/projects/kubernetes/kubernetes';
import { contextOf } from './support/contexts';
import { Flight, KUBERNETES, pinning } from './support/flight';
import { closeDatabases, closeInstalls, Install, QUICKEST } from './support/install';
import { kubernetesFiles, PATHS } from './support/kubernetes-tree';

const dates = (line: string, endOfLife: string, ...cherryPickDeadlines: string[]) => ({
  ...{ project: 'kubernetes', line, origin: 'ingest' as const, released: '2026-01-01' },
  ...{ maintenanceFrom: null, endOfLife, cherryPickDeadlines },
});
const SUPPORT = [
  dates('1.34', '2026-10-27', '2026-09-04'),
  dates('1.35', '2027-02-28', '2026-09-04'),
];

let flight: Flight;
let install: Install;

beforeEach(async () => {
  flight = await Flight.start();
  install = await Install.create(QUICKEST, flight.config);
});
afterEach(() => Promise.all([flight.close(), closeInstalls()]));
afterAll(closeDatabases);

async function read(supportLines: Facts['supportLines'] = SUPPORT): Promise<ViewContext> {
  expect((await install.ingest()).outcome).toBe('clean');
  return contextOf({ ...(await install.newest()), supportLines }, '2026-09-01');
}
const plan = (context: ViewContext) => backportsView(context, { advisory: 'CVE-2026-73500' });
function lineIn(context: ViewContext, name: string) {
  const found = plan(context).lines.find(({ line }) => line === name);
  assert(found);
  return found;
}
const pulls = (context: ViewContext) => pullsView(context, projectIn(context, 'kubernetes')).pulls;
const checklist = (context: ViewContext) =>
  toMarkdown(
    shorten(
      backportsDocument(context, 'Kubernetes', plan(context)),
      undefined,
      (path) => `https://skew.example${path}`,
    ),
  );

describe('bumps in flight', () => {
  it('follows a bump through each step and its pull request, on one page', async () => {
    const standing = async () => {
      const { chain } = lineIn(await read(), '1.35');
      return chain
        .filter(({ state }) => state === 'current')
        .flatMap(({ step, text, links }) => [step, text, ...links.map(({ label }) => label)]);
    };
    expect(await standing()).toEqual(['image', 'not promoted, and not proposed']);
    flight.proposePromotion(9119, '3.6.14');
    expect(await standing()).toEqual(['image', 'promotion proposed', 'k8s.io#9119']);
    flight.promote(9119, '3.6.14');
    expect(await standing()).toEqual(['image', 'promoted, but not pullable yet']);
    await flight.publish('3.6.14');
    expect(await standing()).toEqual(['master', 'no pull request with the fix']);
    flight.open(200, '1.36', '3.6.14');
    expect(await standing()).toEqual(['master', 'in review', '#200']);
    flight.merge(200, '1.36', '3.6.14');
    flight.open(201, '1.35', '3.6.14', { labels: ['lgtm', 'approved'] });
    expect(await standing()).toEqual(['pull-request', 'awaiting release managers', '#201']);

    const context = await read();
    expect(plan(context).lines.map(({ line, pulls }) => [line, pulls])).toEqual([
      ['1.36', []],
      ['1.35', [201]],
      ['1.34', []],
    ]);
    expect(lineIn(context, '1.34').warnings).toContain(
      '1.34 has no pull request for this bump, though 1.35 has one.',
    );
    const html = await marked(checklist(context));
    for (const number of [200, 201])
      expect(html).toContain(`github.com/${KUBERNETES}/pull/${number}"`);
    expect(lineIn(context, '1.34').plan?.commands).toEqual([
      'hack/cherry_pick_pull.sh upstream/release-1.34 200',
    ]);

    flight.merge(201, '1.35', '3.6.14');
    expect(await standing()).toEqual(['released', 'with the next patch']);
    flight.repository.git('tag', 'v1.35.1', 'release-1.35');
    const released = await read();
    expect(lineIn(released, '1.35')).toMatchObject({ state: 'released', chain: [] });
    expect(pullPage(released, projectIn(released, 'kubernetes'), '201').summary).toMatch(
      /merged on 1\.35 .*3\.6\.11 → 3\.6\.14\. v1\.35\.1 was the first release/,
    );

    const { id } = await install.newest();
    const filter = { upTo: id, projects: ['kubernetes'], line: null, limit: 50 };
    const events = await (await install.open()).events(filter);
    expect(events.filter(({ kind }) => kind === 'pull-request').map(({ title }) => title)).toEqual([
      'Kubernetes 1.35: #201 would move the etcd server 3.6.11 → 3.6.14 (No known issues)',
      'Kubernetes 1.36: #200 would move the etcd server 3.6.11 → 3.6.14 (No known issues)',
    ]);
  });

  it('makes no snapshot for a new title, and takes it into the next', async () => {
    flight.open(7, '1.35', '3.6.12', { title: 'Bump etcd' });
    await read();
    flight.github.put({ repository: KUBERNETES, number: 7, title: 'Bump etcd to 3.6.12' });
    expect(await install.ingest()).toMatchObject({ outcome: 'clean', snapshot: null });
    flight.open(
      7,
      '1.35',
      { ...pinning('1.35', '3.6.12'), 'README.md': 'pushed' },
      { title: 'etcd 3.6.12' },
    );
    expect(await install.ingest()).toMatchObject({ outcome: 'clean', snapshot: null });
    flight.repository.git('tag', 'v1.34.1', 'release-1.34');
    expect(pulls(await read()).map(({ title }) => title)).toEqual(['etcd 3.6.12']);
  });

  it('says that two pull requests overlap on one line', async () => {
    await flight.publish('3.6.14');
    flight.open(140333, '1.35', '3.6.14');
    flight.open(140341, '1.35', '3.6.14');
    flight.open(140342, '1.34', '3.6.14');
    const client = kubernetesFiles({ line: '1.34', client: '3.6.13', server: '3.6.11-0' });
    flight.open(140343, '1.34', client);
    const context = await read();
    expect(lineIn(context, '1.35')).toMatchObject({
      pulls: [140333, 140341],
      warnings: expect.arrayContaining(['#140333 and #140341 overlap on 1.35, so keep one.']),
    });
    expect(lineIn(context, '1.34').warnings.join()).not.toContain('overlap');
  });

  it('blocks a pull request whose image is not promoted, and gives the line to add', async () => {
    const image = await flight.release('3.6.14');
    flight.open(138746, '1.35', '3.6.14', { labels: ['lgtm', 'approved', 'cherry-pick-approved'] });
    const context = await read();
    expect(pulls(context)).toMatchObject([{ stage: 'blocked', waitsFor: ['image'] }]);
    const line = `"${image.digest}": ["v3.6.14", "3.6.14-0"]`;
    expect(lineIn(context, '1.35').promotion).toMatchObject({ stage: 'released', line });
    expect(checklist(context)).toContain(line);

    const pasted = { [PROMOTER.path]: `- name: etcd\n  dmap:\n    ${line}\n` };
    flight.promoter.commit('main', pasted).git('gc', '--auto');
    expect(lineIn(await read(), '1.35').promotion).toMatchObject({ stage: 'promoted', line: null });
    await flight.publish('3.6.14');
    expect(pulls(await read())).toMatchObject([{ stage: 'ready', waitsFor: [], warnings: [] }]);
  });

  it('is not ready until the contributor agreement is signed', async () => {
    await flight.publish('3.6.14');
    flight.open(1, '1.35', '3.6.14');
    for (const cla of [[], ['cncf-cla: no']]) {
      flight.github.put({
        repository: KUBERNETES,
        number: 1,
        labels: [...APPROVED.labels, ...cla],
      });
      expect(pulls(await read())).toMatchObject([
        { stage: 'blocked', waiting: 'It waits for the contributor agreement (cncf-cla: yes).' },
      ]);
    }
    flight.label(1, ...APPROVED.labels);
    expect(pulls(await read())).toMatchObject([{ stage: 'ready' }]);
  });

  it('says what each waits for, the days left, and that a line ends first', async () => {
    await flight.publish('3.6.14');
    const unapproved = 'do-not-merge/cherry-pick-not-approved';
    const cases = [
      [{ draft: true }, 'draft', 'author'],
      [{ labels: ['do-not-merge/hold', 'lgtm'] }, 'blocked', 'hold'],
      [{ labels: ['needs-rebase'] }, 'blocked', 'rebase'],
      [{ labels: [unapproved] }, 'in-review', 'review'],
      [{ labels: [unapproved, 'lgtm'] }, 'in-review', 'approval'],
      [
        { labels: [unapproved, 'lgtm', 'approved'] },
        'awaiting-release-managers',
        'release-managers',
      ],
    ] as const;
    for (const [at, [more]] of cases.entries())
      flight.open(at + 1, '1.35', '3.6.14', more as object);
    flight.open(131960, '1.34', '3.6.14');

    const context = await read([dates('1.34', '2026-09-02'), ...SUPPORT.slice(1)]);
    expect(
      pulls(context)
        .slice(0, -1)
        .map(({ stage, waitsFor }) => [stage, waitsFor[0]]),
    ).toEqual(cases.map(([, stage, wait]) => [stage, wait]));
    expect(lineIn(context, '1.35').waiting).toMatch(
      /#6 waits for a release manager to add the label cherry-pick-approved\. Next cherry-pick deadline: 4 Sep 2026, 3 days away as of 1 Sep 2026\./,
    );
    expect(lineIn(context, '1.34').warnings).toContain(
      '1.34 ends on 2 Sep 2026, before the next cherry-pick deadline, 4 Sep 2026.',
    );
  });

  it('judges a pull request as `check` does, and warns of one that stops short or would fail', async () => {
    const drifting = kubernetesFiles({
      line: '1.35',
      client: '3.6.14',
      server: '3.6.12-0',
      others: '3.6.11-0',
    });
    flight.open(300, '1.35', drifting);
    // The base moves on, and the pull request must not seem to undo that.
    flight.repository
      .commit('release-1.35', {
        [PATHS.goMod]: 'module x\nrequire go.etcd.io/etcd/client/v3 v3.6.13\n',
      })
      .git('gc', '--auto');
    const context = await read();
    const [pull] = pulls(context);
    expect(pull).toMatchObject({ server: { from: '3.6.11', to: '3.6.12' }, client: null });

    const target = {
      directory: flight.repository.path,
      project: kubernetes,
      config: install.settings.config,
      line: undefined,
    };
    const head = flight.repository.commitOf('refs/pull/300/head');
    const checked = await checkChange(target, {
      base: 'release-1.35',
      head,
      accept: [],
      registry: true,
    });
    expect([pull?.introduced, pull?.resolved]).toEqual([checked.introduced, checked.resolved]);
    expect(checked.exitCode).toBe(1);
    expect(lineIn(context, '1.35')).toMatchObject({
      pulls: [],
      warnings: expect.arrayContaining([
        '#300 stops short: 1.35 needs server 3.6.14. Amend it before it is approved.',
        expect.stringContaining('check would fail #300'),
      ]),
    });
  });

  it('lets git decide, whatever the title says', async () => {
    flight.open(1, '1.35', { 'README.md': 'etcd' }, { title: 'Bump etcd to 3.6.14' });
    flight.open(2, '1.34', '3.6.12', { title: '[release-1.35] Update images' });
    flight.open(3, '1.35', '3.6.12', { base: 'a-feature-branch' });
    // The branch of #1 is now stale, with an older etcd than its base.
    flight.merge(4, '1.35', '3.6.12');
    const context = await read();
    expect(pulls(context)).toMatchObject([{ number: 2, line: '1.34' }]);

    const found = (text: string) => search(context, text).map(({ url }) => url);
    expect(found('#2')).toEqual(['/kubernetes/pull/2']);
    expect(found(`https://github.com/${KUBERNETES}/pull/4/files`)).toEqual(['/kubernetes/pull/4']);
    expect(found('https://github.com/etcd-io/etcd/pull/2')).not.toContain('/kubernetes/pull/2');
  });

  it("keeps a stranger's text as text, and asks no registry that they name", async () => {
    const files = kubernetesFiles({
      line: '1.35',
      client: '3.6.14',
      server: '3.6.14-0',
      registry: 'gcr.io/elsewhere',
    });
    const title = `etcd <img src=x> [a](https://b.example) @all \u001b[2J${'x'.repeat(5000)}`;
    flight.open(5, '1.35', files, { title, labels: ['do-not-merge/<b>[a](https://b.example)'] });
    flight.open(6, '1.34', { ...pinning('1.34', '3.6.12'), [PATHS.constants]: 'not Go <script>' });
    const context = await read();
    expect(flight.registry.requests.map(({ path }) => path).join()).not.toContain('elsewhere');
    expect(pulls(context)[0]?.title).toMatch(/^etcd <img src=x>[^\p{Cc}]{100,200}…$/u);
    expect(pulls(context)[1]).toMatchObject({ server: { from: '3.6.11', to: null } });
    expect(await marked(checklist(context))).not.toMatch(
      /<b>|<img|<script|href="https:..b\.example/,
    );
  });
});

const APPROVED = { labels: ['lgtm', 'approved', 'cherry-pick-approved'] };
const olderClient = (line: string, server: string) =>
  kubernetesFiles({ line, client: '3.6.13', server: `${server}-0` });
const pageOf = (context: ViewContext, number: number) =>
  pullPage(context, projectIn(context, 'kubernetes'), String(number));

describe('a pull request that is not simply the bump', () => {
  beforeEach(() => flight.publish('3.6.14'));

  it('is overtaken once its branch has the fix from another', async () => {
    flight.open(1, '1.35', '3.6.14', APPROVED);
    flight.open(2, '1.34', '3.6.12', APPROVED);
    const open = await read();
    expect(pageOf(open, 1).open?.warnings).toEqual([]);
    expect(checklist(open)).toMatch(/already in `#1`, so open no other pull request/);
    expect(lineIn(open, '1.34').waiting).toMatch(/^Push the bump to #2 rather than open another\./);

    // These two do something that the branch has not done, so neither is overtaken.
    flight.open(5, '1.36', olderClient('1.36', '3.6.14'));
    flight.open(6, '1.36', kubernetesFiles({ line: '1.36', client: '3.6.14', server: '3.6.11-1' }));
    flight.merge(7, '1.36', '3.6.14');
    flight.merge(3, '1.35', '3.6.14');
    flight.merge(4, '1.34', '3.6.14');
    const warnings = pulls(await read()).flatMap((pull) => pull.warnings);
    expect(warnings.filter((warning) => warning.includes('no longer needed'))).toEqual([
      '#1 is no longer needed: release-1.35 already has the server 3.6.14.',
      '#2 is no longer needed: release-1.34 already has the server 3.6.14.',
    ]);
  });

  it('is merged as soon as git says so, though the search still lists it', async () => {
    flight.open(1, '1.35', '3.6.14');
    await read();
    flight.merge(1, '1.35', '3.6.14');
    flight.github.put({ repository: KUBERNETES, number: 1, state: 'open' });
    expect(pulls(await read())).toEqual([]);
    expect((await install.ingest()).snapshot).toBeNull();
  });

  it('stays open when a pick with its number merges on another line', async () => {
    flight.open(1, '1.36', '3.6.14');
    const message = 'Bump etcd (#1)';
    flight.repository.commit('release-1.35', pinning('1.35', '3.6.14'), { message }).git('gc');
    expect(pageOf(await read(), 1).open).toMatchObject({ line: '1.36' });
  });

  it('says that it was reverted', async () => {
    flight.merge(1, '1.35', '3.6.14');
    flight.open(2, '1.35', '3.6.11');
    const before = await read();
    expect(pageOf(before, 1).summary).not.toContain('taken back');
    expect(pageOf(before, 2).open?.warnings.join()).toContain('introduces "CVE-2026-73500"');
    flight.merge(2, '1.35', '3.6.11');
    expect(pageOf(await read(), 1).summary).toMatch(/the server was taken back to 3\.6\.11\.$/);
  });

  it("does not count as its line's bump if it moves only the client", async () => {
    flight.open(1, '1.35', '3.6.14');
    flight.open(2, '1.34', olderClient('1.34', '3.6.11'));
    expect(lineIn(await read(), '1.34').warnings).toContain(
      '1.34 has no pull request for this bump, though 1.35 has one.',
    );
  });
});

describe("the matrix's chips", () => {
  const stepOn = (context: ViewContext, line: string) =>
    nextStepsOf(context, projectIn(context, 'kubernetes')).get(line);
  const chips = (context: ViewContext, line: string) =>
    stepOn(context, line)?.pulls.map(({ number, standing }) => `#${number} ${standing}`);

  it('read as ready only for a sound bump that was just read, and put that one first', async () => {
    flight.repository.commit('release-1.35', olderClient('1.35', '3.6.11')).git('gc', '--auto');
    flight.open(1, '1.35', pinning('1.35', '3.6.11'), APPROVED);
    flight.open(2, '1.35', olderClient('1.35', '3.6.14'), APPROVED);
    flight.open(3, '1.34', '3.6.12', APPROVED);
    expect(chips(await read(), '1.35')).toEqual([
      '#2 waits for its image',
      '#1 moves only the client',
    ]);

    await flight.publish('3.6.14');
    const context = await read();
    expect(chips(context, '1.35')).toEqual(['#2 ready', '#1 moves only the client']);
    expect(stepOn(context, '1.34')?.pulls).toEqual([
      {
        number: 3,
        standing: 'stops short at 3.6.12',
        hasWarning: true,
        path: '/kubernetes/pull/3',
      },
    ]);
    expect(chips(context, '1.36')).toEqual([]);
    expect(chips({ ...context, failingSources: ['api.github.com'] }, '1.35')?.[0]).toBe(
      '#2 ready (last known)',
    );
  });

  it('do not make an ended line say that no bump would clear it', async () => {
    flight.open(1, '1.34', '3.6.12');
    const context = await read([dates('1.34', '2026-08-01'), ...SUPPORT.slice(1)]);
    expect(stepOn(context, '1.34')).toMatchObject({
      text: 'Gets no more releases',
      pulls: [{ number: 1, hasWarning: true }],
    });
  });
});
