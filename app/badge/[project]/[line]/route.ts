import { badgeOf } from '@/lib/answers/badge/endpoint';
import { route, textResponse } from '@/lib/api/respond';

export const GET = route(
  (request, params) => {
    const { svg, status } = badgeOf(request, params);
    return textResponse(svg, 'image/svg+xml', status);
  },
  { showsProblems: true },
);
