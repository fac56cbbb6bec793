'use client';

import { useId, useRef, useState, type DragEvent, type ReactNode } from 'react';
import { errorMessage } from '@/lib/domain/errors';
import { LIMITS } from '@/lib/domain/limits';

/** A browser takes seconds to lay out a text box with more than this. */
const LARGEST_SHOWN = 200_000;

/** Its fields have no names and it is no form, so nothing in it can be sent by mistake. */
export function OutputBox({
  checkHref,
  etcdAuth,
}: {
  checkHref: string;
  etcdAuth: boolean;
}): ReactNode {
  const [text, together, auth] = [
    useRef<HTMLTextAreaElement>(null),
    useRef<HTMLInputElement>(null),
    useRef<HTMLInputElement>(null),
  ];
  const [state, setState] = useState<{ isBusy?: true; problem?: string }>({});
  const [isOver, setIsOver] = useState(false);
  const promise = useId();

  async function read(input: string | File[]): Promise<void> {
    if (input.length === 0) {
      setState({ problem: 'Paste some output, or choose files.' });
      return;
    }
    setState({ isBusy: true });
    try {
      // The readers are loaded only when there is something to read.
      const { openAnswer, pastedFile } = await import('./open-answer');
      await openAnswer(checkHref, typeof input === 'string' ? [pastedFile(input)] : input, {
        together: together.current?.checked,
        etcdAuth: auth.current?.checked,
      });
      setState({});
    } catch (error) {
      setState({ problem: errorMessage(error) });
    }
  }

  const holdsFiles = (event: DragEvent): boolean => event.dataTransfer.types.includes('Files');
  return (
    <div
      className={`output-box scripted${isOver ? ' over' : ''}`}
      onDragOver={(event) => {
        if (!holdsFiles(event)) return;
        event.preventDefault();
        setIsOver(true);
      }}
      onDragLeave={() => setIsOver(false)}
      onDrop={(event) => {
        if (!holdsFiles(event)) return;
        event.preventDefault();
        setIsOver(false);
        void read([...event.dataTransfer.files]);
      }}
    >
      <label>
        Paste a tool’s output, or drop files here
        <textarea
          ref={text}
          rows={4}
          wrap="off"
          spellCheck={false}
          autoComplete="off"
          aria-describedby={promise}
          placeholder={
            'etcdctl endpoint status --cluster -w table 2>&1\nkubectl get pods -A -o yaml\nkubeadm upgrade plan'
          }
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
          Read output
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
        <label className="filter">
          <input ref={together} type="checkbox" />
          The files are of one cluster
        </label>
        <label className="filter">
          <input ref={auth} type="checkbox" defaultChecked={etcdAuth} />
          It uses etcd’s auth
        </label>
        <span role="status">{state.isBusy && 'Reading…'}</span>
      </div>
      {state.problem && (
        <div className="problem" role="alert">
          <p className="breakable">{state.problem}</p>
        </div>
      )}
      <p id={promise} className="muted small">
        It is read in your browser, up to {LIMITS.outputBytes / 2 ** 20} MiB a file. Only versions
        go into the address and to the server, with the number of members, the kind of installer,
        any CVE ids and the names of flags that etcd has dropped. Names, addresses and all else stay
        here.
      </p>
    </div>
  );
}
