/** Quick fixes: each diagnostic's remedy as an edit. */
import { CodeActionKind, type CodeAction, type Range } from 'vscode-languageserver';
import { meets, type Diagnostic, type Span } from '../../base/diagnostic';
import { bytes } from '../../base/text';
import { describe } from '../../ir/describe';
import { match, Op } from '../../ir/opcodes';
import { roundUp, WORD } from '../../layout/layout';
import { INDENT, lineEndOf } from '../../syntax/formatter';
import { toProtocol } from '../annotations/diagnostics';
import { cursorAt, wholeSpan } from '../model/cursor';
import type { DocumentModel } from '../model/document-model';
import { freshName, insertion, spelled, type Fix } from './fixes';
import { indented, indentUnitOf } from './indentation';
import { addMissingEntries } from './missing-entries';
import { switchProfile } from './switch-profile';

/** `diagnostics` are all of the document's, since one fix may have to settle several. */
export function quickFixes(doc: DocumentModel, range: Range, diagnostics: readonly Diagnostic[]): CodeAction[] {
  const wanted = doc.spanOf(range);
  const lineEnd = lineEndOf(doc.source.text);
  const unit = indentUnitOf(doc.source.text) ?? INDENT;
  const action = ({ title, edits, command }: Fix, diagnostic?: Diagnostic): CodeAction => ({
    title,
    kind: CodeActionKind.QuickFix,
    diagnostics: diagnostic && [toProtocol(doc, diagnostic)],
    command: command === undefined ? undefined : { title, command, arguments: [doc.document.uri] },
    edit: {
      changes: {
        [doc.document.uri]: edits.map(({ span, text }) => ({
          range: doc.rangeOf(span),
          newText: indented(text, unit).replaceAll('\n', lineEnd),
        })),
      },
    },
  });
  const here = diagnostics.filter(({ span }) => meets(span, wanted));
  const actions = [
    ...here.flatMap((diagnostic) => fixesFor(doc, diagnostic, diagnostics).map((fix) => action(fix, diagnostic))),
    // A gap in a table is no fault until something looks it up, but can be filled at any time.
    ...addMissingEntries(doc, wanted.start).map((fix) => action(fix)),
  ];
  return actions.filter(({ title }, at) => actions.findIndex((other) => other.title === title) === at);
}

function fixesFor(doc: DocumentModel, { span, remedy }: Diagnostic, all: readonly Diagnostic[]): Fix[] {
  switch (remedy?.kind) {
    case 'replace':
      return remedy.candidates.map((text) => ({ title: `Change to ${text}`, edits: [{ span, text }] }));
    case 'raise-any-value-size':
      return raiseAnyValueSize(doc, remedy.interfaceAt, all);
    case 'cover-target':
      return [
        ...(remedy.profile && remedy.target ? [switchProfile(doc, remedy.target, remedy.profile)] : []),
        ...addDefaultCase(doc, span),
      ];
    case 'add-entries':
      return addMissingEntries(doc, span.start);
    case undefined:
      return [];
  }
}

function raiseAnyValueSize(doc: DocumentModel, at: number, all: readonly Diagnostic[]): Fix[] {
  const sizes = all.flatMap(({ remedy }) =>
    remedy?.kind === 'raise-any-value-size' && remedy.interfaceAt === at ? remedy.size : [],
  );
  const size = roundUp(Math.max(...sizes), WORD);
  const decoration = cursorAt(doc, doc.document.positionAt(at))?.value;
  if (!decoration) return [];
  const title = `Raise AnyValueSize to ${bytes(size)} for ${describe(decoration.parent)}`;
  return [{ title, edits: [{ span: { start: at, end: decoration.origin.end }, text: `AnyValueSize(${size} : Int)` }] }];
}

function addDefaultCase(doc: DocumentModel, { start }: Span): Fix[] {
  const cursor = cursorAt(doc, doc.document.positionAt(start));
  const inst = cursor?.value;
  const func = cursor?.value.parent?.parent;
  const result = match(func?.type, Op.Func)?.result;
  if (!cursor || inst?.op !== Op.targetSwitch || !result) return [];
  const block = freshName(cursor.model, '%fallback');
  const value = freshName(cursor.model, '%zero');
  const type = spelled(doc, result);
  const body =
    type === 'Void'
      ? ['return_val(void_constant)']
      : [`let ${value} : ${type} = defaultConstruct`, `return_val(${value})`];
  const { end } = wholeSpan(inst);
  const closingBrace = wholeSpan(func ?? inst).end - 1;
  const added = `\nblock ${block}:\n${body.map((line) => `\t${line}\n`).join('')}`;
  return [
    { title: 'Add a default case', edits: [insertion(end - 1, `, default, ${block}`), insertion(closingBrace, added)] },
  ];
}
