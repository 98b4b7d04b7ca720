import assert from 'node:assert/strict';
import { inputsOf } from '../../server/src/driver/run/execute';
import { bitsOf, entryPoint, executeText, OUTPUT, outputOf, programOf, put, zeros } from './support';

const UINT3 = 'Vec(UInt, 3 : Int)';
const BUFFER = 'RWStructuredBuffer(UInt)';
const TWO_BY_TWO = '2 : Int, 2 : Int, 1 : Int';

/** Each thread stores `10 * y + x` in its own word. `%id` is its position, and `%output` the buffer. */
const STORE_POSITION = `let %x : UInt = swizzle(%id, 0 : Int) let %y : UInt = swizzle(%id, 1 : Int)
  let %row : UInt = mul(%y, 2 : UInt) let %index : UInt = add(%row, %x) let %tens : UInt = mul(%y, 10 : UInt)
  let %value : UInt = add(%tens, %x) rwstructuredBufferStore(%output, %index, %value)`;

const GATHERED = `[nameHint("output")] let %outputKey : _ = key
  [synthesizedParameterGroup] struct %GlobalParams : Type { field(%outputKey, ${BUFFER}) }`;
const LOAD_OUTPUT = `let %field : Ptr(${BUFFER}) = get_field_addr(%globalParams, %outputKey) let %output : ${BUFFER} = load(%field)`;

const LATE_FORMS = {
  hlsl: `${OUTPUT} ${entryPoint(`let %id : ${UINT3} = load(%p) ${STORE_POSITION}`, {
    threads: TWO_BY_TWO,
    params: `[semantic("SV_DispatchThreadID", -1 : Int)] param %p : BorrowInParam(${UINT3})`,
  })}`,
  spirv: `${OUTPUT} let %semantic : Void = systemValueSemantic("SV_GroupThreadID", 0 : Int) let %type : Void = typeLayout
    let %layout : Void = varLayout(%type, %semantic) [layout(%layout)] let %p : BorrowInParam(${UINT3}) = global_param
    ${entryPoint(`let %id : ${UINT3} = load(%p) ${STORE_POSITION}`, { threads: TWO_BY_TWO })}`,
  metal: entryPoint(STORE_POSITION, {
    threads: TWO_BY_TWO,
    params: `[TargetSystemValue("thread_position_in_grid", 0 : Int)] param %id : ${UINT3}, [nameHint("output")] param %output : ${BUFFER}`,
  }),
  cuda: `${GATHERED} let %globalParams : ConstantBuffer(%GlobalParams) = global_param let %any : _ = capabilityDisjunction
    [targetIntrinsic(%any, "threadIdx")] let %id : ${UINT3} = global_param
    ${entryPoint(`${LOAD_OUTPUT} ${STORE_POSITION}`, { threads: TWO_BY_TWO })}`,
  cpp: `${GATHERED} let %any : _ = capabilityDisjunction [targetIntrinsic(%any, "groupThreadID")] let %thread : _ = key
    struct %Varying : Type { field(%thread, ${UINT3}) }
    ${entryPoint(
      `let %address : UInt64 = bitCast(%first) let %varying : Ptr(%Varying) = bitCast(%address)
      let %globalParams : ConstantBuffer(%GlobalParams) = bitCast(%third) ${LOAD_OUTPUT}
      let %p : Ptr(${UINT3}) = get_field_addr(%varying, %thread) let %id : ${UINT3} = load(%p) ${STORE_POSITION}`,
      {
        threads: TWO_BY_TWO,
        params: 'param %first : RawPointerType, param %second : RawPointerType, param %third : RawPointerType',
      },
    )}`,
};

describe("a shader's parameters", () => {
  for (const [target, text] of Object.entries(LATE_FORMS)) {
    it(`are found in their late form on ${target}`, () =>
      assert.deepEqual(outputOf(text, { output: zeros(4) }, target).words, [0, 1, 10, 11]));
  }

  const PAIR =
    'let %a : _ = key let %b : _ = key struct %Pair : Type { field(%a, UInt) field(%b, Vec(UInt, 2 : Int)) }';
  const PUT_B = `let %v : Vec(UInt, 2 : Int) = get_field(%pair, %b) let %x : UInt = swizzle(%v, 0 : Int) ${put(0, '%x')}`;
  const counting = [0, 1, 2, 3, 4, 5, 6, 7];

  it("have the target's layout in a structured buffer", () => {
    const text = `${OUTPUT} ${PAIR} let %pairs : StructuredBuffer(%Pair) = global_param
      ${entryPoint(`let %pair : %Pair = structuredBufferLoad(%pairs, 1 : Int) ${PUT_B}`)}`;
    const read = (target) => outputOf(text, { output: [0], pairs: counting }, target).words;
    assert.deepEqual([read('hlsl'), read('spirv')], [[4], [6]]);
  });

  it('keep their own words as uniforms, loose or gathered', () => {
    const loose = `${OUTPUT} ${PAIR} let %pair : %Pair = global_param ${entryPoint(PUT_B)}`;
    const gathered = `${OUTPUT} ${PAIR} let %scale : _ = key [nameHint("pair")] let %pairKey : _ = key
      struct %Group : Type { field(%scale, Float) field(%pairKey, %Pair) } let %globalParams : ConstantBuffer(%Group) = global_param
      ${entryPoint(`let %p : Ptr(%Pair) = get_field_addr(%globalParams, %pairKey) let %pair : %Pair = load(%p) ${PUT_B}`)}`;
    for (const text of [loose, gathered]) {
      assert.deepEqual(outputOf(text, { output: [0], pair: counting }, 'spirv').words, [2]);
      assert.match(
        executeText(text, { output: [0], pair: [1] }, 'spirv').reason,
        /pair needs 16 bytes, but was given 4/,
      );
    }
  });

  it('name a buffer inside a parameter block by its path, before and after slangc splits it off', () => {
    const inside = `let %gain : _ = key let %data : _ = key struct %Block : Type { field(%gain, Float) field(%data, ${BUFFER}) }
      let %scene : ParameterBlock(%Block) = global_param ${entryPoint('')}`;
    const split = `[nameHint("scene.data")] let %data : ${BUFFER} = global_param ${entryPoint('')}`;
    const names = (text) => inputsOf(programOf(text)).map(({ name, kind }) => `${name} ${kind}`);
    assert.deepEqual(names(inside), ['scene uniform', 'scene.data structured']);
    assert.deepEqual(names(split), ['scene.data structured']);
  });

  it("keep their names once slangc has gathered an entry point's buffers in a struct", () => {
    const body = `let %output : ${BUFFER} = get_field(%entryPointParams, %outputKey) ${put(0, '4 : UInt')}`;
    const text = `${GATHERED} ${entryPoint(body, { params: 'param %entryPointParams : %GlobalParams' })}`;
    assert.deepEqual(outputOf(text, { output: [0] }).words, [4]);
  });

  it('share their bytes among the views that slangc makes of a byte-address buffer', () => {
    const view = (name, type) => `[nameHint("output")] [export("_SV6output")] let %${name} : ${type} = global_param`;
    const text = `${view('raw', 'RWByteAddressBuffer')} ${view('floats', 'RWStructuredBuffer(Float)')}
      ${entryPoint('byteAddressBufferStore(%raw, 2 : UInt, 0 : UInt, 3 : UInt16) rwstructuredBufferStore(%floats, 1 : Int, 2 : Float)')}`;
    assert.deepEqual(outputOf(text, { output: [1, 0] }).words, [0x30001, bitsOf(2)]);
  });

  it('give a pointer to a row of a matrix that is stored by columns', () => {
    const matrix = 'Mat(UInt, 2 : Int, 2 : Int, 2 : Int)';
    const text = `let %output : RWStructuredBuffer(${matrix}) = global_param
      ${entryPoint(`let %m : Ptr(${matrix}) = rwstructuredBufferGetElementPtr(%output, 0 : Int)
        let %row : Ptr(Vec(UInt, 2 : Int)) = getElementPtr(%m, 0 : Int) let %p : Ptr(UInt) = getElementPtr(%row, 1 : Int) store(%p, 9 : UInt)`)}`;
    assert.deepEqual(outputOf(text, { output: [1, 2, 3, 4] }).words, [1, 2, 9, 4]);
  });

  it('give an append buffer its elements and its counter', () => {
    const text = `let %list : AppendStructuredBuffer(UInt) = global_param ${entryPoint('StructuredBufferAppend(%list, 7 : UInt)')}`;
    const { outputs } = executeText(text, { 'list.elements': zeros(2), 'list.counter': [1] });
    assert.deepEqual(
      outputs.slice(1).map(({ words }) => words),
      [[0, 7], [2]],
    );
  });

  it('drop a write outside a buffer, and say so', () => {
    const { outputs, overrun } = executeText(`${OUTPUT} ${entryPoint(put(2, '1 : UInt'))}`, { output: [5, 6] });
    assert.deepEqual(
      [outputs[1].words, overrun],
      [[5, 6], 'the UInt at byte 8 lies outside output, which has 8 bytes'],
    );
  });
});

describe('the threads of a group', () => {
  const options = { threads: '3 : Int, 1 : Int, 1 : Int', params: '[semantic("SV_GroupIndex")] param %i : UInt' };
  const SHARED = 'global_var %sum : RateQualified(GroupShared, Ptr(UInt));';

  it('wait for each other at a barrier, even inside a call', () => {
    const text = (wait) => `${OUTPUT} ${SHARED} func %sync : Func(Void) { block %b: ${wait} return_val(void_constant) }
      ${entryPoint(
        `store(%sum, 10 : UInt) call %sync() let %old : UInt = atomicAdd(%sum, %i, 0 : Int) call %sync()
        let %total : UInt = load(%sum) rwstructuredBufferStore(%output, %i, %total)`,
        options,
      )}`;
    assert.deepEqual(outputOf(text('GroupMemoryBarrierWithGroupSync'), { output: zeros(3) }).words, [13, 13, 13]);
    assert.deepEqual(outputOf(text(''), { output: zeros(3) }).words, [10, 11, 12]);
  });

  it('share a variable of the entry point that is in the group-shared address space', () => {
    const body = `let %sum : Ptr(UInt, 0 : UInt64, 3 : UInt64) = var store(%sum, %i) ControlBarrier
      let %last : UInt = load(%sum) rwstructuredBufferStore(%output, %i, %last)`;
    assert.deepEqual(
      outputOf(`${OUTPUT} ${entryPoint(body, options)}`, { output: zeros(3) }, 'metal').words,
      [2, 2, 2],
    );
  });

  for (const [operation, expected] of [
    ['atomicMax(%p, 9 : UInt)', 9],
    ['atomicMin(%p, 9 : UInt)', 6],
    ['atomicXor(%p, 3 : UInt)', 5],
    ['atomicDec(%p)', 5],
    ['atomicCompareExchange(%p, 6 : UInt, 1 : UInt)', 1],
    ['atomicCompareExchange(%p, 7 : UInt, 1 : UInt)', 6],
  ]) {
    it(`get the old value from ${operation}, which leaves ${expected}`, () => {
      const body = `let %p : Ptr(UInt) = rwstructuredBufferGetElementPtr(%output, 0 : Int) let %old : UInt = ${operation} ${put(1, '%old')}`;
      assert.deepEqual(outputOf(`${OUTPUT} ${entryPoint(body)}`, { output: [6, 0] }).words, [expected, 6]);
    });
  }

  it('initialize their global variables before anything else', () => {
    const text = `${OUTPUT} global_var %first : Ptr(UInt) { block %b: let %x : UInt = rwstructuredBufferLoad(%output, 0 : Int) return_val(%x) }
      ${entryPoint(`${put(0, '2 : UInt')} let %y : UInt = load(%first) ${put(1, '%y')}`)}`;
    assert.deepEqual(outputOf(text, { output: [1, 0] }).words, [2, 1]);
  });
});
