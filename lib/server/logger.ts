import { pino } from 'pino';
import { redactor } from '@/lib/config/locations';
import type { Settings } from '@/lib/config/settings';

export type Logger = Record<'info' | 'error', (message: string) => void>;

/** To standard error, with secrets removed. */
export function createLogger({ logFormat, config, databaseUrl }: Settings): Logger {
  const redact = redactor(config, databaseUrl);
  const json =
    logFormat === 'json'
      ? pino(
          {
            timestamp: pino.stdTimeFunctions.isoTime,
            formatters: { level: (level) => ({ level }) },
          },
          process.stderr,
        )
      : null;
  const write = (level: keyof Logger) => (message: string) => {
    if (json) json[level](redact(message));
    else
      process.stderr.write(
        `${new Date().toISOString().slice(11, 19)} ${level === 'error' ? 'error: ' : ''}${redact(message)}\n`,
      );
  };
  return { info: write('info'), error: write('error') };
}
