/** Says where a snapshot's text is from, for a page or a result that may stay on show beside other documents. */
import { filesLabel } from '../protocol/file-labels';
import { bothSides, type DiffView } from './diff-sides';
import type { OpenDocument } from './open-document';
import { nameOfSnapshot } from './snapshot-names';
import type { Services } from './services';
import { fileOf, type View } from './view-uri';

export async function originLabel(
  { workspace, sources }: Services,
  document: OpenDocument,
  index: number,
): Promise<string> {
  const { uri, view } = document;
  if (view?.kind === 'diff') {
    const { subject, files } = bothSides(view as DiffView);
    return `Diff of ${subject} (${filesLabel(files, workspace.folders)})`;
  }
  const file = filesLabel([fileOf(uri)], workspace.folders);
  const dump = await sources.dump(uri);
  const snapshot = view?.snapshot ?? nameOfSnapshot(dump, index);
  const source = dump.snapshots.length > 1 ? `${snapshot} (${file})` : file;
  if (view?.kind === 'step')
    return `${source}, ${view.side} the lowering step ${(view as View & { pass: string }).pass}`;
  return view?.kind === 'lowered' ? `${source}, lowered` : source;
}
