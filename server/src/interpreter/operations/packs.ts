/** Packs of types, tables and values, and their expansions. A pack is a `TypePack` itself, or an aggregate of that type. */
import { describe } from '../../ir/describe';
import { is, match, Op, operandsOf } from '../../ir/opcodes';
import { paramsOf, type Value } from '../../ir/value';
import { aggregate, stop, type Datum } from '../datum';
import type { Operation, Operations, Step } from '../operation';
import { fromBits, INT } from '../scalars';

/** Undefined for what is no pack. */
export function elementsOfPack(step: Step, datum: Datum): readonly Datum[] | undefined {
  if (datum.kind === 'aggregate') return is(datum.type, Op.TypePack) ? datum.elements : undefined;
  return datum.kind === 'static' && is(datum.value, Op.TypePack) ? step.valuesOf(datum.value.operands) : undefined;
}

export const flattenPacks = (step: Step, values: readonly Datum[]): Datum[] =>
  values.flatMap((value) => elementsOfPack(step, value) ?? [value]);

function packOf(step: Step, elements: readonly Datum[]): Datum {
  const { types } = step;
  const members = elements.map((element) => types.typeOf(element) ?? types.evaluator.intern(Op.Type));
  return aggregate(types.evaluator.intern(Op.TypePack, members), [...elements]);
}

/** An expansion may pass one pack for several parameters, or several values for one pack. */
export function regroupPacks(step: Step, func: Value, args: Datum[]): Datum[] {
  if (!args.some((arg) => arg.kind === 'aggregate' && is(arg.type, Op.TypePack))) return args;
  const params = paramsOf(func.children[0]);
  const flat = flattenPacks(step, args);
  const grouped = params.map((param) => {
    const count = match(step.typeOf(param.type), Op.TypePack)?.elements.length;
    return count === undefined ? flat.shift() : packOf(step, flat.splice(0, count));
  });
  return flat.length === 0 && grouped.every((arg) => arg !== undefined) ? grouped : args;
}

function packIn(step: Step, operand: Value | undefined): readonly Datum[] {
  return elementsOfPack(step, step.valueOf(operand)) ?? stop(`${describe(operand)} is not a pack`);
}

/** A dump does not print the packs that an expansion goes over, but its body indexes them with its parameter. */
function lengthOfExpansion(expansion: Value, step: Step): number {
  const [index] = paramsOf(expansion.children[0]);
  const insts = expansion.children.flatMap(({ children }) => children);
  const indexed = insts.flatMap((inst) => {
    const access = match(inst, Op.getTupleElement);
    return access?.tuple && access.index === index && !insts.includes(access.tuple) ? [access.tuple] : [];
  });
  const [pack] = [...expansion.operands, ...indexed];
  if (pack) {
    const datum = step.valueOf(pack);
    return (datum.kind === 'aggregate' ? datum.elements : packIn(step, pack)).length;
  }
  // One that repeats a single type goes over a pack of the generic around it.
  const siblings = expansion.parent?.children ?? [];
  const lengths = new Set(siblings.flatMap((sibling) => match(sibling, Op.TypePack)?.elements.length ?? []));
  const [only] = lengths;
  return only !== undefined && lengths.size === 1 ? only : stop('the dump does not show which pack this expands');
}

const fromOperands: Operation = (inst, step) => packOf(step, flattenPacks(step, step.valuesOf(inst.operands)));

export const PACKS: Operations = {
  makeValuePack: fromOperands,
  MakeWitnessPack: fromOperands,
  Expand(inst, step) {
    const indices = Array.from({ length: lengthOfExpansion(inst, step) }, (_, at) => fromBits(INT, BigInt(at)));
    return packOf(
      step,
      indices.map((index) => step.runInside(inst, [index])),
    );
  },
  PackBranch(inst, step) {
    const { pack, ifEmpty, ifNotEmpty } = operandsOf(inst);
    return step.valueOf(packIn(step, pack).length === 0 ? ifEmpty : ifNotEmpty);
  },
  ExtractFirstFromPack: (inst, step) => packIn(step, operandsOf(inst).pack)[0] ?? stop('the pack is empty'),
  ExtractLastFromPack: (inst, step) => packIn(step, operandsOf(inst).pack).at(-1) ?? stop('the pack is empty'),
  TrimFirstOfPack: (inst, step) => packOf(step, packIn(step, operandsOf(inst).pack).slice(1)),
  TrimLastOfPack: (inst, step) => packOf(step, packIn(step, operandsOf(inst).pack).slice(0, -1)),
};
