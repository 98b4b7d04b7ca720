/** The server's process. The transport comes from its arguments. */
import { join } from 'node:path';
import { createConnection, ProposedFeatures } from 'vscode-languageserver/node';
import { serve } from './server';

serve(createConnection(ProposedFeatures.all), join(__dirname, 'worker.js'));
