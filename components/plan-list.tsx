import type { ReactNode } from 'react';
import type { PlanStep } from '@/lib/answers/shared/plan/plan';
import { Link } from './link';

const WithCode = ({ text }: { text: string }): ReactNode =>
  text.split('`').map((part, at) => (at % 2 === 1 ? <code key={at}>{part}</code> : part));

export const PlanList = ({ plan }: { plan: readonly PlanStep[] }): ReactNode =>
  plan.length > 0 && (
    <ol className="plan">
      {plan.map(({ title, details, path }, at) => (
        <li key={at}>
          <strong>{title}.</strong> <WithCode text={details.join(' ')} />{' '}
          {path && (
            <Link to={path} className="small">
              Done? Ask again from here
            </Link>
          )}
        </li>
      ))}
    </ol>
  );
