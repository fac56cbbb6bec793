export interface Suggestion {
  label: string;
  /** The path of the suggested page, or null if there is no page for it. */
  path: string | null;
  /** The mistaken text that the label can stand in for, in the question that was asked. */
  replaces?: string | undefined;
  /** Set for another project's release, which cannot simply take that text's place. */
  elsewhere?: { project: string; ref: string };
}

const STATUS = { 'bad-request': 400, 'not-found': 404, unavailable: 503 } as const;

export type UserErrorCode = keyof typeof STATUS;

/** A failure that the person asking can act on. Its message is shown as it is, with no stack. */
export class UserError extends Error {
  override readonly name = 'UserError';
  readonly status: number;

  constructor(
    message: string,
    readonly code: UserErrorCode = 'bad-request',
    readonly suggestions: readonly Suggestion[] = [],
  ) {
    super(message);
    this.status = STATUS[code];
  }
}

/** For a read that failed because the database is away, which must never look like "not found". */
export function databaseAway(): never {
  throw new UserError(
    'The database cannot be reached, so this cannot be read now. Try again shortly.',
    'unavailable',
  );
}

export const errorMessage = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

/** The `code` of a system error, such as `ENOENT`. */
export const errorCode = (error: unknown): string | null =>
  error instanceof Error && 'code' in error ? String(error.code) : null;

/** For work that can fail in ways that all mean the same thing: there is no answer. */
export function orNull<T>(work: () => T): T | null {
  try {
    return work();
  } catch {
    return null;
  }
}

export interface ErrorFields {
  code: string;
  message: string;
  suggestions?: readonly Suggestion[];
}

export const INTERNAL_ERROR: ErrorFields = {
  code: 'internal',
  message: 'The server failed; its log has the cause.',
};

/** Every error that the API or the command line sends as JSON has this shape. */
export const errorBody = ({
  code,
  message,
  suggestions = [],
}: ErrorFields): { error: ErrorFields } => ({
  error: { code, message, ...(suggestions.length > 0 && { suggestions }) },
});
