/** The memory layout page, and copying C++ structs. */
import { env, ViewColumn, window, workspace } from 'vscode';
import {
  CppStructsRequest,
  MemoryLayoutRequest,
  type CppStructs,
  type MemoryLayout,
} from '../../server/src/protocol/layout';
import { FilesOfRequest, SourceChanged } from '../../server/src/protocol/views';
import type { Action } from './pages/memory-layout/action';
import { Page } from './pages/page';
import type { Parts } from './parts';
import { showPlace } from './places';
import { activeEditor, labelOf, inert } from './server';

interface State {
  readonly uri: string;
  readonly snapshot: string;
  /** Undefined until the user has chosen some. */
  readonly targets?: readonly string[];
}

async function copy({ text, target, structs, warnings, isFromLinked }: CppStructs): Promise<void> {
  await env.clipboard.writeText(text);
  const what = structs.length > 3 ? `${structs.length} structs` : structs.join(', ');
  const message = inert(
    [`Copied ${what} for ${target}${isFromLinked ? ', from the linked snapshot' : ''}.`, ...warnings].join(' '),
  );
  void (warnings.length > 0 ? window.showWarningMessage(message) : window.showInformationMessage(message));
}

export function registerMemoryLayout({ server }: Parts): void {
  const page: Page<State, MemoryLayout, Action> = new Page(server, {
    name: 'memory-layout',
    title: ({ uri }) => `Memory Layout of ${labelOf(uri)}`,
    async load(state, token) {
      const layout = await server.ask(MemoryLayoutRequest, state, token);
      const { uri, snapshot } = layout;
      // The dump may have gained a linked snapshot since, and a click must go there.
      if (uri !== state.uri && !token.isCancellationRequested) page.update({ ...state, uri, snapshot });
      return layout;
    },
    async act(action, state) {
      const { uri, snapshot } = state;
      if (action.kind === 'compare') return page.update({ ...state, targets: action.targets });
      if (action.kind === 'reveal') {
        const range = server.client.protocol2CodeConverter.asRange(action.range);
        return showPlace(uri, range, { viewColumn: ViewColumn.One });
      }
      const { parameter, occurrence, target } = action;
      return copy(await server.ask(CppStructsRequest, { uri, snapshot, parameter, occurrence, target }));
    },
  });

  server.on(SourceChanged, async ({ uri }) => {
    if (!page.state) return;
    const [file] = await server.ask(FilesOfRequest, { uris: [page.state.uri] });
    if (file === uri) page.refresh();
  });

  server.onStartedOrLost(() => page.refresh());

  // A preview is made again some time after its file has changed.
  server.own(
    workspace.onDidChangeTextDocument(({ document }) => document.uri.toString() === page.state?.uri && page.refresh()),
  );

  server.command('slir.showMemoryLayout', async () => {
    const place = server.at(activeEditor());
    // The page keeps the snapshot's name, which still means the same pass after an edit.
    const { uri, snapshot } = await server.ask(MemoryLayoutRequest, { ...place, targets: [] });
    page.show({ uri, snapshot, targets: page.state?.targets });
  });

  server.command('slir.copyCppStruct', async () =>
    copy(await server.ask(CppStructsRequest, server.at(activeEditor()))),
  );
}
