import type { ReactNode } from 'react';
import { Commands } from '@/components/layout-parts';
import { asFile, type PullRequestText } from '@/lib/answers/backports/pull-request/text';
import { CopyButton } from './copy-button';

export const PullRequest = ({ text }: { text: PullRequestText }): ReactNode => (
  <div className="pull-request">
    <CopyButton text={asFile(text)}>Copy pull request text</CopyButton>
    <details>
      <summary>Preview: {text.title}</summary>
      <Commands lines={[asFile(text)]} />
      <p className="small">The first line is the title. {text.toAdd}</p>
    </details>
  </div>
);
