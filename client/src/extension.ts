/** The extension's entry under Node. The server is a process of its own, and slangc can be run. */
import type { ExtensionContext } from 'vscode';
import { LanguageClient, TransportKind } from 'vscode-languageclient/node';
import { clientOptions, start } from './activate';
import { registerCompiler } from './compiler';
import { Server } from './server';

let server: Server | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const run = { module: context.asAbsolutePath('dist/server.js'), transport: TransportKind.ipc };
  const debug = { ...run, options: { execArgv: ['--nolazy', '--inspect=127.0.0.1:6009'] } };
  const client = new LanguageClient('slir', 'Slang IR', { run, debug }, clientOptions(context));
  server = new Server(client, context);
  await start(server, registerCompiler);
}

export const deactivate = (): Promise<void> | undefined => server?.stop();
