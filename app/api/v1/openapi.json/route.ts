import { openApi } from '@/lib/api/openapi';
import { route } from '@/lib/api/respond';

export const GET = route(() => Response.json(openApi()));
