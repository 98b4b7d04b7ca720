/** An editor's side of the protocol, over a pair of streams, or a message reader and writer. */
import { createMessageConnection } from 'vscode-languageserver/node';
import { eventually } from './eventually';

export async function connect(
  input,
  output,
  { settings = undefined, languageId = 'slir', capabilities: declared = {}, options = {} } = {},
) {
  const connection = createMessageConnection(input, output);
  const heard = [];
  const versions = new Map();
  connection.onNotification((method, params) => void heard.push({ method, ...params }));
  connection.onRequest((method, params) => (heard.push({ method, ...params }), null));
  connection.listen();
  const { capabilities } = await connection.sendRequest('initialize', {
    processId: null,
    rootUri: null,
    capabilities: declared,
    initializationOptions: { settings, notifications: true, ...options },
  });
  await connection.sendNotification('initialized', {});

  const notify = (what, uri, params = {}, document = {}) =>
    connection.sendNotification(`textDocument/${what}`, { textDocument: { uri, ...document }, ...params });
  const change = (uri, content) =>
    notify(
      'didChange',
      uri,
      { contentChanges: [content] },
      { version: versions.set(uri, versions.get(uri) + 1).get(uri) },
    );
  const published = (uri) =>
    heard.filter((each) => each.method === 'textDocument/publishDiagnostics' && each.uri === uri);
  return {
    connection,
    capabilities,
    heard,
    published,
    ask: (method, params, ...token) => connection.sendRequest(method, params, ...token),
    at: (method, uri, line, character, more = {}) =>
      connection.sendRequest(`textDocument/${method}`, {
        textDocument: { uri },
        position: { line, character },
        ...more,
      }),
    stop: () => connection.sendRequest('shutdown').then(() => connection.dispose()),
    open: (uri, text) => notify('didOpen', uri, {}, { languageId, version: versions.set(uri, 1).get(uri), text }),
    change,
    edit: (uri, line, character, length, text) =>
      change(uri, { range: { start: { line, character }, end: { line, character: character + length } }, text }),
    save: (uri) => notify('didSave', uri),
    close: (uri) => notify('didClose', uri),
    /** Waits for diagnostics of the current version whose codes are these. */
    diagnosed: (uri, ...codes) =>
      eventually(() => {
        const last = published(uri).at(-1);
        if (last?.version !== versions.get(uri) || last.diagnostics.map(({ code }) => code).join() !== codes.join())
          throw new Error(`wanted ${codes}: ${JSON.stringify(last)}`);
        return last.diagnostics;
      }),
  };
}
