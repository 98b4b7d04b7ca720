/** Slang's natural layout: scalars are aligned to their size, and nothing has tail padding. */
import { describe, displayName } from '../ir/describe';
import { Evaluator } from '../ir/evaluate/evaluator';
import { Flag, hasFlag, infoOf, Op, opcodeName, type Opcode } from '../ir/opcodes';
import {
  fieldsOf,
  isComInterface,
  isKind,
  isLoweredInterface,
  isPointer,
  isResource,
  isRunTimeType,
  isStructuredBuffer,
  isTableType,
  scalarOf,
  tupleElements,
} from '../ir/types';
import { hasDecoration, numberOf, type Value } from '../ir/value';
import { LIMITS } from '../base/limits';
import type { Target } from '../target/target';
import { Capacities, type Inference } from './any-value-size';
import {
  HANDLE_SIZE,
  roundUp,
  unknown,
  WORD,
  type Field,
  type Layout,
  type Capacity,
  type Shape,
  type Unknown,
} from './layout';

type Member = readonly [name: string, layout: Layout | Unknown, declaration?: Value];

export const TOO_DEEP = unknown(`it nests types more than ${LIMITS.nesting} deep, which is the limit`);

export class Layouts {
  readonly capacities: Capacities;
  private readonly known = new Map<Value, Layout | Unknown>();
  private depth = 0;

  constructor(
    readonly target: Target,
    inference: Inference,
    readonly evaluator = new Evaluator(),
  ) {
    this.capacities = new Capacities(evaluator, inference);
  }

  of(written: Value | undefined): Layout | Unknown {
    if (!written) return unknown('it has no type');
    const type = this.evaluator.resolve(written);
    let layout = this.known.get(type);
    if (layout) return layout;
    if (this.depth >= LIMITS.nesting) return TOO_DEEP;
    if (type.form !== 'inline') this.known.set(type, unknown(`${describe(type)} contains itself`));
    this.depth++;
    layout = this.compute(type);
    this.depth--;
    if (layout.kind !== 'unknown' && layout.depth > LIMITS.nesting) layout = TOO_DEEP;
    if (layout.kind !== 'unknown' && !Number.isSafeInteger(layout.size)) layout = unknown('it is over 2^53 bytes');
    // A type that was only too far down this time may be fine when asked for by itself.
    if (layout === TOO_DEEP) this.known.delete(type);
    else this.known.set(type, layout);
    return layout;
  }

  private compute(type: Value): Layout | Unknown {
    const [first, second] = type.operands;
    const scalar = scalarOf(type);
    if (scalar) return leaf(type, { kind: 'scalar', scalar }, scalar.size);
    switch (type.op) {
      case Op.Void:
      case Op.PseudoPtr:
        return leaf(type, { kind: 'empty' }, 0, 1);
      case Op.Atomic:
        return this.of(first);
      case Op.Conditional:
        if (second?.literal === undefined) break;
        return numberOf(second) ? this.of(first) : leaf(type, { kind: 'empty' }, 0, 1);
      case Op.Vec:
      case Op.Array:
      case Op.CoopVectorType:
        return this.sequence(type);
      case Op.Mat:
        return this.matrix(type);
      case Op.struct:
        return this.struct(type);
      case Op.tuple_type:
      case Op.TypePack:
        return record(type, tupleElements(type), (element, at) => [String(at), this.of(element)]);
      case Op.Optional:
        return recordOf(type, ['value', this.of(first)], ['hasValue', this.named(Op.Bool)]);
      case Op.Result:
        return recordOf(type, ['tag', this.named(Op.Bool)], ['anyValue', this.anyValue(this.payloadOf(first, second))]);
      case Op.interface:
        return this.interfaceValue(type);
      case Op.BoundInterface:
        return this.of(first);
    }
    if (type.op === Op.AnyValueType || type.op === Op.param || isRunTimeType(type)) return this.erased(type);
    if (isPointer(type) || type.op === Op.RawPointerType || type.op === Op.class)
      return leaf(type, { kind: 'pointer' }, 8);
    if (isResource(type)) return leaf(type, { kind: 'resource' }, this.resourceSize(type), 8);
    if (isKind(type) || isTableType(type) || type.op === Op.rtti_handle_type)
      return leaf(type, { kind: 'handle' }, HANDLE_SIZE, WORD);
    return unknown(whyNoLayout(type));
  }

  private named(op: Opcode): Layout | Unknown {
    return this.of(this.evaluator.intern(op));
  }

  /** On a CPU or CUDA, a structured buffer is a pointer and a count. */
  private resourceSize(type: Value): number {
    return isStructuredBuffer(type) && (this.target.name === 'cpp' || this.target.name === 'cuda') ? 16 : 8;
  }

  private struct(type: Value): Layout | Unknown {
    const fields = fieldsOf(type);
    if (fields.length < type.children.length)
      return unknown(`${describe(type)} has something in it that is not a whole field`);
    if (fields.length === 0 && hasDecoration(type, Op.import))
      return unknown(`${describe(type)} is defined in another module`);
    return record(type, fields, (field) => [
      displayName(field.operands[0] ?? field),
      this.of(field.operands[1]),
      field,
    ]);
  }

  private count(value: Value | undefined): number | Unknown {
    const count = numberOf(value);
    if (count !== undefined) return count >= 0 ? count : unknown(`${count} is not a length`);
    return unknown(value ? `the length ${describe(value)} is not a constant yet` : 'its length is missing');
  }

  private sequence(type: Value): Layout | Unknown {
    const element = this.of(type.operands[0]);
    const count = this.count(type.operands[1]);
    if (element.kind === 'unknown') return element;
    if (typeof count !== 'number') return count;
    const stride = roundUp(element.size, element.alignment);
    const size = count === 0 ? 0 : stride * (count - 1) + element.size;
    return repeated(type, { kind: 'sequence', element, count, stride }, element, count, size);
  }

  private matrix(type: Value): Layout | Unknown {
    const element = this.of(type.operands[0]);
    const rows = this.count(type.operands[1]);
    const columns = this.count(type.operands[2]);
    if (element.kind === 'unknown') return element;
    if (typeof rows !== 'number') return rows;
    if (typeof columns !== 'number') return columns;
    const shape = { kind: 'matrix', element, rows, columns, columnMajor: numberOf(type.operands[3]) === 2 } as const;
    return repeated(type, shape, element, Math.max(rows, rows * columns), rows * columns * element.size);
  }

  private payloadOf(value: Value | undefined, error: Value | undefined): Capacity | Unknown {
    const a = this.of(value);
    const b = this.of(error);
    if (a.kind === 'unknown') return a;
    if (b.kind === 'unknown') return b;
    return { kind: 'capacity', bytes: roundUp(Math.max(a.size, b.size), WORD), source: 'inferred' };
  }

  private interfaceValue(iface: Value): Layout | Unknown {
    if (isComInterface(iface)) return leaf(iface, { kind: 'pointer' }, 8);
    if (!isLoweredInterface(iface)) return unknown(`${describe(iface)} is a builtin interface, which is never lowered`);
    const table = this.of(this.evaluator.intern(Op.witness_table_id_t, [iface]));
    const payload = this.anyValue(this.capacities.ofInterface(iface));
    return recordOf(iface, ['rtti', this.named(Op.rtti_handle_type)], ['witnessID', table], ['anyValue', payload]);
  }

  private erased(type: Value): Layout | Unknown {
    const [iface] = type.operands;
    if (type.op === Op.this_type && iface && isComInterface(iface)) return this.of(iface);
    return this.anyValue(this.capacities.of(type), type);
  }

  private anyValue(capacity: Capacity | Unknown, type = this.evaluator.intern(Op.AnyValueType)): Layout | Unknown {
    if (capacity.kind === 'unknown') return capacity;
    const size = roundUp(capacity.bytes, WORD);
    return { kind: 'anyValue', capacity, type, size, alignment: WORD, elements: 1 + size / WORD, depth: 1 };
  }
}

const extended = (
  shape: Shape,
  type: Value,
  size: number,
  alignment: number,
  elements: number,
  depth: number,
): Layout => Object.assign(shape, { type, size, alignment, elements, depth });

const leaf = (type: Value, shape: Shape, size: number, alignment = size): Layout =>
  extended(shape, type, size, alignment, 1, 1);

const repeated = (type: Value, shape: Shape, element: Layout, count: number, size: number): Layout =>
  extended(shape, type, size, element.alignment, 1 + count * element.elements, element.depth + 1);

const recordOf = (type: Value, ...members: Member[]): Layout | Unknown => record(type, members, (member) => member);

function record<T>(type: Value, parts: readonly T[], memberOf: (part: T, at: number) => Member): Layout | Unknown {
  const fields: Field[] = [];
  let size = 0;
  let alignment = 1;
  let elements = 1;
  let depth = 0;
  for (const [at, part] of parts.entries()) {
    const [name, layout, declaration] = memberOf(part, at);
    if (layout.kind === 'unknown') return layout;
    const offset = roundUp(size, layout.alignment);
    fields.push({ name, offset, layout, declaration });
    size = offset + layout.size;
    alignment = Math.max(alignment, layout.alignment);
    elements += layout.elements;
    depth = Math.max(depth, layout.depth);
  }
  return { kind: 'record', fields, type, size, alignment, elements, depth: depth + 1 };
}

function whyNoLayout(type: Value): string {
  if (type.op === Op.Undefined) return `${type.name} is not defined`;
  if (type.op === Op.UnsizedArray) return `${describe(type)} has no length`;
  if (type.op === Op.specialize) return `${describe(type)} cannot be specialized here`;
  if (type.op === Op.generic) return `${describe(type)} is generic, and has a size only once it is specialized`;
  if (hasFlag(type.op, Flag.Derivative)) return `${describe(type)} depends on derivatives, which are not lowered`;
  if (!infoOf(type.op) && type.literal === undefined) return `${opcodeName(type.op)} is not a known type`;
  return `${describe(type)} has no natural layout`;
}
