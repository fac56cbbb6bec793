'use client';

import { useCallback, useEffect, useId, useRef, useState, type ReactNode } from 'react';
import { useIsReady } from '@/components/script-button';
import { errorMessage } from '@/lib/domain/errors';
import { LIMITS } from '@/lib/domain/limits';
import { useKept } from './kept';

/** A browser takes seconds to lay out a text box with more than this. */
const LARGEST_SHOWN = 200_000;

const EXAMPLES =
  'etcdctl endpoint status --cluster -w table 2>&1\nkubectl get pods -A -o yaml\nkubectl version';

/** Takes files that are dropped anywhere on the page, and says whether any are over it now. */
function useDrop(onDrop: (files: File[]) => Promise<void>): boolean {
  const [isOver, setIsOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    for (const type of ['dragover', 'dragleave', 'drop'] as const)
      window.addEventListener(
        type,
        (event) => {
          if (!event.dataTransfer?.types.includes('Files')) return;
          event.preventDefault();
          setIsOver(type === 'dragover');
          if (type === 'drop') void onDrop([...event.dataTransfer.files]);
        },
        { signal: listening.signal },
      );
    return () => listening.abort();
  }, [onDrop]);
  return isOver;
}

/** Its fields have no names and it is no form, so nothing in it can be sent by mistake. */
export function OutputBox({
  checkHref,
  hasAnswer,
}: {
  checkHref: string;
  hasAnswer: boolean;
}): ReactNode {
  const text = useRef<HTMLTextAreaElement>(null);
  const [state, setState] = useState<{ isBusy?: true; problem?: string }>({});
  const kept = useKept('inputs');
  const isReady = useIsReady();
  const privacyNote = useId();

  const read = useCallback(
    async (given: string | File[]): Promise<void> => {
      if (given.length === 0) {
        setState({ problem: 'Paste some output, or choose files.' });
        return;
      }
      setState({ isBusy: true });
      try {
        // The readers are loaded only when there is something to read.
        const { openAnswer } = await import('./open-answer');
        await openAnswer(
          checkHref,
          given,
          kept.map(({ inputs }) => inputs),
        );
        setState({});
      } catch (error) {
        setState({ problem: errorMessage(error) });
      }
    },
    [checkHref, kept],
  );
  const isOver = useDrop(read);

  const isAdding = kept.length > 0;
  return (
    <fieldset className={`output-box scripted${isOver ? ' over' : ''}`} disabled={!isReady}>
      <label>
        Paste a tool’s output, or drop files here,{' '}
        {isAdding
          ? 'to add to this answer'
          : hasAnswer
            ? 'to replace this answer'
            : 'to start a check'}
        <textarea
          ref={text}
          rows={isAdding ? 3 : 4}
          wrap="off"
          spellCheck={false}
          autoComplete="off"
          aria-describedby={privacyNote}
          placeholder={isReady ? EXAMPLES : 'Loading…'}
          onPaste={(event) => {
            const pasted = event.clipboardData.getData('text');
            if (pasted.length <= LARGEST_SHOWN) return;
            event.preventDefault();
            void read(`${event.currentTarget.value}\n${pasted}`);
          }}
        />
      </label>
      <div className="question">
        <button
          type="button"
          className="primary"
          onClick={() => void read(text.current?.value ?? '')}
        >
          {isAdding ? 'Add output' : 'Read output'}
        </button>
        <input
          type="file"
          multiple
          aria-label="Choose files"
          onChange={({ currentTarget }) => {
            const files = [...(currentTarget.files ?? [])];
            // Otherwise the same file could not be chosen again after it was mended.
            currentTarget.value = '';
            if (files.length > 0) void read(files);
          }}
        />
        <span role="status">{state.isBusy && 'Reading…'}</span>
      </div>
      {state.problem && (
        <div className="problem" role="alert">
          <p className="breakable">{state.problem}</p>
        </div>
      )}
      <p id={privacyNote} className="muted small">
        {isAdding && 'What you add counts as the same cluster, unless it shows another. '}
        It is read in your browser, up to {LIMITS.outputBytes / 2 ** 20} MiB a file. Only versions
        are sent, with the number of members, the kind of installer, any CVE ids and the names of
        flags that etcd has dropped. Names, addresses and all else stay here.
      </p>
    </fieldset>
  );
}
