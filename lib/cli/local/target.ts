import { newerData, type SiteOption } from '@/lib/cli/newer-data';
import { say } from '@/lib/cli/output';
import { loadConfig, projectNamed } from '@/lib/config/config';
import { DEFAULT_PROJECT } from '@/lib/domain/links';
import { baseSettings, type BaseSettings } from './base-settings';
import { openCheckout, resolveCommit } from './checkout';
import type { LocalTarget } from './workspace';

export interface TargetOptions extends SiteOption {
  project?: string;
  line?: string;
}

export async function targetOf(
  directory: string,
  options: TargetOptions,
  { config, catalogue }: Pick<BaseSettings, 'config'> & Partial<BaseSettings> = {
    config: loadConfig(process.env),
  },
): Promise<LocalTarget> {
  for (const warning of config.warnings) say(`warning: ${warning}`);
  const project = projectNamed(config, options.project ?? DEFAULT_PROJECT);
  const newer = await newerData(options, config, catalogue);
  return { directory, config, line: options.line, project, newer };
}

/** As `targetOf`, with the settings that the base gives a change. */
export async function targetOfChange(
  directory: string,
  options: TargetOptions & { base: string; head: string },
): Promise<LocalTarget & BaseSettings> {
  const checkout = await openCheckout(directory);
  const base = await resolveCommit(checkout.repository, options.base);
  const head = await resolveCommit(checkout.repository, options.head);
  const project = options.project ?? DEFAULT_PROJECT;
  const settings = await baseSettings(checkout, { base, head }, project, process.env);
  return { ...settings, ...(await targetOf(checkout.root, options, settings)) };
}
