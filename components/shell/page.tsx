import { redirect } from 'next/navigation';
import type { ReactNode } from 'react';
import { hrefOf } from '@/components/link';
import { currentRequest, type Problem, type RequestContext } from '@/lib/answers/request-context';
import { UserError } from '@/lib/domain/errors';
import { decodeParams } from '@/lib/domain/path-params';
import { ProblemNotice } from './problem-notice';
import { Shell } from './shell';

const HEADINGS = {
  'bad-request': 'That was not understood',
  'not-found': 'Not found',
  unavailable: 'Not available right now',
};

const ProblemPage = ({ problem }: { problem: Problem }): ReactNode => (
  <Shell isProblem>
    <h1>{HEADINGS[problem.code]}</h1>
    <ProblemNotice problem={problem} wayOut />
  </Shell>
);

/** What a page is given: the request, with Next's `params` and `searchParams` ready to use. */
export interface PageRequest<Param extends string = never> extends RequestContext {
  params: Record<Param, string>;
  searchParams: URLSearchParams;
}

type NextProps = Record<'params' | 'searchParams', Promise<Record<string, string | string[]>>>;

/** Makes a Next page. A mistake in its address becomes a designed page with the right status. */
export function page<Param extends string = never>(
  render: (request: PageRequest<Param>) => ReactNode | Promise<ReactNode>,
): (props: NextProps) => Promise<ReactNode> {
  return async function Page(props) {
    const params = decodeParams(await props.params) as Record<Param, string>;
    const searchParams = new URLSearchParams(
      Object.entries(await props.searchParams).flatMap(([name, values]) =>
        [values].flat().map((value) => [name, value]),
      ),
    );
    const request = currentRequest();
    if (request.problem) return <ProblemPage problem={request.problem} />;
    try {
      return await render({ ...request, params, searchParams });
    } catch (error) {
      if (error instanceof UserError) return <ProblemPage problem={error} />;
      throw error;
    }
  };
}

/** Leads to another page of the same snapshot. */
export const redirectTo = (path: string): never => redirect(hrefOf(path));
