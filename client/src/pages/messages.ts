/** What a page and the extension say to each other. */

export type ToPage<Content> =
  { readonly kind: 'content'; readonly content: Content } | { readonly kind: 'failure'; readonly message: string };

export type FromPage<Action> = { readonly kind: 'ready' } | { readonly kind: 'action'; readonly action: Action };
