/** Modules of a given size: ordinary ones for both servers, and ones that grow along one axis. */
import { shade, snapshot } from '../support/dumps';
import { withUniqueNames } from '../support/ir';

export const repeat = (count, make) => Array.from({ length: count }, (_, at) => make(at)).join('');

const key = (name) => `[nameHint("${name}")]\nlet  %${name}\t: _\t= key\n`;
const func = (
  name,
  result,
  params,
  body,
) => `[nameHint("${name}")]\nfunc %${name}\t: Func(${[result, ...params.map(([, type]) => type)].join(', ')})
{\nblock %${name}_entry(\n${params.map(([param, type]) => `\t\tparam %${param}\t: ${type}`).join(',\n')}):\n${body}}\n`;
const line = (name, type, operation) => `\tlet  %${name}\t: ${type}\t= ${operation}\n`;

/** An interface with `count` implementations, and a function that dispatches on it and bit-casts the result. */
function family(id, count) {
  const implementation = (at) => {
    const T = `T${id}_${at}`;
    return `${key(`${T}_a`)}${key(`${T}_b`)}struct %${T}\t: Type\n{\n\tfield(%${T}_a, UInt16)\n\tfield(%${T}_b, Vec(Float, 2 : Int))\n}
witness_table %${T}_table\t: witness_table_t(%I${id})(%${T})\n{\n\twitness_table_entry(%get${id},%${T}_get)\n}
${func(`${T}_get`, 'Vec(Float, 2 : Int)', [['this', `%${T}`]], `${line('b', 'Vec(Float, 2 : Int)', `get_field(%this, %${T}_b)`)}${line('c', 'Vec(Float, 2 : Int)', 'mul(%b, %b)')}\treturn_val(%c)\n`)}\
${func(`${T}_wrap`, `%I${id}`, [['value', `%${T}`]], `${line('v', `%I${id}`, `makeExistential(%value, %${T}_table)`)}\treturn_val(%v)\n`)}`;
  };
  const use = [
    line('T', 'Type', 'extractExistentialType(%value)'),
    line('table', `witness_table_t(%I${id})`, 'extractExistentialWitnessTable(%value)'),
    line('method', 'Func(Vec(Float, 2 : Int), %T)', `lookupWitness(%table, %get${id})`),
    line('self', '%T', 'extractExistentialValue(%value)'),
    line('pair', 'Vec(Float, 2 : Int)', 'call %method(%self)'),
    line('bits', 'UInt64', 'bitCast(%pair)'),
    line('result', 'Result(UInt64, Int)', 'makeResultValue(%bits)'),
    '\treturn_val(%result)\n',
  ];
  return `${key(`get${id}`)}let  %needs${id}\t: _\t= interface_req_entry(%get${id}, Func(Vec(Float, 2 : Int), this_type(%I${id})))
let  %I${id}\t: Type\t= interface(%needs${id})\n${repeat(count, implementation)}${func(`use${id}`, 'Result(UInt64, Int)', [['value', `%I${id}`]], use.join(''))}`;
}

const linesIn = (text) => text.split('\n').length - 1;

export function slirModule(lines) {
  const count = Math.round(lines / linesIn(withUniqueNames(family(0, 3))));
  return withUniqueNames(repeat(count, (id) => family(id, 3)));
}

export function mlirModule(lines) {
  const step = (at) => `  %v${at + 1} = arith.${at % 2 ? 'addi' : 'muli'} %v${at}, %x : i32\n`;
  const one = (id) => `func.func @f${id}(%v0: i32, %x: i32) -> i32 {\n${repeat(9, step)}  return %v9 : i32\n}\n`;
  return repeat(Math.round(lines / linesIn(one(0))), one);
}

const chain = (count) => repeat(count, (at) => line(`v${at + 1}`, 'UInt', `add(%v${at}, %v0)`));

/** Each with the smaller count. The larger is ten times it. */
export const AXES = {
  functions: [
    1500,
    (count) =>
      repeat(count, (at) =>
        func(
          `f${at}`,
          'UInt',
          [['v0', 'UInt']],
          `${chain(2)}${line('r', 'UInt', `call %f${at >> 1}(%v2)`)}\treturn_val(%r)\n`,
        ),
      ),
  ],
  'instructions in one function': [
    10_000,
    (count) => func('f', 'UInt', [['v0', 'UInt']], `${chain(count)}\treturn_val(%v${count})\n`),
  ],
  blocks: [
    4000,
    (count) =>
      func(
        'f',
        'UInt',
        [['v0', 'UInt']],
        `${repeat(count, (at) => `${line(`c${at}`, 'Bool', `cmpEQ(%v0, ${at} : UInt)`)}\tifElse(%c${at}, %exit, %b${at}, %b${at})\nblock %b${at}:\n`)}\treturn_val(%v0)\nblock %exit:\n\treturn_val(0 : UInt)\n`,
      ),
  ],
  'implementations of one interface': [400, (count) => family(0, count)],
  'fields of one struct': [
    3000,
    (
      count,
    ) => `${repeat(count, (at) => key(`k${at}`))}struct %S\t: Type\n{\n${repeat(count, (at) => `\tfield(%k${at}, UInt16)\n`)}}
${func('f', `Array(UInt, ${count / 2} : Int)`, [['s', '%S']], `${line('words', `Array(UInt, ${count / 2} : Int)`, 'bitCast(%s)')}\treturn_val(%words)\n`)}`,
  ],
  snapshots: [3000, (count) => repeat(count, (at) => snapshot(`AFTER pass${at}`, shade(at, 'add') + family(0, 2)))],
};

/** A compute shader whose entry point calls `count` functions. `pass` changes its text, and not its result. */
function shader(count, pass) {
  const step = (at) =>
    func(
      `step${at}`,
      'UInt',
      [[`x${at}`, 'UInt']],
      `${line(`y${at}`, 'UInt', `mul(%x${at}, ${2 * at + 3} : UInt)`)}\treturn_val(%y${at})\n`,
    );
  const calls = repeat(count, (at) => line(`v${at + 1}`, 'UInt', `call %step${at}(%v${at})`));
  return `[nameHint("words")]
let  %words\t: RWStructuredBuffer(UInt, DefaultLayout)\t= global_param
${repeat(count, step)}[entryPoint(6 : Int, "main", "bench")]
[numThreads(1 : Int, 1 : Int, 1 : Int)]
[nameHint("main")]
func %main\t: Func(Void)
{
block %entry:
${line('unused', 'UInt', `add(${pass} : UInt, 1 : UInt)`)}${line('word', 'Ptr(UInt)', 'rwstructuredBufferGetElementPtr(%words, 0 : Int)')}\
${line('v0', 'UInt', 'load(%word)')}${calls}\tstore(%word, %v${count})
\treturn_val(void_constant)
}
`;
}

/** A whole compilation, in which every pass changes the text. */
export const stream = (snapshots, functions) =>
  repeat(snapshots - 1, (at) => snapshot(`AFTER pass${at}`, shader(functions, at))) +
  snapshot('AFTER checkUnsupportedInst', shader(functions, snapshots));

/** A constant buffer of `count` fields, of which every other one is padded under most rules. */
const constantBuffer = (count) => `${repeat(count, (at) => key(`k${at}`))}struct %S\t: Type
{
${repeat(count, (at) => `\tfield(%k${at}, ${at % 2 ? 'Vec(Float, 3 : Int)' : 'Float'})\n`)}}
[nameHint("constants")]
let  %constants\t: ConstantBuffer(%S, DefaultLayout)\t= global_param
`;

/** Two snapshots of one long function, which differ in one instruction of every thousand. */
function longFunctionChanged(count) {
  const text = AXES['instructions in one function'][1](count);
  return snapshot('AFTER one', text) + snapshot('AFTER two', text.replace(/add(?=\(%v\d*001,|\(%v1,)/g, 'mul'));
}

const bisect = (path) => ['bisect', path];
const diffDumps = (a, b) => ['diff', a, b];

/** The same dump with its buffer declared last. Equal texts would be compared without being read. */
const reordered = (text) => text.replace(/(\[nameHint\("words"\)\]\n.*\n)([^#]*)/g, '$2$1');

export const JOBS = [
  { job: '`slir bisect`', axis: 'snapshots', count: 100, generate: (count) => stream(count, 50), args: bisect },
  { job: '`slir bisect`', axis: 'functions', count: 500, generate: (count) => stream(8, count), args: bisect },
  {
    job: '`slir diff A B`',
    axis: 'snapshots',
    count: 100,
    generate: (count) => stream(count, 50),
    second: reordered,
    args: diffDumps,
  },
  {
    job: '`slir diff A B`',
    axis: 'functions',
    count: 500,
    generate: (count) => stream(8, count),
    second: reordered,
    args: diffDumps,
  },
  {
    job: '`slir diff FILE A B`',
    axis: 'instructions in one function',
    count: 10_000,
    generate: longFunctionChanged,
    args: (path) => ['diff', path, '1', '2'],
  },
  {
    job: '`slir cfg`',
    axis: 'blocks',
    count: 4000,
    generate: AXES.blocks[1],
    args: (path) => ['cfg', path, '--function', 'f'],
  },
  {
    job: '`slir layout`',
    axis: 'fields of a buffer',
    count: 3000,
    generate: constantBuffer,
    args: (path) => ['layout', path, '--json'],
  },
];
