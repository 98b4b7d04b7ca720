/** The server in a web worker. Its first message is the address of the script for its own workers. */
import { BrowserMessageReader, BrowserMessageWriter, createConnection } from 'vscode-languageserver/browser';
import { browserHost } from '../host/browser/browser-host';
import { serve } from './server';

self.onmessage = ({ data: workerUrl }) => {
  const connection = createConnection(new BrowserMessageReader(self), new BrowserMessageWriter(self));
  serve(connection, browserHost(String(workerUrl)));
};
