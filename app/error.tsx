'use client';

import type { ReactNode } from 'react';

export default function ErrorPage(): ReactNode {
  return (
    <main className="bounded">
      <title>This page failed · etcd-skew</title>
      <h1>This page failed</h1>
      <div className="problem" role="alert">
        <p>No data was changed. The server’s log has the cause.</p>
        <p>
          Reload to try again, look at <a href="/status">Status</a>, or go to{' '}
          <a href="/">the matrix</a>.
        </p>
      </div>
    </main>
  );
}
