/** What a page and the extension say to each other. */

/** `state` is all that is needed to load the page again. The page keeps it for VS Code to hand back after a reload. */
export type ToPage<State, Content> = { readonly state: State } & (
  { readonly kind: 'content'; readonly content: Content } | { readonly kind: 'failure'; readonly message: string }
);

export type FromPage<Action> = { readonly kind: 'ready' } | { readonly kind: 'action'; readonly action: Action };
