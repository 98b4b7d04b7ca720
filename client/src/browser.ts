/** The extension's entry in a browser. The server is a web worker, which starts workers of its own. */
import { Uri, workspace, type ExtensionContext } from 'vscode';
import {
  BrowserMessageReader,
  BrowserMessageWriter,
  LanguageClient,
  type MessageTransports,
} from 'vscode-languageclient/browser';
import { clientOptions, start } from './activate';
import type { Parts } from './parts';
import { Server } from './server';

let server: Server | undefined;

function explainNoCompiler(parts: Parts): void {
  parts.server.command('slir.showShaderIr', () => {
    throw new Error('slangc cannot run in a browser. Run it with -dump-ir elsewhere, and open what it prints here.');
  });
}

export async function activate(context: ExtensionContext): Promise<void> {
  // A worker's script must have the page's origin, which an extension's files do not, wherever it is installed.
  async function urlOf(script: string): Promise<string> {
    const bytes = await workspace.fs.readFile(Uri.joinPath(context.extensionUri, 'dist/web', script));
    return URL.createObjectURL(new Blob([new TextDecoder().decode(bytes)], { type: 'text/javascript' }));
  }
  async function startServer(): Promise<MessageTransports> {
    const [serverUrl, workerUrl] = await Promise.all([urlOf('server.js'), urlOf('worker.js')]);
    const worker = new Worker(serverUrl);
    worker.postMessage(workerUrl);
    return { reader: new BrowserMessageReader(worker), writer: new BrowserMessageWriter(worker) };
  }
  const client = new LanguageClient('slir', 'Slang IR', startServer, clientOptions(context));
  server = new Server(client, context);
  await start(server, explainNoCompiler);
}

export const deactivate = (): Promise<void> | undefined => server?.stop();
