/**
 * The server's read-only documents, as a file system. VS Code restores the tabs of a file system after a reload, but
 * not those of the content provider that the language client would use.
 */
import {
  Disposable,
  EventEmitter,
  FileChangeType,
  FileSystemError,
  FileType,
  ProgressLocation,
  Uri,
  window,
  workspace,
  type FileChangeEvent,
  type FileStat,
  type FileSystemProvider,
} from 'vscode';
import { TextDocumentContentRefreshRequest, TextDocumentContentRequest } from 'vscode-languageclient';
import { REFUSAL, VIEW_SCHEME } from '../../server/src/protocol/views';
import type { Parts } from './parts';
import { keepPlaceIn } from './reading-place';
import { editorsOf, inert, IS_LOST, labelOf, messageOf, type Server } from './server';
import { columnOf } from './tabs';

/**
 * If a side of a diff changes and changes back before VS Code has compared it, the wrong lines stay collapsed. `2>` does
 * that to a dump: it empties it first. So each text stays for this long.
 */
const DIFF_DWELL_MS = 1000;

function readOnly(uri: Uri): never {
  throw FileSystemError.NoPermissions(uri);
}

class ViewFiles implements FileSystemProvider {
  private readonly changed = new EventEmitter<FileChangeEvent[]>();
  readonly onDidChangeFile = this.changed.event;
  /** By address. VS Code reads a file again only if its time has moved on. */
  private readonly times = new Map<string, number>();
  /** By address, for the sides of diffs whose text has just changed. */
  private readonly dwelling = new Map<string, Promise<unknown>>();
  private readonly startTime = Date.now();
  readonly createDirectory = readOnly;
  readonly writeFile = readOnly;
  readonly delete = readOnly;
  readonly rename = readOnly;

  constructor(private readonly server: Server) {}

  refresh(uri: Uri): void {
    this.times.set(uri.toString(), this.stat(uri).mtime + 1);
    this.changed.fire([{ type: FileChangeType.Changed, uri }]);
  }

  /** The size is not known until the document is made, and VS Code does without it. */
  stat(uri: Uri): FileStat {
    const mtime = this.times.get(uri.toString()) ?? this.startTime;
    return {
      type: uri.query ? FileType.File : FileType.Directory,
      ctime: this.startTime,
      mtime,
      size: 0,
    };
  }

  async readFile(uri: Uri): Promise<Uint8Array> {
    if (this.server.isLost) return new TextEncoder().encode(`// ${IS_LOST}\n`);
    const address = uri.toString();
    await this.dwelling.get(address);
    this.dwelling.delete(address);
    const text = await this.textOf(address);
    const outdated = editorsOf(uri).filter(({ document }) => document.getText() !== text);
    for (const editor of outdated) void keepPlaceIn(editor);
    if (outdated.length > 0 && columnOf(uri) === undefined)
      this.dwelling.set(address, new Promise((resolve) => setTimeout(resolve, DIFF_DWELL_MS)));
    return new TextEncoder().encode(text);
  }

  readDirectory(): [string, FileType][] {
    return [];
  }

  watch(): Disposable {
    return Disposable.from();
  }

  /** A large snapshot takes seconds, in which its view is missing or still has its old text. */
  private async textOf(uri: string): Promise<string> {
    const progress = { location: ProgressLocation.Window, title: inert(`Preparing ${labelOf(uri)}`) };
    try {
      const request = this.server.client.sendRequest(TextDocumentContentRequest.type, { uri });
      return (await window.withProgress(progress, () => request)).text;
    } catch (error) {
      return `${REFUSAL}${messageOf(error)}\n`;
    }
  }
}

export function registerViewFiles({ server }: Parts): void {
  const { client } = server;
  const files = new ViewFiles(server);
  server.own(workspace.registerFileSystemProvider(VIEW_SCHEME, files, { isCaseSensitive: true, isReadonly: true }));
  server.onLost(() => {
    for (const { uri } of workspace.textDocuments) if (uri.scheme === VIEW_SCHEME) files.refresh(uri);
  });
  server.onStarted(async () => {
    // Each time the client starts, it installs a handler of its own, which this one must replace.
    await client.start();
    client.onRequest(TextDocumentContentRefreshRequest.type, ({ uri }) => files.refresh(Uri.parse(uri)));
  });
}
