/** Folding: snapshots first, then bodies, then blocks, for as many as the editor takes. */
import type { FoldingRange } from 'vscode-languageserver';
import type { Statement } from '../../syntax/tree';
import type { DocumentModel } from '../model/document-model';

export function foldingRanges(doc: DocumentModel, limit = 5000): FoldingRange[] {
  const ranges: FoldingRange[] = [];
  const add = (start: number, end: number, kind?: string): void => {
    const startLine = doc.document.positionAt(start).line;
    const endLine = doc.document.positionAt(end).line;
    if (endLine > startLine && ranges.length < limit) ranges.push({ startLine, endLine, kind });
  };
  for (const { label, start, end } of doc.source.snapshots) if (label !== undefined) add(start, end - 1, 'region');

  let level = doc
    .modelsInUse()
    .flatMap(({ tree }) => tree.items.map(({ root, offset }): [Statement, number] => [root, offset]));
  while (level.length > 0 && ranges.length < limit) {
    level = level.filter(([statement]) => statement.children.length > 0);
    for (const [{ headStart, end }, offset] of level) add(offset + headStart, offset + end);
    level = level.flatMap(([{ children }, offset]) => children.map((child): [Statement, number] => [child, offset]));
  }
  return ranges.sort((a, b) => a.startLine - b.startLine);
}
