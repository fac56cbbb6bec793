'use client';

import { useRef, type ComponentProps, type ReactNode } from 'react';
import { errorMessage } from '@/lib/domain/errors';
import { LIMITS } from '@/lib/domain/limits';
import { SENDABLE } from '@/lib/domain/sendable';
import type { TextReading } from './read-text';

/** The browser adds this to its own refusal, which is all that there is until the scripts have loaded. */
const HINT = 'One version, image, id or word. Other text needs JavaScript, which reads it here.';

type TextInputProps = ComponentProps<'input'> & { reading: TextReading };

/**
 * A text field that cannot send a secret. The browser submits only what fits its pattern. Any other
 * text is read here, and gives way to the versions and ids that it holds.
 */
export function TextInput({ reading, ...rest }: TextInputProps): ReactNode {
  const pending = useRef<{ submits: boolean }>(null);

  async function read(field: HTMLInputElement, text: string, submits: boolean): Promise<void> {
    const job = (pending.current = { submits });
    field.setCustomValidity('Reading…');
    try {
      // While the browser is still refusing a form, it ignores a request to submit it.
      await new Promise((resolve) => setTimeout(resolve));
      // The readers are loaded only when there is something to read.
      const { readText } = await import('./read-text');
      const terms = await readText(text, reading);
      if (pending.current !== job) return;
      const finish = (): void => {
        pending.current = null;
        field.setCustomValidity('');
        field.value = terms ?? '';
      };
      if (terms === null) {
        // Its answer is opening, and a submit would cut that short. Going back shows this page again.
        window.addEventListener('pageshow', finish, { once: true });
        return;
      }
      finish();
      if (!job.submits) return;
      // Search is alone in its form, and its terms may be a phrase, which the pattern refuses.
      if (reading.vocabulary) field.form?.submit();
      else field.form?.requestSubmit();
    } catch (error) {
      if (pending.current !== job) return;
      pending.current = null;
      field.setCustomValidity(errorMessage(error));
      field.reportValidity();
    }
  }

  return (
    <input
      {...rest}
      pattern={SENDABLE}
      title={HINT}
      autoComplete="off"
      spellCheck={false}
      onPaste={(event) => {
        const text = event.clipboardData.getData('text');
        if (!/[\r\n]/.test(text.trim()) && text.length <= LIMITS.searchLength) return;
        // The field would run its lines together.
        event.preventDefault();
        void read(event.currentTarget, text, false);
      }}
      onInvalid={(event) => {
        const { currentTarget: field } = event;
        if (pending.current) pending.current.submits = true;
        else if (field.validity.patternMismatch && !field.validity.customError)
          void read(field, field.value, true);
        else return;
        event.preventDefault();
      }}
      onInput={({ currentTarget }) => {
        pending.current = null;
        currentTarget.setCustomValidity('');
      }}
      onBlur={({ currentTarget }) => {
        if (!pending.current) currentTarget.setCustomValidity('');
      }}
    />
  );
}
