/** The page that draws a function's control-flow graph. */
import { startPage } from '../frame';
import type { Action, Content } from './content';
import { GraphExplorer } from './explorer';
import './style.css';

/** Most messages only move the cursor, and must not lay the graph out again. */
let shown: { readonly json: string; readonly view: GraphExplorer } | undefined;

function focusGraph(): void {
  if (document.activeElement === document.body) shown?.view.viewport.element.focus({ preventScroll: true });
}

startPage<Content, Action>(({ graph, line }, act) => {
  const json = JSON.stringify(graph);
  const isNew = shown?.json !== json;
  const view = shown?.json === json ? shown.view : new GraphExplorer(graph, act);
  shown = { json, view };
  view.viewport.saveScroll();
  // Sizes can be measured only once the parts are on the page.
  queueMicrotask(() => {
    if (isNew) view.viewport.open();
    else view.viewport.restoreScroll();
    view.showLine(line);
    if (document.hasFocus()) focusGraph();
  });
  return view.parts;
});

window.addEventListener('focus', focusGraph);
window.addEventListener('keydown', (event) => shown?.view.onKey(event));
