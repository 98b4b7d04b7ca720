/** Requests from the server, for files that only the editor can read: in a browser, or in a virtual workspace. */
import { request, type InDocument } from './messages';

export interface FileInfo {
  readonly size: number;
  readonly modified: number;
}

export const FileInfoRequest = request<InDocument, FileInfo | null>('slir/fileInfo');

/** The result is in Base64, and is shorter than `length` at the end of the file. */
export const ReadFileRequest = request<InDocument & { readonly start: number; readonly length: number }, string>(
  'slir/readFile',
);
