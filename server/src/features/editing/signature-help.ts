/** The operands of the opcode being written, or the parameters of the function being called. */
import type { Position, SignatureHelp } from 'vscode-languageserver';
import { describe, displayName } from '../../ir/describe';
import { is, Op, operandAt, operandsOf, slotOf, spellOperand } from '../../ir/opcodes';
import { paramsOf } from '../../ir/value';
import type { DocumentModel } from '../model/document-model';
import { declarationOf } from '../navigation/implementations';
import { typingContext } from './typing-context';

export function signatureHelp(doc: DocumentModel, position: Position): SignatureHelp | undefined {
  const context = typingContext(doc, position);
  const list = context?.list;
  if (!list) return undefined;
  const written = list.opcode?.op === Op.call ? context.lookUp(list.operands[0]) : undefined;
  const callee = written && declarationOf(written);
  const type = callee?.type;
  if (callee && is(type, Op.Func)) {
    const { result, parameters } = operandsOf(type);
    const names = paramsOf(callee.children[0]).map((param) => `${displayName(param)}: `);
    const labels = parameters.map((parameter, at) => (names[at] ?? '') + describe(parameter));
    const active = list.operands.length - slotOf(Op.call, 'arguments');
    return help(describe(callee), labels, active, ` : ${describe(result)}`);
  }
  const { opcode } = list;
  if (!opcode?.operands.length) return undefined;
  const operand = operandAt(opcode, list.operands.length);
  const active = operand ? opcode.operands.indexOf(operand) : opcode.operands.length;
  return help(opcode.name, opcode.operands.map(spellOperand), active, '', opcode.summary);
}

function help(
  name: string,
  labels: readonly string[],
  activeParameter: number,
  suffix: string,
  summary?: string,
): SignatureHelp {
  let start = name.length + 1;
  const parameters = labels.map(({ length }) => {
    const label: [number, number] = [start, start + length];
    start += length + ', '.length;
    return { label };
  });
  const documentation = summary === undefined ? undefined : ({ kind: 'markdown', value: summary } as const);
  return {
    signatures: [{ label: `${name}(${labels.join(', ')})${suffix}`, parameters, documentation }],
    activeSignature: 0,
    activeParameter,
  };
}
