import type { Endpoint } from '@/lib/answers/endpoint';
import { etcdEndpoint } from '@/lib/answers/etcd/endpoint';
import { historyEndpoint } from '@/lib/answers/history/endpoint';
import { matrixEndpoint } from '@/lib/answers/matrix/endpoint';
import { pullsEndpoint } from '@/lib/answers/pulls/endpoint';
import { releaseEndpoint } from '@/lib/answers/release/endpoint';
import { releasesEndpoint } from '@/lib/answers/releases/endpoint';
import { projectsEndpoint } from '@/lib/answers/projects/endpoint';
import { advisoriesEndpoint } from '@/lib/answers/advisories/endpoint';
import { imagesEndpoint } from '@/lib/answers/images/endpoint';
import { backportsEndpoint } from '@/lib/answers/backports/endpoint';
import { upgradeEndpoint } from '@/lib/answers/upgrade/endpoint';
import { compareEndpoint } from '@/lib/answers/compare/endpoint';
import { searchEndpoint } from '@/lib/answers/search/endpoint';
import { verdictEndpoint } from '@/lib/answers/verdict/endpoint';
import { scanEndpoint } from '@/lib/answers/scan/endpoint';
import { changesEndpoint } from '@/lib/answers/changes/endpoint';
import { statusEndpoint } from '@/lib/answers/status/endpoint';

export const API_ROOT = '/api/v1';

export const ENDPOINTS: readonly Endpoint[] = [
  projectsEndpoint,
  matrixEndpoint,
  releasesEndpoint,
  releaseEndpoint,
  historyEndpoint,
  pullsEndpoint,
  verdictEndpoint,
  scanEndpoint,
  searchEndpoint,
  compareEndpoint,
  upgradeEndpoint,
  backportsEndpoint,
  advisoriesEndpoint,
  etcdEndpoint,
  imagesEndpoint,
  changesEndpoint,
  statusEndpoint,
];
