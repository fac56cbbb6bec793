// The small files at which permalinks arrive. Each has a title and a preview, and the browser
// renders the page. lib/answers/filed-pages.ts says which link leads to which.
import { PreviewTags } from '@/components/shell/head';
import { previewImage } from '@/components/shell/preview-image';
import { projectIn, type ViewContext } from '@/lib/answers/context';
import { filedPages, mergedPullFile, mergedPulls } from '@/lib/answers/filed-pages';
import { PRODUCT, type PageSummary } from '@/lib/answers/page-summary';
import { changesBy, mergeText } from '@/lib/answers/pulls/pull-page';
import { hashOf } from '@/lib/domain/hash';
import { frozenPath, IN_QUERY, liveHref, paths } from '@/lib/domain/links';
import { fileIn, SITE_FILES, type SiteFile } from '@/lib/domain/site-files';
import { formatDay } from '@/lib/domain/wording';
import { previewFile } from '@/lib/routes/page-paths';
import { pageSummary } from '@/lib/routes/table';
import { emptyHtml } from './html';

export const pictureOf = async (summary: PageSummary, footer: string): Promise<Uint8Array> =>
  new Uint8Array(await previewImage(summary, footer).arrayBuffer());

export async function* linkFiles(
  context: ViewContext,
  url: string,
  isWritten: (path: string) => boolean,
): AsyncGenerator<SiteFile> {
  const { index } = context;
  const projects = context.projects.map(({ id }) => id);
  const summaryOf = (page: string): PageSummary => pageSummary(context, new URL(page, url));

  const linkFile = async (at: string, summary: PageSummary, picture: string): Promise<SiteFile> => {
    const tags = <PreviewTags summary={summary} image={url + picture} />;
    const content = await emptyHtml(liveHref(url, '/').slice(0, -1), { summary, tags });
    return { path: fileIn(at, 'index.html'), content };
  };
  const frozenFile = (page: string, summary: PageSummary, picture: string): Promise<SiteFile> => {
    const description = `${summary.description} A snapshot of ${formatDay(index.facts.takenAt)}.`;
    const at = frozenPath(page, { snapshot: index.facts.id, on: null });
    return linkFile(at, { ...summary, description }, picture);
  };
  /** A picture is many times the size of these files, so all that say the same share one. */
  async function* picture(summary: PageSummary): AsyncGenerator<SiteFile, string> {
    const path = SITE_FILES.preview(hashOf(summary).slice(0, 20));
    if (!isWritten(path)) yield { path, content: await pictureOf(summary, 'etcd-skew') };
    return path;
  }

  const plain = { title: 'etcd versions', description: PRODUCT, verdict: null };
  yield await frozenFile(`/${IN_QUERY}`, plain, previewFile(null, null));

  const matrices = projects.map(paths.matrix);
  // The first page of a snapshot is written whole.
  for (const page of filedPages(index, projects).filter((each) => each !== '/')) {
    const summary = summaryOf(page);
    const image = matrices.includes(page)
      ? previewFile(null, summary.verdict)
      : yield* picture(summary);
    yield await frozenFile(page, summary, image);
  }

  for (const { project, number } of mergedPulls(index, projects)) {
    const page = paths.pull(project, number);
    if (isWritten(fileIn(mergedPullFile(page), 'index.html'))) continue;
    const description = mergeText(changesBy(context, projectIn(context, project), number));
    const summary = { title: summaryOf(page).title, description, verdict: null };
    yield await linkFile(mergedPullFile(page), summary, yield* picture(summary));
  }
}
