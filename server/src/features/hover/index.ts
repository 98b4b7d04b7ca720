/** Hover: picks what to say about the token under the cursor. */
import type { Hover, Position } from 'vscode-languageserver';
import { successorsOf } from '../../analysis/control-flow';
import { describe, displayName } from '../../ir/describe';
import { infoNamed, infoOf, Op, opcodeFor, opcodeName, operandAt, signatureOf } from '../../ir/opcodes';
import type { SyntaxView } from '../../ir/text/syntax-view';
import { isTableType } from '../../ir/types';
import { blocksOf, innermostResult, paramsOf, type Value } from '../../ir/value';
import { abbreviate, bytes } from '../../base/text';
import type { DocumentModel } from '../model/document-model';
import { cursorAt, type Cursor } from '../model/cursor';
import { decodeOperand } from '../model/magic-numbers';
import { Measure } from '../model/measure';
import { isTypeRole, roleOf } from '../model/roles';
import { castParagraphs } from './cast-hover';
import type { HoverContext } from './context';
import { lookupParagraphs, tableParagraphs } from './interface-hover';
import { code, codeBlock, codeList, plain, withColumnGaps, type Paragraphs } from './markdown';
import { picture } from './picture';
import { switchParagraphs } from './switch-hover';
import { typeParagraphs } from './type-hover';

const CAVEATS = {
  stale: '*Inferred sizes, IDs and implementations are from before your last edit.*',
  provisional: '*Inferred sizes and IDs are provisional: this snapshot is not linked yet.*',
};

export function hover(doc: DocumentModel, position: Position, showsPictures: boolean): Hover | undefined {
  const cursor = cursorAt(doc, position);
  if (!cursor || cursor.value.op === Op.Undefined) return undefined;
  const measure = new Measure(doc, cursor.model);
  const context = { doc, model: cursor.model, measure, draw: showsPictures ? picture : () => undefined };
  const [heading, ...body] = { name: nameParagraphs, opcode: opcodeParagraphs, literal: literalParagraphs }[cursor.on](
    context,
    cursor,
  );
  const text = [heading, ...measure.caveats.map((caveat) => CAVEATS[caveat]), ...body].filter(Boolean).join('\n\n');
  const value = showsPictures ? withColumnGaps(text) : text;
  return value ? { contents: { kind: 'markdown', value }, range: doc.rangeOf(cursor.span) } : undefined;
}

function headingOf(value: Value): string {
  const realName = displayName(value);
  const comment = `%${realName}` === value.name || realName === value.name ? '' : `  // ${realName}`;
  const name = abbreviate(value.name ?? '', 80);
  if ([Op.struct, Op.class, Op.interface, Op.key, Op.block, Op.generic, Op.witness_table].some((op) => op === value.op))
    return codeBlock(`${opcodeName(value.op)} ${name}${comment}`);
  return codeBlock(
    `${value.form === 'plain' ? 'let' : opcodeName(value.op)} ${name} : ${describe(value.type)}${comment}`,
  );
}

function nameParagraphs(context: HoverContext, { value }: Cursor): Paragraphs {
  return [headingOf(value), ...(instructionParagraphs(context, value) ?? meaningParagraphs(context, value))];
}

/** For the instructions that have more to show than their type. */
function instructionParagraphs(context: HoverContext, inst: SyntaxView): Paragraphs | undefined {
  switch (inst.op) {
    case Op.bitCast:
    case Op.reinterpret:
      return castParagraphs(context, inst);
    case Op.targetSwitch:
      return switchParagraphs(inst, context.doc.host.target());
    case Op.lookupWitness:
      return [...lookupParagraphs(context, inst), ...(roleOf(inst) === 'type' ? typeParagraphs(context, inst) : [])];
    case Op.field:
      return fieldParagraphs(context, inst);
    case Op.block:
      return blockParagraphs(inst);
    case Op.key:
      return keyParagraphs(context, inst);
    default:
      return undefined;
  }
}

function meaningParagraphs(context: HoverContext, written: Value): Paragraphs {
  const resolved = context.model.evaluator.resolve(written);
  const value = resolved.literal === undefined ? resolved : written;
  if (value.op === Op.witness_table) return tableParagraphs(context, value);
  if (value.op === Op.generic) {
    const params = paramsOf(value.children[0]).filter(({ type }) => !isTableType(type));
    const inner = innermostResult(value);
    const hasSize = inner.op === Op.struct || inner.op === Op.interface;
    return [
      `Generic over ${codeList(params.map(displayName)) || 'nothing'}.${hasSize ? ` It has a size only once specialized: hover a ${code('specialize')} of it.` : ''}`,
    ];
  }
  const isType = isTypeRole(roleOf(value)) || (value.form === 'inline' && value.op !== Op.specialize);
  const type = isType ? value : value.type;
  return type ? typeParagraphs(context, type) : [];
}

function opcodeParagraphs(context: HoverContext, { value, path, model, item }: Cursor): Paragraphs {
  const opcode = infoOf(value.op);
  const parent = path.at(-2);
  if (parent?.kind === 'statement' && parent.mnemonic === 'targetSwitch' && value.form === 'inline') {
    return [
      codeBlock(opcodeName(value.op)),
      ...switchParagraphs(model.views.of(item, parent), context.doc.host.target()),
    ];
  }
  if (!opcode)
    return [
      codeBlock(abbreviate(opcodeName(value.op), 80)),
      'Not a known opcode. It is kept as it is, and taken to have side effects.',
    ];

  const { summary } = opcode;
  const release = context.doc.host.target().release;
  const operands = value.operands.slice(0, 12).flatMap((operand, at) => {
    const name = operandAt(opcode, at)?.name;
    const decoded = decodeOperand(value.op, at, operand, release);
    const shown = operand.form === 'inline' ? describe(operand) : (operand.name ?? '');
    return name ? `${name}: ${code(abbreviate(shown, 60))}${decoded ? ` (${plain(decoded.name)})` : ''}` : [];
  });
  const isType =
    opcode.kind === 'type' && !/Layout$|^(?:ConstExpr|Type|type_t|Generic|CapabilitySet)$/.test(opcode.name);
  const details =
    instructionParagraphs(context, value) ??
    (isType || value.op === Op.witness_table ? meaningParagraphs(context, value) : undefined);
  // A hover is short, so what is particular to this place comes before what the opcode is in general.
  return [
    codeBlock(signatureOf(opcode)),
    ...(details?.some(Boolean) ? [...details, summary] : [summary, operands.join(' · ')]),
  ];
}

function literalParagraphs(context: HoverContext, { value, path }: Cursor): Paragraphs {
  const node = path.at(-1);
  const parent = path.at(-2);
  const known = infoNamed(value.literal ?? '');
  if (known) return [codeBlock(known.name), known.summary];
  if (!parent || !('operands' in parent)) return [];
  const at = parent.operands.findIndex((operand) => operand === node);
  const decoded = decodeOperand(opcodeFor(parent.mnemonic), at, value, context.doc.host.target().release);
  return decoded ? [`${code(decoded.name)}: the ${decoded.noun} with the number ${value.literal}.`] : [];
}

function blockParagraphs(block: SyntaxView): Paragraphs {
  const blocks = block.parent ? blocksOf(block.parent) : [];
  const predecessors = blocks.filter((each) => successorsOf(each).includes(block)).map(({ name = '' }) => name);
  if (predecessors.length > 0) return [`Predecessors: ${codeList(predecessors)}`];
  return [blocks[0] === block ? 'The entry block.' : 'No block jumps here.'];
}

function fieldParagraphs(context: HoverContext, field: SyntaxView): Paragraphs {
  const layout = context.measure.layouts.of(field.parent);
  const placed = layout.kind === 'record' ? layout.fields.find(({ declaration }) => declaration === field) : undefined;
  const owner = code(describe(field.parent));
  if (placed) return [`At **offset ${placed.offset}** of ${owner}, ${bytes(placed.layout.size)} · natural layout`];
  return [layout.kind === 'unknown' && `Its offset in ${owner} is unknown: ${plain(layout.reason)}.`];
}

function keyParagraphs(context: HoverContext, key: SyntaxView): Paragraphs {
  const users = context.model.usersOf(key).filter(({ op }) => op === Op.field || op === Op.interface_req_entry);
  return users.slice(0, 5).flatMap((user) => {
    const type = code(describe(user.operands[1]));
    return user.op === Op.field
      ? [`A field of type ${type}.`, ...fieldParagraphs(context, user)]
      : `A requirement: ${type}.`;
  });
}
