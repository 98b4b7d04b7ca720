import assert from 'node:assert/strict';
import { specialize } from '../../server/src/driver/layout/specialized';
import { sizeAndAlignment } from '../../server/src/layout/size-of';
import { configurationFor, parse } from '../support/ir';

const PRELUDE = `let %k : _ = key
  struct %Tail : Type { field(%k, Vec(Float, 4 : Int)) field(%k, Bool) }
  struct %Outer : Type { field(%k, Float) field(%k, %Tail) }
  struct %Handled : Type { field(%k, Float) field(%k, DescriptorHandle(StructuredBuffer(Float))) }`;

const CASES = [
  ['%Tail', 'ScalarLayout', 20, 4],
  ['%Tail', 'DefaultLayout', 20, 4],
  ['%Tail', 'CLayout', 20, 4],
  ['%Tail', 'Std140Layout', 32, 16],
  ['%Tail', 'Std430Layout', 20, 16],
  ['%Outer', 'Std430Layout', 36, 16],
  ['Array(%Tail, 2 : Int)', 'Std430Layout', 52, 16],
  ['Mat(Float, 3 : Int, 3 : Int, 2 : Int)', 'Std430Layout', 44, 16],
  ['Array(Double, 0 : Int)', 'Std140Layout', 0, 1],
  ['MetalPackedVec(Float, 3 : Int)', 'Std430Layout', 12, 4],
  ['Bool', 'CLayout', 1, 1],
  ['%Handled', 'ScalarLayout', 12, 4],
  ['%Handled', 'ScalarLayout', 24, 8, 'cpp'],
  ['%Handled', 'ScalarLayout', 16, 8, 'metal'],
  ['%Tail', 'LLVMLayout', undefined, undefined],
];

describe('sizeOf and alignOf', () => {
  for (const [type, rule, size, alignment, target = 'spirv'] of CASES) {
    it(`give ${type} in ${rule} on ${target} the size ${size}`, () => {
      const text = `${PRELUDE} let %asked : tuple_type(${type}, ${rule}) = global_param`;
      const { module, layouts } = specialize(parse(text), configurationFor(text, { target }));
      const found = sizeAndAlignment(layouts, ...module.globals.at(-1).type.operands);
      assert.deepEqual([found.size, found.alignment], [size, alignment]);
    });
  }
});
