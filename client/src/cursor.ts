/** Where the user's cursor goes, which is not always where VS Code says that the active editor is. */
import { Disposable, window, type TextEditor } from 'vscode';
import { allTabs, documentsIn } from './tabs';

const areSidesOfDiff = (left: TextEditor, right: TextEditor): boolean =>
  allTabs().some((tab) => {
    const [original, modified] = documentsIn(tab);
    return original === left.document.uri.toString() && modified === right.document.uri.toString();
  });

/** As the focus leaves a diff's left side, its right side becomes active for less than this. That is no move of the user's. */
const PASSING_MS = 500;

export function onCursorMoved(listener: (editor: TextEditor | undefined) => unknown): Disposable {
  let last = window.activeTextEditor;
  let timer: ReturnType<typeof setTimeout> | undefined;
  function move(editor: TextEditor | undefined): void {
    clearTimeout(timer);
    last = editor ?? last;
    listener(editor);
  }
  function activate(editor: TextEditor | undefined): void {
    clearTimeout(timer);
    if (last && editor && areSidesOfDiff(last, editor)) timer = setTimeout(() => move(editor), PASSING_MS);
    else move(editor);
  }
  return Disposable.from(
    new Disposable(() => clearTimeout(timer)),
    window.onDidChangeActiveTextEditor(activate),
    window.onDidChangeTextEditorSelection(
      ({ textEditor }) => textEditor === window.activeTextEditor && move(textEditor),
    ),
  );
}
