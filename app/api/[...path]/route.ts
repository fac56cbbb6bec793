import { answerApi, route } from '@/lib/api/respond';

export const GET = route(answerApi);
