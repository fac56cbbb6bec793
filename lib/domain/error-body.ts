import type { Suggestion } from './errors';

export interface ErrorFields {
  code: string;
  message: string;
  suggestions?: readonly Suggestion[];
}

/** The one shape of every error that a program is sent. */
export const errorBody = ({
  code,
  message,
  suggestions = [],
}: ErrorFields): { error: ErrorFields } => ({
  error: { code, message, ...(suggestions.length > 0 && { suggestions }) },
});
