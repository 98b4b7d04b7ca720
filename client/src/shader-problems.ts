/** slangc's messages on a shader's lines. They last for as long as a file has the text that slangc read. */
import { Diagnostic, DiagnosticSeverity, languages, Range, Uri, workspace, type Memento } from 'vscode';
import type { CompilerMessage } from '../../server/src/protocol/dumps';
import type { Server } from './server';

const PROBLEMS_KEY = 'shader.problems';
const END_OF_LINE = 10_000;

export interface ShaderMessage extends CompilerMessage {
  /** The shader, or a file that it includes. */
  readonly file: Uri;
}

interface Problem extends ShaderMessage {
  /** The one that was compiled. */
  readonly shader: Uri;
  readonly writtenAt: number | undefined;
}

type StoredProblem = Omit<Problem, 'file' | 'shader'> & Record<'file' | 'shader', string>;

/** A message that names no place goes on the first line. */
function diagnosticOf({ severity, text, place }: CompilerMessage): Diagnostic {
  const line = Math.max(0, (place?.line ?? 1) - 1);
  const range = new Range(line, Math.max(0, (place?.column ?? 1) - 1), line, END_OF_LINE);
  const level = severity === 'error' ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning;
  return Object.assign(new Diagnostic(range, text, level), { source: 'slangc' });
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
  private readonly state: Memento;
  private problems: readonly Problem[] = [];

  constructor(server: Server) {
    this.state = server.context.workspaceState;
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
    this.restore();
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

  /** A file may have been written while the window was closed. */
  private restore(): void {
    const stored = this.state.get<StoredProblem[]>(PROBLEMS_KEY, []);
    this.show(stored.map((each) => ({ ...each, file: Uri.parse(each.file), shader: Uri.parse(each.shader) })));
    this.collection.forEach((file) => this.dropIfWritten(file));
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
    this.collection.set(problems.map((each) => [each.file, [diagnosticOf(each)]]));
    const stored = problems.map((each) => ({ ...each, file: each.file.toString(), shader: each.shader.toString() }));
    void this.state.update(PROBLEMS_KEY, stored satisfies StoredProblem[]);
  }
}
