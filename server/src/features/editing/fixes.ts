/** What quick fixes are made of. */
import type { Span } from '../../base/diagnostic';
import { Op, opcodeName } from '../../ir/opcodes';
import type { SyntaxView } from '../../ir/text/syntax-view';
import type { DocumentModel } from '../model/document-model';
import type { SnapshotModel } from '../model/snapshot-model';

export interface Fix {
  readonly title: string;
  /** Their text is indented by tabs, and its lines end in `\n`. */
  readonly edits: readonly { readonly span: Span; readonly text: string }[];
  /** A command of the server, which is run on the document after the edits. */
  readonly command?: string;
}

export const insertion = (at: number, text: string): Fix['edits'][number] => ({ span: { start: at, end: at }, text });

export function freshName({ tree }: SnapshotModel, wanted: string, alsoTaken = new Set<string>()): string {
  let name = wanted;
  for (let count = 1; tree.globals.has(name) || tree.locals.has(name) || alsoTaken.has(name); count++)
    name = wanted + count;
  alsoTaken.add(name);
  return name;
}

/** A value as an operand would be written. `self` takes the place of `this_type`. */
export function spelled(doc: DocumentModel, value: SyntaxView, self?: SyntaxView): string {
  if (value.op === Op.this_type && self) return spelled(doc, self);
  if (value.literal !== undefined) return doc.source.slice(value.origin);
  if (value.name) return value.name;
  const operands = value.operands.map((operand) => spelled(doc, operand, self));
  return opcodeName(value.op) + (operands.length > 0 ? `(${operands.join(', ')})` : '');
}
