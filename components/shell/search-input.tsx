'use client';

import { useEffect, useRef, type ReactNode } from 'react';
import type { TextReading } from '@/components/read-text';
import { useIsReady } from '@/components/script-button';
import { TextInput } from '@/components/text-input';

export function SearchInput({
  initial,
  reading,
}: {
  initial: string;
  reading: TextReading;
}): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const isReady = useIsReady();
  useEffect(() => {
    const focusOnSlash = (event: KeyboardEvent): void => {
      const isTyping =
        event.target instanceof Element && event.target.matches('input, textarea, select');
      if (event.key !== '/' || isTyping || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      input.current?.focus();
      input.current?.select();
    };
    document.addEventListener('keydown', focusOnSlash);
    return () => document.removeEventListener('keydown', focusOnSlash);
  }, []);
  return (
    <>
      <TextInput
        ref={input}
        type="search"
        name="q"
        aria-label="Search"
        aria-keyshortcuts="/"
        placeholder="Version, image or CVE"
        defaultValue={initial}
        reading={reading}
      />
      {isReady && <kbd aria-hidden>/</kbd>}
    </>
  );
}
