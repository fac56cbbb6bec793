import { resolve } from 'node:path';
import envPaths from 'env-paths';
import { UserError } from '@/lib/domain/errors';
import { loadConfig, type Config, type Environment } from './config';

export interface Settings {
  port: number;
  host: string;
  publicUrl: string | null;
  databaseUrl: string | null;
  dataDir: string;
  logFormat: 'json' | 'text';
  config: Config;
}

function parsePort(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new UserError(`PORT must be a number from 0 to 65535, not "${text}"`);
}

function parsePublicUrl(text: string): string {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url.origin;
  throw new UserError(
    'PUBLIC_URL must be an http or https address with no path, such as https://etcd-skew.example.org',
  );
}

function parseDatabaseUrl(text: string): string {
  if (/^postgres(?:ql)?:\/\//.test(text)) return text;
  throw new UserError(
    'DATABASE_URL must start with postgresql://, or be unset for the embedded database',
  );
}

function parseLogFormat(text: string): Settings['logFormat'] {
  if (text === 'json' || text === 'text') return text;
  throw new UserError(`ETCD_SKEW_LOG_FORMAT must be json or text, not "${text}"`);
}

export const dataFolder = ({ ETCD_SKEW_DATA_DIR: path }: Environment): string =>
  path?.trim() ? resolve(path.trim()) : envPaths('etcd-skew', { suffix: '' }).data;

export function loadSettings(env: Environment): Settings {
  const read = <T>(name: string, parse: (text: string) => T): T | null => {
    const text = env[name]?.trim();
    return text ? parse(text) : null;
  };
  return {
    port: read('PORT', parsePort) ?? 3000,
    host: read('HOST', String) ?? '127.0.0.1',
    publicUrl: read('PUBLIC_URL', parsePublicUrl),
    databaseUrl: read('DATABASE_URL', parseDatabaseUrl),
    dataDir: dataFolder(env),
    logFormat:
      read('ETCD_SKEW_LOG_FORMAT', parseLogFormat) ??
      (env.NODE_ENV === 'production' ? 'json' : 'text'),
    config: loadConfig(env),
  };
}
