import { answerFeed } from '@/lib/api/feeds';
import { route } from '@/lib/api/respond';

export const GET = route(answerFeed);
