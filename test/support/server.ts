/** The server, run inside the test's own process, with an editor connected to it. */
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { PassThrough } from 'node:stream';
import { pathToFileURL } from 'node:url';
import { createConnection } from 'vscode-languageserver';
import { createProtocolConnection } from 'vscode-languageserver/node';
import { nodeHost } from '../../server/src/host/node/node-host';
import { serve } from '../../server/src/lsp/server';
import { scratchFolder } from './cli';
import { connect } from './lsp';

/** The capabilities of a client that shows the server's read-only documents. */
export const SHOWS_VIEWS = { workspace: { textDocumentContent: {} } };

export async function startServer({ worker = resolve('dist/worker.js'), ...client } = {}) {
  const up = new PassThrough();
  const down = new PassThrough();
  let folder;
  function writeTemporary(name, text) {
    const path = join((folder ??= scratchFolder()), name.replace('/', '-'));
    writeFileSync(path, text);
    return pathToFileURL(path).href;
  }
  const watchDog = { shutdownReceived: false, initialize() {}, exit() {} };
  const connection = createConnection((logger) => createProtocolConnection(up, down, logger), watchDog);
  const workspace = serve(connection, { ...nodeHost(worker), writeTemporary });
  return { workspace, editor: await connect(down, up, client) };
}
