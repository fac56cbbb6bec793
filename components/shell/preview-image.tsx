import { ImageResponse } from 'next/og';
import { VERDICT_LABELS } from '@/lib/domain/wording';
import { VERDICT_COLOURS } from '@/lib/answers/badge/svg';
import type { PageSummary } from '@/lib/answers/page-summary';

const PLAIN_FORMS: Readonly<Record<string, string>> = {
  '→': 'to',
  '–': '-',
  '’': "'",
  '“': '"',
  '”': '"',
};

/** Keeps text to ASCII, because the image renderer would fetch any other glyph from the network. */
const ascii = (text: string, maxLength: number): string =>
  (text.length > maxLength ? `${text.slice(0, maxLength)}...` : text).replace(
    /[^ -~]/g,
    (character) => PLAIN_FORMS[character] ?? '?',
  );

/** The picture in a shared link's preview. */
export function previewImage(
  { title, description, verdict }: PageSummary,
  footer: string,
): Response {
  const colour = verdict ? VERDICT_COLOURS[verdict] : '#1b2430';
  return new ImageResponse(
    <div
      style={{
        display: 'flex',
        flexDirection: 'column',
        width: '100%',
        height: '100%',
        padding: 64,
        background: '#fff',
        color: '#1b2430',
        borderLeft: `24px solid ${colour}`,
      }}
    >
      <div style={{ fontSize: 60 }}>{ascii(title, 70)}</div>
      {verdict && (
        <div
          style={{
            alignSelf: 'flex-start',
            marginTop: 24,
            padding: '8px 28px',
            borderRadius: 12,
            fontSize: 48,
            color: '#fff',
            background: colour,
          }}
        >
          {VERDICT_LABELS[verdict]}
        </div>
      )}
      <div style={{ marginTop: 28, fontSize: 32, lineHeight: 1.35 }}>{ascii(description, 220)}</div>
      <div style={{ marginTop: 'auto', fontSize: 26, color: '#59636e' }}>{ascii(footer, 85)}</div>
    </div>,
    { width: 1200, height: 630 },
  );
}
