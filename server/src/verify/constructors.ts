/** A constructor has the parts that its type has. */
import { plural } from '../base/text';
import { describe } from '../ir/describe';
import type { Inst } from '../ir/inst';
import { is, Op, operandsOf } from '../ir/opcodes';
import { bare, elementOperands, fieldsOf, tupleElements } from '../ir/types';
import { rules, type Checker } from './checker';
import { elementCount, scalarCount } from './shapes';
import { isVoid } from './type-agreement';

export const CONSTRUCTOR_RULES = rules({
  makeVector: checkScalars,
  makeMatrix: checkScalars,

  makeArray(inst, checker) {
    const type = bare(inst.type);
    if (!is(type, Op.Array)) return;
    const { elements } = operandsOf(inst);
    checkElements(
      inst,
      elements.map(() => operandsOf(type).element),
      elements,
      checker,
    );
  },

  makeTuple(inst, checker) {
    const type = bare(inst.type);
    if (!is(type, Op.tuple_type) || operandsOf(type).elements.some(isVoid)) return;
    const elements = elementOperands(inst);
    if (elements.some((element) => bare(element.type)?.op === Op.TypePack)) return;
    checkElements(inst, tupleElements(type), elements, checker);
  },

  makeStruct(inst, checker) {
    const struct = bare(inst.type);
    if (struct?.op !== Op.struct) return;
    const types = fieldsOf(struct).map((field) => operandsOf(field).type);
    checker.expectList(inst, 'Field', () => describe(struct), types, operandsOf(inst).fields);
  },
});

function checkElements(inst: Inst, types: readonly Inst[], elements: readonly Inst[], checker: Checker): void {
  const count = elementCount(bare(inst.type));
  if (count === elements.length) checker.expectEach(inst, 'Element', types, elements);
  else checkCount(inst, count, elements.length, 'element', checker);
}

function checkScalars(inst: Inst, checker: Checker): void {
  let given = 0;
  for (const part of inst.operands) {
    const count = scalarCount(checker.typeOf(part));
    if (count === undefined) return;
    given += count;
  }
  checkCount(inst, scalarCount(inst.type), given, 'scalar', checker);
}

function checkCount(inst: Inst, wanted: number | undefined, given: number, noun: string, checker: Checker): void {
  if (wanted === undefined || wanted === given) return;
  checker.warnIfLive(
    inst,
    'part-count',
    `${describe(inst.type)} has ${plural(wanted, noun)}, but this gives it ${given}.`,
  );
}
