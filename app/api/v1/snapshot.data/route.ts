import { snapshotData } from '@/lib/answers/newest/newest';
import { route } from '@/lib/api/respond';

const headers = { 'content-type': 'application/gzip' };

export const GET = route(({ context }) => new Response(snapshotData(context.index), { headers }));
