import { paths } from '@/lib/domain/links';
import { formatDay } from '@/lib/domain/wording';
import { code, link, unbroken, unknown, type Span } from './inline';

// The values that most answers show, each with the link to its page.

export const etcdLink = (version: string, text = version): Span =>
  link(code(text), paths.etcd(version));

export const etcdOrUnknown = (version: string | null | undefined, why = 'could not read'): Span =>
  version ? etcdLink(version) : unknown(why);

export const releaseLink = (project: string, ref: string): Span =>
  link(code(ref), paths.release(project, ref));

export const imageLink = (reference: string, text = reference): Span =>
  link(code(text), paths.image(reference));

export const codeOrUnknown = (text: string | null | undefined, why = 'could not read'): Span =>
  text ? code(text) : unknown(why);

export const dayOrUnknown = (day: string | null): Span =>
  day ? unbroken(formatDay(day)) : unknown('not in the data');
