/** The type that the next operand of an unfinished instruction should have, for ranking completions. */
import { is, match, Op, operandsOf, slotOf } from '../../ir/opcodes';
import { fieldsOf, pointeeOf } from '../../ir/types';
import { paramsOf, type Value } from '../../ir/value';
import { declarationOf } from '../navigation/implementations';
import type { OpenList, TypingContext } from './typing-context';

export function expectedType(context: TypingContext, { opcode, operands }: OpenList): Value | undefined {
  const { evaluator } = context.model;
  const at = operands.length;
  const first = context.lookUp(operands[0]);
  const result = context.statement?.type && evaluator.resolve(context.statement.type);
  switch (opcode?.op) {
    case Op.call:
      return first && match(declarationOf(first).type, Op.Func)?.parameters[at - slotOf(Op.call, 'arguments')];
    case Op.return_val:
      return match(context.container?.type, Op.Func)?.result;
    case Op.store:
      return pointeeOf(first?.type);
    case Op.load:
      return result && evaluator.intern(Op.Ptr, [result]);
    case Op.ifElse:
      return evaluator.intern(Op.Bool);
    case Op.unconditionalBranch:
      return paramsOf(first)[at - slotOf(Op.unconditionalBranch, 'arguments')]?.type;
    case Op.loop:
      return paramsOf(first)[at - slotOf(Op.loop, 'arguments')]?.type;
    case Op.makeStruct:
      return result && match(fieldsOf<Value>(result)[at], Op.field)?.type;
    case Op.makeResultError:
      return match(result, Op.Result)?.error;
    case Op.makeResultValue:
    case Op.makeOptionalValue:
      return is(result, Op.Result, Op.Optional) ? operandsOf(result).value : undefined;
    case Op.makeVector:
    case Op.makeMatrix:
    case Op.makeArray:
    case Op.MakeVectorFromScalar:
    case Op.makeMatrixFromScalar:
    case Op.makeArrayFromElement:
      return is(result, Op.Vec, Op.Mat, Op.Array) ? operandsOf(result).element : undefined;
    default:
      // The operands of a comparison are like each other, and those of arithmetic like its result.
      return result?.op === Op.Bool ? first?.type : result;
  }
}
