/** Starts the server, and registers the commands and views. Nothing in the client knows about IR. */
import { workspace, type ExtensionContext } from 'vscode';
import { LanguageClient, TransportKind } from 'vscode-languageclient/node';
import type { InitializationOptions } from '../../server/src/protocol';
import { registerCompiler } from './compiler';
import { registerDumpCommands } from './dumps';
import { PassesView } from './passes-view';
import { registerPreview } from './preview';
import { treatReloadsAsSaves } from './reloads';
import { registerRun } from './run';
import { LANGUAGE, Server } from './server';
import { StatusBar } from './status-bar';

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const run = { module: context.asAbsolutePath('dist/server.js'), transport: TransportKind.ipc };
  const debug = { ...run, options: { execArgv: ['--nolazy', '--inspect=127.0.0.1:6009'] } };
  client = new LanguageClient(
    'slir',
    'Slang IR',
    { run, debug },
    {
      documentSelector: [{ language: LANGUAGE }],
      initializationOptions: (): InitializationOptions => ({
        pictures: true,
        settings: workspace.getConfiguration('slir'),
      }),
    },
  );
  await client.start();

  const server = new Server(client, context);
  const statusBar = new StatusBar(server);
  const passes = new PassesView(server, statusBar);
  treatReloadsAsSaves(server, (document) => passes.reload(document));
  registerPreview(server, statusBar);
  registerRun(server);
  registerDumpCommands(server, passes);
  registerCompiler(server, passes, statusBar);
}

export const deactivate = (): Promise<void> | undefined => client?.stop();
