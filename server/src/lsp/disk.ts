/** Dumps that are read from their files, a part at a time, and the watch that is kept on those files. */
import { DidChangeWatchedFilesNotification, type Disposable } from 'vscode-languageserver';
import { URI, Utils } from 'vscode-uri';
import { Refusal } from '../base/refusal';
import { dumpInFile, type Dump } from '../driver/dump/dump';
import type { HostFile } from '../host/host';
import { fileLabel, isGitVersion, isSavedVersion, workingCopyOf } from '../protocol/file-labels';
import { FileInfoRequest, ReadFileRequest } from '../protocol/files';
import { isViewOf } from './view-uri';
import { Cancelled } from './worker-queue';
import type { Call, Workspace } from './workspace';

const KEPT_FILES = 8;

interface Entry {
  readonly watcher: Promise<Disposable | undefined>;
  /** Of the file when it was last looked at, or undefined if it was missing. */
  stamp?: string;
  reading?: Promise<Dump>;
  dump?: Dump;
}

export class Disk {
  /** Least recently used first. */
  private readonly entries = new Map<string, Entry>();
  onChange: (file: string) => void = () => undefined;

  constructor(private readonly workspace: Workspace) {}

  files(): string[] {
    return [...this.entries.keys()];
  }

  /** What is known of a file without reading it again. */
  indexed(file: string): Dump | undefined {
    return this.entries.get(file)?.dump;
  }

  async dump(file: string, call?: Call): Promise<Dump> {
    const { entry, bytes } = await this.look(file);
    if (!bytes)
      throw new Refusal(`${fileLabel(file, this.workspace.folders)} is not open, and is not a file that can be read`);
    const onProgress = (done: number): void => {
      call?.signal.throwIfAborted();
      call?.progress(done / bytes.size);
    };
    const reading = (entry.reading ??= dumpInFile(bytes, { onProgress }));
    try {
      const dump = await reading;
      if (entry.reading === reading) entry.dump = dump;
      return dump;
    } catch (error) {
      if (entry.reading === reading) entry.reading = undefined;
      // The request that began the reading was cancelled, but this one was not.
      if (error instanceof Cancelled && !call?.signal.aborted) return this.dump(file, call);
      throw error;
    }
  }

  /** Whether what was read of a file, or is being read, is `text`. True if nothing was. */
  async wasReadAs(file: string, text: string): Promise<boolean> {
    const reading = this.entries.get(file)?.reading;
    if (!reading) return true;
    const isSame = async (dump: Dump): Promise<boolean> =>
      dump.length === text.length && (await dump.slice({ start: 0, end: text.length })) === text;
    // Whoever asked for the reading is told why it failed.
    return reading.then(isSame).catch(() => false);
  }

  /** For a file that is being edited. What was read of it must not be taken for its text when it is closed. */
  dropIndex(file: string): void {
    const entry = this.entries.get(file);
    if (entry) entry.reading = entry.dump = undefined;
  }

  /** Any file, with no watch kept on it. */
  async open(file: string): Promise<HostFile | undefined> {
    const location = this.locationOf(file);
    return (await this.workspace.host.openFile(location)) ?? this.openInEditor(location);
  }

  /** Watches a file from now on, and calls `onChange` if it has changed since it was last looked at. */
  async look(file: string): Promise<{ entry: Entry; bytes: HostFile | undefined; hasChanged: boolean }> {
    const bytes = await this.open(file);
    const entry = this.entries.get(file) ?? { watcher: this.watch(file), stamp: bytes?.stamp };
    this.entries.delete(file);
    this.entries.set(file, entry);
    this.dropUnused();
    const hasChanged = entry.stamp !== bytes?.stamp;
    if (hasChanged) {
      Object.assign(entry, { stamp: bytes?.stamp, reading: undefined, dump: undefined });
      this.onChange(file);
    }
    return { entry, bytes, hasChanged };
  }

  /** The files on this machine's disk that are not as they were when they were last looked at. */
  async changedFiles(): Promise<string[]> {
    const changed: string[] = [];
    for (const [file, entry] of [...this.entries])
      if (this.locationOf(file).startsWith('file:') && (await this.open(file))?.stamp !== entry.stamp)
        changed.push(file);
    return changed;
  }

  /** VS Code's Git extension reports changes only to a version that was read in the last three minutes. */
  async renewGitWatches(): Promise<void> {
    for (const file of this.files().filter(isGitVersion)) await (await this.open(file))?.read(0, 1);
  }

  /** The watched files that are read from `uri`, which a client may have spelled another way. */
  watched(uri: string): string[] {
    const wanted = URI.parse(uri).toString();
    return this.files().filter((file) => URI.parse(this.locationOf(file)).toString() === wanted);
  }

  /** The editor has a file's saved version only while it compares the two. The disk always has it. */
  private locationOf(file: string): string {
    return isSavedVersion(file) ? workingCopyOf(file, this.workspace.folders) : file;
  }

  private async openInEditor(uri: string): Promise<HostFile | undefined> {
    const { workspace } = this;
    const info = workspace.options.readsFiles && (await workspace.ask(FileInfoRequest, { uri }));
    if (!info) return undefined;
    async function read(start: number, length: number): Promise<Uint8Array> {
      const binary = atob(await workspace.ask(ReadFileRequest, { uri, start, length }));
      return new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
    }
    return { size: info.size, stamp: `${info.size} ${info.modified}`, read };
  }

  private async watch(file: string): Promise<Disposable | undefined> {
    const { client, connection } = this.workspace;
    const support = client.workspace?.didChangeWatchedFiles;
    const uri = URI.parse(this.locationOf(file));
    if (!support?.dynamicRegistration || uri.scheme === 'untitled') return undefined;
    const pattern = Utils.basename(uri).replace(/[*[\]{}]/g, '?');
    // Only a relative pattern reaches a file outside the workspace.
    const globPattern = support.relativePatternSupport
      ? { baseUri: Utils.dirname(uri).toString(), pattern }
      : `**/${pattern}`;
    return connection.client
      .register(DidChangeWatchedFilesNotification.type, { watchers: [{ globPattern }] })
      .catch((error: unknown) => void this.workspace.logFailure(error));
  }

  private dropUnused(): void {
    const documents = [...this.workspace.documents.values()];
    for (const [file, { watcher }] of [...this.entries].slice(0, -KEPT_FILES)) {
      if (documents.some(({ uri, view }) => uri === file || isViewOf(view, file))) continue;
      this.entries.delete(file);
      void watcher.then((registration) => registration?.dispose());
      // A change would now go unseen, so what was found of the file must not be kept. Whatever shows it asks again.
      this.onChange(file);
    }
  }
}
