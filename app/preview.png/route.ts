import { previewImage } from '@/components/shell/preview-image';
import { route } from '@/lib/api/respond';
import { UserError } from '@/lib/domain/errors';
import { pageSummary } from '@/lib/routes/table';
import { snapshotFreshness } from '@/lib/answers/freshness';

export const GET = route(({ context, url }) => {
  const page = URL.parse(url.searchParams.get('page') ?? '/', url.origin);
  if (!page) throw new UserError('page must be the path of a page.');
  const footer = `etcd-skew | ${context.index.stale ? 'Old data | ' : ''}${snapshotFreshness(context, context.projects).text}`;
  return previewImage(pageSummary(context, page), footer);
});
