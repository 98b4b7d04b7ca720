/** slangc's messages on a shader's lines. They last for as long as they can still be true. */
import { languages, Uri, workspace, type Diagnostic, type DiagnosticCollection } from 'vscode';
import type { Server } from './server';

type Entry = [Uri, readonly Diagnostic[]];

export function shaderProblems(server: Server): DiagnosticCollection {
  const problems = languages.createDiagnosticCollection('slangc');

  /** Those of a file, or of the files in a folder. */
  const within = (place: Uri): Entry[] =>
    [...problems].filter(([uri]) => `${uri.toString()}/`.startsWith(`${place.toString()}/`));
  const drop = (place: Uri): void => within(place).forEach(([uri]) => problems.delete(uri));

  /** Noted before a rename, since the old name may be reported as deleted before the rename is reported. */
  let moving: Entry[] = [];
  const deletions = workspace.createFileSystemWatcher('**', true, true, false);
  server.own(
    problems,
    deletions,
    deletions.onDidDelete(drop),
    // What slangc said of a line may no longer be true, or on that line.
    workspace.onDidChangeTextDocument(
      ({ document, contentChanges }) => contentChanges[0] && problems.delete(document.uri),
    ),
    workspace.onWillRenameFiles(({ files }) => {
      moving = files.flatMap(({ oldUri, newUri }) =>
        within(oldUri).map(([{ path }, found]): Entry => [Uri.joinPath(newUri, path.slice(oldUri.path.length)), found]),
      );
    }),
    workspace.onDidRenameFiles(({ files }) => {
      for (const { oldUri } of files) drop(oldUri);
      problems.set(moving.splice(0));
    }),
  );
  return problems;
}
