/** The address of a read-only document says all that is needed to make it, so it outlives a restart. */
import { URI, Utils } from 'vscode-uri';
import type { Selector } from '../diff/align';
import { VIEW_SCHEME } from '../protocol';
import type { TargetChoice } from '../target/target';

export type Side = 'before' | 'after';

/** `source` is the document or file that the view is made from. */
export type View = { readonly source: string } & (
  | { readonly kind: 'lowered'; readonly snapshot: number; readonly choice?: TargetChoice }
  | { readonly kind: 'step'; readonly snapshot: number; readonly pass: string; readonly side: Side }
  | { readonly kind: 'snapshot'; readonly snapshot: number }
  | {
      readonly kind: 'diff';
      readonly before: number;
      readonly after: number;
      readonly selector?: Selector;
      readonly side: Side;
    }
);

export const fileNameOf = (uri: string): string => Utils.basename(URI.parse(uri));

/** `detail` goes into the name on the editor's tab. */
export function viewUri(view: View, detail: string): string {
  const name = `${fileNameOf(view.source).replace(/\.slir$/, '')}.${detail.replace(/[^\w.-]+/g, '-')}.slir`;
  const query = Buffer.from(JSON.stringify(view)).toString('base64url');
  return URI.from({ scheme: VIEW_SCHEME, path: `/${view.kind}/${name}`, query }).toString();
}

export function viewOf(uri: string): View | undefined {
  if (!uri.startsWith(`${VIEW_SCHEME}:`)) return undefined;
  try {
    const view = JSON.parse(Buffer.from(URI.parse(uri).query, 'base64url').toString()) as View;
    return typeof view.source === 'string' ? view : undefined;
  } catch {
    return undefined;
  }
}
