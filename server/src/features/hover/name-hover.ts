/** The hover of a `%name`: its declaration, and then what it is. */
import { successorsOf } from '../../analysis/control-flow';
import { abbreviate, plural } from '../../base/text';
import { describe, displayName } from '../../ir/describe';
import { is, match, Op, opcodeName, opSet, opTable } from '../../ir/opcodes';
import type { SyntaxView } from '../../ir/text/syntax-view';
import { interfaceOfTable, isMethod, isTableType, requirementsOf, valueForKey } from '../../ir/types';
import { blocksOf, innermostResult, paramsOf, type Value } from '../../ir/value';
import type { Cursor } from '../model/cursor';
import { accessedMember, membersOfKey } from '../model/keys';
import { isTypeRole, roleOf } from '../model/roles';
import { castParagraphs } from './cast-hover';
import type { HoverContext } from './context';
import { fieldParagraphs } from './field-hover';
import { lookupParagraphs, tableParagraphs } from './interface-hover';
import { linkageParagraph } from './literal-hover';
import { code, codeBlock, codeList, type Paragraphs } from './markdown';
import { switchParagraphs } from './switch-hover';
import { typeParagraphs } from './type-hover';
import { valueParagraphs } from './value-hover';

export function nameParagraphs(context: HoverContext, cursor: Cursor): Paragraphs {
  const { value } = cursor;
  if (value.op === Op.Undefined) return undefinedParagraphs(context, value);
  const details = instructionParagraphs(context, cursor) ?? meaningParagraphs(context, value);
  return [codeBlock(declarationOf(value)), ...details, linkageParagraph(value)];
}

/** A fragment from a bug report is full of these. */
function undefinedParagraphs({ model }: HoverContext, value: SyntaxView): Paragraphs {
  const uses = plural(model.occurrencesOf(value).length, 'use');
  return [codeBlock(abbreviate(value.name ?? '', 80)), `Not defined here, so nothing is known of it. It has ${uses}.`];
}

const SHOWN_WITHOUT_TYPE = opSet(Op.struct, Op.class, Op.interface, Op.key, Op.block, Op.generic, Op.witness_table);

function declarationOf(value: Value): string {
  const sourceName = displayName(value);
  const comment = [sourceName, `%${sourceName}`].includes(value.name ?? '') ? '' : `  // ${sourceName}`;
  const name = abbreviate(value.name ?? '', 80);
  if (SHOWN_WITHOUT_TYPE.has(value.op)) return `${opcodeName(value.op)} ${name}${comment}`;
  const keyword = value.form === 'plain' ? 'let' : opcodeName(value.op);
  return `${keyword} ${name} : ${describe(value.type)}${comment}`;
}

const DETAILS = opTable<SyntaxView, [HoverContext], Paragraphs>({
  bitCast: (cast, context) => castParagraphs(context, cast),
  reinterpret: (cast, context) => castParagraphs(context, cast),
  targetSwitch: switchParagraphs,
  lookupWitness: (lookup, context) => [
    ...lookupParagraphs(context, lookup),
    ...(roleOf(lookup) === 'type' && !findsMethod(context, lookup) ? typeParagraphs(context, lookup) : []),
  ],
  field: fieldParagraphs,
  block: blockParagraphs,
});

function findsMethod({ model: { evaluator } }: HoverContext, lookup: Value): boolean {
  const { table, key } = match(lookup, Op.lookupWitness) ?? {};
  const iface = table && interfaceOfTable(table);
  const requirement = iface && valueForKey(requirementsOf(evaluator.resolve(iface)), key);
  return requirement !== undefined && isMethod(requirement);
}

/** For the instructions that have more to show than their type. */
export const instructionParagraphs = (context: HoverContext, cursor: Cursor): Paragraphs | undefined =>
  cursor.value.op === Op.key ? keyParagraphs(context, cursor) : DETAILS.get(cursor.value.op)?.(cursor.value, context);

/** The table, generic or type that a value comes to, or else the value's type. */
export function meaningParagraphs(context: HoverContext, written: Value): Paragraphs {
  const resolved = context.model.evaluator.resolve(written);
  const value = resolved.literal === undefined ? resolved : written;
  if (value.op === Op.witness_table) return tableParagraphs(context, value);
  if (value.op === Op.generic) return genericParagraphs(value);
  const isType = isTypeRole(roleOf(value)) || (value.form === 'inline' && value.op !== Op.specialize);
  return isType ? typeParagraphs(context, written) : valueParagraphs(context, value);
}

function genericParagraphs(generic: Value): Paragraphs {
  const params = paramsOf(generic.children[0]).filter(({ type }) => !isTableType(type));
  const sentence = `Generic over ${codeList(params.map(displayName)) || 'nothing'}.`;
  if (!is(innermostResult(generic), Op.struct, Op.interface)) return [sentence];
  return [`${sentence} It has a size only once specialized: hover a ${code('specialize')} of it.`];
}

function blockParagraphs(block: SyntaxView): Paragraphs {
  const blocks = block.parent ? blocksOf(block.parent) : [];
  const predecessors = blocks.filter((each) => successorsOf(each).includes(block)).map(({ name = '' }) => name);
  if (predecessors.length > 0) return [`Predecessors: ${codeList(predecessors)}`];
  return [blocks[0] === block ? 'The entry block.' : 'No block jumps here.'];
}

const MAX_MEMBERS = 5;

function keyParagraphs(context: HoverContext, cursor: Cursor): Paragraphs {
  const accessed = accessedMember(cursor);
  const members = accessed ? [accessed] : membersOfKey(cursor);
  const shown = members.slice(0, MAX_MEMBERS).flatMap((member) => {
    const [, type] = member.operands;
    if (member.op === Op.interface_req_entry) return `A requirement: ${code(describe(type))}.`;
    return [...fieldParagraphs(member, context), `A field of type ${code(describe(type))}.`];
  });
  return [...shown, members.length > MAX_MEMBERS && `…and ${members.length - MAX_MEMBERS} more with this key.`];
}
