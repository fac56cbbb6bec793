import type { ReactNode } from 'react';
import { Separated } from '@/components/layout-parts';
import { Link, liveHrefOf } from '@/components/link';
import { currentRequest, type Problem } from '@/lib/answers/request-context';
import { keepingQuestion } from '@/lib/answers/query';

/** Says what is wrong and what to try, and gives the response that problem's status. */
export function ProblemNotice({
  problem,
  wayOut = false,
}: {
  problem: Problem;
  wayOut?: boolean;
}): ReactNode {
  const request = currentRequest();
  request.setStatus(problem.status);
  const { pathname, searchParams } = request.url;
  const suggestions = keepingQuestion(problem.suggestions, pathname, searchParams).map(
    ({ label, path }) =>
      path ? (
        <Link key={label} to={path}>
          {label}
        </Link>
      ) : (
        label
      ),
  );
  return (
    <div className="problem" role="alert">
      <p>{problem.message}</p>
      {suggestions.length > 0 && (
        <p>
          Did you mean <Separated items={suggestions} />?
        </p>
      )}
      {wayOut && (
        <p>
          {request.problem && (
            <>
              <a href={liveHrefOf(pathname)}>See this page as it is now</a>, or go
            </>
          )}
          {!request.problem &&
            (problem.status === 400 && request.url.search ? (
              <>
                <Link to={pathname}>Open this page without its filters</Link>, or go
              </>
            ) : (
              'Search for it above, or go'
            ))}{' '}
          to <Link to="/">the matrix</Link>.
        </p>
      )}
    </div>
  );
}
