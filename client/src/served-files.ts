/** Reads for the server the files that it cannot: in a browser, and in a virtual workspace. */
import { FileType, Uri, workspace } from 'vscode';
import { FileInfoRequest, ReadFileRequest } from '../../server/src/protocol/files';
import type { Parts } from './parts';

/** VS Code reads only whole files, so the last one is kept for as long as parts of it are being asked for. */
const KEPT_MS = 30_000;

/** Few enough bytes to pass as the arguments of one call. */
const BATCH = 8192;

function toBase64(bytes: Uint8Array): string {
  let binary = '';
  for (let at = 0; at < bytes.length; at += BATCH) binary += String.fromCharCode(...bytes.subarray(at, at + BATCH));
  return btoa(binary);
}

export function serveFiles({ server }: Parts): void {
  let kept: { version: string; bytes: Thenable<Uint8Array> } | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;

  server.answer(FileInfoRequest, async ({ uri }) => {
    const info = await workspace.fs.stat(Uri.parse(uri)).then(undefined, () => undefined);
    return info && info.type & FileType.File ? { size: info.size, modified: info.mtime } : null;
  });

  server.answer(ReadFileRequest, async ({ uri, start, length }) => {
    const { size, mtime } = await workspace.fs.stat(Uri.parse(uri));
    const version = `${size} ${mtime} ${uri}`;
    if (kept?.version !== version) kept = { version, bytes: workspace.fs.readFile(Uri.parse(uri)) };
    clearTimeout(timer);
    timer = setTimeout(() => (kept = undefined), KEPT_MS);
    return toBase64((await kept.bytes).subarray(start, start + length));
  });
}
