/** Completion. What is offered follows from the sort of operand that the opcode table expects. */
import { CompletionItemKind, type CompletionItem, type CompletionList, type Position } from 'vscode-languageserver';
import { Dominators } from '../../analysis/dominators';
import type { Span } from '../../base/diagnostic';
import { locateRunComments } from '../../driver/run/locate-comments';
import { describe, displayName } from '../../ir/describe';
import { Flag, hasFlag, Op, OPCODES, operandAt, signatureOf, type OpcodeKind } from '../../ir/opcodes';
import type { SyntaxView } from '../../ir/text/syntax-view';
import { blocksOf, type Value } from '../../ir/value';
import { capabilityNames, TARGET_NAMES } from '../../target/capabilities';
import { DEFAULT_CASE } from '../../target/switch-cases';
import type { DocumentModel } from '../model/document-model';
import { membersOf } from '../model/keys';
import { isTypeRole, roleOf, type Role } from '../model/roles';
import { directiveItems } from './directive-items';
import { expectedType } from './expected-type';
import { runCommentItems } from './run-comment-items';
import { snippetItems } from './snippets';
import { typingContext, wordAt, type OpenList, type TypingContext } from './typing-context';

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

/** Accepting an item keeps what follows the cursor, unless the user asks the editor to replace the whole word. */
export function completion(doc: DocumentModel, position: Position): CompletionList {
  const context = typingContext(doc, position);
  const word = wordAt(doc, position, context ? /\w/ : /[\w.$-]/);
  const all = context ? itemsFor(doc, context) : commentItems(doc, position, word);
  const replace = doc.rangeOf(word);
  const insert = doc.rangeOf({ start: word.start, end: doc.offsetAt(position) });
  const items = all.slice(0, MAX_ITEMS).map(({ insertText, ...item }, rank) => ({
    ...item,
    sortText: String(rank).padStart(4, '0'),
    textEdit: { insert, replace, newText: insertText ?? item.label },
  }));
  return { isIncomplete: all.length > MAX_ITEMS, items };
}

const words = (labels: readonly string[], kind: CompletionItemKind = CompletionItemKind.EnumMember): CompletionItem[] =>
  labels.map((label) => ({ label, kind }));

function commentItems(doc: DocumentModel, { line }: Position, word: Span): CompletionItem[] {
  const lineStart = doc.offsetAt({ line, character: 0 });
  const before = doc.source.slice({ start: lineStart, end: word.start });
  if (/^\s*\/\/\s*$/.test(before)) return words(['slir: ', 'run: '], CompletionItemKind.Keyword);
  if (/^\s*\/\/\s*slir:/.test(before)) return directiveItems(doc.host.target(), before);
  const content = locateRunComments(before)[0]?.content;
  // Past the end of the content is a remark.
  return content?.end === before.length ? runCommentItems(doc.modelAt(word.start), before.slice(content.start)) : [];
}

function itemsFor(doc: DocumentModel, context: TypingContext): CompletionItem[] {
  const { previous, list, container } = context;
  if (previous === '[') return opcodes('decoration');
  if (previous === ':') return context.isBlockLine && !list ? [] : types(context);
  if (context.startsParameter) return words(['param'], CompletionItemKind.Keyword);
  if (context.isBlockLine && !list?.opcode) return parameterItems(context);
  if (previous === 'call') return named(valuesInScope(context, (role) => role === 'function'));
  if (previous === '=') return opcodes('instruction');
  if (list && (previous === '(' || previous === ',')) return operands(doc, context, list);
  if (previous !== undefined) return [];
  if (container?.op === Op.struct) return words(['field'], CompletionItemKind.Keyword);
  if (container?.op === Op.witness_table) return words(['witness_table_entry'], CompletionItemKind.Keyword);
  const keywords = words(container ? ['let', 'block'] : ['let'], CompletionItemKind.Keyword);
  const instructions = container ? [...opcodes('terminator'), ...opcodes('instruction')] : [];
  return [...keywords, ...snippetItems(doc, container), ...instructions];
}

/** Nothing is offered before the first letter, since Enter there starts the line of the next parameter. */
function parameterItems({ previous, prefix }: TypingContext): CompletionItem[] {
  const isTyped = (previous === '(' || previous === ',') && /^\w/.test(prefix);
  return isTyped ? words(['param'], CompletionItemKind.Keyword) : [];
}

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
  const { opcode } = list;
  const sort = operandAt(opcode, list.operands.length)?.sort;
  if (sort === 'block' || sort === 'structure') return named(valuesInScope(context, (role) => role === 'block'));
  if (sort === 'capability')
    return words([
      ...new Set([DEFAULT_CASE, ...TARGET_NAMES, ...capabilityNames(doc.host.target(context.model.range).release)]),
    ]);
  if (sort === 'key') return named(keysAtHand(context, list) ?? valuesInScope(context, (role) => role === 'key'));
  if (sort === 'type') return types(context);
  if (opcode?.kind === 'type')
    return [...named(valuesInScope(context, (role) => role !== 'block')), ...opcodes('type')];

  const { evaluator } = context.model;
  const expected = expectedType(context, list);
  const wanted = expected && evaluator.resolve(expected);
  const suits = ({ type }: Value): number => Number(type !== undefined && evaluator.resolve(type) === wanted);
  // A table is for a type and holds associated types, and a generic may yield a type.
  const takesTypes = !opcode || opcode.op === Op.witness_table_entry || context.container?.op === Op.generic;
  const values = valuesInScope(
    context,
    (role) => role !== 'block' && role !== 'key' && (takesTypes || !isTypeRole(role)),
  );
  const isDefined = definedAt(context);
  const ranks = new Map(values.map((value) => [value, isDefined(value) ? suits(value) : -1]));
  return named(values.sort((a, b) => (ranks.get(b) ?? 0) - (ranks.get(a) ?? 0)));
}

/** Tells whether a value is defined on every path to the cursor. */
function definedAt({ container, word }: TypingContext): (value: SyntaxView) => boolean {
  const blocks = container ? blocksOf(container) : [];
  const here = blocks.findLast(({ origin }) => origin.start < word.start);
  const dominators = blocks[0] && new Dominators(blocks[0]);
  return ({ parent, origin }) => {
    if (!here || !parent || parent.parent !== container) return true;
    // Nothing jumps yet to a block that is being written.
    if (parent === here || !dominators?.canRun(here)) return origin.start < word.start;
    return dominators.dominates(parent, here);
  };
}

/** The fields or requirements of what the instruction works on, if that is known. */
function keysAtHand(context: TypingContext, { opcode, operands }: OpenList): Value[] | undefined {
  const subject = opcode?.op === Op.witness_table_entry ? context.container : context.lookUp(operands[0]);
  const members = membersOf(subject, context.model.evaluator);
  return members.length > 0 ? members.flatMap((member) => member.operands[0] ?? []) : undefined;
}
