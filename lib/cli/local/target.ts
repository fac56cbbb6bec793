import { say } from '@/lib/cli/output';
import { loadConfig, projectNamed } from '@/lib/config/config';
import { DEFAULT_PROJECT } from '@/lib/domain/links';
import { baseSettings, type BaseSettings } from './base-settings';
import { openCheckout, resolveCommit } from './checkout';
import type { LocalTarget } from './workspace';

export interface TargetOptions {
  project?: string;
  line?: string;
}

export function targetOf(
  directory: string,
  { project = DEFAULT_PROJECT, line }: TargetOptions,
  config = loadConfig(process.env),
): LocalTarget {
  for (const warning of config.warnings) say(`warning: ${warning}`);
  return { directory, config, line, project: projectNamed(config, project) };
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
  return { ...settings, ...targetOf(checkout.root, options, settings.config) };
}
