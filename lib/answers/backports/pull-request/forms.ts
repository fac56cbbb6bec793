/** What a pull request says, as Markdown. Each project puts these under its own headings. */
export interface Parts {
  /** Such as "etcd to v3.6.14". */
  subject: string;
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

const onBranch = ({ releaseLine, subject }: Parts): string =>
  `${releaseLine ? `[release-${releaseLine}] ` : ''}Bump ${subject}`;

const noteBlock = (note: string): string => `\`\`\`release-note\n${note}\n\`\`\``;

/** For a template with no heading for them. */
const NOTES = '**Notes for the reviewer**';

const plain: Form = ({ subject, what, why, notes }) => ({
  title: `Bump ${subject}`,
  sections: [what, why, NOTES, notes],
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
  talos: ({ subject, what, why, notes }) => ({
    title: `feat: update ${subject}`,
    sections: ['## What? (description)', what, '## Why? (reasoning)', why, NOTES, notes],
  }),
  kops: ({ subject, what, why, notes }) => ({
    title: `Update ${subject}`,
    sections: [
      ...['**What this PR does / why we need it**:', what, why],
      ...['**Special notes for your reviewer**:', notes],
    ],
  }),
  kubespray: ({ subject, isFix, what, why, notes, releaseNote }) => ({
    title: `[etcd] Update ${subject}`,
    sections: [
      ...['**What type of PR is this?**', isFix ? '/kind bug' : '/kind feature'],
      ...['**What this PR does / why we need it**:', what, why],
      ...['**Special notes for your reviewer**:', notes],
      ...['**Does this PR introduce a user-facing change?**:', noteBlock(releaseNote)],
    ],
  }),
  cozystack: ({ subject, what, why, notes, releaseNote }) => ({
    title: `chore(etcd): bump ${subject}`,
    sections: [
      ...['## What this PR does', what, why, NOTES, notes],
      ...['### Release note', noteBlock(`chore(etcd): ${releaseNote}`)],
    ],
  }),
};

export const formOf = (project: string): Form =>
  (Object.hasOwn(FORMS, project) && FORMS[project]) || plain;
