/** The outline and the workspace's symbols, under their real names. A dump's outline starts at its snapshots. */
import { SymbolKind, type DocumentSymbol, type SymbolInformation } from 'vscode-languageserver';
import type { Span } from '../../base/diagnostic';
import { describe, describeTable, displayName } from '../../ir/describe';
import { byOpcode, Op, opcodeFor, operandsOf } from '../../ir/opcodes';
import type { SyntaxView } from '../../ir/text/syntax-view';
import { entriesOf, fieldsOf } from '../../ir/types';
import { innermostResult } from '../../ir/value';
import { definitionSpan, wholeSpan } from '../model/cursor';
import type { DocumentModel } from '../model/document-model';
import type { SnapshotModel } from '../model/snapshot-model';

const KINDS = byOpcode<SymbolKind>({
  func: SymbolKind.Function,
  struct: SymbolKind.Struct,
  class: SymbolKind.Class,
  interface: SymbolKind.Interface,
  witness_table: SymbolKind.Object,
  global_var: SymbolKind.Variable,
  global_param: SymbolKind.Variable,
  globalConstant: SymbolKind.Constant,
});

const MAX_IN_SNAPSHOT = 10_000;

interface Declaration {
  readonly name: string;
  readonly kind: SymbolKind;
  readonly global: SyntaxView;
  /** What a generic yields, or else `global` again. */
  readonly inner: SyntaxView;
}

function declarationsOf({ tree, views }: SnapshotModel): Declaration[] {
  return tree.items.flatMap((item) => {
    if (opcodeFor(item.root.mnemonic) !== Op.generic && !KINDS.has(opcodeFor(item.root.mnemonic))) return [];
    const global = views.of(item, item.root);
    const inner = innermostResult(global) as SyntaxView;
    const kind = KINDS.get(inner.op);
    if (!kind) return [];
    return { name: inner.op === Op.witness_table ? describeTable(inner) : displayName(global), kind, global, inner };
  });
}

export function outline(doc: DocumentModel): DocumentSymbol[] {
  // An editor refuses a whole outline for one blank name.
  const symbol = (
    name: string,
    kind: SymbolKind,
    span: Span,
    selection: Span,
    detail?: string,
    children?: DocumentSymbol[],
  ): DocumentSymbol => ({
    name: name.trim() || '(unnamed)',
    kind,
    detail,
    range: doc.rangeOf(span),
    selectionRange: doc.rangeOf(selection),
    children,
  });
  const member = (kind: SymbolKind, inst: SyntaxView, key: SyntaxView = inst, detail?: SyntaxView): DocumentSymbol =>
    symbol(displayName(key), kind, wholeSpan(inst), inst.origin, describe(detail));

  function symbolsOf(model: SnapshotModel): DocumentSymbol[] {
    const declarations = declarationsOf(model);
    const symbols = declarations.slice(0, MAX_IN_SNAPSHOT).map(({ name, kind, global, inner }) => {
      const members = [
        ...fieldsOf(inner).map((field) =>
          member(SymbolKind.Field, field, operandsOf(field).key, operandsOf(field).type),
        ),
        ...entriesOf(inner).map((entry) =>
          member(SymbolKind.Method, entry, operandsOf(entry).key, operandsOf(entry).value),
        ),
      ];
      const detail = kind === SymbolKind.Function || kind === SymbolKind.Variable ? describe(inner.type) : undefined;
      return symbol(
        name,
        kind,
        wholeSpan(global),
        definitionSpan(global),
        global === inner ? detail : 'generic',
        members,
      );
    });
    const next = declarations[MAX_IN_SNAPSHOT]?.global.origin;
    return next
      ? [...symbols, symbol(`…and ${declarations.length - MAX_IN_SNAPSHOT} more`, SymbolKind.Null, next, next)]
      : symbols;
  }

  const contents = new Map(doc.modelsInUse().map((model) => [model.range.index, symbolsOf(model)]));
  return doc.source.snapshots.flatMap((snapshot) => {
    const { index, label, start, end } = snapshot;
    // To an editor, the end of a range is inside it, so it must not be the start of the next snapshot's header.
    const span = { start, end: index < doc.source.snapshots.length ? end - 1 : end };
    const children = contents.get(index) ?? [];
    // A lone snapshot may be a view of a dump's, which has another number there.
    const detail = doc.source.snapshots.length > 1 ? `snapshot ${index}` : undefined;
    return label === undefined
      ? children
      : symbol(label, SymbolKind.Module, span, { start, end: start }, detail, children);
  });
}

/** A query matches a name that has its letters in order, whatever their case. */
export function workspaceSymbols(doc: DocumentModel, query: string): SymbolInformation[] {
  const letters = [...query.toLowerCase()];
  const matches = (name: string): boolean => {
    let at = 0;
    return letters.every((letter) => (at = name.indexOf(letter, at) + 1) > 0);
  };
  return doc.modelsInUse().flatMap((model) =>
    declarationsOf(model)
      .filter(({ name }) => matches(name.toLowerCase()))
      .map(({ name, kind, global }) => ({
        name,
        kind,
        location: doc.locationOf(definitionSpan(global)),
        containerName: model.range.label,
      })),
  );
}
