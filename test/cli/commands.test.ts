import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder, SLIR, slir } from '../support/cli';
import { helper, snapshot, STREAM } from '../support/dumps';
import { example } from '../support/ir';
import { unlinked } from '../support/parameters';

const FAULTY = 'examples/errors/E41202-bit-cast-size.slir';
const json = (...args) => JSON.parse(slir(...args).stdout);

describe('slir', () => {
  it('check prints an excerpt, or JSON, and exits with 1 for an error', () => {
    const { status, stdout } = slir(`check examples/result.slir ${FAULTY}`);
    assert.equal(status, 1);
    assert.match(
      stdout,
      /size\.slir:15:39: error E41202: .*\n {3}15 \| {5}let %words.*\n {6}\| {39}\^{13}\n.*note: Hit is 6 bytes/,
    );
    const [{ message, ...place }] = json(`check --json ${FAULTY}`);
    assert.deepEqual(place, {
      file: FAULTY,
      line: 15,
      column: 39,
      endLine: 15,
      endColumn: 52,
      severity: 'error',
      code: 'E41202',
    });
    assert.match(message, /6 bytes/);
    assert.equal(slir('check -', example('result')).status, 0);
  });

  it('exits with 2 for a wrong call or an unreadable file, and says what to do', () => {
    const calls = {
      'check nowhere.slir': /cannot read nowhere.slir: no such file/,
      'lower examples': /cannot read examples/,
      'check --target spriv examples/result.slir': /Did you mean spirv\?/,
      'lower --passes lower-bitcast examples/result.slir': /Did you mean lower-bit-cast/,
      'lower --snapshot 2 examples/result.slir': /no snapshot '2'/,
      'run examples/result.slir': /no entry point/,
      'run examples/dead-code.slir --buffer 4294967296': /not a 32-bit word/,
      lwoer: /unknown command/,
    };
    for (const [call, message] of Object.entries(calls)) {
      const { status, stderr } = slir(call);
      assert.equal(status, 2, call);
      assert.match(stderr, message);
    }
  });

  it('lower takes the first linked snapshot, names it, and keeps its frame', () => {
    const { stdout, stderr } = slir('lower -', STREAM);
    assert.match(stderr, /using snapshot 2 \(AFTER linkIR\) of 6/);
    assert.match(stdout, /^### AFTER linkIR:\n.*mul\(.*\n###\n$/s);
    assert.match(slir('lower - --snapshot simplifyIR --passes none', STREAM).stdout, /xor/);
  });

  it('lower obeys a flag over the directive, and can print every stage as a dump', () => {
    assert.match(slir('lower examples/target-switch.slir --target metal').stdout, /return_val\(64/);
    const stages = slir('lower examples/dispatch.slir --print-after-all --stop-after lower-generics').stdout;
    assert.deepEqual(
      json('snapshots --json -', stages)
        .map(({ label }) => label)
        .slice(-2),
      ['AFTER infer-any-value-size', 'AFTER lower-generics'],
    );
    assert.match(
      slir('lower - --dispatch cascade', stages.slice(stages.lastIndexOf('### AFTER'))).stdout,
      /cmpEQ\(%id, 0 : UInt\)/,
    );
  });

  it('layout gives sizes, offsets and IDs', () => {
    const { types, interfaces } = json('layout --json examples/dispatch.slir');
    assert.deepEqual(
      types[1].fields.map(({ name, offset, size }) => [name, offset, size]),
      [
        ['%columns', 0, 2],
        ['%height', 4, 4],
      ],
    );
    assert.deepEqual(
      interfaces[0].implementations.map(({ type, id, size, fits }) => [type, id, size, fits]),
      [
        ['%Square', 0, 4, true],
        ['%Rect', 1, 8, true],
      ],
    );
    assert.match(
      slir('layout examples/dispatch.slir').stdout,
      /2 +2 +\(padding\).*16 +12 +anyValue.*any-value: 12 bytes \(declared\)/s,
    );
  });

  it('layout does not say that a type does not fit when a size is only unknown', () => {
    const text = `let %I : Type = interface
[import("_ST1m7Foreign")] struct %Foreign : Type;
witness_table %foreign : witness_table_t(%I)(%Foreign);
witness_table %small : witness_table_t(%I)(Float);
witness_table %sampler : witness_table_t(%I)(SamplerState);\n`;
    assert.match(
      slir('layout - --target hlsl', text).stdout,
      /Foreign +unknown: Foreign is defined in another module.*Float +unknown .*SamplerState +no: it holds a resource/s,
    );
    const [{ implementations }] = JSON.parse(slir('layout - --target hlsl --json', text).stdout).interfaces;
    assert.deepEqual(
      implementations.map(({ fits, isFitUnknown }) => [fits, isFitUnknown]),
      [
        [false, true],
        [false, true],
        [false, undefined],
      ],
    );
  });

  it("layout gives no all-clear after a syntax error in an entry point's head", () => {
    const whole = `let %all : StructuredBuffer(Int) = global_param
[entryPoint(6 : Int, "main")]
func %main : Func(Void, Float) { block %entry(param %gain : Float): return_val(void_constant) }`;
    const compare = (text) => slir('layout - --target hlsl --compare spirv', text);
    assert.doesNotMatch(compare(whole).stderr, /may be missing/);
    for (const slip of [whole.replace('%gain :', '%gain'), whole.replace('Int, "main"', 'Int "main"')]) {
      assert.match(compare(slip).stderr, /syntax errors, so a parameter may be missing/);
      assert.equal(compare(slip).status, 2);
    }
  });

  it('layout knows no other target once slangc may have legalized the types', () => {
    const body = (type) => `let %a : _ = key let %b : _ = key struct %S : Type { field(%a, ${type}) field(%b, Int) }
let %p : ParameterBlock(%S) = global_param\n`;
    const early = snapshot('AFTER specializeModule', body('RWStructuredBuffer(Int)'));
    const compare = (flags, text) => slir(`layout - --target spirv --compare metal ${flags}`, text);
    for (const pass of [
      'legalizeResourceTypes',
      'eliminatePhis',
      'lowerGenerics',
      'simplifyIR',
      'fixEntryPointCallsites',
    ]) {
      const text = early + snapshot(`AFTER ${pass}`, body('Void'));
      assert.equal(compare('--snapshot 1', text).status, 1);
      const { status, stdout } = compare('--snapshot 2', text);
      assert.equal(status, 2);
      assert.match(stdout, /rewritten the types for another target/);
    }
    const whole = snapshot('LOWER-TO-IR', '') + early.replace('specializeModule', 'simplifyIR');
    assert.equal(compare('--snapshot 2', whole).status, 1);
  });

  it('layout knows no other target for the uniforms that slangc has gathered', () => {
    const text = (
      linkage,
    ) => `let %k : _ = key ${linkage} [nameHint("GlobalParams")] struct %G : Type { field(%k, Float) }
let %out : RWStructuredBuffer(Int) = global_param let %globalParams : ConstantBuffer(%G) = global_param`;
    const compare = (linkage) => slir('layout - --target hlsl --compare cuda', text(linkage));
    assert.equal(compare('[export("_ST1m12GlobalParams")]').status, 0);
    const { status, stdout } = compare('');
    assert.equal(status, 2);
    assert.match(stdout, /globalParams.*gathered the uniforms for another target/);
    assert.doesNotMatch(stdout, /\bout\b/);
  });

  it('layout keeps, for the target that it compares with, a capability that was given for no one target', () => {
    const text = `let %a : _ = key let %h : _ = key let %b : StructuredBuffer(%S) = global_param
struct %S : Type { field(%a, Float) field(%h, DescriptorHandle(SamplerState)) }`;
    const compare = (flags) => slir(`layout - --buffer-layout scalar --capability spvBindlessTextureNV ${flags}`, text);
    assert.equal(compare('--compare spirv').status, 0);
    assert.equal(compare('--target spirv --compare glsl').status, 1);
  });

  it('cfg and run end a block at its first terminator', () => {
    const text = `func %f : Func(Int) { block %e: unconditionalBranch(%a) let %late : Int = add(1 : Int, 2 : Int)
block %a: return_val(7 : Int) }`;
    const { stdout } = slir('cfg - --function f', text);
    assert.match(stdout, / -> /);
    assert.doesNotMatch(stdout, /unreachable/);
    assert.equal(slir('run - --function f', text).stdout, '7\n');
  });

  it('layout does not deny a buffer that a syntax error may hide', () => {
    const { stderr } = slir('layout - --emit cpp', 'let %all : StructuredBuffer(Int; DefaultLayout) = global_param\n');
    assert.match(stderr, /no buffer here.* a parameter may be missing/);
  });

  it('layout doubts the sizes of interfaces when a name is undefined', () => {
    const text = 'let %I : Type = interface struct %S : Type { } witness_table %t : witness_table_t(%I)(%S);';
    assert.doesNotMatch(slir('layout -', text).stderr, /undefined name/);
    assert.match(slir('layout -', text.replace('(%I)', '(%J)')).stderr, /undefined name.*may differ/);
  });

  it('layout says in each of its forms that a fragment, a cut-off snapshot or broken text may lack a parameter', () => {
    const buffer = 'let %all : StructuredBuffer(Int) = global_param\n';
    const fragment = `${buffer}func %1 : Func(Int) { block %2: let %3 : Int = call %4(%output) return_val(%3) }`;
    const cut = `### AFTER a:\n${buffer}`;
    const broken = `${buffer}lt %more : StructuredBuffer(Int) = global_param\n`;
    for (const form of ['', ' --compare spirv', ' --emit cpp']) {
      assert.match(slir(`layout - --target hlsl${form}`, broken).stderr, /syntax errors, so a parameter may be/, form);
      assert.match(slir(`layout - --target hlsl${form}`, fragment).stderr, /fragment, so a parameter may be/, form);
      assert.match(slir(`layout - --target hlsl${form}`, cut).stderr, /cut off, so a parameter may be/, form);
    }
    assert.match(JSON.parse(slir('layout - --compare spirv --json', fragment).stdout).doubts[0], /fragment/);
    const compared = [buffer, fragment, cut, broken].map((text) =>
      slir('layout - --target hlsl --compare spirv', text),
    );
    assert.deepEqual(
      compared.map(({ status }) => status),
      [0, 2, 2, 2],
    );
    for (const { stdout } of compared.slice(1))
      assert.match(stdout, /No field moves .* in the parameters that are here/);
  });

  it('layout says in each of its forms that sizes are provisional before linking', () => {
    const text = unlinked('let %I : Type = interface\nlet %all : StructuredBuffer(%I) = global_param\n');
    for (const form of ['', ' --compare spirv', ' --emit cpp'])
      assert.match(slir(`layout - --target hlsl${form}`, text).stderr, /not linked yet.*provisional/, form);
    assert.match(slir('layout - --emit cpp', text).stdout, /^\/\/ .*provisional/m);
  });

  it('lower says that an unlinked snapshot is provisional', () => {
    const stderrUnder = (label) => slir('lower -', `### ${label}:\nlet %I : Type = interface\n###\n`).stderr;
    assert.match(stderrUnder('LOWER-TO-IR'), /not linked yet.*provisional/);
    assert.doesNotMatch(stderrUnder('AFTER linkIR'), /provisional/);
  });

  it('run says why a parameter takes no argument', () => {
    const text =
      'func %f : Func(Void, OutParam(Int)) { block %b(param %p : OutParam(Int)): return_val(void_constant) }';
    assert.match(slir('run - --function f --arg 1', text).stderr, /takes 0 arguments, not 1; the run itself supplies/);
  });

  it('run does not blame the shader for the tables that a cut took', () => {
    const text = `### AFTER a:
let %I : Type = interface
let %all : RWStructuredBuffer(%I) = global_param
[entryPoint(6 : Int, "main")] func %main : Func(Void) { block %1:
  let %2 : %I = rwstructuredBufferLoad(%all, 0 : Int)
  let %3 : Type = extractExistentialType(%2)
  let %4 : Int = sizeOf(%3)
  return_val(void_constant) }
`;
    const { stderr } = slir('run - --buffer 0,0,0,0,0,0,0,0', text);
    assert.match(stderr, /may have more implementations.*the interface has no implementation/s);
  });

  it('run says when it has picked a table for an ID that none has', () => {
    const text = `let %I : Type = interface
struct %A : Type; witness_table %ofA : witness_table_t(%I)(%A);
struct %B : Type; witness_table %ofB : witness_table_t(%I)(%B);
func %make : Func(Void, UInt) { block %1(param %id : UInt):
  let %made : %I = createExistentialObject(%id, 0 : Int)
  return_val(void_constant) }`;
    assert.doesNotMatch(slir('run - --function make --arg 1', text).stderr, /No table has/);
    const { status, stderr } = slir('run - --function make --arg 4 --compare', text);
    assert.equal(status, 0);
    assert.match(stderr, /No table has ID 4 of I\./);
  });

  it('run says that the IDs of an unlinked snapshot are provisional', () => {
    const program = `let %I : Type = interface struct %A : Type; witness_table %ofA : witness_table_t(%I)(%A);
      func %f : Func(Int) { block %1: return_val(1 : Int) }`;
    const stderrUnder = (label) => slir('run - --function f', `### ${label}:\n${program}\n###\n`).stderr;
    assert.match(stderrUnder('LOWER-TO-IR'), /IDs are provisional/);
    assert.doesNotMatch(stderrUnder('AFTER linkIR'), /provisional/);
  });

  it('says that a syntax error or a cut may hide the function that is asked for', () => {
    const func = (name) => `func %${name} : Func(Void)\n{\nblock %${name}1:\n\tunreachable\n}\n`;
    const whole = func('first') + func('second');
    const dump = `### AFTER a:\n${whole}###\n### AFTER b:\n${whole.replace('}\n', '')}###\n`;
    for (const command of ['diff - 1 2', 'cfg - --snapshot 2', 'extract - --snapshot 2'])
      assert.match(slir(`${command} --function %second`, dump).stderr, /snapshot 2 .* has a syntax error/);
    assert.doesNotMatch(slir('cfg - --snapshot 1 --function %second', dump).stderr, /syntax error/);
    for (const command of ['cfg', 'extract'])
      assert.match(slir(`${command} - --function %second`, `### AFTER a:\n${func('first')}`).stderr, /is cut off/);
  });

  it('run prints values by type, and compares', () => {
    assert.deepEqual(json('run examples/dead-code.slir --json --buffer output=1.0,0,-1').buffers, {
      output: [0x3f800000, 42, 0xffffffff],
    });
    assert.deepEqual(json('run examples/result.slir --json --function halve --arg 8').returned, { ok: 4 });
    assert.equal(
      slir('run examples/dispatch.slir --function %areaOf --arg Rect{2,-4} --compare').stdout,
      'before lowering: -8\nafter lowering:  -8\nNo pass changes the result.\n',
    );
    const { status, stderr } = slir('run examples/dead-code.slir --buffer 0');
    assert.equal(status, 1);
    assert.match(stderr, /:18:29: the run stopped: index 1 is out of range for 1 element.*in main, at/s);
  });

  it('snapshots and diff explore a dump', () => {
    assert.deepEqual(json('snapshots --json -', STREAM)[3], {
      index: 4,
      label: 'AFTER idle',
      line: 57,
      changed: false,
      messages: [],
      program: 1,
    });
    assert.deepEqual(
      json('snapshots --json --function Light.shade -', STREAM).map(({ index, event }) => `${index} ${event}`),
      ['1 appears', '2 changes', '5 changes'],
    );
    assert.equal(slir('diff - 2 3', STREAM).stdout, '');
    assert.match(slir('diff - idle simplifyIR', STREAM).stdout, /@@ func Light.shade @@.*\n\+ {4}let %7 : UInt = xor/s);
    assert.equal(slir('diff - 4 5 --function helper', STREAM).stdout, '');
  });

  it('fmt and -o replace a file whole, keeping its mode and its encoding', () => {
    const folder = scratchFolder();
    const path = join(folder, 'a.slir');
    writeFileSync(path, Buffer.from('\ufefflet  %a:_=key\r\n', 'utf16le'), { mode: 0o640 });
    const { ino } = statSync(path);
    assert.deepEqual(
      [slir(`fmt --check ${path}`).status, slir(`fmt --write ${path}`).status, slir(`fmt --check ${path}`).status],
      [1, 0, 0],
    );
    assert.equal(readFileSync(path, 'utf16le'), '\ufefflet %a : _ = key\r\n');
    assert.deepEqual([statSync(path).mode & 0o777, statSync(path).ino === ino], [0o640, false]);

    assert.equal(slir(`lower examples/tuples.slir -o ${path}`).status, 0);
    assert.match(readFileSync(path, 'utf8'), /makeStruct/);
    assert.equal(slir(`lower examples/tuples.slir -o ${folder}/no/such.slir`).status, 2);
    assert.deepEqual(readdirSync(folder), ['a.slir']);
  });

  it('takes a closed pipe calmly', () => {
    const input = Array.from({ length: 5000 }, (_, at) => helper(at).replace('%helper', `%h${at}`)).join('');
    const { status, stderr } = spawnSync(
      'bash',
      ['-o', 'pipefail', '-c', '"$0" "$1" lower - | head -c 1', process.execPath, SLIR],
      { input, encoding: 'utf8' },
    );
    assert.deepEqual([status, stderr], [0, 'slir: target hlsl (assumed), Slang 2026.16 (assumed)\n']);
  });

  it('sends no control code from a file to the terminal', () => {
    const text = '[nameHint("a\x1b]0;title\x07\\033[2J")] struct %S : Type { field(%gone, Int) } // \x9b2J';
    for (const { stdout, stderr } of [slir('check -', text), slir('layout -', text)]) {
      assert.match(stdout, /\\u001b/);
      assert.ok(![...(stdout + stderr)].some((character) => '\x1b\x07\x9b'.includes(character)));
    }
  });
});

describe('run comments that make more tables live', () => {
  it('get a warning once they call too many functions for a lowering each', () => {
    const text = (count) =>
      readFileSync('test/filetests/run/more-live-tables.slir', 'utf8') +
      Array.from(
        { length: count },
        (_, at) => `// run: %f${at}() == 1\nfunc %f${at} : Func(Int) { block %b: return_val(1 : Int) }\n`,
      ).join('');
    const said = (count) => Object.values(slir('check -', text(count))).join();
    assert.doesNotMatch(said(14), /share one lowering/);
    assert.match(said(15), /warning limit: .*share one lowering/);
  });
});
