// A published site has a stand-in for this file, so import it by its `@/` path.
import type { ReactNode } from 'react';
import type { Sharing } from './sharing';

export interface AnswerLinksProps extends Sharing {
  permalink: string;
  download: (format: string) => string;
}

export const AnswerLinks = ({ api, report, permalink, download }: AnswerLinksProps): ReactNode => (
  <>
    <noscript>
      {/* A browser that runs this code never shows them, so Next leaves them out of it. */}
      {typeof window === 'undefined' && (
        <>
          <a rel="nofollow" href={permalink}>
            Permalink
          </a>
          {api && report && (
            <a rel="nofollow" href={download('markdown')}>
              Markdown
            </a>
          )}
        </>
      )}
    </noscript>
    {api &&
      (api.csv ? ['csv', 'json'] : ['json']).map((format) => (
        <a key={format} rel="nofollow" href={download(format)} download={`${api.name}.${format}`}>
          {format.toUpperCase()}
        </a>
      ))}
  </>
);
