/** Runs a function whose body is text in the target's language, such as `clamp` or `$P_atan($0)`. */
import { memo } from '../../../base/collections';
import { abbreviate, oneLine } from '../../../base/text';
import { match, Op } from '../../../ir/opcodes';
import { stringOf, type Value } from '../../../ir/value';
import { stop, Stop, type Datum } from '../../datum';
import type { LibraryCall } from '../../library-call';
import { elementAt, shapeOf, shapeOfType, toDatum, type Shape } from '../values';
import { TextEvaluator } from './evaluator';
import { parseTargetText, type Expression } from './parser';
import { nameOfShape } from './type-names';

/** By function, and by expanded text, which differs between the instances of a generic. */
const parsed = new WeakMap<Value, Map<string, Expression[]>>();

/** `operands` are what `$[0]`, `$[1]`… stand for. */
export function runTargetText(text: string, operands: readonly Value[], call: LibraryCall): Datum {
  try {
    const expanded = expand(text, operands, call);
    const texts = memo(parsed, call.func, () => new Map<string, Expression[]>());
    const statements = memo(texts, expanded, () => parseTargetText(withMacros(expanded, call.func)));
    return toDatum(call, new TextEvaluator(call).run(statements), call.resultType);
  } catch (error) {
    if (!(error instanceof Stop)) throw error;
    return stop(
      `cannot run the target's text "${oneLine(abbreviate(text, 80))}": ${oneLine(abbreviate(error.message, 200))}`,
    );
  }
}

const spelled = (shape: Shape | undefined): string => nameOfShape(shape ?? stop('a type in it is no scalar or vector'));

/** Replaces every placeholder but those for arguments. A bare name is a call with all the arguments. */
function expand(text: string, operands: readonly Value[], call: LibraryCall): string {
  const args = call.args.map((_, at) => `$${at}`);
  if (/^\w+$/.test(text)) return `${text}(${args.join(', ')})`;
  if (/^\.\w+$/.test(text)) return `$0${text}(${args.slice(1).join(', ')})`;
  // `$P` is a prefix that picks an overload, which the arguments' types do here.
  return text
    .replaceAll('$P_', '')
    .replaceAll('$TR', () => spelled(shapeOfType(call.resultType)))
    .replace(/\$([TSN*[])(\d+)\]?/g, (_, letter: string, digits: string) => {
      const index = Number(digits);
      if (letter === '*') return args.slice(index).join(', ');
      if (letter === '[') {
        const operand = call.typeOf(elementAt(operands, index));
        return operand.literal ?? spelled(shapeOfType(operand));
      }
      const shape = shapeOf(call.args[index]);
      if (letter === 'N') return String(shape.length ?? 1);
      return spelled(letter === 'S' ? { element: shape.element } : shape);
    });
}

/** Expands the macros without parameters that the function asks slangc to define. */
function withMacros(text: string, func: Value): string {
  const insts = func.children.flatMap((block) => block.children);
  const preludes = insts.flatMap((inst) => stringOf(match(inst, Op.RequirePrelude)?.text) ?? []);
  const definitions = [...preludes.join('\n').matchAll(/^#define (\w+) (.+)$/gm)];
  const macros = new Map(definitions.map(([, name, body]) => [name, body]));
  return text.replace(/\w+/g, (word) => macros.get(word) ?? word);
}
