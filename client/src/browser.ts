/** The extension's entry in a browser. The server is a web worker, which starts workers of its own. */
import { Uri, type ExtensionContext } from 'vscode';
import { LanguageClient } from 'vscode-languageclient/browser';
import { clientOptions, start } from './activate';
import type { Parts } from './parts';

let client: LanguageClient | undefined;

function explainNoCompiler({ server }: Parts): void {
  server.command('slir.showShaderIr', () => {
    throw new Error('slangc cannot run in a browser. Run it with -dump-ir elsewhere, and open what it prints here.');
  });
}

export async function activate(context: ExtensionContext): Promise<void> {
  const urlOf = (script: string): string => Uri.joinPath(context.extensionUri, 'dist/web', script).toString(true);
  async function startServer(): Promise<Worker> {
    const server = new Worker(urlOf('server.js'));
    // VS Code starts a worker from a blob, so the server cannot tell where its own files are.
    server.postMessage(urlOf('worker.js'));
    return server;
  }
  client = new LanguageClient('slir', 'Slang IR', startServer, clientOptions(context));
  await start(client, context, explainNoCompiler);
}

export const deactivate = (): Promise<void> | undefined => client?.stop();
