import type { SourceHealth } from './source';

/** The files of a published site that are not pages. No project's id can start with `_`. */
export const SITE_FILES = {
  history: '/history.ndjson.gz',
  /** Every file that `publish` has written, so that it touches no other. */
  manifest: '/_site/manifest.json',
  /** The `SiteState` of the last publish. */
  state: '/_site/state.json',
  /** The `SiteState` from which the live pages' HTML was rendered. */
  renderedState: '/_site/rendered-state.json',
  runs: '/_site/runs.json',
  assets: '/_site/assets',
  preview: (name: string): string => `/_site/previews/${name}.png`,
  /** These two are packed and gzipped. Their names do not say so, because some hosts would then unzip them. */
  contents: (snapshot: string): string => `/at/${snapshot}/contents.data`,
  piece: (name: string): string => `/_site/facts/${name}.data`,
} as const;

/** What a live page depends on, besides the snapshot's facts and the day. */
export interface SiteState {
  /** Changes when the live pages' HTML must be rendered again. */
  edition: string;
  url: string;
  snapshot: string;
  projects: string[];
  publishedAt: string;
  sources: SourceHealth[];
}

export interface SiteFile {
  path: string;
  content: string | Uint8Array;
}

export const fileIn = (pathname: string, name: string): string =>
  `${pathname.replace(/\/$/, '')}/${name}`;
