/** What a pull request says, as Markdown. Each project puts these under its own headings. */
export interface Parts {
  /** Such as "etcd to v3.6.14". */
  subject: string;
  isDowngrade: boolean;
  releaseLine: string | null;
  /** Whether it clears a fault that makes it eligible for a release branch. */
  isFix: boolean;
  what: string;
  why: string;
  notes: string;
  /** One line of plain text. */
  releaseNote: string;
}

type Form = (parts: Parts) => { title: string; sections: string[] };

/** The subject after the project's usual verb, or after "downgrade" in that verb's case. */
const titled = (verb: string, { subject, isDowngrade }: Parts): string =>
  `${isDowngrade ? (/^[A-Z]/.test(verb) ? 'Downgrade' : 'downgrade') : verb} ${subject}`;

const onBranch = (parts: Parts): string =>
  `${parts.releaseLine ? `[release-${parts.releaseLine}] ` : ''}${titled('Bump', parts)}`;

const noteBlock = (note: string): string => `\`\`\`release-note\n${note}\n\`\`\``;

/** For a template with no heading for them. */
const NOTES = '**Notes for the reviewer**';

const plain: Form = (parts) => ({
  title: titled('Bump', parts),
  sections: [parts.what, parts.why, NOTES, parts.notes],
});

const rancher: Form = (parts) => ({
  title: onBranch(parts),
  sections: [
    ...['#### Proposed Changes ####', parts.what, parts.why],
    ...['#### Types of Changes ####', parts.isFix ? 'Bugfix' : 'Version bump'],
    ...['#### User-Facing Change ####', noteBlock(parts.releaseNote)],
    ...['#### Further Comments ####', parts.notes],
  ],
});

/**
 * The headings are those of each project's template, and the titles follow its history. What only the
 * author can fill in, such as a checklist or the tests that were run, is left out.
 */
const FORMS: Readonly<Record<string, Form>> = {
  kubernetes: (parts) => ({
    title: onBranch(parts),
    sections: [
      ...['#### What type of PR is this?', parts.isFix ? '/kind bug' : '/kind dependency'],
      ...['#### What this PR does / why we need it:', parts.what, parts.why],
      '#### Which issue(s) this PR is related to:',
      ...['#### Special notes for your reviewer:', parts.notes],
      ...['#### Does this PR introduce a user-facing change?', noteBlock(parts.releaseNote)],
    ],
  }),
  rke2: rancher,
  k3s: rancher,
  k0s: (parts) => ({
    title: onBranch(parts),
    sections: ['## Description', parts.what, parts.why, NOTES, parts.notes],
  }),
  talos: (parts) => ({
    title: `feat: ${titled('update', parts)}`,
    sections: [
      '## What? (description)',
      parts.what,
      '## Why? (reasoning)',
      parts.why,
      NOTES,
      parts.notes,
    ],
  }),
  kops: (parts) => ({
    title: titled('Update', parts),
    sections: [
      ...['**What this PR does / why we need it**:', parts.what, parts.why],
      ...['**Special notes for your reviewer**:', parts.notes],
    ],
  }),
  kubespray: (parts) => ({
    title: `[etcd] ${titled('Update', parts)}`,
    sections: [
      ...['**What type of PR is this?**', parts.isFix ? '/kind bug' : '/kind feature'],
      ...['**What this PR does / why we need it**:', parts.what, parts.why],
      ...['**Special notes for your reviewer**:', parts.notes],
      ...['**Does this PR introduce a user-facing change?**:', noteBlock(parts.releaseNote)],
    ],
  }),
  cozystack: (parts) => ({
    title: `chore(etcd): ${titled('bump', parts)}`,
    sections: [
      ...['## What this PR does', parts.what, parts.why, NOTES, parts.notes],
      ...['### Release note', noteBlock(`chore(etcd): ${parts.releaseNote}`)],
    ],
  }),
};

export const formOf = (project: string): Form =>
  (Object.hasOwn(FORMS, project) && FORMS[project]) || plain;
