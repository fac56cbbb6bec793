import { QueryClient } from '@tanstack/react-query';

/** Only parts that load on demand use this, so that a page opens without the library. */
export const queryClient = new QueryClient({
  // By default a query waits in silence while the browser is offline. But the server may be on this
  // machine, and if it is not, the reader should be told that it does not answer.
  defaultOptions: { queries: { retry: 1, networkMode: 'always' } },
});
