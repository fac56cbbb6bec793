// `etcd-skew serve --no-ingest`, with the time limits that its argument gives as JSON.
import { loadSettings } from '@/lib/config/settings';
import { serve } from '@/lib/server/serve';

await serve(loadSettings(process.env), { ingest: false, limits: JSON.parse(process.argv[2]) });
