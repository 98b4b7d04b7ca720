/** The read-only documents that the server makes from a file, and what tells a client that they are out of date. */
import { notification, request, type InDocument } from './messages';

export const VIEW_SCHEME = 'slir-view';

/** How the text of a view that cannot be made starts. */
export const REFUSAL = '// This cannot be shown: ';

/** Two read-only documents to show as a diff. */
export interface DiffViews {
  readonly before: string;
  readonly after: string;
  /** The subject, and then the files in parentheses. */
  readonly title: string;
  readonly subject: string;
  /** The one behind both sides, or one for each. */
  readonly files: readonly string[];
}

/** One of a series of diffs. */
export interface Step extends DiffViews {
  readonly label: string;
  readonly note?: string;
  /** For a step of the lowering, in a file of several snapshots: the one that is lowered. */
  readonly snapshot?: string;
  readonly added: number;
  readonly removed: number;
  /** Its size then tells nothing of the pass. */
  readonly isCutOff?: boolean;
}

/** The file behind each document. That of a file is itself. */
export const FilesOfRequest = request<{ readonly uris: readonly string[] }, string[]>('slir/filesOf');

export interface Rename {
  /** A file or a folder. */
  readonly oldUri: string;
  readonly newUri: string;
}

/** Once the chosen targets have moved, so that a view under its new address is made for the right one. */
export const FilesRenamed = notification<{ readonly renames: readonly Rename[] }>('slir/filesRenamed');

/** The address that each file or read-only document has after the renames. */
export const RenamedRequest = request<
  { readonly uris: readonly string[]; readonly renames: readonly Rename[] },
  string[]
>('slir/renamed');

/** The series that the document `uri` is a step of, as it is now. */
export const StepsOfRequest = request<InDocument, Step[]>('slir/stepsOf');

/** From the client: the last change of this document came from its file, and was not typed. */
export const Reloaded = notification<InDocument>('slir/reloaded');

/** From the client: this document has unsaved changes, which the server may not have seen being made. */
export const Unsaved = notification<InDocument>('slir/unsaved');

/** LSP has no way to refresh document symbols. */
export const OutlineChanged = notification<InDocument>('slir/outlineChanged');

export const SourceChanged = notification<InDocument & { readonly change: 'text' | 'target' }>('slir/sourceChanged');
