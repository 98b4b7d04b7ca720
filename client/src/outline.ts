/** Has VS Code ask again for the outline of a large dump, which grows as its snapshots are visited. */
import { languages, type Disposable } from 'vscode';
import { OutlineChanged } from '../../server/src/protocol/views';
import type { Parts } from './parts';
import { LANGUAGE } from './server';

export function refreshOutlines({ server }: Parts): void {
  let provider: Disposable | undefined;
  server.own({ dispose: () => provider?.dispose() });
  // VS Code keeps an outline until the text or the providers change. A new provider with no symbols is such a change.
  server.on(OutlineChanged, () => {
    provider?.dispose();
    provider = languages.registerDocumentSymbolProvider({ language: LANGUAGE }, { provideDocumentSymbols: () => [] });
  });
}
