import { z } from 'zod';
import { isVersion } from './version';

export const versionSchema = z.string().refine(isVersion, 'expected a version such as 3.5.13');
export const daySchema = z.iso.date('expected a date such as 2026-08-23');
export const commitSchema = z.string().regex(/^[0-9a-f]{40}(?:[0-9a-f]{24})?$/);

/** Whether this installation read a fact from its source, or it came bundled. */
export const originSchema = z.enum(['ingest', 'baseline']);
