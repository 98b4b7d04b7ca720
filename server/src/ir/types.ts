/** What kind of type a value is, and the parts of structs, interfaces and witness tables. */
import {
  byOpcode,
  Flag,
  hasFlag,
  is,
  match,
  Op,
  opcodeName,
  operandsOf,
  slotOf,
  type Opcode,
  type HandledName,
  type OpName,
  type WithOp,
} from './opcodes';
import { baseOf, decorationNumber, decorationOf, hasDecoration, innermostResult, numberOf, type Value } from './value';

export interface ScalarType {
  readonly op: Opcode;
  readonly name: string;
  /** A `storage` type can be moved and cast bit for bit, but nothing here computes with it. */
  readonly kind: 'bool' | 'signed' | 'unsigned' | 'float' | 'storage';
  readonly size: number;
}

const scalars = (kind: ScalarType['kind'], sizes: { [Name in HandledName]?: number }): [Opcode, ScalarType][] =>
  [...byOpcode(sizes)].map(([op, size]) => [op, { op, name: opcodeName(op), kind, size }]);

export const SCALAR_TYPES: ReadonlyMap<Opcode, ScalarType> = new Map([
  ...scalars('bool', { Bool: 4 }),
  ...scalars('signed', { Int8: 1, Int16: 2, Int: 4, Int64: 8, IntPtr: 8 }),
  ...scalars('unsigned', { UInt8: 1, UInt16: 2, UInt: 4, UInt64: 8, UIntPtr: 8 }),
  ...scalars('float', { Half: 2, Float: 4, Double: 8 }),
  ...scalars('storage', { BFloat16Type: 2, FloatE4M3Type: 1, FloatE5M2Type: 1 }),
]);

export const isInteger = (scalar: ScalarType): boolean => scalar.kind === 'signed' || scalar.kind === 'unsigned';

export function unsignedOfSize(size: number): Opcode {
  if (size === 1) return Op.UInt8;
  if (size === 2) return Op.UInt16;
  return size === 4 ? Op.UInt : Op.UInt64;
}

export const isPointer = (type: Value): boolean => hasFlag(type.op, Flag.Pointer);
export const isStructuredBuffer = (type: Value): boolean => hasFlag(type.op, Flag.StructuredBuffer);
export const isUniformBuffer = (type: Value): boolean => hasFlag(type.op, Flag.UniformBuffer);
export const isResource = (type: Value): boolean =>
  hasFlag(type.op, Flag.StructuredBuffer | Flag.UniformBuffer | Flag.OpaqueResource);

/** The type of a value that is itself a type. */
export const isKind = (type: Value | undefined): boolean => type?.op === Op.Type || type?.op === Op.type_t;

export const isTableType = (type: Value | undefined): boolean =>
  type?.op === Op.witness_table_t || type?.op === Op.witness_table_id_t;

const ATTRIBUTED_TYPE = slotOf(Op.Attributed, 'type');
const RATED_TYPE = slotOf(Op.RateQualified, 'type');
/** The same for every kind of pointer. */
const POINTEE = slotOf(Op.Ptr, 'value');
/** The same for a table and for its ID. */
const TABLE_INTERFACE = slotOf(Op.witness_table_t, 'interface');
/** The same for a table's entry and for an interface's requirement. */
const ENTRY_KEY = slotOf(Op.witness_table_entry, 'key');
const ENTRY_VALUE = slotOf(Op.witness_table_entry, 'value');

type Composed<V> = Value & { readonly operands: readonly V[]; readonly type: V | undefined };

/** Without attributes and rates, which change neither layout nor meaning. */
export function bare<V extends Composed<V>>(type: V): V;
export function bare<V extends Composed<V>>(type: V | undefined): V | undefined;
export function bare<V extends Composed<V>>(type: V | undefined): V | undefined {
  let inner = type;
  while (inner?.form === 'inline' && (inner.op === Op.Attributed || inner.op === Op.RateQualified)) {
    const wrapped = inner.operands[inner.op === Op.Attributed ? ATTRIBUTED_TYPE : RATED_TYPE];
    if (!wrapped) break;
    inner = wrapped;
  }
  return inner;
}

export function pointeeOf<V extends Composed<V>>(type: V | undefined): V | undefined {
  const pointer = bare(type);
  return pointer && isPointer(pointer) ? pointer.operands[POINTEE] : undefined;
}

/** An enum counts as its tag. */
export function scalarOf(type: Value | undefined): ScalarType | undefined {
  const plain = bare(type);
  const tag = is(plain, Op.Enum) ? bare(operandsOf(plain).tag) : plain;
  return tag && SCALAR_TYPES.get(tag.op);
}

/** A type that is known only at run time, from a witness table or an interface value. */
export const isRunTimeType = (type: Value): boolean => hasFlag(type.op, Flag.RunTimeType);

/** It stands for some other type, and so nothing can be asked of it. */
export const isOpenType = (type: Value): boolean => isRunTimeType(type) || type.op === Op.DynamicType;

export const isComInterface = (iface: Value): boolean => hasDecoration(iface, Op.COMInterface);

/** An interface whose values become any-values. Builtin and COM interfaces stay as they are. */
export const isLoweredInterface = (iface: Value | undefined): boolean =>
  iface?.op === Op.interface && !hasDecoration(iface, Op.BuiltinDecoration, Op.COMInterface);

/** Of a requirement. slangc 2026 gives its lookup the type `Type` where a derivative's interface takes it as an argument. */
export const isMethod = (requirement: Value): boolean => bare(innermostResult(baseOf(requirement))).op === Op.Func;

/** Such as `IEquatable<This>`, which stands for another interface in each implementation. */
export function isOpenInstance(iface: Value): boolean {
  const parts = new Set(iface.instance?.args);
  for (const { op, form, operands, instance } of parts) {
    if (op === Op.this_type || op === Op.thisTypeWitness) return true;
    const inner = op === Op.lookupWitness || form === 'inline' ? operands : instance?.args;
    for (const part of inner ?? []) parts.add(part);
  }
  return false;
}

/** The interface of a witness table, or of anything else that has a table's type. */
export function interfaceOfTable<V extends Composed<V>>(table: V): V | undefined {
  return interfaceOfTableType(bare(table.type));
}

export const interfaceOfTableType = <V extends Composed<V>>(type: V | undefined): V | undefined =>
  isTableType(type) ? type?.operands[TABLE_INTERFACE] : undefined;

/** The table that an unmet optional constraint gets. */
export const isNoneTable = (table: Value): boolean =>
  table.op === Op.witness_table && interfaceOfTable(table)?.op === Op.Void;

export const NONE_TABLE_ID = 0xffffffff;

/** The members of `values` that have the opcode `op` and at least `count` operands. Malformed ones are left out. */
const wellFormed = <V extends Value, Name extends OpName>(
  values: readonly V[],
  op: Opcode<Name>,
  count: number,
): WithOp<V, Name>[] =>
  values.filter((value): value is WithOp<V, Name> => value.op === op && value.operands.length >= count);

export const fieldsOf = <V extends Value>(struct: { children: readonly V[] }): WithOp<V, 'field'>[] =>
  wellFormed(struct.children, Op.field, 2);

export const entriesOf = <V extends Value>(table: { children: readonly V[] }): WithOp<V, 'witness_table_entry'>[] =>
  wellFormed(table.children, Op.witness_table_entry, 2);

export const requirementsOf = <V extends Value>(iface: {
  operands: readonly V[];
}): WithOp<V, 'interface_req_entry'>[] => wellFormed(iface.operands, Op.interface_req_entry, 1);

/** Two builtin requirement keys are the same if their numbers are. */
export function sameKey(a: Value | undefined, b: Value | undefined): boolean {
  if (a === b) return true;
  if (!is(a, Op.builtinRequirementKey) || !is(b, Op.builtinRequirementKey)) return false;
  return operandsOf(a).number?.literal === operandsOf(b).number?.literal;
}

/** What a table's entry or an interface's requirement gives for `key`. */
export const valueForKey = <V extends Value>(
  entries: readonly { readonly operands: readonly V[] }[],
  key: Value | undefined,
): V | undefined => entries.find((entry) => sameKey(entry.operands[ENTRY_KEY], key))?.operands[ENTRY_VALUE];

export function constraintOf(param: Value): Value | undefined {
  const decoration = decorationOf(param, Op.TypeConstraintDecoration);
  return decoration && operandsOf(decoration).constraint;
}

/** The operands of a `makeTuple` that are elements: slangc passes a dummy for the tuple's name. */
export const elementOperands = <V extends Value>(make: { operands: readonly V[] }): V[] =>
  make.operands.filter((operand) => operand.type?.op !== Op.TupleName);

/** A tuple may carry a `TupleName` among its operands, which is no element. */
export const tupleElements = <V extends Value>(tuple: { operands: readonly V[] }): V[] =>
  tuple.operands.filter((operand) => operand.op !== Op.TupleName);

/** The parts of an interface value in its stored form. */
export const INTERFACE_FIELDS = ['rtti', 'witnessID', 'anyValue'] as const;

/** The tuple that an interface value is lowered to, or the struct that this becomes. */
export function isStoredForm(type: Value): boolean {
  if (type.op === Op.tuple_type) {
    const elements = tupleElements(type);
    return elements.length === INTERFACE_FIELDS.length && elements.at(-1)?.op === Op.AnyValueType;
  }
  const keys = type.op === Op.struct ? fieldsOf(type).map((field) => operandsOf(field).key) : [];
  return INTERFACE_FIELDS.every((name, at) => keys[at]?.name?.startsWith(`%${name}`));
}

export function declaredIdOf(table: Value): number | undefined {
  const id = decorationNumber(table, Op.SequentialIDDecoration);
  return id === undefined ? undefined : id >>> 0;
}

/** The types that an array, `Optional`, `Result` or tuple holds by value. */
export function heldTypes<V extends Value>({ op, operands }: { op: Opcode; operands: readonly V[] }): readonly V[] {
  if (op === Op.Array || op === Op.Optional) return operands.slice(0, 1);
  if (op === Op.Conditional) return numberOf(operands[1]) === 0 ? [] : operands.slice(0, 1);
  return op === Op.Result || op === Op.tuple_type ? operands : [];
}

/** A C++ entry point casts each of its raw pointers to what it really is, at times by way of an integer. */
export function lastCastOf(param: Value): Value {
  let last = param;
  for (const inst of param.parent?.children ?? []) {
    if (last.type && (isPointer(last.type) || isUniformBuffer(last.type))) break;
    if (match(inst, Op.bitCast)?.value === last) last = inst;
  }
  return last;
}

type WithOperands<V> = { operand(index: number): V };

const CONCRETE_TYPE = slotOf(Op.witness_table, 'concreteType');
const FIRST_PARAMETER = slotOf(Op.Func, 'parameters');
const ELEMENT = slotOf(Op.Array, 'element');

/** The type that a witness table is for. */
export const concreteTypeOf = <V>(table: WithOperands<V>): V => table.operand(CONCRETE_TYPE);

/** Of an array, vector, matrix or buffer type. */
export const elementTypeOf = <V>(type: WithOperands<V>): V => type.operand(ELEMENT);

/** What a witness table gives for `key`. */
export function entryFor<V extends Value>(
  table: { readonly children: readonly (Value & { readonly operands: readonly V[] })[] },
  key: Value | undefined,
): V | undefined {
  for (const { op, operands } of table.children)
    if (op === Op.witness_table_entry && operands.length > ENTRY_VALUE && sameKey(operands[ENTRY_KEY], key))
      return operands[ENTRY_VALUE] as V;
  return undefined;
}

/** Of a `Func` type. A throwing function lists its error type last, which is no parameter. */
export const parameterTypes = <V extends Value>(func: { readonly operands: readonly V[] }): V[] =>
  func.operands.slice(FIRST_PARAMETER).filter(({ op }) => op !== Op.FuncThrowType);
