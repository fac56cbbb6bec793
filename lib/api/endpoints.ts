import type { Endpoint } from '@/lib/answers/endpoint';
import { etcdEndpoint } from '@/lib/answers/etcd/endpoint';
import {
  historyEndpoint,
  matrixEndpoint,
  projectsEndpoint,
  pullsEndpoint,
  releaseEndpoint,
  releasesEndpoint,
} from '@/lib/answers/matrix/endpoint';
import {
  advisoriesEndpoint,
  backportsEndpoint,
  compareEndpoint,
  imagesEndpoint,
  searchEndpoint,
  upgradeEndpoint,
  verdictEndpoint,
} from '@/lib/answers/images/endpoint';
import { scanEndpoint } from '@/lib/answers/scan/endpoint';
import { changesEndpoint, statusEndpoint } from '@/lib/answers/status/endpoint';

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
