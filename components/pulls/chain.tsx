import type { ReactNode } from 'react';
import { Separated } from '@/components/layout-parts';
import { Link, Outside } from '@/components/link';
import type { BackportLine } from '@/lib/answers/backports/schema';
import type { ChainLink } from '@/lib/answers/pulls/chain';

const STATE_WORDS: Readonly<Record<ChainLink['state'], string>> = {
  done: 'done',
  current: 'it stands here',
  'to-do': 'to do',
  'not-needed': 'not needed',
  unknown: 'not known',
};

const StepItem = ({ label, state, text, links }: ChainLink): ReactNode => (
  <li className={`is-${state}`} aria-current={state === 'current' ? 'step' : undefined}>
    <strong>{label}</strong>
    <span className="hidden"> ({STATE_WORDS[state]}) </span>
    <span className="small">
      <Separated
        items={[
          ...links.map(({ label: name, path, url }) =>
            path ? (
              <Link key={name} to={path}>
                {name}
              </Link>
            ) : (
              <Outside key={name} href={url}>
                {name}
              </Outside>
            ),
          ),
          ...(text ? [text] : []),
        ]}
      />
    </span>
  </li>
);

/** The way from an etcd release to a patch of one line, with where it stands and what it waits for. */
export const Chain = ({ line }: { line: BackportLine }): ReactNode =>
  line.chain.length > 0 && (
    <>
      <ol className="progress" aria-label={`Progress on ${line.line}`}>
        {line.chain.map((step) => (
          <StepItem key={step.step} {...step} />
        ))}
      </ol>
      {line.waiting && <p className="breakable">{line.waiting}</p>}
    </>
  );

export const Warnings = ({ warnings }: { warnings: readonly string[] }): ReactNode =>
  warnings.map((warning) => (
    <p key={warning} className="warning">
      {warning}
    </p>
  ));
