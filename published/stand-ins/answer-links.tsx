// Stands in for components/share/answer-links.tsx. No file has the answer, so the browser makes one.
import { useState, type ReactNode } from 'react';
import { ScriptButton } from '@/components/script-button';
import type { AnswerLinksProps } from '@/components/share/answer-links';
import { answerApi } from '../site-data';

interface DownloadProps {
  href: string;
  file: string;
  children: ReactNode;
}

function DownloadButton({ href, file, children }: DownloadProps): ReactNode {
  const [hasFailed, setFailed] = useState(false);
  const save = (text: string): void => {
    const link = document.createElement('a');
    link.href = URL.createObjectURL(new Blob([text]));
    link.download = file;
    link.click();
    URL.revokeObjectURL(link.href);
    setFailed(false);
  };
  return (
    <ScriptButton onClick={() => void answerApi(href).then(save, () => setFailed(true))}>
      {children}
      {hasFailed && ' failed'}
    </ScriptButton>
  );
}

export const AnswerLinks = ({ api, download }: AnswerLinksProps): ReactNode =>
  api &&
  (api.csv ? ['csv', 'json'] : ['json']).map((format) => (
    <DownloadButton key={format} href={download(format)} file={`${api.name}.${format}`}>
      {format.toUpperCase()}
    </DownloadButton>
  ));
