/** Whatever shows a file follows it when it is renamed or moved in the editor. */
import { FilesRenamed, RenamedRequest } from '../../server/src/protocol/views';
import type { Server } from './server';

/** Calls `follow` with the new address of the file or view that `current` names. */
export function onRenamed(server: Server, current: () => string | undefined, follow: (uri: string) => unknown): void {
  server.on(FilesRenamed, async ({ renames }) => {
    const uri = current();
    if (uri === undefined) return;
    const [renamed = uri] = await server.ask(RenamedRequest, { uris: [uri], renames });
    if (renamed !== uri && uri === current()) await follow(renamed);
  });
}
