/** Answers questions about types and tables once these are known: `sizeOf`, `is`, and the like. */
import { typeOf } from '../../../ir/builder';
import { constantOf } from '../../../ir/evaluate/constants';
import type { Inst } from '../../../ir/inst';
import type { Module } from '../../../ir/module';
import {
  Flag,
  hasFlag,
  is,
  match,
  Op,
  opcodeName,
  OPCODES,
  operandsOf,
  opSet,
  opTable,
  type WithOp,
} from '../../../ir/opcodes';
import { findAll } from '../../../ir/transform/rewrite';
import {
  bare,
  elementTypeOf,
  isInteger,
  isKind,
  isNoneTable,
  isOpenType,
  NONE_TABLE_ID,
  scalarOf,
  type ScalarType,
} from '../../../ir/types';
import type { Value } from '../../../ir/value';
import type { Layouts } from '../../../layout/layouts';
import { partsOf } from '../../../layout/parts';
import { sizeAndAlignment } from '../../../layout/size-of';
import type { PassContext } from '../context';

/** Undefined while it cannot be told. */
type Answer = boolean | number | undefined;

interface Scope {
  readonly module: Module;
  readonly layouts: Layouts;
}

const QUERIES = opTable<Inst, [Scope], Answer>({
  sizeOf: (inst, scope) => measure(inst, scope)?.size,
  alignOf: (inst, scope) => measure(inst, scope)?.alignment,
  TypeEquals(inst, { layouts }) {
    const { a, b } = operandsOf(inst);
    if (!isKnownThroughout(a, layouts) || !isKnownThroughout(b, layouts)) return undefined;
    return layouts.evaluator.resolve(a) === layouts.evaluator.resolve(b);
  },
  IsType(inst) {
    const { valueTable, typeTable } = operandsOf(inst);
    return is(valueTable, Op.witness_table) && is(typeTable, Op.witness_table) ? valueTable === typeTable : undefined;
  },
  IsVector(inst, { module }) {
    const type = subjectType(module, operandsOf(inst).value);
    return isKnown(type) ? type.op === Op.Vec : undefined;
  },
  IsBool: scalarTest(({ kind }) => kind === 'bool'),
  IsInt: scalarTest(isInteger),
  IsSignedInt: scalarTest(({ kind }) => kind === 'signed'),
  IsUnsignedInt: scalarTest(({ kind }) => kind === 'unsigned'),
  IsFloat: scalarTest(({ kind }) => kind === 'float'),
  IsHalf: scalarTest(({ op }) => op === Op.Half),
  cmpEQ: compareWithNone,
  cmpNE: compareWithNone,
});

/** The operands of `inst` must be evaluated already. */
export function foldTypeQuery(module: Module, inst: Inst, layouts: Layouts): Inst | undefined {
  const answer = QUERIES.get(inst.op)?.(inst, { module, layouts });
  if (typeof answer === 'boolean') return module.literal(String(answer));
  return answer !== undefined && scalarOf(inst.type) ? module.literal(String(answer), inst.type) : undefined;
}

/** These count, or compare tables, so erasing a type leaves their answers as they are. */
const SURVIVE_ERASURE = opSet(Op.countOf, Op.GetArrayLength, Op.IsType);

const ASK_OF_TYPES = OPCODES.map(({ op }) => op).filter(
  (op) => hasFlag(op, Flag.TypeQuery) && !SURVIVE_ERASURE.has(op),
);

/** Once types are erased, a question about a run-time type would be answered for its handle or its any-value. */
export function keepQueriesOpen(module: Module, context: PassContext, { evaluator }: Layouts): void {
  for (const query of findAll(module, ...ASK_OF_TYPES)) {
    query.operands.forEach((subject, at) => {
      if (!partsOf(subjectType(module, subject), evaluator).some(({ type }) => isOpenType(type))) return;
      query.set(at, module.intern(Op.DynamicType));
      context.leave(query, `${opcodeName(query.op)} of a type that only the run knows. This text cannot run it`);
    });
  }
}

/** Some queries take a type, and some a value of it. */
const subjectType = (module: Module, subject: Inst): Inst =>
  bare(isKind(subject.type) ? subject : (typeOf(module, subject) ?? subject));

/** No part of it is still to be decided, by a specialization or at run time. */
function isKnown(type: Value): boolean {
  const parts = new Set([type]);
  for (const part of parts) {
    if (isOpenType(part) || part.op === Op.specialize) return false;
    if (part.form === 'inline') for (const operand of part.operands) parts.add(operand);
    else if (!is(part, Op.struct, Op.interface, Op.witness_table)) return false;
  }
  return true;
}

/** The same, for the types of its fields too. */
const isKnownThroughout = (type: Inst, layouts: Layouts): boolean =>
  partsOf(type, layouts.evaluator).every((part) => isKnown(part.type));

function measure(
  inst: WithOp<Inst, 'sizeOf' | 'alignOf'>,
  { module, layouts }: Scope,
): { size: number; alignment: number } | undefined {
  const { type: subject, rules } = operandsOf(inst);
  const type = subjectType(module, subject);
  if (!isKnownThroughout(type, layouts) || (rules && !isKnown(rules))) return undefined;
  const measured = sizeAndAlignment(layouts, type, rules);
  return measured.kind === 'known' ? measured : undefined;
}

type ScalarQuery = WithOp<Inst, 'IsBool' | 'IsInt' | 'IsSignedInt' | 'IsUnsignedInt' | 'IsFloat' | 'IsHalf'>;

/** Tests a scalar type, or the element of a vector or matrix. An enum passes no test. */
function scalarTest(test: (scalar: ScalarType) => boolean): (inst: ScalarQuery, scope: Scope) => Answer {
  return (inst, { module }) => {
    const type = subjectType(module, operandsOf(inst).value);
    if (!isKnown(type)) return undefined;
    const element = is(type, Op.Vec, Op.Mat) ? bare<Inst>(elementTypeOf(type)) : type;
    const scalar = element.op === Op.Enum ? undefined : scalarOf(element);
    return scalar !== undefined && test(scalar);
  };
}

/** An optional constraint is tested by comparing its table's ID with that of the "none" table. */
function compareWithNone(inst: WithOp<Inst, 'cmpEQ' | 'cmpNE'>): Answer {
  const { a, b } = operandsOf(inst);
  const table = match(a, Op.GetSequentialID)?.table;
  if (table?.op !== Op.witness_table || constantOf(b) !== BigInt(NONE_TABLE_ID)) return undefined;
  return isNoneTable(table) === (inst.op === Op.cmpEQ);
}
