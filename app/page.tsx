import { matrixPage } from '@/components/matrix/matrix-page';
import { page } from '@/components/shell/page';
import { projectAsked } from '@/lib/answers/context';

export default page((request) =>
  matrixPage(request, projectAsked(request.context, request.searchParams)),
);
