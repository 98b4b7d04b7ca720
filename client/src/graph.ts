/** The page with the control-flow graph of the function at the cursor. Each follows the other. */
import {
  commands,
  Position,
  Range,
  ViewColumn,
  window,
  workspace,
  type CancellationToken,
  type TextEditor,
} from 'vscode';
import type { AtPosition } from '../../server/src/protocol/messages';
import { GraphRequest, type FunctionIdentity, type GraphParams } from '../../server/src/protocol/reading';
import { SourceChanged } from '../../server/src/protocol/views';
import { onCursorMoved } from './cursor';
import { Latest } from './latest';
import type { Action, Content } from './pages/graph/content';
import { Page } from './pages/page';
import type { Parts } from './parts';
import { showPlace } from './places';
import { activeEditor, isOverLimit, LANGUAGE } from './server';

interface State extends AtPosition {
  readonly identity: FunctionIdentity;
  readonly snapshot?: string;
}

type Graph = Content['graph'];

const holds = ({ place: { start, end } }: Graph, { line, character }: AtPosition['position']): boolean =>
  new Range(start.line, start.character, end.line, end.character).contains(new Position(line, character));

const stateOf = (graph: Graph, { uri, position }: AtPosition): State => ({
  uri,
  position: holds(graph, position) ? position : graph.place.start,
  identity: graph.identity,
  snapshot: graph.snapshot,
});

export function registerGraph({ server }: Parts): void {
  /** The last graph, which serves for as long as the cursor stays in its function and the text does not change. */
  let known: { readonly uri: string; readonly graph: Graph } | undefined;
  let changes = 0;
  const following = new Latest();

  async function graphAt(params: GraphParams, token?: CancellationToken): Promise<Graph | null> {
    const { uri, position } = params;
    if (known?.uri === uri && holds(known.graph, position)) return known.graph;
    const changesBefore = changes;
    const graph = await server.ask(GraphRequest, params, token);
    if (graph && changes === changesBefore) known = { uri, graph };
    return graph;
  }

  const page = new Page<State, Content, Action>(server, {
    name: 'graph',
    title: ({ identity }) => `Graph of ${identity.name}`,
    async load(state, token) {
      const graph = await graphAt({ ...state, otherwise: state.identity }, token);
      if (!graph) throw new Error(`${state.identity.name} can no longer be found. Put the cursor in a function.`);
      // The file may have been written again, with another function in this place.
      const isAnother = JSON.stringify(graph.identity) !== JSON.stringify(state.identity);
      if (isAnother && !token.isCancellationRequested) page.update({ ...state, identity: graph.identity });
      return { graph, line: state.position.line };
    },
    async act({ kind, place }, { uri }) {
      if (kind === 'shader') return commands.executeCommand('slir.goToShaderSource', { uri, position: place.start });
      const range = server.client.protocol2CodeConverter.asRange(place);
      return showPlace(uri, range, { viewColumn: ViewColumn.One, preserveFocus: kind === 'select' });
    },
  });

  /** Outside any function, the page stays with its own, as the cursor's snapshot has it. Failing that, it stays as it is. */
  async function follow(editor: TextEditor | undefined): Promise<void> {
    if (!page.state || editor?.document.languageId !== LANGUAGE) return;
    const token = following.begin();
    const place = server.at(editor);
    const state = await graphAt({ ...place, otherwise: page.state.identity }, token).then(
      (graph) => graph && stateOf(graph, place),
      // Loading the page says that the function is too large. A file that is gone for now must not cost the page its own.
      (error) => isOverLimit(error) && { ...place, identity: { name: 'a function' } },
    );
    if (state && !token.isCancellationRequested) page.update(state);
  }

  /** After a change of any IR, since that may be the other side of the diff that the graph is of. */
  function redraw(): void {
    known = undefined;
    changes++;
    if (page.state) page.refresh();
  }

  server.own(
    onCursorMoved(follow),
    window.onDidChangeTextEditorSelection(({ textEditor }) => {
      const isShown = textEditor.document.uri.toString() === page.state?.uri;
      if (isShown && textEditor !== window.activeTextEditor) void follow(textEditor);
    }),
    workspace.onDidChangeTextDocument(({ document }) => document.languageId === LANGUAGE && redraw()),
  );
  // The editor says nothing of a file that has no tab.
  server.on(SourceChanged, redraw);
  server.onStartedOrLost(redraw);

  server.command('slir.showGraph', async () => {
    const place = server.at(activeEditor());
    const graph = await graphAt(place);
    if (!graph) throw new Error('Put the cursor in a function that has a body.');
    page.show(stateOf(graph, place));
  });
}
