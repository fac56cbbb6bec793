import { linePage } from '@/components/release/line-page';
import { releasePage } from '@/components/release/release-page';
import { page, redirectTo } from '@/components/shell/page';
import { paths } from '@/lib/domain/links';
import { lineView } from '@/lib/answers/line/line';
import { lineNamed, refWord, releaseIn } from '@/lib/answers/arguments/release';
import { projectIn } from '@/lib/answers/context';

export default page<'project' | 'ref'>((request) => {
  const { context, params } = request;
  const [project, name] = [projectIn(context, params.project), params.ref];
  const exact = context.index.release(project.id, name);
  if (exact) return releasePage(request, project, exact);

  const line = lineNamed(context.index, project.id, refWord(name.toLowerCase()));
  if (line?.name === name) return linePage(request, lineView(context, project, line));
  return redirectTo(
    line
      ? paths.line(project.id, line.name)
      : paths.release(project.id, releaseIn(context.index, project, name).ref),
  );
});
