/** The operands of the opcode being written, or the parameters of the function being called. */
import type { Position, SignatureHelp } from 'vscode-languageserver';
import { describe, displayName } from '../../ir/describe';
import { infoNamed, Op, operandAt, spellOperand } from '../../ir/opcodes';
import { paramsOf } from '../../ir/value';
import type { DocumentModel } from '../model/document-model';
import { declarationOf } from '../navigation/implementations';
import { typingContext } from './typing-context';

export function signatureHelp(doc: DocumentModel, position: Position): SignatureHelp | undefined {
  const context = typingContext(doc, position);
  const list = context?.list;
  if (!list) return undefined;
  const written = list.op === 'call' ? context.lookUp(list.operands[0]) : undefined;
  const callee = written && declarationOf(written);
  if (callee?.type?.op === Op.Func) {
    const [result, ...types] = callee.type.operands;
    const params = paramsOf(callee.children[0]);
    const labels = types.map((type, at) => `${params[at] ? `${displayName(params[at])}: ` : ''}${describe(type)}`);
    return help(describe(callee), labels, list.operands.length - 1, ` : ${describe(result)}`);
  }
  const opcode = infoNamed(list.op);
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
