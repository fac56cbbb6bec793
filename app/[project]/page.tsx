import { matrixPage } from '@/components/matrix/matrix-page';
import { page, redirectTo } from '@/components/shell/page';
import { guessPage } from '@/lib/routes/guess-page';

export default page<'project'>((request) => {
  const name = request.params.project;
  const project = request.context.projects.find(({ id }) => id === name);
  return project ? matrixPage(request, project) : redirectTo(guessPage(request.context, name));
});
