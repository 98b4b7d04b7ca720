/** The server's process. The transport comes from its arguments. */
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createConnection, ProposedFeatures } from 'vscode-languageserver/node';
import { nodeHost } from '../host/node/node-host';
import { saveMemory, tuneEngine } from '../host/node/tune-engine';
import { serve } from './server';

// The flags hold for the whole process, and so for its workers too.
tuneEngine();
saveMemory();

let folder: string | undefined;

function writeTemporary(name: string, text: string): string {
  if (folder === undefined) {
    const made = (folder = mkdtempSync(join(tmpdir(), 'slir-')));
    process.on('exit', () => rmSync(made, { recursive: true, force: true }));
  }
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return pathToFileURL(path).href;
}

serve(createConnection(ProposedFeatures.all), { ...nodeHost(join(__dirname, 'worker.js')), writeTemporary });
