import assert from 'node:assert/strict';
import { reportLayouts } from '../../server/src/driver/layout/report';
import { configurationFor, parse } from '../support/ir';

const PRELUDE = `let %k : _ = key struct %Six : Type { field(%k, UInt) field(%k, UInt16) } struct %Empty : Type;
  [AnyValueSize(6 : Int)] let %I : Type = interface [COMInterface] let %Com : Type = interface let %n : Int = add(1 : Int, 2 : Int)`;

const CASES = [
  ['Bool', 4, 4],
  ['Void', 0, 1],
  ['%Empty', 0, 1],
  ['AnyValueType(0 : Int)', 0, 1],
  ['%Six', 6, 4],
  ['Array(%Six, 3 : Int)', 22, 4],
  ['Array(%Six, 0 : Int)', 0, 1],
  ['Array(Half, %n)', 6, 2],
  ['Mat(Half, 2 : Int, 3 : Int, 2 : Int)', 12, 2],
  ['Attributed(Enum(UInt8), %k)', 1, 1],
  ['RateQualified(ConstExpr, Double)', 8, 8],
  ['tuple_type(UInt8, %Six, UInt8, TupleName("t"))', 11, 4],
  ['Optional(Double)', 12, 8],
  ['Optional(Ptr(Int))', 8, 8],
  ['Optional(%I)', 24, 4],
  ['Optional(Optional(%I))', 28, 4],
  ['DescriptorHandle(SamplerState)', 8, 4],
  ['DescriptorHandle(StructuredBuffer(Int))', 16, 8, 'cpp'],
  ['MetalPackedVec(Half, 3 : Int)', 6, 2],
  ['DiffPair(Vec(Float, 3 : Int))', 24, 4],
  ['TaggedUnionType(WitnessTableSet, TypeSet(%Six, Bool, NoneTypeElement))', 12, 4],
  ['Result(Void, %Six)', 12, 4],
  ['Result(Double, Bool)', 12, 4],
  ['%I', 24, 4],
  ['this_type(%I)', 8, 4],
  ['this_type(%Com)', 8, 8],
  ['witness_table_id_t(%I)', 8, 4],
  ['Ptr(%S)', 8, 8],
  ['Conditional(Double, false)', 0, 1],
  ['StructuredBuffer(Int)', 8, 8],
  ['StructuredBuffer(Int)', 16, 8, 'cuda'],
  ['UnsizedArray(Int)', null, null],
];

describe('natural layout', () => {
  for (const [type, size, alignment, target = 'hlsl'] of CASES) {
    it(`gives ${type} on ${target} the size ${size}`, () => {
      const text = `${PRELUDE} struct %S : Type { field(%k, ${type}) }`;
      const report = reportLayouts(parse(text), configurationFor(text, { target })).types.at(-1);
      assert.deepEqual([report.size, report.alignment], [size, alignment]);
    });
  }
});
