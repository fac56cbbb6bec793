import { newestOf } from '@/lib/answers/newest/newest';
import { route } from '@/lib/api/respond';
import { UserError } from '@/lib/domain/errors';

export const GET = route(async (request) => {
  if (request.isFrozen) throw new UserError('This route names the newest snapshot, and no other.');
  return Response.json(await newestOf(request));
});
