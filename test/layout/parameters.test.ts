import assert from 'node:assert/strict';
import { compareLayouts } from '../../server/src/driver/layout/compare';
import { reportLayouts } from '../../server/src/driver/layout/report';
import { lower } from '../../server/src/driver/lowering';
import { configurationFor, parse } from '../support/ir';
import {
  groupLayout,
  LINKED_SETTINGS,
  offset,
  SETTINGS,
  size,
  structLayout,
  unlinked,
  varLayout,
} from '../support/parameters';

function parametersOf(text, { compiledFor = undefined, ...choice } = {}) {
  const { parameters } = reportLayouts(parse(text), { ...configurationFor(text, choice), compiledFor });
  return Object.fromEntries(parameters.map((parameter) => [parameter.label, parameter]));
}

const offsetsOf = ({ fields }) => Object.fromEntries(fields.map(({ path, offset }) => [path, offset]));

const POINTER = (layout) => `Ptr(%Settings, 0 : UInt64, 4294967297 : UInt64, ${layout})`;

describe('the rule of a buffer', () => {
  const TYPES = [
    'ConstantBuffer(%Settings, DefaultLayout)',
    'ParameterBlock(%Settings)',
    'ConstantBuffer(%Settings, DefaultPushConstantLayout)',
    'RWStructuredBuffer(%Settings, DefaultLayout)',
    'StructuredBuffer(%Settings, Std140Layout)',
    POINTER('DefaultLayout'),
    POINTER('Std430Layout'),
  ];
  const RULES = [
    [{ target: 'hlsl' }, 'D3D D3D D3D scalar scalar ? ?'],
    [{ target: 'hlsl', bufferLayout: 'c' }, 'D3D D3D D3D scalar scalar ? ?'],
    [{ target: 'spirv' }, 'std140 std140 std430 std430 std140 scalar std430'],
    [{ target: 'spirv', bufferLayout: 'scalar' }, 'scalar scalar scalar scalar std140 scalar scalar'],
    [{ target: 'spirv', bufferLayout: 'c' }, 'C C C C std140 C C'],
    [{ target: 'spirv', bufferLayout: 'dx' }, 'D3D D3D D3D scalar std140 scalar scalar'],
    [{ target: 'glsl' }, 'std140 std140 std430 std430 std140 std430 std430'],
    [{ target: 'glsl', bufferLayout: 'dx' }, '? ? ? ? std140 std430 std430'],
    [{ target: 'wgsl' }, 'std140 std140 std430 std430 std140 ? ?'],
    [{ target: 'metal' }, 'Metal Metal Metal C C C C'],
    [{ target: 'cuda' }, 'CUDA CUDA CUDA CUDA CUDA CUDA CUDA'],
    [{ target: 'cpp' }, 'C C C C C C C'],
  ];
  for (const [choice, rules] of RULES) {
    it(`on ${Object.values(choice).join(' with ')} is ${rules}`, () => {
      const found = parametersOf(
        SETTINGS + TYPES.map((type, at) => `let %p${at} : ${type} = global_param\n`).join(''),
        choice,
      );
      assert.equal(TYPES.map((_, at) => found[`p${at}`].rule ?? (found[`p${at}`].reason && '?')).join(' '), rules);
    });
  }
});

describe('the fields of a buffer', () => {
  const holding = (fields, buffer = 'ConstantBuffer', before = '') =>
    `${SETTINGS}${before} struct %S : Type { ${fields} } let %p : ${buffer}(%S) = global_param`;

  it('have paths through structs and arrays, with strides', () => {
    const text = holding('field(%a, Float) field(%b, Array(%Settings, 2 : Int))');
    const { fields, size } = parametersOf(text, { target: 'spirv' }).p;
    assert.deepEqual(
      fields.map(({ path, offset, stride }) => [path, offset, stride]),
      [
        ['a', 0, undefined],
        ['b', 16, 80],
        ['b[0].a', 16, undefined],
        ['b[0].b', 32, undefined],
        ['b[0].c', 48, 16],
        ['b[0].d', 80, undefined],
      ],
    );
    assert.equal(size, 176);
  });

  it('give a resource bytes only where it has no binding of its own', () => {
    const fields = 'field(%a, Float) field(%b, ByteAddressBuffer) field(%c, SamplerState) field(%d, Float)';
    const lastOffset = (target, buffer) => offsetsOf(parametersOf(holding(fields, buffer), { target }).p).d;
    assert.deepEqual(
      ['hlsl', 'spirv', 'metal', 'cpp', 'cuda'].map((target) => lastOffset(target, 'ConstantBuffer')),
      [4, 4, 4, 32, 32],
    );
    assert.equal(lastOffset('metal', 'ParameterBlock'), 24);
  });

  it('lay out a handle and an interface value as the words that slangc emits', () => {
    const iface = '[AnyValueSize(4 : Int)] let %I : Type = interface';
    const text = holding(
      'field(%a, Float) field(%b, DescriptorHandle(SamplerState)) field(%c, %I) field(%d, Float)',
      'StructuredBuffer',
      iface,
    );
    const top = (target) =>
      parametersOf(text, { target }).p.fields.flatMap((field) => (field.depth ? [] : field.offset));
    assert.deepEqual(top('hlsl'), [0, 4, 12, 32]);
    assert.deepEqual(top('spirv'), [0, 8, 16, 40]);
  });

  it('obey packoffset and vk::offset where the target does', () => {
    const keys =
      '[packoffset(2 : Int, 1 : Int)] let %packed : _ = key [vkStructOffset(64 : Int)] let %placed : _ = key';
    const text = holding('field(%packed, Float) field(%placed, Float)', 'ConstantBuffer', keys);
    assert.deepEqual(offsetsOf(parametersOf(text, { target: 'hlsl' }).p), { packed: 36, placed: 40 });
    assert.deepEqual(offsetsOf(parametersOf(text, { target: 'spirv' }).p), { packed: 36, placed: 64 });
    assert.deepEqual(offsetsOf(parametersOf(text, { target: 'cuda' }).p), { packed: 0, placed: 4 });
  });

  it('may end in an array of no length', () => {
    const text = holding('field(%a, Float) field(%b, UnsizedArray(Vec(Float, 3 : Int)))', 'GLSLShaderStorageBuffer');
    const { offset, stride } = parametersOf(text, { target: 'spirv' }).p.fields[1];
    assert.deepEqual([offset, stride], [16, 16]);
  });

  it("take a stride from slangc's storage types only on spirv", () => {
    const storage = '[PhysicalType] struct %M : Type { field(%a, Array(Vec(Float, 3 : Int), 3 : Int, 12 : UInt)) }';
    const text = holding('field(%b, %M)', 'ConstantBuffer', storage);
    assert.equal(parametersOf(text, { target: 'metal' }).p.fields[1].stride, 16);
    assert.equal(parametersOf(text.replace('12 :', '32 :'), { target: 'spirv' }).p.fields[1].stride, 32);
    assert.match(parametersOf(text, { target: 'hlsl', compiledFor: 'metal' }).p.reason, /made M for metal/);
  });

  it('are not listed past the limit', () => {
    const doubling = Array.from(
      { length: 40 },
      (_, at) => `struct %D${at + 1} : Type { field(%a, %D${at}) field(%b, %D${at}) }`,
    );
    for (const leaf of ['Float', 'SamplerState']) {
      const text = holding(
        'field(%a, %D40) field(%b, Float)',
        'ConstantBuffer',
        `struct %D0 : Type { field(%a, ${leaf}) } ${doubling.join(' ')}`,
      );
      assert.match(parametersOf(text).p.reason, /more than 50,000 fields/);
    }
  });
});

describe('loose uniforms', () => {
  const declare = (decorations = () => '') =>
    [
      `${decorations('tint')} let %tint : Vec(Float, 3 : Int) = global_param`,
      `${decorations('gain')} let %gain : Float = global_param`,
      '@SpecConst let %quality : Int = global_param',
      'let %input : BorrowInParam(Float) = global_param',
    ].join('\n');

  it('share one buffer, which leaves out specialization constants and stage inputs', () => {
    const found = parametersOf(declare(), { target: 'spirv' });
    assert.deepEqual(Object.keys(found), ['(global uniforms)', 'tint', 'gain', 'quality']);
    assert.deepEqual(offsetsOf(found['(global uniforms)']), { tint: 0, gain: 12 });
    assert.deepEqual([found.gain.offset, found.gain.caveats], [12, []]);
  });

  it("are in the source's order, which only a linked dump records", () => {
    assert.match(parametersOf(unlinked(declare()))['(global uniforms)'].caveats[0], /assume .* this order/);
    const layouts = `${varLayout(structLayout({ gain: '%gainLayout', tint: '%tintLayout' }))}
      let %gainLayout : Void = ${varLayout('typeLayout', offset('uniform', 0))}
      let %tintLayout : Void = ${varLayout('typeLayout', offset('uniform', 16))}\n`;
    const block = parametersOf(layouts + declare((name) => `[layout(%${name}Layout)]`), { target: 'spirv' })[
      '(global uniforms)'
    ];
    assert.deepEqual([offsetsOf(block), block.caveats], [{ gain: 0, tint: 16 }, []]);
  });

  describe('that a linked dump records', () => {
    const records = `let %gainLayout : Void = ${varLayout('typeLayout', offset('uniform', 0))}
      let %tintLayout : Void = ${varLayout('typeLayout', offset('uniform', 4))}\n`;
    const declared = records + declare((name) => `[layout(%${name}Layout)]`);
    const blockOf = (text) => parametersOf(text)['(global uniforms)'];

    it('stay where they are after lowering, though one is not used', () => {
      const main =
        '[entryPoint(6 : Int, "main")] func %main : Func(Vec(Float, 3 : Int)) { block %b: return_val(%tint) }';
      const text = [varLayout(structLayout({ gain: '%gainLayout', tint: '%tintLayout' })), declared, main].join('\n');
      const block = blockOf(lower(parse(text), configurationFor(text)).print().text);
      assert.deepEqual([offsetsOf(block), block.caveats], [{ gain: 0, tint: 4 }, []]);
    });

    it("keep their order without the module's layout, and are unknown if one before them is missing", () => {
      assert.deepEqual(offsetsOf(blockOf(declared)), { gain: 0, tint: 4 });
      assert.match(blockOf(declared).caveats[0], /may lack some/);
      assert.match(blockOf(declared.replace(/.*let %gain :.*/, '')).reason, /records tint at 4, not at 0.*may lack/);
    });

    it("have an assumed order without the module's layout, on a target that stores a buffer among them", () => {
      const bound = [0, 1].map(
        (at) => `let %layout${at} : Void = ${varLayout('typeLayout', offset('uav', at))}
          [layout(%layout${at})] let %out${at} : RWStructuredBuffer(Float) = global_param`,
      );
      assert.match(parametersOf(bound.join('\n'), { target: 'cuda' })['(global uniforms)'].caveats[0], /in this order/);
      assert.doesNotMatch(blockOf([declared, ...bound].join('\n')).caveats.join(), /in this order/);
    });

    it("are unknown if the module's layout names one before them that is missing", () => {
      const text = `${varLayout(structLayout({ gain: '%gainLayout', tint: '%tintLayout' }))}\n${declared}`;
      assert.match(blockOf(text.replace(/.*let %gain :.*/, '')).reason, /records tint at 4, not at 0.*may lack/);
    });
  });

  describe('that slangc has gathered for cpp', () => {
    function gathered(type, body = '') {
      const text = `${SETTINGS} let %scope : Void = ${varLayout('typeLayout', offset('uniform', 16))}
        [layout(EntryPointLayout(%scope, varLayout(typeLayout)))]
        [entryPoint(6 : Int, "main")] func %main : Func(Void, ${type}) {
        block %b([layout(%scope)] param %entryPointParams : ${type}): ${body} return_val(void_constant) }`;
      return Object.values(parametersOf(text, { target: 'cpp' })).map(({ size, reason }) => size ?? reason);
    }

    it('are not gathered again, as 8 bytes of pointer', () => {
      assert.deepEqual(gathered('ConstantBuffer(%Settings, DefaultLayout)'), [28]);
    });

    it("are known by their struct, once their record is no longer the entry point's own", () => {
      const record = varLayout('typeLayout', offset('uniform', 16));
      const text = `[synthesizedParameterGroup] struct %Params : Type; let %own : Void = ${record}
        [layout(EntryPointLayout(${record}, varLayout(typeLayout)))] [entryPoint(6 : Int, "main")]
        func %main : Func(Void, ConstantBuffer(%Params)) {
        block %b([layout(%own)] param %made : ConstantBuffer(%Params)): return_val(void_constant) }`;
      assert.deepEqual(Object.keys(parametersOf(text, { target: 'cpp' })), ['made']);
    });

    it('have the type that their raw pointer is cast to', () => {
      const cast = (operand) => `let %typed : ConstantBuffer(%Settings, DefaultLayout) = bitCast(${operand})`;
      assert.deepEqual(gathered('RawPointerType', cast('%entryPointParams')), [28]);
      const byInteger = `let %address : UInt64 = bitCast(%entryPointParams) ${cast('%address')}`;
      assert.deepEqual(gathered('RawPointerType', byInteger), [28]);
    });

    it('are unknown once only a raw pointer is left', () => {
      assert.deepEqual(gathered('RawPointerType'), ['slangc has made a raw pointer of it; use an earlier snapshot']);
    });
  });

  it('hold a GLSL storage buffer as the structured buffer that it becomes', () => {
    const text = `${SETTINGS} let %all : GLSLShaderStorageBuffer(%Settings, ScalarLayout) = global_param`;
    assert.equal(parametersOf(text, { target: 'cuda' })['(global uniforms)'].size, 16);
    assert.deepEqual(
      ['spirv', 'wgsl'].map((target) => parametersOf(text, { target }).all.rule),
      ['scalar', 'std430'],
    );
  });

  it('get no buffer if there are none, though the target has no rule for one', () => {
    const parameters = parametersOf(LINKED_SETTINGS, { target: 'glsl', bufferLayout: 'dx' });
    assert.deepEqual(Object.keys(parameters), ['settings']);
  });

  it('of a compute entry point are push constants on spirv', () => {
    const text = `[entryPoint(6 : Int, "main")] func %main : Func(Void, UInt, Array(Float, 2 : Int), Float) {
      block %b([semantic("SV_GroupIndex")] param %id : UInt, param %w : Array(Float, 2 : Int), param %x : Float): return_val(void_constant) }`;
    const block = parametersOf(text, { target: 'spirv' })['(uniforms of main)'];
    assert.deepEqual([block.rule, offsetsOf(block)], ['std430', { w: 0, x: 8 }]);
  });
});

describe('bindings', () => {
  it('are unknown before linking, and on a target that the dump is not for', () => {
    const front = parametersOf(unlinked(`${SETTINGS} let %s : ConstantBuffer(%Settings) = global_param`)).s;
    assert.deepEqual([front.bindings, front.bindingsReason], [[], 'slangc assigns bindings only when it links']);
    const other = parametersOf(LINKED_SETTINGS, { target: 'spirv', compiledFor: 'hlsl' }).settings;
    assert.deepEqual([other.bindings, other.caveats], [[], []]);
    assert.match(other.bindingsReason, /only those of hlsl/);
  });

  it('come from the dump, spelled as the target does', () => {
    const { bindings, binding, caveats } = parametersOf(LINKED_SETTINGS).settings;
    assert.deepEqual(
      [bindings, binding, caveats],
      [[{ kind: 'constantBuffer', index: 3, space: 1 }], 'b3, space1', []],
    );
    assert.equal(parametersOf(LINKED_SETTINGS, { target: 'metal' }).settings.binding, 'buffer(3)');
  });

  it('add up through a parameter block', () => {
    const container = varLayout(`typeLayout(${size('slot')}, ${size('block')})`, offset('slot', 0), offset('block', 0));
    const fields = structLayout({
      a: varLayout('typeLayout', offset('uniform', 0)),
      b: varLayout('typeLayout', offset('slot', 0)),
      c: varLayout('typeLayout', offset('slot', 1)),
    });
    const text = `${SETTINGS} struct %Scene : Type { field(%a, Float) field(%b, SamplerState) field(%c, StructuredBuffer(%Settings)) }
      [layout(${varLayout(groupLayout(container, varLayout(fields, offset('slot', 1))), offset('block', 2))})]
      let %scene : ParameterBlock(%Scene) = global_param`;
    const found = Object.values(parametersOf(text, { target: 'spirv' }));
    assert.deepEqual(
      found.map(({ label, binding, rule }) => [label, binding, rule]),
      [
        ['scene', 'set 2, binding 0', 'std140'],
        ['scene.b', 'set 2, binding 1', undefined],
        ['scene.c', 'set 2, binding 2', 'std430'],
      ],
    );
  });

  it("keep a record that is another target's from being blamed on a layout option", () => {
    assert.deepEqual(parametersOf(LINKED_SETTINGS, { target: 'spirv' }).settings.caveats, []);
  });

  it('come with a warning if the recorded offsets are those of another option', () => {
    const [caveat] = parametersOf(LINKED_SETTINGS, { target: 'spirv', compiledFor: 'spirv' }).settings.caveats;
    assert.match(caveat, /records b at 4, not at 16\. .* buffer layout dx/);
  });
});

describe('comparing targets', () => {
  function compare(text, target, other) {
    const options = configurationFor(text, { target });
    return compareLayouts(parse(text), options, { ...options.target, name: other });
  }
  const movedIn = (fields, buffer, target, other) =>
    compare(
      `${SETTINGS} struct %S : Type { ${fields} } let %p : ${buffer}(%S) = global_param`,
      target,
      other,
    ).moves.map(({ path }) => path);

  it('finds a changed offset, stride or scalar size, but not tail padding', () => {
    assert.deepEqual(movedIn('field(%a, Float) field(%b, Vec(Float, 3 : Int))', 'ConstantBuffer', 'hlsl', 'spirv'), [
      'b',
    ]);
    assert.deepEqual(movedIn('field(%a, Array(Float, 2 : Int))', 'ConstantBuffer', 'hlsl', 'cpp'), ['a']);
    assert.deepEqual(movedIn('field(%a, Bool)', 'ConstantBuffer', 'hlsl', 'metal'), ['a']);
    assert.deepEqual(movedIn('field(%a, Vec(Float, 3 : Int))', 'ConstantBuffer', 'hlsl', 'metal'), []);
    assert.deepEqual(movedIn('field(%a, Vec(Float, 3 : Int))', 'StructuredBuffer', 'hlsl', 'spirv'), [null]);
  });

  it('names what it could not compare', () => {
    const { unknown } = compare(`${SETTINGS} let %p : ${POINTER('DefaultLayout')} = global_param`, 'spirv', 'hlsl');
    assert.deepEqual(unknown.at(-1), { parameter: 'p', reason: 'hlsl has no pointers' });
  });
});
