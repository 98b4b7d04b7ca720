/** Computes what parsed target text means, for one call. */
import { stop, VOID, type Scalar } from '../../datum';
import type { LibraryCall } from '../../library-call';
import { cast, choose, negate, not, xor } from '../../numeric';
import { BOOL, DOUBLE, FLOAT, fromBits, fromBoolean, fromFloat, INT, UINT } from '../../scalars';
import { FUNCTIONS } from '../functions';
import { bitCast } from '../functions/bits';
import { product } from '../functions/geometry';
import { methodNamed, synchronize } from '../functions/memory';
import { hasLibm } from '../functions/transcendental';
import { OPERATORS, type OperatorName } from '../operators';
import {
  assign,
  datumIn,
  each,
  elementAt,
  flatten,
  numeric,
  rankOf,
  smallInteger,
  withShape,
  type Argument,
  type Numeric,
  type Shape,
} from '../values';
import type { Call, Expression } from './parser';

const UNARY: Readonly<Record<string, (x: Scalar) => Scalar>> = {
  '-': (x) => negate(x.type, x),
  '!': not,
  '~': (x) => xor(x.type, x, fromBits(x.type, -1n)),
};

/** The fields of what WGSL's `frexp` and `modf` return. */
const FIELDS = new Map([
  ['fract', 0],
  ['exp', 1],
  ['whole', 1],
]);

const SYSTEM_VALUES = new Map([
  ['threadIdx', 'SV_GroupThreadID'],
  ['blockIdx', 'SV_GroupID'],
]);

function member(object: Numeric, name: string): Numeric {
  const elements = [object].flat();
  const field = FIELDS.get(name);
  if (field !== undefined) return elementAt(elements, field);
  if (!/^[xyzw]{1,4}$/.test(name)) stop(`the member '${name}' is not known`);
  const picked = [...name].map((letter) => elementAt(elements, 'xyzw'.indexOf(letter)));
  return picked.length === 1 ? elementAt(picked, 0) : picked;
}

function construct(shape: Shape, args: Numeric[]): Numeric {
  const parts = flatten(args).map((part) => cast(part, shape.element));
  const length = shape.length ?? 1;
  const scalars = Array.from({ length }, (_, at) => elementAt(parts, parts.length === 1 ? 0 : at));
  return withShape(scalars, shape);
}

export class TextEvaluator {
  private readonly variables: Map<string, Argument>;

  constructor(private readonly call: LibraryCall) {
    this.variables = new Map(call.args.map((arg, at) => [`$${at}`, arg]));
  }

  run(statements: readonly Expression[]): Argument {
    return statements.map((statement) => this.load(statement)).at(-1) ?? VOID;
  }

  /** A place stays a pointer, so that it can be assigned to or passed by reference. */
  private evaluate(expression: Expression): Argument {
    switch (expression.kind) {
      case 'number':
        return this.literal(expression.text);
      case 'name':
        return this.variable(expression.name);
      case 'unary': {
        const operation = UNARY[expression.operator];
        return operation ? each([this.value(expression.operand)], operation) : this.evaluate(expression.operand);
      }
      case 'binary':
        return this.binary(
          expression.operator as OperatorName,
          this.value(expression.left),
          this.value(expression.right),
        );
      case 'conditional':
        return each(
          [expression.condition, expression.ifTrue, expression.ifFalse].map((part) => this.value(part)),
          (condition, a, b) => choose(cast(condition, BOOL), a, cast(b, a.type)),
        );
      case 'assignment':
        return assign(this.call, this.evaluate(expression.place), this.load(expression.value));
      case 'declaration':
        this.variables.set(expression.name, this.load(expression.value));
        return VOID;
      case 'member':
        return member(this.value(expression.object), expression.name);
      case 'index':
        return elementAt([this.value(expression.object)].flat(), smallInteger(this.value(expression.index)));
      case 'construct':
        return construct(
          expression.shape,
          expression.args.map((arg) => this.value(arg)),
        );
      case 'call':
        return this.invoke(expression);
    }
  }

  /** Where the language has pointers, only `*` reads through one. Elsewhere an `inout` argument is its value. */
  private load(expression: Expression): Argument {
    const result = this.evaluate(expression);
    if (Array.isArray(result) || result.kind !== 'pointer') return result;
    const hasPointers = hasLibm(this.call) || this.call.target.name === 'metal';
    const isDereferenced = expression.kind === 'unary' && expression.operator === '*';
    return isDereferenced || !hasPointers ? this.call.load(result) : result;
  }

  private value(expression: Expression): Numeric {
    return numeric(this.load(expression));
  }

  private literal(text: string): Scalar {
    const integer = /^(\d+|0x[\da-f]+)(u?)$/i.exec(text);
    if (integer) return fromBits(integer[2] ? UINT : INT, BigInt(integer[1] ?? 0));
    return fromFloat(hasLibm(this.call) && !/f$/i.test(text) ? DOUBLE : FLOAT, parseFloat(text));
  }

  private variable(name: string): Argument {
    if (name === 'true' || name === 'false') return fromBoolean(name === 'true');
    const systemValue = SYSTEM_VALUES.get(name);
    const ids = systemValue && this.call.systemValue(systemValue);
    if (ids) return ids.map((id) => fromBits(UINT, BigInt(id)));
    return this.variables.get(name) ?? stop(`'${name}' is not known`);
  }

  /** In GLSL, Metal and WGSL, `*` multiplies matrices, and their columns are Slang's rows. */
  private binary(operator: OperatorName, left: Numeric, right: Numeric): Numeric {
    const hasMatrix = rankOf(left) === 2 || rankOf(right) === 2;
    const isProduct = operator === '*' && hasMatrix && ['glsl', 'metal', 'wgsl'].includes(this.call.target.name);
    return isProduct ? product(right, left) : each([left, right], OPERATORS[operator]);
  }

  private invoke({ object, name, typeArgument, args }: Call): Argument {
    if (synchronize(this.call, name)) return VOID;
    const values = (): Argument[] => args.map((arg) => this.evaluate(arg));
    if (object) {
      const method = methodNamed(name) ?? stop(`the method '${name}' is not known`);
      return method(this.call, datumIn(this.evaluate(object)), values(), typeArgument);
    }
    if (typeArgument) return bitCast(values()[0], typeArgument);
    const implementation = FUNCTIONS.get(name) ?? stop(`the function '${name}' is not known`);
    return implementation(this.call, values());
  }
}
