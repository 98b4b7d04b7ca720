/** The document that a page is drawn from. A page outlives its tab, and then the document is made from the disk. */
import { Refusal } from '../base/refusal';
import type { Dump } from '../driver/dump/dump';
import { MAX_WHOLE_DUMP } from '../protocol/dumps';
import { OpenDocument } from './open-document';
import type { Services } from './services';
import { fileNameOf, viewOf } from './view-uri';

/** The result fails, with the reason, if the file is gone. */
export function pageDocuments({ workspace, sources, views }: Services): (uri: string) => Promise<OpenDocument> {
  async function textOf(uri: string, dump: Dump): Promise<string> {
    if (viewOf(uri)) return views.render(uri);
    if (dump.length > MAX_WHOLE_DUMP) throw new Refusal(`${fileNameOf(uri)} is large. Open a snapshot of it first.`);
    return dump.slice({ start: 0, end: dump.length });
  }

  return async (uri) => {
    const dump = await sources.dump(uri);
    const open = workspace.documents.get(uri);
    // A view that cannot be made holds only the reason, which must not be taken for a shader with nothing in it.
    if (open && !open.isRefusal) return open;
    return new OpenDocument(uri, 0, await textOf(uri, dump), sources, () => 'the file is not open');
  };
}
