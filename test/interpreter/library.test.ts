import assert from 'node:assert/strict';
import { parseExcerpt } from '../../server/src/driver/excerpt';
import { readSnapshot } from '../../server/src/driver/read';
import { execute, inexactWords } from '../../server/src/driver/run/execute';
import { chooseTarget } from '../../server/src/target/target';

const vec = (element: string, length: number): string => `Vec(${element}, ${length} : Int)`;
const mat = (rows: number, columns: number): string => `Mat(Float, ${rows} : Int, ${columns} : Int)`;
const F2 = vec('Float', 2);
const F3 = vec('Float', 3);
const F4 = vec('Float', 4);

/** The outputs of `%f`, each followed by `~` if it is inexact. */
function run(target: string, text: string, args: string, words?: number[]): string {
  const { module } = readSnapshot(parseExcerpt({ text, offset: 0, index: 1, label: undefined, unclosed: false }));
  const program = { module, target: chooseTarget({ target }).target, bufferLayout: 'target' as const };
  const execution = execute(program, { function: '%f', args, buffers: words ? [{ name: 'bytes', words }] : [] });
  if (execution.kind !== 'returned') return execution.reason;
  return execution.outputs
    .filter(({ words }) => words.length > 0)
    .map(
      (output) =>
        (output.role === 'buffer' ? output.words.join() : output.text) + (inexactWords(output).length > 0 ? '~' : ''),
    )
    .join('; ');
}

function func(name: string, [result, ...params]: string[], body: string): string {
  const declared = params.map((type, at) => `param %p${at} : ${type}`).join(', ');
  return `func ${name} : Func(${[result, ...params].join(', ')})\n{\nblock %b${declared && `(${declared})`}:\n${body}\n}\n`;
}

const T = (count: number, type = 'Float'): string[] => Array<string>(count + 1).fill(type);

/** The target, its text, the result and parameter types, the arguments and the outputs. */
const TARGET_TEXT: [string, string, string[], string, string][] = [
  ['hlsl', 'clamp', T(3, 'Int'), '-5, -2, 7', '-2'],
  ['glsl', 'clamp', T(3), '1, 3, 2', '2~'],
  ['cuda', '$P_max($0, $1)', T(2, 'UInt64'), '18446744073709551615, 3', '18446744073709551615'],
  ['cpp', '$P_min($0, $1)', T(2), 'nan, 3', '3'],
  ['metal', 'abs', T(1, vec('Int', 2)), '[-3, 4]', '[3, 4]'],
  ['metal', 'vec<int,$N0>(sign($0))', [vec('Int', 3), F3], '[-2.5, 0, 7]', '[-1, 0, 1]'],
  ['wgsl', 'vec$N0<i32>(sign($0))', [vec('Int', 2), F2], '[-2.5, 7]', '[-1, 1]'],
  ['cpp', '$P_round($0)', T(1), '-2.5', '-3'],
  ['hlsl', 'round', T(1), '2.5', '2~'],
  ['glsl', 'roundEven', T(1, F2), '[2.5, 3.5]', '[2, 4]'],
  ['glsl', 'fract', T(1), '-0.25', '0.75'],
  ['glsl', '(($0 < 0.0) ? -mod(-$0,abs($1)) : mod($0,abs($1)))', T(2), '-7, 4', '-3'],
  ['wgsl', '(($0) % ($1))', T(2), '-7, 4', '-3'],
  ['hlsl', 'step', T(2, F2), '[1, 1], [0.5, 1]', '[0, 1]'],
  ['hlsl', 'smoothstep', T(3), '0, 4, 1', '0.15625'],
  ['glsl', 'mix', T(3), '2, 6, 0.25', '3'],
  ['glsl', 'mix', [F2, F2, F2, vec('Bool', 2)], '[1, 2], [3, 4], [true, false]', '[3, 2]'],
  ['cpp', '$P_frexp($0, $1)', ['Double', 'Double', 'OutParam(Int)'], '48', '0.75; 6'],
  [
    'wgsl',
    '{ var s = modf($0); ($1) = s.fract; ($2) = s.whole; }',
    ['Void', 'Float', 'OutParam(Float)', 'OutParam(Float)'],
    '-2.25',
    '-0.25; -2',
  ],
  ['hlsl', 'ldexp', T(2), '3, -2', '0.75'],
  ['metal', 'nextafter', T(2), '1, 0', '0.99999994'],
  ['metal', 'copysign', T(2), '2, -0', '-2'],
  ['cuda', '$P_isinf($0)', ['Bool', 'Float'], '-inf', 'true'],
  ['glsl', 'all(bvec$N0($0))', ['Bool', F2], '[1, 0]', 'false'],
  ['metal', 'any(bool$N0($0))', ['Bool', F2], '[1, 0]', 'true'],

  ['hlsl', 'sqrt', T(1), '6.25', '2.5'],
  ['hlsl', 'sqrt', T(1), '2', '1.4142135~'],
  ['cpp', '$P_sqrt($0)', T(1), '2', '1.4142135'],
  ['glsl', 'atan($0,$1)', T(2), '1, -1', '2.3561945~'],
  [
    'metal',
    '*($1) = sincos($0, *($2))',
    ['Void', 'Float', 'OutParam(Float)', 'OutParam(Float)'],
    '1',
    '0.84147096~; 0.5403023~',
  ],
  ['wgsl', '(log( $0 ) * $S0( 0.5) )', T(1), '4', '0.6931472~'],
  ['hlsl', 'pow', T(2), '2, 10', '1024~'],
  // The approximation is too fine to reach the next integer, or too coarse to tell.
  ['hlsl', 'int(sin($0) * 100.0)', ['Int', 'Float'], '0.5', '47'],
  ['hlsl', 'int(cos($0) * 100.0)', ['Int', 'Float'], '0', '100~'],

  ['glsl', 'dot', ['Float', F3, F3], '[1, 2, 3], [4, 5, 6]', '32'],
  ['glsl', 'dot', ['Float', F3, F3], '[1e20, -1e20, 1], [1, 1, 1]', '1~'],
  ['hlsl', 'cross', T(2, F3), '[1, 2, 3], [4, 5, 6]', '[-3, 6, -3]'],
  ['hlsl', 'normalize', T(1, F2), '[0, -4]', '[0, -1]'],
  ['hlsl', 'distance', ['Float', F2, F2], '[1, 1], [4, 5]', '5'],
  ['hlsl', 'reflect', T(2, F2), '[1, -1], [0, 1]', '[1, 1]'],
  ['hlsl', 'refract', [F2, F2, F2, 'Float'], '[1, 0], [0, 1], 2', '[0, 0]'],
  ['hlsl', 'determinant', ['Float', mat(3, 3)], '[[2, 0, 1], [1, 3, 2], [1, 1, 4]]', '18'],
  ['glsl', 'inverse', T(1, mat(2, 2)), '[[1, 2], [3, 4]]', '[[-2, 1], [1.5, -0.5]]'],
  ['hlsl', 'mul', [F2, mat(2, 3), F3], '[[1, 2, 3], [4, 5, 6]], [1, 0, 2]', '[7, 16]'],
  ['metal', '($1 * $0)', [F2, mat(2, 3), F3], '[[1, 2, 3], [4, 5, 6]], [1, 0, 2]', '[7, 16]'],
  ['glsl', '($1 * $0)', T(2, mat(2, 2)), '[[1, 2], [3, 4]], [[0, 1], [1, 0]]', '[[2, 1], [4, 3]]'],
  ['hlsl', '$0 * $1', T(2, mat(2, 2)), '[[1, 2], [3, 4]], [[0, 1], [1, 0]]', '[[0, 2], [3, 0]]'],

  ['metal', 'as_type<$TR>($0)', [vec('Int', 2), F2], '[1, -0]', '[1065353216, -2147483648]'],
  ['glsl', 'packDouble2x32(uvec2($0, $1))', ['Double', 'UInt', 'UInt'], '0, 1073217536', '1.5'],
  [
    'glsl',
    '{ uvec2 v = unpackDouble2x32($0); $1 = v.x; $2 = v.y; }',
    ['Void', 'Double', 'OutParam(UInt)', 'OutParam(UInt)'],
    '1.5',
    '0; 1073217536',
  ],
  ['cuda', '$P_asuint($0, $1, $2)', ['Void', 'Double', 'OutParam(UInt)', 'OutParam(UInt)'], '1.5', '0; 1073217536'],
  ['metal', '($TR)popcount($0)', ['UInt', 'Int16'], '-1', '16'],
  ['glsl', 'findMSB', [vec('UInt', 3), vec('Int', 3)], '[8, -9, -1]', '[3, 3, 4294967295]'],
  ['wgsl', 'firstTrailingBit', T(1, vec('UInt', 2)), '[12, 0]', '[2, 4294967295]'],
  ['metal', 'clz', T(1, vec('UInt', 2)), '[1, 0]', '[31, 32]'],
  ['glsl', 'pack64(bitfieldReverse(unpack32($0)).yx)', T(1, 'UInt64'), '1', '9223372036854775808'],
  ['metal', 'as_type<half>((ushort)($0))', ['Float', 'UInt'], '114688', '-2'],
  ['wgsl', 'pack2x16float(vec2f($0,0.0))', ['UInt', 'Float'], '-2', '49152'],
  ['hlsl', 'f32tof16($0)', ['UInt', 'Float'], '0.1', '11878~'],
  ['glsl', 'packSnorm4x8', ['UInt', F4], '[1, -2, 0, 0.25]', String(0x2000817f)],
  ['wgsl', 'unpack2x16unorm', [F2, 'UInt'], '65535', '[1, 0]'],
  ['hlsl', 'pack_clamp_s8', ['UInt', vec('Int', 4)], '[300, -300, -1, 1]', String(0x01ff807f)],
  ['wgsl', '(dot4I8Packed($0, $1) + $2)', ['Int', 'UInt', 'UInt', 'Int'], '0x02ff, 0x0304, 10', '12'],

  ['hlsl', '$0 += $1 << 1 | 1', ['Void', 'BorrowInOutParam(Int)', 'Int'], '10, 2', '15'],
  [
    'cpp',
    '$0 + 1',
    ['Int', 'BorrowInOutParam(Int)'],
    '1',
    `cannot run the target's text "$0 + 1": expected a scalar, but got a pointer`,
  ],
  [
    'hlsl',
    'WavePrefixSum',
    T(1),
    '1',
    `cannot run the target's text "WavePrefixSum": the function 'WavePrefixSum' is not known`,
  ],
  [
    'hlsl',
    'constructor',
    T(1),
    '1',
    `cannot run the target's text "constructor": the function 'constructor' is not known`,
  ],
  [
    'metal',
    'vec<int,1e9>(1)',
    T(1),
    '1',
    `cannot run the target's text "vec<int,1e9>(1)": '1e9' is no vector's length`,
  ],
  ['hlsl', '($0', T(1), '1', `cannot run the target's text "($0": it ends too soon`],
];

describe('target text', () => {
  for (const [target, text, types, args, expected] of TARGET_TEXT) {
    it(`${target}: ${text} of ${args}`, () => {
      assert.equal(run(target, func('%f', types, `GenericAsm("${text}")`), args), expected);
    });
  }

  it("expands the function's own macros", () => {
    const body = 'RequirePrelude("#define BASE (40 + 1)")\nGenericAsm("(BASE + $0)")';
    assert.equal(run('cuda', func('%f', ['Int', 'Int'], body), '1'), '42');
  });

  it('refuses a text that is past the limit', () => {
    assert.match(run('hlsl', func('%f', ['Int'], `GenericAsm("${'('.repeat(5000)}")`), ''), /over 200 tokens/);
  });

  const onBytes = (target: string, text: string, types: string[], args: string): string => {
    const [result = 'Void', ...params] = types;
    const passed = params.map((_, at) => `, %p${at}`).join('');
    const source =
      '[nameHint("bytes")]\nlet %bytes : RWByteAddressBuffer = global_param\n' +
      func('%method', [result, 'RWByteAddressBuffer', ...params], `GenericAsm("${text}")`) +
      func('%f', types, `let %r : ${result} = call %method(%bytes${passed})\nreturn_val(%r)`);
    return run(target, source, args, [1, 2, 3, 4]).split('; ').sort().join('; ');
  };

  it("runs a byte-address buffer's methods", () => {
    assert.equal(onBytes('hlsl', '.Load2', [vec('UInt', 2), 'Int'], '8'), '1,2,3,4; [3, 4]');
    assert.equal(onBytes('hlsl', '.Store2', ['Void', 'UInt', vec('UInt', 2)], '4, [8, 9]'), '1,8,9,4');
    assert.equal(onBytes('cpp', '.GetDimensions', ['Void', 'OutParam(UInt)'], ''), '1,2,3,4; 16');
    assert.equal(onBytes('hlsl', '.InterlockedMax', ['Void', 'UInt', 'UInt', 'OutParam(UInt)'], '4, 7'), '1,7,3,4; 2');
    assert.equal(onBytes('hlsl', '.InterlockedCompareStore', ['Void', 'UInt', 'UInt', 'UInt'], '0, 1, 5'), '5,2,3,4');
    const cas = '(*$4 = atomicCAS($0._getPtrAt<uint32_t>($1), $2, $3))';
    assert.equal(onBytes('cuda', cas, ['Void', 'UInt', 'UInt', 'UInt', 'OutParam(UInt)'], '12, 9, 5'), '1,2,3,4; 4');
  });
});

const inst = (opcode: number, ...operands: string[]): string =>
  `SPIRVAsmInst(${[`${opcode} : UInt`, ...operands].join(', ')})`;
const extended = (type: string, number: number, ...operands: string[]): string =>
  inst(12, type, 'result', 'SPIRVAsmOperandGLSL450Set', `${number} : UInt`, ...operands);
const asm = (type: string, ...insts: string[]): string =>
  `SPIRVAsm %r : ${type}\n{\n${insts.join('\n')}\n}\nreturn_val(%r)`;

const own = (types: string[], body: string, args: string): string => run('spirv', func('%f', types, body), args);
const core = (types: string[], insts: string[], args: string): string =>
  run('spirv', `[export("_S4core1f")]\n${func('%f', types, asm(types[0] ?? '', ...insts))}`, args);

describe('inline SPIR-V', () => {
  it("reads a library function's parameters in order", () => {
    assert.equal(core(T(2), [extended('Float', 48, 'param', 'param')], '2, 1'), '0');
    assert.equal(core(T(3, 'Int'), [extended('param', 45, 'param', 'param', 'param')], '-9, -2, 5'), '-2');
  });

  it("takes a matrix product's operands in reverse", () => {
    const product = [inst(146, mat(2, 2), 'result', 'param', 'param')];
    assert.equal(core(T(2, mat(2, 2)), product, '[[1, 2], [3, 4]], [[0, 1], [1, 0]]'), '[[2, 1], [4, 3]]');
    assert.equal(
      own([F2, mat(2, 3), F3], asm(F2, inst(144, F2, 'result', 'param', 'param')), '[[1, 2, 3], [4, 5, 6]], [1, 0, 2]'),
      '[7, 16]',
    );
  });

  it('lets the instruction say whether an integer is signed', () => {
    assert.equal(core(T(2, 'Int'), [extended('Int', 38, 'param', 'param')], '-1, 3'), '3');
    assert.equal(core(['Float', 'UInt'], [inst(111, 'Float', 'result', 'param')], '4294967295'), '-1');
    assert.equal(
      core(['Int', 'UInt', 'UInt'], [inst(4450, 'Int', 'result', 'param', 'param', '0 : UInt')], '0x02ff, 0x0304'),
      '2',
    );
  });

  it('passes results along a block, and skips declarations', () => {
    const insts = [
      inst(17, '9 : UInt'),
      inst(113, 'UInt16', '%"low"', 'param'),
      inst(124, 'Half', '%"half"', '%"low"'),
      inst(115, 'Float', 'result', '%"half"'),
    ];
    assert.equal(core(['Float', 'UInt'], insts, '114688'), '-2');
  });

  it('stores through a pointer', () => {
    assert.equal(core(['Float', 'Float', 'OutParam(Int)'], [extended('Float', 51, 'param', 'param')], '48'), '0.75; 6');
  });

  it('finds an operand by its definition, and not by running that again', () => {
    const body = `let %v : Ptr(Int) = var\nstore(%v, %p0)\nlet %old : Int = load(%v)\nstore(%v, 9 : Int)\n${asm('Int', extended('Int', 5, 'load(%v)'))}`;
    assert.equal(own(['Int', 'Int'], body, '-4'), '4');
  });

  it('finds operands inside a generic', () => {
    const body = `let %twice : %T = add(%p0, %p0)\n${asm('%T', inst(129, 'param', 'result', 'add(%p0, %p0)', 'add(%p0, %p0)'))}`;
    const generic = `generic %g : Generic\n{\nblock %top(param %T : type_t):\n${func('%inner', ['%T', '%T'], body)}return_val(%inner)\n}\n`;
    const caller = func('%f', T(1), 'let %r : Float = call specialize(%g, Float)(%p0)\nreturn_val(%r)');
    assert.equal(run('spirv', generic + caller, '1.5'), '6');
  });

  it('tells parameters apart by type', () => {
    assert.equal(
      own(['Float', 'Int', 'Float', F2], asm('Float', extended('Float', 8, 'param')), '7, 2.5, [1, 1]'),
      '2',
    );
  });

  it('is inexact where the readings of an operand disagree', () => {
    const floor = asm('Float', extended('Float', 8, 'param'));
    assert.equal(own(T(2), floor, '2.5, 2.25'), '2');
    assert.equal(own(T(2), floor, '2.5, 7'), '2~');
  });

  it('then takes the parameter that nothing else reads', () => {
    const floor = asm('Float', extended('Float', 8, 'param'));
    assert.equal(own(T(2), `let %x : Float = neg(%p0)\n${floor}`, '2.5, 7'), '7~');
    const earlier = floor.replace('%r', '%x').replace('return_val(%r)', '');
    assert.equal(own(T(2), earlier + floor, '2.5, 7'), '7~');
  });

  it('says what it does not know', () => {
    assert.equal(own(['UInt'], asm('UInt', inst(339, 'UInt', 'result')), ''), 'SPIR-V instruction 339 is not known');
  });
});
