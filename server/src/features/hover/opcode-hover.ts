/** The hover of an opcode: its row of the table, with this instruction's operands. */
import { abbreviate } from '../../base/text';
import { describe } from '../../ir/describe';
import { Flag, hasFlag, infoOf, Op, opcodeName, operandAt, signatureOf, type OpcodeInfo } from '../../ir/opcodes';
import type { SyntaxView } from '../../ir/text/syntax-view';
import { userAt, type Cursor } from '../model/cursor';
import { decodeOperand } from '../model/magic-numbers';
import type { HoverContext } from './context';
import { code, codeBlock, plain, type Paragraphs } from './markdown';
import { instructionParagraphs, meaningParagraphs } from './name-hover';
import { switchParagraphs } from './switch-hover';

const MAX_OPERANDS = 12;

export function opcodeParagraphs(context: HoverContext, cursor: Cursor): Paragraphs {
  const { value, span } = cursor;
  const { doc } = context;
  const spelling = doc.source.slice(span);
  const user = userAt(cursor);
  // A capability's name is written as an opcode is.
  if (user?.op === Op.targetSwitch && value.form === 'inline') {
    return [codeBlock(spelling), ...switchParagraphs(user, context)];
  }
  const opcode = infoOf(value.op);
  if (!opcode) {
    const name = abbreviate(opcodeName(value.op), 80);
    return [codeBlock(name), 'Not a known opcode. It is kept as it is, and taken to have side effects.'];
  }

  const hasMeaning = (opcode.kind === 'type' && !hasFlag(value.op, Flag.Marker)) || value.op === Op.witness_table;
  const details = instructionParagraphs(context, cursor) ?? (hasMeaning ? meaningParagraphs(context, value) : []);
  // A hover shows only a few lines, so what is particular to this instruction comes first.
  const body = details.some(Boolean)
    ? [...details, opcode.summary]
    : [opcode.summary, operandList(context, value, opcode)];
  const renamed = opcode.olderSpellings.includes(spelling) && `${code(spelling)} is what older releases call it.`;
  return [codeBlock(signatureOf(opcode)), ...body, renamed];
}

function operandList({ doc, model }: HoverContext, inst: SyntaxView, opcode: OpcodeInfo): string {
  const { release } = doc.host.target(model.range);
  const entries = inst.operands.slice(0, MAX_OPERANDS).flatMap((operand, at) => {
    const name = operandAt(opcode, at)?.name;
    if (!name) return [];
    const shown = operand.form === 'inline' ? describe(operand) : (operand.name ?? '');
    const entry = `${name}: ${code(abbreviate(shown, 60))}`;
    const decoded = decodeOperand(inst.op, at, operand, release);
    return decoded ? `${entry} (${plain(decoded.name)})` : entry;
  });
  return entries.join(' · ');
}
