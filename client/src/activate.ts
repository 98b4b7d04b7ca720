/** Starts the server, and registers the commands and views. Nothing in the client knows about IR. */
import { workspace, type ExtensionContext } from 'vscode';
import type { LanguageClientOptions } from 'vscode-languageclient';
import { contributes } from '../../package.json';
import type { InitializationOptions } from '../../server/src/protocol/initialization';
import { PicksChanged } from '../../server/src/protocol/targets';
import { FEATURES } from './features';
import type { Parts } from './parts';
import { PassesView } from './passes-view';
import { LANGUAGE, type Server } from './server';
import { StatusBar } from './status-bar';
import { StepsView } from './steps-view';

const PICKS_KEY = 'picks';

export const clientOptions = ({ workspaceState }: ExtensionContext): LanguageClientOptions => ({
  documentSelector: [{ language: LANGUAGE }],
  initializationOptions: (): InitializationOptions => ({
    pictures: true,
    // The settings are a proxy, which cannot be posted to a worker.
    settings: JSON.parse(JSON.stringify(workspace.getConfiguration('slir'))),
    commands: contributes.commands.map(({ command }) => command),
    picks: workspaceState.get(PICKS_KEY),
    notifications: true,
    readsFiles: true,
  }),
});

/** `registerCompiler` is the one feature that differs between Node and a browser. */
export async function start(server: Server, registerCompiler: (parts: Parts) => void): Promise<void> {
  const { client, context } = server;
  server.on(PicksChanged, ({ picks }) => context.workspaceState.update(PICKS_KEY, picks));
  const statusBar = new StatusBar(server);
  const parts = { server, passes: new PassesView(server, statusBar), steps: new StepsView(server) };
  for (const register of [...FEATURES, registerCompiler]) register(parts);
  await client.start();
}
