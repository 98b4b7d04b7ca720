/** Quick fixes: each diagnostic's remedy as an edit. */
import { CodeActionKind, type CodeAction, type Range } from 'vscode-languageserver';
import { roundUp, WORD } from '../layout/layout';
import { meets, type Diagnostic, type Span } from '../syntax/diagnostic';
import { readDirective } from '../syntax/directive';
import { INDENT } from '../syntax/formatter';
import { bytes } from '../syntax/text';
import type { Analysis } from './analysis';
import { cursorAt, wholeSpan } from './cursor';
import { toProtocol } from './diagnostics';
import { freshName, insertion, type Fix } from './fixes';
import { addMissingEntries } from './missing-entries';

/** `diagnostics` are all of the document's, since one fix may have to settle several. */
export function quickFixes(analysis: Analysis, range: Range, diagnostics: readonly Diagnostic[]): CodeAction[] {
  const wanted = analysis.spanOf(range);
  const lineEnd = /\r?\n/.exec(analysis.source.text)?.[0] ?? '\n';
  const action = ({ title, edits }: Fix, diagnostic?: Diagnostic): CodeAction => ({
    title,
    kind: CodeActionKind.QuickFix,
    diagnostics: diagnostic && [toProtocol(analysis, diagnostic)],
    edit: {
      changes: {
        [analysis.document.uri]: edits.map(({ span, text }) => ({
          range: analysis.rangeOf(span),
          newText: text.replaceAll('\n', lineEnd),
        })),
      },
    },
  });
  const here = diagnostics.filter(({ span }) => meets(span, wanted));
  const actions = [
    ...here.flatMap((diagnostic) => fixesFor(analysis, diagnostic, diagnostics).map((fix) => action(fix, diagnostic))),
    // A gap in a table is no fault until something looks it up, but can be filled at any time.
    ...addMissingEntries(analysis, wanted.start).map((fix) => action(fix)),
  ];
  return actions.filter(({ title }, at) => actions.findIndex((other) => other.title === title) === at);
}

function fixesFor(analysis: Analysis, { span, remedy }: Diagnostic, all: readonly Diagnostic[]): Fix[] {
  switch (remedy?.kind) {
    case 'replace':
      return remedy.candidates.map((text) => ({ title: `Change to ${text}`, edits: [{ span, text }] }));
    case 'raise-any-value-size':
      return raiseAnyValueSize(analysis, remedy.interfaceAt, all);
    case 'cover-target':
      return [
        ...(remedy.profile && remedy.target ? [switchProfile(analysis, remedy.target, remedy.profile)] : []),
        ...addDefaultCase(analysis, span),
      ];
    case 'add-entries':
      return addMissingEntries(analysis, span.start);
    case undefined:
      return [];
  }
}

function raiseAnyValueSize(analysis: Analysis, at: number, all: readonly Diagnostic[]): Fix[] {
  const sizes = all.flatMap(({ remedy }) =>
    remedy?.kind === 'raise-any-value-size' && remedy.interfaceAt === at ? remedy.size : [],
  );
  const size = roundUp(Math.max(...sizes), WORD);
  const decoration = cursorAt(analysis, analysis.document.positionAt(at))?.value;
  const span = decoration && { start: at, end: decoration.origin.end };
  return span
    ? [{ title: `Raise AnyValueSize to ${bytes(size)}`, edits: [{ span, text: `AnyValueSize(${size} : Int)` }] }]
    : [];
}

function switchProfile(analysis: Analysis, target: string, profile: string): Fix {
  const directive = readDirective(analysis.source.text);
  const title = `Switch to the profile ${profile}`;
  if (!directive) return { title, edits: [insertion(0, `// slir: target=${target} profile=${profile}\n`)] };
  const edits = Object.entries({ target, profile }).map(([key, text]) => {
    const entry = directive.entries.findLast((each) => each.key === key);
    return entry
      ? { span: { start: entry.keySpan.start, end: entry.valueSpan.end }, text: `${key}=${text}` }
      : insertion(directive.span.end, ` ${key}=${text}`);
  });
  return { title, edits };
}

function addDefaultCase(analysis: Analysis, { start }: Span): Fix[] {
  const cursor = cursorAt(analysis, analysis.document.positionAt(start));
  const [inst, func] = [cursor?.value, cursor?.value.parent?.parent];
  const result = func?.type?.node.kind === 'application' ? func.type.node.operands[0] : undefined;
  if (!cursor || inst?.op !== 'targetSwitch' || !result) return [];
  const [block, value] = [freshName(cursor.model, '%fallback'), freshName(cursor.model, '%zero')];
  const type = analysis.source.slice(cursor.item.locate(result));
  const body =
    type === 'Void'
      ? ['return_val(void_constant)']
      : [`let ${value} : ${type} = defaultConstruct`, `return_val(${value})`];
  const { end } = wholeSpan(inst);
  const closingBrace = wholeSpan(func ?? inst).end - 1;
  const added = `\nblock ${block}:\n${body.map((line) => `${INDENT}${line}\n`).join('')}`;
  return [
    { title: 'Add a default case', edits: [insertion(end - 1, `, default, ${block}`), insertion(closingBrace, added)] },
  ];
}
