/** Where the user's cursor goes, which is not always where VS Code says that the active editor is. */
import { Disposable, window, type TextEditor } from 'vscode';
import { allTabs, documentsIn } from './tabs';

const areSidesOfDiff = (left: TextEditor, right: TextEditor): boolean =>
  allTabs().some((tab) => {
    const [original, modified] = documentsIn(tab);
    return original === left.document.uri.toString() && modified === right.document.uri.toString();
  });

/** As the focus leaves a diff's left side, its right side becomes active for a moment. That is no move of the user's. */
export function onCursorMoved(listener: (editor: TextEditor | undefined) => unknown): Disposable {
  let last = window.activeTextEditor;
  function move(editor: TextEditor | undefined): void {
    last = editor ?? last;
    listener(editor);
  }
  return Disposable.from(
    window.onDidChangeActiveTextEditor((editor) => (last && editor && areSidesOfDiff(last, editor)) || move(editor)),
    window.onDidChangeTextEditorSelection(
      ({ textEditor }) => textEditor === window.activeTextEditor && move(textEditor),
    ),
  );
}
