import { useSyncExternalStore, type ComponentProps, type ReactNode } from 'react';

const neverChanges = (): (() => void) => () => undefined;

/** False in the HTML, and true once the page's scripts have taken over. */
export const useIsReady = (): boolean =>
  useSyncExternalStore(
    neverChanges,
    () => true,
    () => false,
  );

/** A button that needs the scripts. It is disabled until they are ready, and hidden if they are off. */
export const ScriptButton = (props: ComponentProps<'button'>): ReactNode => (
  <button type="button" className="scripted" disabled={!useIsReady()} {...props} />
);
