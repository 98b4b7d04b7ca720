/** The address of a read-only document says all that is needed to make it, so it outlives a restart. */
import { URI, Utils } from 'vscode-uri';
import { versionOf } from '../protocol/file-labels';
import { VIEW_SCHEME, type Rename } from '../protocol/views';

export type Side = 'before' | 'after';

/** What every address says. Each kind adds fields of its own. */
export interface View {
  readonly kind: string;
  /** The file or document that the view is made from, which is never a view itself. */
  readonly source: string;
  /** A second one, for a view that compares two. */
  readonly otherSource?: string;
  /** The name of the snapshot of `source` that it shows. */
  readonly snapshot?: string;
  /** For one side of a diff. */
  readonly side?: Side;
  /** For a diff of two snapshots, the earlier: null for an empty text, and absent for the predecessor of `snapshot`. */
  readonly before?: string | null;
}

export const fileNameOf = (uri: string): string => Utils.basename(URI.parse(uri));

function stemOf(file: string): string {
  const stem = fileNameOf(file).replace(/\.slir$/, '');
  const version = versionOf(file);
  return version ? `${stem} (${version})` : stem;
}

// Clients escape a query in different ways, and none of them touches Base64 of this alphabet.
const encode = (text: string): string =>
  btoa(encodeURIComponent(text)).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
const decode = (query: string): string => decodeURIComponent(atob(query.replaceAll('-', '+').replaceAll('_', '/')));

/** `detail` goes into the name on the editor's tab. */
export function viewUri(view: View, detail: string): string {
  const words = detail.match(/[\w.-]+/g) ?? [];
  const name = `${stemOf(view.source)}.${words.join('-')}.slir`;
  return URI.from({
    scheme: VIEW_SCHEME,
    path: `/${view.kind}/${name}`,
    query: encode(JSON.stringify(view)),
  }).toString();
}

export function viewOf(uri: string): View | undefined {
  if (!uri.startsWith(`${VIEW_SCHEME}:`)) return undefined;
  try {
    const view = JSON.parse(decode(URI.parse(uri).query)) as View;
    return typeof view.source === 'string' ? view : undefined;
  } catch {
    return undefined;
  }
}

/** The file behind a view. That of a file is itself. */
export const fileOf = (uri: string): string => viewOf(uri)?.source ?? uri;

/** It shows some functions or types, and not their module. */
export const isPartial = (view: View | undefined): boolean => view !== undefined && 'selector' in view;

export const isViewOf = (view: View | undefined, file: string): boolean =>
  view?.source === file || view?.otherSource === file;

export const isWithin = (file: string, fileOrFolder: string): boolean => `${file}/`.startsWith(`${fileOrFolder}/`);

/** What the address of a file or a view becomes when a file, or a folder above it, is renamed. */
export function renamedUri(uri: string, rename: Rename): string {
  const { oldUri, newUri } = rename;
  const view = viewOf(uri);
  if (!view) return isWithin(uri, oldUri) ? newUri + uri.slice(oldUri.length) : uri;
  const source = renamedUri(view.source, rename);
  const otherSource = view.otherSource && renamedUri(view.otherSource, rename);
  if (source === view.source && otherSource === view.otherSource) return uri;
  const address = URI.parse(uri);
  const prefixOf = (file: string): string => `/${view.kind}/${stemOf(file)}.`;
  const path = address.path.replace(prefixOf(view.source), () => prefixOf(source));
  return address.with({ path, query: encode(JSON.stringify({ ...view, source, otherSource })) }).toString();
}

/** Our own passes made its text. */
export const isLowered = (view: View | undefined): boolean => view?.kind === 'lowered' || view?.kind === 'step';
