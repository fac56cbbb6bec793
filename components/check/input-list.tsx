'use client';

import { useState, type ReactNode } from 'react';
import type { Group } from '@/lib/answers/scan/inputs';
import { errorMessage } from '@/lib/domain/errors';
import { useKept, type KeptGroup } from './kept';

function JoinWith({
  others,
  onJoin,
}: {
  others: readonly KeptGroup[];
  onJoin: (other: Group) => void;
}): ReactNode {
  const [chosen, setChosen] = useState(0);
  return (
    <div className="join">
      <label className="filter">
        Same cluster as
        <select value={chosen} onChange={({ target }) => setChosen(Number(target.value))}>
          {others.map(({ name }, at) => (
            <option key={at} value={at}>
              {name}
            </option>
          ))}
        </select>
      </label>
      <button type="button" onClick={() => onJoin(others[chosen]?.inputs ?? [])}>
        Join
      </button>
    </div>
  );
}

/** The pastes and files behind an answer, by cluster, with buttons to sort them otherwise. */
export function InputList({ checkHref }: { checkHref: string }): ReactNode {
  const kept = useKept('inputs');
  const [problem, setProblem] = useState('');
  if (kept.flatMap(({ inputs }) => inputs).length < 2) return null;

  /** Takes some inputs out of their groups, and adds the `added` group. */
  function regroup(taken: Group, added: Group): void {
    const rest = kept.map(({ inputs }) => inputs.filter((input) => !taken.includes(input)));
    const groups = [...rest, added].filter(({ length }) => length > 0);
    import('./open-answer')
      .then(({ openGroups }) => openGroups(checkHref, groups))
      .catch((error: unknown) => setProblem(errorMessage(error)));
  }

  return (
    <details className="inputs" open={kept.length <= 4}>
      <summary>
        {kept.length > 1 ? `Read as ${kept.length} separate clusters` : 'Read as one cluster'}
      </summary>
      {kept.map((group, position) => (
        <div key={position} role="group" aria-label={group.name}>
          <ul>
            {group.inputs.map((input, at) => (
              <li key={at}>
                <span className="breakable">
                  {input.name} <span className="muted">{group.contents[at]}</span>
                </span>
                {group.inputs.length > 1 && (
                  <button
                    type="button"
                    aria-label={`Separate ${input.name}`}
                    title="It is about another cluster"
                    onClick={() => regroup([input], [input])}
                  >
                    Separate
                  </button>
                )}
                <button
                  type="button"
                  aria-label={`Remove ${input.name}`}
                  onClick={() => regroup([input], [])}
                >
                  Remove
                </button>
              </li>
            ))}
          </ul>
          {position > 0 && (
            <JoinWith
              others={kept.slice(0, position)}
              onJoin={(other) => regroup([...other, ...group.inputs], [...other, ...group.inputs])}
            />
          )}
        </div>
      ))}
      {problem && (
        <p className="problem" role="alert">
          {problem}
        </p>
      )}
    </details>
  );
}
