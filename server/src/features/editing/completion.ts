/** Completion. What is offered follows from the sort of operand that the opcode table expects. */
import {
  CompletionItemKind,
  InsertTextFormat,
  type CompletionItem,
  type CompletionList,
  type Position,
} from 'vscode-languageserver';
import { describe, displayName } from '../../ir/describe';
import { Flag, hasFlag, infoNamed, Op, OPCODES, operandAt, signatureOf, type OpcodeKind } from '../../ir/opcodes';
import type { SyntaxView } from '../../ir/text/syntax-view';
import { fieldsOf, interfaceOfTable, pointeeOf, requirementsOf } from '../../ir/types';
import { paramsOf, type Value } from '../../ir/value';
import { capabilityNames, RELEASES, TARGET_NAMES } from '../../target/capabilities';
import { DEFAULT_CASE } from '../../target/switch-cases';
import { DIRECTIVE_KEYS, profilesOf } from '../../target/target';
import type { DocumentModel } from '../model/document-model';
import { declarationOf } from '../navigation/implementations';
import { isTypeRole, roleOf, type Role } from '../model/roles';
import { SNIPPETS, type Snippet } from './snippets';
import { typingContext, type OpenList, type TypingContext } from './typing-context';

/** With more than this the list is marked incomplete, and the editor asks again as the user types. */
const MAX_ITEMS = 1000;

const KINDS: Readonly<Record<Role, CompletionItemKind>> = {
  function: CompletionItemKind.Function,
  struct: CompletionItemKind.Struct,
  interface: CompletionItemKind.Interface,
  type: CompletionItemKind.TypeParameter,
  table: CompletionItemKind.Module,
  key: CompletionItemKind.Field,
  block: CompletionItemKind.Reference,
  parameter: CompletionItemKind.Variable,
  variable: CompletionItemKind.Variable,
};

export function completion(doc: DocumentModel, position: Position): CompletionList {
  const line = doc.document.getText({ start: { line: position.line, character: 0 }, end: position });
  const context = typingContext(doc, position);
  if (!context) return { isIncomplete: false, items: directiveItems(doc, line) };
  const range = doc.rangeOf(context.word);
  const all = itemsFor(doc, context);
  const items = all.slice(0, MAX_ITEMS).map(({ insertText, ...item }, rank) => ({
    ...item,
    sortText: String(rank).padStart(4, '0'),
    textEdit: { range, newText: insertText ?? item.label },
  }));
  return { isIncomplete: all.length > MAX_ITEMS, items };
}

const words = (labels: readonly string[], kind: CompletionItemKind = CompletionItemKind.EnumMember): CompletionItem[] =>
  labels.map((label) => ({ label, kind }));

function directiveItems(doc: DocumentModel, line: string): CompletionItem[] {
  if (/^\s*\/\/\s*\w{0,4}$/.test(line)) return words(['slir: ', 'run: '], CompletionItemKind.Keyword);
  if (!/^\s*\/\/\s*slir:/.test(line)) return [];
  const target = doc.host.target();
  const values = {
    target: TARGET_NAMES,
    profile: profilesOf(target.name),
    capability: capabilityNames(target.release),
    slang: RELEASES,
  };
  const key = DIRECTIVE_KEYS.find((each) => line.split(/\s/).at(-1)?.startsWith(`${each}=`));
  return key
    ? words(values[key])
    : words(
        DIRECTIVE_KEYS.map((each) => `${each}=`),
        CompletionItemKind.Property,
      );
}

function itemsFor(doc: DocumentModel, context: TypingContext): CompletionItem[] {
  const { previous, list, container } = context;
  if (previous === '[') return opcodes('decoration');
  if (previous === ':') return types(context);
  if (previous === 'call') return named(valuesInScope(context, (role) => role === 'function'));
  if (previous === '=') return opcodes('instruction');
  if (list && (previous === '(' || previous === ',')) return operands(doc, context, list);
  if (previous !== undefined) return [];
  if (container?.op === Op.struct) return words(['field'], CompletionItemKind.Keyword);
  if (container?.op === Op.witness_table) return words(['witness_table_entry'], CompletionItemKind.Keyword);
  const keywords = words(container ? ['let', 'block'] : ['let'], CompletionItemKind.Keyword);
  const snippets = SNIPPETS.filter(({ place }) => place === (container ? 'code' : 'top')).map(snippetItem);
  return [...keywords, ...snippets, ...(container ? [...opcodes('terminator'), ...opcodes('instruction')] : [])];
}

const snippetItem = ({ label, detail, lines }: Snippet): CompletionItem => ({
  label,
  detail,
  kind: CompletionItemKind.Snippet,
  insertText: lines.join('\n'),
  insertTextFormat: InsertTextFormat.Snippet,
});

/** The ones that the passes work on are the common ones, so they come first. */
const opcodes = (kind: OpcodeKind): CompletionItem[] =>
  OPCODES.filter((opcode) => opcode.kind === kind)
    .sort((a, b) => Number(hasFlag(b.op, Flag.Strict)) - Number(hasFlag(a.op, Flag.Strict)))
    .map((opcode) => ({
      label: opcode.name,
      kind: kind === 'type' ? CompletionItemKind.Class : CompletionItemKind.Operator,
      detail: signatureOf(opcode),
      documentation: { kind: 'markdown', value: opcode.summary },
    }));

const types = (context: TypingContext): CompletionItem[] => [
  ...named(valuesInScope(context, isTypeRole)),
  ...opcodes('type'),
];

const named = (values: readonly Value[]): CompletionItem[] =>
  values.slice(0, MAX_ITEMS + 1).map((value) => ({
    label: value.name ?? '',
    kind: KINDS[roleOf(value)],
    detail: value.type && describe(value.type),
    filterText: `${value.name} ${displayName(value)}`,
  }));

/** Those above the cursor, nearest first; then those below it; then the globals that match what is typed. */
function valuesInScope(context: TypingContext, accepts: (role: Role) => boolean): SyntaxView[] {
  const { model, word, statement } = context;
  const locals = context.locals().filter((local) => local !== statement);
  const above = locals.filter(({ origin }) => origin.start < word.start);
  const below = locals.filter(({ origin }) => origin.start >= word.start).reverse();
  const hidden = new Set(locals.map(({ name }) => name));
  const typed = model.tree.globals.size > MAX_ITEMS ? context.prefix.replace('%', '').toLowerCase() : '';
  const globals = [...model.tree.globals].flatMap(([name, [first]]) =>
    first && !hidden.has(name) && name.toLowerCase().includes(typed) ? model.views.of(first.item, first.statement) : [],
  );
  return [...above, ...below, ...globals].filter((value) => accepts(roleOf(value)));
}

function operands(doc: DocumentModel, context: TypingContext, list: OpenList): CompletionItem[] {
  const opcode = infoNamed(list.op);
  const sort = operandAt(opcode, list.operands.length)?.sort;
  if (sort === 'block' || sort === 'structure') return named(valuesInScope(context, (role) => role === 'block'));
  if (sort === 'capability')
    return words([...new Set([DEFAULT_CASE, ...TARGET_NAMES, ...capabilityNames(doc.host.target().release)])]);
  if (sort === 'key') return named(keysAtHand(context, list) ?? valuesInScope(context, (role) => role === 'key'));
  if (sort === 'type') return types(context);
  if (opcode?.kind === 'type')
    return [...named(valuesInScope(context, (role) => role !== 'block')), ...opcodes('type')];

  const { evaluator } = context.model;
  const expected = expectedType(context, list);
  const wanted = expected && evaluator.resolve(expected);
  const suits = ({ type }: Value): number => Number(type !== undefined && evaluator.resolve(type) === wanted);
  const values = valuesInScope(context, (role) => role !== 'block' && role !== 'key' && !isTypeRole(role));
  return named(values.sort((a, b) => suits(b) - suits(a)));
}

function keysAtHand(context: TypingContext, { op, operands }: OpenList): Value[] | undefined {
  const subject = op === 'witness_table_entry' ? context.container : context.lookUp(operands[0]);
  const owner = subject && (interfaceOfTable(subject) ?? pointeeOf(subject.type) ?? subject.type);
  const resolved = owner && context.model.evaluator.resolve(owner);
  const members = resolved ? [...fieldsOf(resolved), ...requirementsOf(resolved)] : [];
  return members.length > 0 ? members.flatMap(({ operands }) => operands.slice(0, 1)) : undefined;
}

function expectedType(context: TypingContext, { op, operands }: OpenList): Value | undefined {
  const at = operands.length;
  const first = context.lookUp(operands[0]);
  const own = context.statement?.type;
  switch (op) {
    case 'call':
      return first && declarationOf(first).type?.operands[at];
    case 'return_val':
      return context.container?.type?.operands[0];
    case 'store':
      return pointeeOf(first?.type);
    case 'load':
      return own && context.model.evaluator.intern(Op.Ptr, [context.model.evaluator.resolve(own)]);
    case 'ifElse':
      return context.model.evaluator.intern(Op.Bool);
    case 'unconditionalBranch':
    case 'loop':
      return paramsOf(first)[at - (op === 'loop' ? 3 : 1)]?.type;
    case 'makeStruct':
      return own && fieldsOf(context.model.evaluator.resolve(own))[at]?.operands[1];
    case 'makeResultError':
      return own?.operands[1];
    default:
      return op.startsWith('make') ? own?.operands[0] : op.startsWith('cmp') ? first?.type : own;
  }
}
