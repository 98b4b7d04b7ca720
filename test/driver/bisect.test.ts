import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { bisect, type BisectOptions } from '../../server/src/driver/bisect/bisect';
import { BISECTION_STEPS } from '../../server/src/driver/bisect/program';
import { bisectionAsMarkdown, bisectionAsText, overallSummary } from '../../server/src/driver/bisect/report';
import type { Bisection } from '../../server/src/driver/bisect/result';
import { bytesInMemory } from '../../server/src/driver/dump/bytes';
import { dumpInFile } from '../../server/src/driver/dump/dump';
import { slir } from '../support/cli';
import { snapshot } from '../support/dumps';
import { PREFIXES } from '../support/logs';
import { computing, shader, stream, unfinished } from '../support/streams';

const DOUBLED = computing('mul(%x, 2 : Int)');
const ADDED = computing('add(%x, %x)');
const TRIPLED = computing('mul(%x, 3 : Int)');
const UNKNOWN = computing('someFutureOpcode(%x)');
const OUT_OF_RANGE = shader('let %v : Vec(Int, 2 : Int) = makeVector(%x, %x)\nlet %y : Int = swizzle(%v, 2 : Int)');

const data = (...words: number[]): BisectOptions => ({ buffers: [{ name: 'data', words }] });

const bisected = async (text: string, options = data(1, 2, 3, 4)): Promise<Bisection> =>
  bisect(await dumpInFile(bytesInMemory(Buffer.from(text))), options);

async function verdictOf(text: string, options?: BisectOptions): Promise<string> {
  const { verdict, snapshot: index } = await bisected(text, options);
  return index === undefined ? verdict : `${verdict} at ${index}`;
}

describe('bisection', () => {
  it('clears passes that keep the result', async () => {
    const { verdict, buffers, snapshots } = await bisected(stream(DOUBLED, ADDED));
    assert.equal(verdict, 'clean');
    assert.deepEqual(buffers, { data: [2, 4, 6, 8] });
    assert.deepEqual(
      snapshots.map(({ index, status }) => `${index} ${status}`),
      ['2 ran', '3 same', '4 same'],
    );
  });

  it('names the first pass that changes it, with the words and the function', async () => {
    const result = await bisected(stream(DOUBLED, ADDED, TRIPLED, computing('neg(%x)')), data(0, 0, 0, 5));
    assert.equal(result.summary, 'pass4 (snapshot 4) changed the result.');
    assert.deepEqual(
      result.words.map(({ output, index, before, after }) => [output, index, before, after]),
      [['data', 3, 10, 15]],
    );
    assert.deepEqual(result.functions, ['map']);
    assert.match(result.diff.join('\n'), /^-.*add\(%x, %x\)\n\+.*mul\(%x, 3 : Int\)$/m);
  });

  it('takes its inputs from a later snapshot if the first linked one is cut off, and clears nothing', async () => {
    const cut = (text) => text.replace(/(AFTER validate\w+:\n).*?###\n/s, '$1');
    assert.equal(await verdictOf(cut(stream(DOUBLED, DOUBLED, TRIPLED))), 'changed at 4');
    assert.equal(await verdictOf(cut(stream(DOUBLED, DOUBLED, ADDED))), 'incomplete');
  });

  it('clears only the passes that a dump still has, when it has lost its start', async () => {
    const tail = (text: string, from: string): string => text.slice(text.indexOf(from, text.indexOf('AFTER validate')));
    const passes = `lowerTagInsts lowerTagTypes lowerExistentials removeWeakUseInsts lowerTuples lowerReinterpret
      performForceInlining lowerBitCast simplifyIR eliminatePhis collectMetadata checkUnsupportedInst`.split(/\s+/);
    const whole = unfinished(DOUBLED) + passes.map((pass) => snapshot(`AFTER ${pass}`, TRIPLED)).join('');
    assert.equal(await verdictOf(whole), 'changed at 3');
    assert.match(
      (await bisected(tail(whole, '### AFTER lowerTagInsts'))).summary,
      /^No pass after lowerTagInsts \(snapshot 1\) changed .* does not show slangc's whole pipeline\.$/,
    );
    assert.match(
      (await bisected(tail(whole, '[nameHint("map")]'))).summary,
      /^No pass after lowerTagInsts \(snapshot 2\)/,
    );
    assert.equal(await verdictOf(tail(stream(DOUBLED, DOUBLED, TRIPLED), '[nameHint("map")]')), 'changed at 3');
  });

  it('suspects a pass whose snapshot is cut off of the fault in the next', async () => {
    const text = stream(DOUBLED, ADDED, OUT_OF_RANGE).replace(/(AFTER pass3:\n).*?###\n/s, '$1');
    const { verdict, suspects } = await bisected(text);
    assert.deepEqual([verdict, suspects], ['invalid', [3, 4]]);
  });

  it('shows the caller into which a pass wrongly inlined a function', async () => {
    const inlined = DOUBLED.replace(/(\[nameHint\("map"\)\]\s*)?func %map.*?\n}\n/s, '').replace(
      /call %map\((%\w+)\)/,
      'neg($1)',
    );
    const { functions, diff } = await bisected(stream(DOUBLED, inlined));
    assert.deepEqual(functions, ['main', 'map']);
    assert.match(diff.join('\n'), /^\+.*neg\(/m);
  });

  it('clears no changed function for having got other inputs, and lists the likeliest first', async () => {
    const { functions } = await bisected(
      stream(DOUBLED, TRIPLED.replace('store(%4, %6)', 'let %7 : Int = neg(%6)\nstore(%4, %7)')),
    );
    assert.deepEqual(functions, ['map', 'main']);
  });

  it('shows a function that returns another implementation, though neither holds anything', async () => {
    const implementation = (name, result) => `struct %${name} : Type;
func %get${name} : Func(Int, %${name}) { block %b(param %this : %${name}): return_val(${result} : Int) }
witness_table %of${name} : witness_table_t(%I)(%${name}) { witness_table_entry(%get, %get${name}) }
`;
    const making = (name) => `let %get : _ = key
let %requirement : _ = interface_req_entry(%get, Func(Int, this_type(%I)))
let %I : Type = interface(%requirement)
${implementation('A', 1)}${implementation('B', 2)}
func %make : Func(%I) { block %b: let %s : %${name} = makeStruct let %i : %I = makeExistential(%s, %of${name}) return_val(%i) }
${shader(`let %made : %I = call %make()
let %table : witness_table_t(%I) = extractExistentialWitnessTable(%made)
let %T : Type = extractExistentialType(%made)
let %value : %T = extractExistentialValue(%made)
let %method : Func(Int, %T) = lookupWitness(%table, %get)
let %y : Int = call %method(%value)`)}`;
    const result = await bisected(stream(making('A'), making('B').replace('func %main', '[readNone] func %main')));
    assert.deepEqual(result.functions, ['make', 'main']);
  });

  it('shows a function that passes on another address', async () => {
    const clearing = (index) =>
      'func %clear : Func(Void, Ptr(Int)) { block %b(param %p : Ptr(Int)): store(%p, 0 : Int) return_val(void_constant) }\n' +
      shader(
        `let %at : Ptr(Int) = rwstructuredBufferGetElementPtr(%data, ${index} : UInt)\ncall %clear(%at)\nlet %y : Int = neg(%x)`,
      );
    const { functions } = await bisected(stream(clearing(4), clearing(5)), data(1, 2, 3, 4, 5, 6));
    assert.deepEqual(functions, ['map']);
  });

  it('shows a function that no longer makes its one write', async () => {
    const marking = (store) =>
      `func %mark : Func(Void) { block %b: let %p : Ptr(Int) = rwstructuredBufferGetElementPtr(%data, 0 : UInt) ${store} return_val(void_constant) }\n` +
      DOUBLED.replace('store(%4, %6)', 'call %mark()');
    assert.deepEqual((await bisected(stream(marking('store(%p, 1 : Int)'), marking('')), data(7, 7, 7, 7))).functions, [
      'mark',
    ]);
  });

  it('shows a function that gives an even number of threads the wrong sign', async () => {
    const scaled = (factor) => computing(`mul(%x, ${factor} : Float)`, 'Float');
    assert.deepEqual((await bisected(stream(scaled(2), scaled(-2)), {})).functions, ['map']);
  });

  it('names the changed functions in which it saw no difference', async () => {
    const withOne = (expression, one) =>
      `func %one : Func(Int) { block %b: let %v : Int = ${one} return_val(%v) }\n` +
      shader(`let %u : Int = call %one()\nlet %y : Int = ${expression}`);
    const result = await bisected(
      stream(withOne('add(%x, %u)', 'neg(-1 : Int)'), withOne('sub(%x, %u)', 'add(0 : Int, 1 : Int)')),
    );
    assert.deepEqual([result.functions, result.others], [['map'], ['one']]);
    assert.match(bisectionAsText(result), /also changed one, where the run saw no difference/);
    assert.match(
      bisectionAsText({ ...result, programs: [{ ...result, others: ['map'] }] }),
      /also changed another map,/,
    );
  });

  it('shows a table that got another ID, and none that only lost its own', async () => {
    const table = (type, id) =>
      `${id ? `[SequentialIDDecoration(${id} : UInt)]` : ''} [export("${type}")] witness_table %of${type} : witness_table_t(%I)(${type});\n`;
    const withTables = (text, a, b) => `let %I : Type = interface\n${table('Int', a)}${table('Float', b)}${text}`;
    const { globals } = await bisected(stream(withTables(DOUBLED, 1, 2), withTables(TRIPLED, 2, undefined)));
    assert.deepEqual(globals, ['witness_table Int : I']);
  });

  it('shows no empty table whose type alone was lowered', async () => {
    const withTable = (text, type) => `[export("t")] witness_table %t : witness_table_t(${type})(Int);\n${text}`;
    const result = await bisected(stream(withTable(DOUBLED, 'Float'), withTable(TRIPLED, '0 : Int')));
    assert.deepEqual([result.functions, result.globals], [['map'], []]);
  });

  it('shows a constant that the pass changed along with its user', async () => {
    const scaled = (factor, rest) =>
      `[export("scale")] let %scale : Int = globalConstant(${factor} : Int)\n${shader(`${rest}\nlet %y : Int = mul(%x, %scale)`)}`;
    const result = await bisected(stream(scaled(3, 'let %unused : Int = neg(%x)'), scaled(4, '')));
    assert.deepEqual([result.functions, result.globals], [['map'], ['globalConstant scale']]);
    assert.match(result.diff.join('\n'), /^\+.*globalConstant\(4/m);
  });

  it("shows nothing of a log's prefixes in a faulty instruction or in the diff", async () => {
    const text = stream(DOUBLED, OUT_OF_RANGE);
    const clean = await bisected(text);
    assert.equal(clean.faults[0].instruction, 'let %y : Int = swizzle(%v, 2 : Int)');
    const wide = (dump: string): string => dump.replace(/^(?=.)/gm, `[${'job-'.repeat(45)}] `);
    for (const [name, log] of Object.entries({ ...PREFIXES, wide }))
      assert.equal(bisectionAsText(await bisected(log(text))), bisectionAsText(clean), name);
  });

  it('does not try longer buffers on a shader that runs out of steps', async () => {
    const endless = shader(
      'unconditionalBranch(%again)\nblock %again:\nunconditionalBranch(%again)\nblock %end(param %y : Int):',
    );
    let runs = 0;
    const steps = { ...BISECTION_STEPS, examine: (request) => (runs++, BISECTION_STEPS.examine(request)) };
    const { summary } = await bisected(stream(endless), { steps });
    assert.match(summary, /over 5,000,000 steps/);
    // The first and the last snapshot as probes, and then the only one that differs.
    assert.equal(runs, 3);
  });

  it('leaves a function out of the diff if it changed but ran the same', async () => {
    const helper = (body: string): string =>
      `[nameHint("idle")]\nfunc %idle : Func(Int)\n{\nblock %9:\nreturn_val(${body})\n}\n`;
    const { functions } = await bisected(stream(DOUBLED + helper('1 : Int'), TRIPLED + helper('2 : Int')));
    assert.deepEqual(functions, ['map']);
  });

  it('names the range of passes when snapshots before the change could not run', async () => {
    const result = await bisected(stream(DOUBLED, UNKNOWN, UNKNOWN, TRIPLED));
    assert.deepEqual([result.verdict, result.snapshot, result.baseline, result.suspects], ['changed', 5, 2, [3, 5]]);
    assert.match(bisectionAsText(result), /One of 2 passes, from pass3 .* to pass5 .*3 to 4 +.*someFutureOpcode/s);
  });

  it('says so when a later pass brings the result back', async () => {
    assert.match(
      (await bisected(stream(DOUBLED, TRIPLED, ADDED))).notes.join(),
      /pass4 .* brings the earlier result back/,
    );
  });

  it('gives no all-clear unless the first and the last snapshot ran, and there is a result', async () => {
    assert.equal(await verdictOf(stream(DOUBLED, UNKNOWN, ADDED)), 'clean');
    assert.equal(await verdictOf(stream(UNKNOWN, DOUBLED, ADDED)), 'incomplete');
    assert.equal(await verdictOf(stream(DOUBLED, ADDED, UNKNOWN)), 'incomplete');
    assert.equal(await verdictOf(stream(DOUBLED, ADDED), data(1, 2, 3)), 'incomplete');
    assert.equal(await verdictOf(DOUBLED), 'incomplete');
    assert.equal(await verdictOf(snapshot('LOWER-TO-IR', DOUBLED)), 'incomplete');
    const idle =
      '[entryPoint(6 : Int, "main", "test")]\nfunc %main : Func(Void)\n{\nblock %1:\nreturn_val(void_constant)\n}\n';
    assert.equal(await verdictOf(stream(idle), {}), 'incomplete');
  });

  it('shows invalid IR with its instruction, line and rule', async () => {
    const text = stream(DOUBLED, ADDED, OUT_OF_RANGE);
    const { verdict, snapshot: index, faults, functions } = await bisected(text);
    assert.deepEqual([verdict, index, functions], ['invalid', 4, ['map']]);
    assert.equal(faults[0]?.instruction, 'let %y : Int = swizzle(%v, 2 : Int)');
    assert.equal(text.split('\n')[(faults[0]?.line ?? 0) - 1], faults[0]?.instruction);
    const log = text.replace(/^(?=.)/gm, '12: ');
    assert.deepEqual((await bisected(log)).faults, faults);
  });

  it('blames no pass for a fault that the first snapshot has, or for text that cannot be read', async () => {
    assert.equal(await verdictOf(stream(OUT_OF_RANGE, `${OUT_OF_RANGE}\n`)), 'incomplete');
    assert.equal(await verdictOf(stream(DOUBLED, computing('add(%x, '), ADDED)), 'clean');
  });

  it('tells a crash from a compile error, and from a dump of only some passes', async () => {
    const error = 'error[E41202]: bit_cast size mismatch\n';
    assert.equal(await verdictOf(unfinished(DOUBLED, ADDED)), 'crashed at 3');
    assert.equal(await verdictOf(unfinished(DOUBLED, ADDED).slice(0, -60)), 'crashed at 3');
    assert.equal(await verdictOf(`${stream(DOUBLED, ADDED)}internal error[E99999]: unexpected\n`), 'crashed at 4');
    assert.equal(await verdictOf(unfinished(DOUBLED, TRIPLED, `${TRIPLED}\n`)), 'changed at 3');
    assert.equal(await verdictOf(unfinished(DOUBLED, ADDED) + error), 'incomplete');
    assert.equal(
      await verdictOf(unfinished(DOUBLED) + error + snapshot('AFTER checkUnsupportedInst', TRIPLED)),
      'incomplete',
    );
    assert.equal(
      await verdictOf(snapshot('BEFORE simplifyIR', DOUBLED) + snapshot('AFTER simplifyIR', ADDED)),
      'clean',
    );
  });

  it('blames a pass of a dump of only some passes only if it has a snapshot on both sides', async () => {
    const summaryOf = async (...labelled) =>
      (await bisected(labelled.map(([when, text]) => snapshot(`${when} simplifyIR`, text)).join(''))).summary;
    assert.match(await summaryOf(['BEFORE', DOUBLED], ['AFTER', TRIPLED]), /^simplifyIR \(snapshot 2\) changed/);
    for (const when of ['BEFORE', 'AFTER'])
      assert.match(
        await summaryOf(['AFTER', DOUBLED], [when, TRIPLED]),
        /^A pass between snapshot 1 and .*only some passes/,
      );
    assert.match(await summaryOf(['AFTER', DOUBLED], ['AFTER', ADDED]), /^2 snapshots agree .*only some passes/);
  });

  it('counts the snapshots that did not run in a clean verdict', async () => {
    const { verdict, summary } = await bisected(stream(DOUBLED, computing('newToUs(%x)'), ADDED));
    assert.equal(verdict, 'clean');
    assert.match(summary, /snapshots agree, and 1 between them did not run\.$/);
  });

  it('reports the options that it ran with', async () => {
    const bisection = await bisected(stream(DOUBLED, ADDED), { choice: { profile: 'sm_6_5', matrixLayout: 'row' } });
    assert.match(bisectionAsMarkdown(bisection, 'a'), /with slir bisect --profile sm\\_6\\_5 --matrix-layout row\.$/);
  });

  it('is uncertain of what the dump cannot settle, but not of a larger change', async () => {
    assert.equal(
      await verdictOf(stream(computing('shl(5 : Int, 33 : Int)'), computing('add(0 : Int, 0 : Int)'))),
      'uncertain at 3',
    );
    const folded = await bisected(stream(computing('shl(5 : Int, 33 : Int)'), computing('add(0 : Int, 0 : Int)')));
    assert.deepEqual(folded.inexact, { data: [0, 1, 2, 3] });
    const third = computing('div(%x, 3 : Float)', 'Float');
    const floats = data(...new Uint32Array(Float32Array.of(1, 2, 3, 4).buffer));
    assert.equal(
      await verdictOf(stream(third, computing('mul(%x, 0.333333 : Float)', 'Float')), floats),
      'uncertain at 3',
    );
    assert.equal(await verdictOf(stream(third, computing('mul(%x, 0.3334 : Float)', 'Float')), floats), 'changed at 3');
  });

  it('does not clear a pass that makes a word undefined, though the run gives it the same bits', async () => {
    const summing = (initialization: string): string =>
      shader(`let %v : Ptr(Int) = var\n${initialization}\nlet %w : Int = load(%v)\nlet %y : Int = add(%w, %x)`);
    const [defined, uninitialized] = [summing('store(%v, 0 : Int)'), summing('')];
    assert.match(
      (await bisected(stream(defined, uninitialized))).summary,
      /^pass3 .*a word that was defined now depends on uninitialized memory/,
    );
    assert.equal(
      await verdictOf(stream(computing('shl(%x, 1 : Int)'), computing('shl(%x, 33 : Int)'))),
      'uncertain at 3',
    );
    assert.equal(await verdictOf(stream(uninitialized, `${uninitialized}\nlet %k : _ = key\n`, defined)), 'clean');
  });

  it('does not clear a function that changes a global variable, since those are not compared', async () => {
    const counting = (body: string): string => `global_var %counter : Ptr(Int);\n${shader(body)}`;
    const adding = (step: number): string => counting(`let %y : Int = neg(%x)\nstore(%counter, ${step} : Int)`);
    const reading = counting('let %y : Int = load(%counter)');
    const call = { function: 'map', args: '4' };
    const { verdict, summary } = await bisected(stream(adding(1), adding(2)), call);
    assert.equal(verdict, 'incomplete');
    assert.match(summary, /writes the global variable %?counter/);
    assert.equal(await verdictOf(stream(reading, reading), call), 'clean');
    assert.equal(await verdictOf(stream(adding(1), adding(2))), 'clean');
  });

  it('says with an all-clear that it does not compare what is printed', async () => {
    const printing = (operand: string): string => shader(`let %y : Int = neg(%x)\nPrintf("%d", ${operand})`);
    assert.match((await bisected(stream(printing('%x'), printing('%y')))).summary, /Printed text is not compared/);
    assert.doesNotMatch((await bisected(stream(DOUBLED, ADDED))).summary, /Printed/);
  });

  it("gives each program's reason for refusing a call", async () => {
    const text = stream(DOUBLED) + stream(DOUBLED.replaceAll('map', 'other'));
    await assert.rejects(
      bisected(text, { function: 'other', args: '1, 2' }),
      /in program 1, there is no function other; in program 2, .*takes 1 argument/,
    );
  });

  it('seeds inputs that repeat, and that can be given back', async () => {
    const text = stream(computing('div(%x, 4 : Int)'), computing('shr(%x, 2 : Int)'));
    const seeded = await bisected(text, {});
    assert.equal(seeded.verdict, 'changed');
    assert.deepEqual((await bisected(text, {})).inputs, seeded.inputs);
    assert.notDeepEqual((await bisected(text, { seed: 2 })).inputs, seeded.inputs);
    assert.deepEqual((await bisected(text, { buffers: seeded.inputs })).words, seeded.words);
  });

  it('seeds small integers and longer buffers if the shader needs them', async () => {
    const indirect = shader(
      'let %i : Int = add(%x, 40 : Int)\nlet %p : Ptr(Int) = rwstructuredBufferGetElementPtr(%data, %i)\nlet %y : Int = load(%p)',
    );
    const { verdict, inputs } = await bisected(stream(indirect), {});
    assert.equal(verdict, 'clean');
    assert.equal(inputs[0]?.words.length, 64);
  });

  it('takes the matrix layout from the pass that settles it, and does not blame that pass', async () => {
    const reading = (layout) => {
      const matrix = `Mat(Int, 2 : Int, 2 : Int, ${layout} : Int)`;
      return `let %m : StructuredBuffer(${matrix}) = global_param\n${shader(`let %all : ${matrix} = structuredBufferLoad(%m, 0 : Int)
let %row : Vec(Int, 2 : Int) = getElement(%all, 0 : Int)\nlet %y : Int = getElement(%row, 1 : Int)`)}`;
    };
    for (const layout of [1, 2]) {
      const text = stream(reading(0), reading(layout)).replace('pass3', 'specializeMatrixLayout');
      assert.equal(await verdictOf(text, {}), 'clean');
      const other = layout === 1 ? 'column' : 'row';
      const overruled = await bisected(text, { choice: { matrixLayout: other } });
      assert.equal(overruled.pass, 'specializeMatrixLayout');
      assert.match(overruled.notes[0], /^The matrix layout is set to \w+, but .* That alone may cause the difference/);
      assert.match(slir(`layout - --matrix-layout ${other}`, text).stderr, /The matrix layout is set to \w+, but/);
    }
  });

  it('seeds small integers if large ones overflow a cast, which would hide any change', async () => {
    const scaled = (factor) =>
      shader(
        `let %f : Float = castIntToFloat(%x)\nlet %g : Float = mul(%f, ${factor} : Float)\nlet %y : Int = castFloatToInt(%g)`,
      );
    const { verdict, inputs } = await bisected(stream(scaled(65536), scaled(131072)), {});
    assert.equal(verdict, 'changed');
    assert.ok(inputs[0].words.every((word) => word < 16));
  });

  it('follows one function for as long as it exists', async () => {
    const call = { function: 'map', args: '7' };
    const inlined = ADDED.replace(/\[nameHint\("map"\)\].*?\n\}\n/s, '').replace('call %map(%5)', 'add(%5, %5)');
    const gone = await bisected(stream(DOUBLED, ADDED, inlined), call);
    assert.deepEqual([gone.verdict, gone.returned], ['clean', '14']);
    assert.match(gone.notes.join(), /From pass4 .* not judged: the function is not there/);
    assert.match(gone.summary, /^No pass before pass4 .* 2 snapshots agree\. The verdict is on map\(7\) alone\.$/);
    assert.equal(await verdictOf(stream(DOUBLED, TRIPLED, inlined), call), 'changed at 3');
    assert.equal(await verdictOf(stream(inlined, DOUBLED, TRIPLED), call), 'changed at 4');
  });

  it('does not follow a name to an overload', async () => {
    const exported = (linkage: string, text: string): string =>
      text.replace('[nameHint("map")]', `[export("${linkage}")]\n$&`);
    const text = stream(exported('_Sa', DOUBLED), exported('_Sa', ADDED), exported('_Sb', TRIPLED));
    assert.equal(await verdictOf(text, { function: '%map', args: '7' }), 'clean');
  });

  for (const [what, decorations, first, second] of [
    ['a hint', '[nameHint("f")]', '%f', '%f1'],
    ['a linkage name', '[export("_Sf")] [nameHint("f")]', '%f', '%f1'],
    ['having no name', '', '%7', '%8'],
  ]) {
    it(`tells apart two functions that share ${what}, though their names change places`, async () => {
      const func = (name, op, by) => `${decorations} func ${name} : Func(Int, Int) {
block %b(param %x : Int): let %y : Int = ${op}(%x, ${by} : Int) return_val(%y) }\n`;
      const caller = (name) =>
        `func %caller : Func(Int) { block %b: let %y : Int = call ${name}(1 : Int) return_val(%y) }\n`;
      const start = func(first, 'add', 2) + func(second, 'mul', 2) + caller(first);
      const swapped = (by) => func(first, 'mul', 2) + func(second, 'add', by) + caller(second);
      const call = { function: first, args: '5' };
      const { verdict, returned, notes } = await bisected(stream(start, swapped(2), func(first, 'mul', 2)), call);
      assert.deepEqual([verdict, returned], ['clean', '7']);
      assert.match(notes.join(), /From pass4 .* the function is not there/);
      assert.equal(await verdictOf(stream(start, swapped(2), swapped(3)), call), 'changed at 4');
    });
  }

  it('follows a function past a snapshot that cannot be read', async () => {
    assert.equal(
      await verdictOf(stream(DOUBLED, 'func (((\n', TRIPLED), { function: 'map', args: '7' }),
      'changed at 4',
    );
  });

  it('stops following a function whose parameters change', async () => {
    const constant = '[nameHint("map")]\nfunc %map : Func(Int)\n{\nblock %1:\nreturn_val(1 : Int)\n}\n';
    const { verdict, notes } = await bisected(stream(DOUBLED, ADDED, constant), { function: 'map', args: '7' });
    assert.equal(verdict, 'clean');
    assert.match(notes.join(), /From pass4 .*map takes 0 arguments/);
  });

  it('does not confine invalid IR or a crash to the function that is run', async () => {
    for (const text of [
      stream(DOUBLED, DOUBLED.replace('store(%4, %6)', 'store(%4, %99)')),
      unfinished(DOUBLED, ADDED),
    ]) {
      const { summary } = await bisected(text, { function: 'map', args: '7' });
      assert.match(summary, /(made invalid IR|was the last pass to finish)\.$/);
    }
  });

  it('starts where the name takes the given arguments', async () => {
    const constant = (value) => `[nameHint("map")] func %map : Func(Int) { block %1: return_val(${value} : Int) }\n`;
    assert.equal(await verdictOf(stream(DOUBLED, constant(1), constant(2)), { function: 'map' }), 'changed at 4');
    const { summary, notes } = await bisected(stream(DOUBLED, constant(1), constant(1), ADDED), { function: 'map' });
    assert.match(summary, /^No pass after pass3 \(snapshot 3\) and before pass5 \(snapshot 5\) changed/);
    assert.match(notes[0], /^Up to pass3 .* not judged: no function of this name takes these arguments yet/);
  });

  it('blames no pass for the form of an interface value', async () => {
    const returning = (type: string, value: string): string =>
      `func %make : Func(${type})\n{\nblock %1:\nlet %2 : ${type} = ${value}\nreturn_val(%2)\n}\n`;
    const packed = returning('AnyValueType(4 : Int)', 'packAnyValue(1 : UInt)');
    const lowered = (tag: number): string => returning('UInt', `intCast(${tag} : Int)`);
    assert.equal(await verdictOf(stream(packed, lowered(1), lowered(2)), { function: 'make' }), 'uncertain at 4');
    assert.equal(await verdictOf(stream(lowered(1), lowered(2)), { function: 'make' }), 'changed at 3');
  });

  it("blames no pass for folding the shader's own index out of range", async () => {
    const indexed = (index: string): string =>
      shader(
        `let %v : Vec(Int, 2 : Int) = makeVector(%x, %x)\nlet %i : Int = ${index}\nlet %y : Int = getElement(%v, %i)`,
      );
    const folded = indexed('add(1 : Int, 1 : Int)').replace('%v, %i', '%v, 2 : Int');
    assert.equal(await verdictOf(stream(indexed('add(1 : Int, 1 : Int)'), folded)), 'incomplete');
    assert.equal(await verdictOf(stream(indexed('add(1 : Int, 0 : Int)'), folded)), 'invalid at 3');
  });

  it('seeds no more than the limit', async () => {
    const huge = '[nameHint("huge")]\nlet %huge : StructuredBuffer(Array(Int, 1000000000 : Int)) = global_param\n';
    const { verdict, inputs } = await bisected(stream(huge + DOUBLED), {});
    assert.deepEqual([verdict, inputs.map(({ name }) => name)], ['clean', ['data']]);
  });

  it('refuses a call that does not suit the dump', async () => {
    const text = stream(DOUBLED);
    await assert.rejects(
      bisected(text, { buffers: [{ name: 'dat', words: [] }] }),
      /no buffer dat; this function can be given data/,
    );
    await assert.rejects(bisected(text, { function: 'mop' }), /no function mop/);
    await assert.rejects(bisected(text, { function: 'map' }), /takes 1 argument/);
    await assert.rejects(bisected(text, { program: 2 }), /no program 2/);
  });

  it('calls no pass the last to finish in a dump of only some', async () => {
    const { summary } = await bisected(`${snapshot('AFTER simplifyIR', DOUBLED)}internal error[E99999]: lost\n`);
    assert.match(summary, /^slangc failed in or after simplifyIR .* The dump has only some passes/);
  });

  it("lays one compilation's failure on no other in the same log", async () => {
    const verdictsOf = async (text) =>
      (await bisected(text)).programs.map(({ verdict, snapshot }) => `${verdict} ${snapshot ?? ''}`.trim());
    const failed = (message) => `${snapshot('LOWER-TO-IR', TRIPLED)}${message}\n`;
    const good = stream(DOUBLED, ADDED);
    assert.deepEqual(await verdictsOf(good + failed('internal error[E99999]: lost')), ['clean', 'crashed 5']);
    assert.deepEqual(await verdictsOf(good + failed('error[E30007]: wrong')), ['clean', 'incomplete']);
    assert.deepEqual(await verdictsOf(good + failed('')), ['clean']);
    assert.deepEqual(await verdictsOf(failed('error[E30007]: wrong') + good), ['clean', 'incomplete']);
    assert.deepEqual(await verdictsOf(failed('internal error[E99999]: lost') + good), ['clean', 'crashed 1']);
    assert.deepEqual(await verdictsOf(`${good}error[E52001]: wrong\n${good}`), ['clean', 'clean', 'incomplete']);
    const short = good.slice(0, good.lastIndexOf('### '));
    assert.deepEqual(await verdictsOf(`${short}internal error[E99999]: lost\n${good}`), ['crashed 3', 'clean']);
    assert.deepEqual(await verdictsOf(`${short}internal compiler error: lost\n`), ['crashed 3']);
    assert.match(
      (await bisected(`${good}error[E52001]: wrong\n`)).summary,
      /^slangc ran every pass, but an error follows/,
    );
    assert.match(overallSummary(await bisected(good + failed('error[E30007]: wrong'))), /^Program 2 \(not linked\): /);
  });

  it('names no pass of a program that has only some, whichever they are and whatever else the log holds', async () => {
    const picked = (first) => snapshot(`AFTER ${first}`, DOUBLED) + snapshot('AFTER simplifyIR', TRIPLED);
    const whole = stream(DOUBLED, ADDED);
    for (const text of [picked('fixEntryPointCallsites'), picked('lowerTuples') + whole, whole + picked('lowerTuples')])
      assert.match((await bisected(text)).summary, /^A pass between snapshot \d and simplifyIR/);
  });

  it('compares nothing across programs', async () => {
    const second = (...texts: [string, string]): string => stream(...texts).replace(/^.*?###\n/s, '');
    assert.equal(await verdictOf(stream(DOUBLED, ADDED) + second(TRIPLED, TRIPLED)), 'clean');
    const { programs, program, snapshot: index } = await bisected(stream(DOUBLED, ADDED) + second(TRIPLED, ADDED));
    assert.deepEqual([programs.map(({ verdict }) => verdict), program, index], [['clean', 'changed'], 2, 6]);
  });

  it('runs a snapshot only if its text changed', async () => {
    const examined: number[] = [];
    const examine: typeof BISECTION_STEPS.examine = (request) => {
      examined.push(request.excerpt.index);
      return BISECTION_STEPS.examine(request);
    };
    await bisected(stream(DOUBLED, DOUBLED, ADDED, ADDED), {
      ...data(1, 2, 3, 4),
      steps: { ...BISECTION_STEPS, examine },
    });
    assert.deepEqual(examined, [2, 4]);
  });

  it("keeps a file's text from becoming Markdown", async () => {
    const text = stream(DOUBLED, TRIPLED).replace('pass3', '[x](y) <b>').replaceAll('"map"', '"```"');
    const markdown = bisectionAsMarkdown(await bisected(text), 'a.slir');
    assert.ok(markdown.startsWith('### changed: \\[x\\](y) \\<b\\>'), markdown);
    assert.match(markdown, /^````diff\n.*\n````$/ms);
    assert.match(markdown, /--buffer data=1,2,3,4/);
  });
});

describe('slir bisect', () => {
  it('prints what the docs quote for the example, and exits with 1', () => {
    const { stdout, status } = slir('bisect examples/broken-pass.slir --buffer samples=8,9,-8,-9');
    assert.equal(status, 1);
    assert.match(stdout, /^changed: simplifyIR \(snapshot 3\)/);
    assert.ok(readFileSync('docs/bisect.md', 'utf8').includes(stdout), stdout);
  });

  it('exits with 0 only for a clean dump, and with 2 for a wrong call', () => {
    const { stdout, status } = slir('bisect examples/broken-pass.slir --json --buffer samples=4,8,12,17');
    const { verdict, buffers, inexact } = JSON.parse(stdout) as Bisection;
    assert.deepEqual([status, verdict, buffers, inexact], [0, 'clean', { samples: [1, 2, 3, 4] }, { samples: [] }]);
    assert.equal(slir('bisect - --buffer data=1,2,3,4', stream(UNKNOWN)).status, 1);
    assert.equal(slir('bisect examples/broken-pass.slir --seed x').status, 2);
  });
});
