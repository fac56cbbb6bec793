import { feedOf } from '@/lib/answers/feed/endpoint';
import { route, textResponse } from '@/lib/api/respond';

export const GET = route(async (request) =>
  textResponse(await feedOf(request), 'application/atom+xml'),
);
