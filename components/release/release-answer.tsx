import type { ReactNode } from 'react';
import { Link } from '@/components/link';
import { Answer } from '@/components/verdict';
import type { Verdict } from '@/lib/domain/finding';

interface ReleaseAnswerProps {
  verdict: Verdict;
  planPath: string | null;
  children: ReactNode;
}

export const ReleaseAnswer = ({ verdict, planPath, children }: ReleaseAnswerProps): ReactNode => (
  <Answer verdict={verdict}>
    {children} {planPath && <Link to={planPath}>See the plan</Link>}
  </Answer>
);
