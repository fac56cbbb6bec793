import type { ReactNode } from 'react';
import './styles/base.css';
import './styles/shell.css';
import './styles/parts.css';
import './styles/matrix.css';
import './styles/matrix-narrow.css';
import './styles/tables.css';
import './styles/images.css';
import './styles/figures.css';
import './styles/chain.css';
import './styles/check.css';
import './styles/document.css';

// The server caches whole responses by snapshot; Next renders each one that it is asked for.
export const dynamic = 'force-dynamic';

export default function RootLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <html lang="en">
      <body>{children}</body>
    </html>
  );
}
