/** The operands of the opcode being written, or the parameters of the function being called. */
import type { Position, SignatureHelp } from 'vscode-languageserver';
import { describe, displayName } from '../ir/describe';
import { opcodeNamed, operandAt, spellOperand } from '../ir/opcodes';
import { paramsOf } from '../ir/value';
import type { Analysis } from './analysis';
import { declarationOf } from './implementations';
import { typingContext } from './typing-context';

export function signatureHelp(analysis: Analysis, position: Position): SignatureHelp | undefined {
  const context = typingContext(analysis, position);
  const list = context?.list;
  if (!list) return undefined;
  const written = list.op === 'call' ? context.lookUp(list.operands[0]) : undefined;
  const callee = written && declarationOf(written);
  if (callee?.type?.op === 'Func') {
    const [[result, ...types], params] = [callee.type.operands, paramsOf(callee.children[0])];
    const labels = types.map((type, at) => `${params[at] ? `${displayName(params[at])}: ` : ''}${describe(type)}`);
    return help(describe(callee), labels, list.operands.length - 1, ` : ${describe(result)}`);
  }
  const opcode = opcodeNamed(list.op);
  if (!opcode?.operands?.length) return undefined;
  const active = opcode.operands.findIndex((operand) => operand === operandAt(opcode, list.operands.length));
  return help(
    opcode.name,
    opcode.operands.map(spellOperand),
    active < 0 ? opcode.operands.length : active,
    '',
    opcode.summary,
  );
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
