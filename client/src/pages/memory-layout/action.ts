import type { Range } from 'vscode-languageclient';

/** What the user can ask of the extension from the page. */
export type Action =
  | { readonly kind: 'reveal'; readonly range: Range }
  | { readonly kind: 'compare'; readonly targets: readonly string[] }
  | { readonly kind: 'copy'; readonly parameter: string; readonly occurrence: number; readonly target: string };

export type Act = (action: Action) => void;
