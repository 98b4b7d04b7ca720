/** slangc's messages on a shader's lines. They last for as long as a file has the text that slangc read. */
import { languages, Uri, workspace, type Diagnostic } from 'vscode';
import type { Server } from './server';

export interface ShaderMessage {
  /** The shader, or a file that it includes. */
  readonly file: Uri;
  readonly diagnostic: Diagnostic;
}

interface Problem extends ShaderMessage {
  /** The one that was compiled. */
  readonly shader: Uri;
  readonly writtenAt: number | undefined;
}

const isWithin = (uri: Uri, place: Uri): boolean => `${uri.toString()}/`.startsWith(`${place.toString()}/`);

const isDirty = (file: Uri): boolean =>
  workspace.textDocuments.some((each) => each.isDirty && isWithin(each.uri, file));

const timeOf = (file: Uri): Thenable<number | undefined> =>
  workspace.fs.stat(file).then(
    ({ mtime }) => mtime,
    () => undefined,
  );

export class ShaderProblems {
  private readonly collection = languages.createDiagnosticCollection('slangc');
  private problems: readonly Problem[] = [];

  constructor(server: Server) {
    /** Noted before a rename, since the old name may be reported as deleted before the rename is reported. */
    let beforeRename: readonly Problem[] = [];
    const watcher = workspace.createFileSystemWatcher('**');
    server.own(
      this.collection,
      watcher,
      watcher.onDidDelete((place) => this.drop(({ file }) => isWithin(file, place))),
      watcher.onDidChange((file) => this.dropIfWritten(file)),
      watcher.onDidCreate((file) => this.dropIfWritten(file)),
      // The watcher sees only the workspace.
      workspace.onDidOpenTextDocument(({ uri }) => this.dropIfWritten(uri)),
      workspace.onDidChangeTextDocument(
        ({ document, contentChanges }) => contentChanges[0] && this.drop(({ file }) => isWithin(file, document.uri)),
      ),
      workspace.onWillRenameFiles(() => (beforeRename = this.problems)),
      workspace.onDidRenameFiles(({ files }) => {
        const moved = (uri: Uri): Uri => {
          const rename = files.find(({ oldUri }) => isWithin(uri, oldUri));
          return rename ? Uri.joinPath(rename.newUri, uri.path.slice(rename.oldUri.path.length)) : uri;
        };
        this.show(beforeRename.map((each) => ({ ...each, file: moved(each.file), shader: moved(each.shader) })));
      }),
    );
  }

  /** Call it before slangc runs. What it returns replaces the messages of the shader's last run. */
  async expect(shader: Uri): Promise<(messages: readonly ShaderMessage[]) => Promise<void>> {
    const readAt = await timeOf(shader);
    return async (messages) => {
      const found = await Promise.all(
        messages.map(async (message) => ({ ...message, shader, writtenAt: await timeOf(message.file) })),
      );
      const isAsRead = ({ file, writtenAt }: Problem): boolean =>
        !isDirty(file) && (!isWithin(file, shader) || writtenAt === readAt);
      this.show([...this.problems.filter((each) => !isWithin(each.shader, shader)), ...found.filter(isAsRead)]);
    };
  }

  /** The save before a run may be reported after it, so a file's time decides. */
  private async dropIfWritten(written: Uri): Promise<void> {
    if (!this.collection.has(written)) return;
    const time = await timeOf(written);
    this.drop(({ file, writtenAt }) => isWithin(file, written) && writtenAt !== time);
  }

  private drop(isStale: (problem: Problem) => boolean): void {
    if (this.problems.some(isStale)) this.show(this.problems.filter((each) => !isStale(each)));
  }

  private show(problems: readonly Problem[]): void {
    this.problems = problems;
    this.collection.clear();
    this.collection.set(problems.map(({ file, diagnostic }) => [file, [diagnostic]]));
  }
}
