'use client';

import type { ReactNode } from 'react';
import { ScriptButton } from '@/components/script-button';
import { useCopyLink } from './clipboard';

export function CopyButton({ text, children }: { text: string; children: ReactNode }): ReactNode {
  const [copied, copy] = useCopyLink();
  return (
    <ScriptButton aria-live="polite" onClick={() => copy(text)}>
      {copied ? 'Copied' : children}
    </ScriptButton>
  );
}
