import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { scratchFolder, slir } from '../support/cli';
import { clampProgram, clampStream, SHADER } from '../support/debug-dumps';
import { CONFORMANCES } from '../support/conformance-dump';
import { helper, shade, snapshot } from '../support/dumps';
import { eventually } from '../support/eventually';
import { earlyExits } from '../support/graphs';
import { example } from '../support/ir';
import { startServer } from '../support/server';

describe('reading a dump through the server', () => {
  let editor, folder;
  const texts = new Map();

  beforeEach(async () => {
    ({ editor } = await startServer());
    folder = scratchFolder();
  });
  afterEach(() => editor.stop());

  function write(name, text) {
    writeFileSync(join(folder, name), text);
    return pathToFileURL(join(folder, name)).href;
  }
  const contentOf = async (uri) => (await editor.ask('workspace/textDocumentContent', { uri })).text;
  async function open(uri, text = undefined) {
    texts.set(uri, text ?? (await contentOf(uri)));
    await editor.open(uri, texts.get(uri));
    return uri;
  }
  const openDump = (text) => open(write('a.slir', text), text);
  function at(uri, word) {
    const lines = texts.get(uri).split('\n');
    const line = lines.findIndex((text) => text.includes(word));
    return { uri, position: { line, character: lines[line].indexOf(word) } };
  }
  const lineOf = (uri, { start }) => texts.get(uri).split('\n')[start.line].trim();

  it("names the shader's line in a hover and in a diagnostic", async () => {
    const uri = await openDump(clampProgram().replace('(%5, 255 : UInt)', '(%5)'));
    const [{ message }] = await editor.diagnosed(uri, 'branch-arguments');
    assert.match(message, /\(clamp\.slang:6\)$/);
    const { line, character } = at(uri, 'cmpGT').position;
    assert.match((await editor.at('hover', uri, line, character)).contents.value, /clamp\.slang:5: `?if \(x > 255\)/);
  });

  it('goes to the shader while it is unchanged, and else to the embedded text', async () => {
    const uri = await openDump(clampStream(255));
    const file = write('clamp.slang', SHADER.replaceAll('\n', '\r\n'));
    const unchanged = await editor.ask('slir/shaderSource', at(uri, 'cmpGT'));
    assert.deepEqual([unchanged.file, unchanged.range.start], [file, { line: 4, character: 4 }]);
    write('clamp.slang', `// Edited.\n${SHADER}`);
    const changed = await editor.ask('slir/shaderSource', at(uri, 'cmpGT'));
    assert.equal(changed.file, undefined);
    assert.equal(await contentOf(changed.embedded), SHADER);
  });

  it('finds the shader beside the file of a version from the Timeline', async () => {
    const version = `${(await openDump(clampStream(255))).replace('file:', 'vscode-local-history:')}?entry`;
    const file = write('clamp.slang', SHADER);
    await editor.open(version, clampStream(255));
    texts.set(version, clampStream(255));
    assert.equal((await editor.ask('slir/shaderSource', at(version, 'cmpGT'))).file, file);
  });

  it('says so if the dump embeds no text to compare the shader with', async () => {
    const uri = await openDump(clampProgram(255, ''));
    await assert.rejects(editor.ask('slir/shaderSource', at(uri, 'cmpGT')), /clamp\.slang was not found/);
    write('clamp.slang', SHADER);
    assert.match((await editor.ask('slir/shaderSource', at(uri, 'cmpGT'))).caveat, /may have changed/);
    const { caveat } = await editor.ask('slir/shaderSource', at(uri, 'unconditionalBranch(%5, %x'));
    assert.match(caveat, /gives this instruction no line.*may have changed/);
  });

  it("looks for the shader in the dump's own workspace folder first", async () => {
    for (const each of ['other', 'own/build']) mkdirSync(join(folder, each), { recursive: true });
    const [, own] = ['other', 'own'].map((each) => write(`${each}/clamp.slang`, SHADER));
    const uri = await open(write('own/build/a.slir', clampProgram(255, '')), clampProgram(255, ''));
    const folders = ['other', 'own'].map((each) => pathToFileURL(join(folder, each)).href);
    assert.equal((await editor.ask('slir/shaderSource', { ...at(uri, 'cmpGT'), folders })).file, own);
  });

  it('says in the diff of a snapshot that is cut off, and in its graph, that it is', async () => {
    const uri = await openDump(`${snapshot('AFTER a', helper(1) + shade(2, 'add'))}### AFTER b:\n${helper(1)}`);
    const diff = await editor.ask('slir/diff', { uri, before: 1, after: 2 });
    assert.doesNotMatch(await contentOf(diff.before), /cut off/);
    assert.match(await contentOf(diff.after), /This snapshot is cut off/);
    assert.match((await editor.ask('slir/graph', at(await open(diff.before), 'add('))).caveat, /cut off/);
  });

  it('works in the diff and the preview of a snapshot that is cut off, and marks what it says there', async () => {
    const iface = 'let %I : Type = interface\n';
    const uri = await openDump(
      `${snapshot('AFTER a', iface + helper(1) + shade(2, 'add'))}### AFTER b:\n${iface}${helper(1)}`,
    );
    const side = await open((await editor.ask('slir/diff', { uri, before: 1, after: 2 })).after);
    assert.match((await editor.ask('slir/memoryLayout', at(side, 'return_val'))).subject, /cut off/);
    const { line, character } = at(side, '%I').position;
    await eventually(async () =>
      assert.match((await editor.at('hover', side, line, character)).contents.value, /only part of/),
    );
    assert.match(await contentOf(await editor.ask('slir/preview', { uri, snapshot: 2 })), /only part of/);
    assert.doesNotMatch(await contentOf(await editor.ask('slir/preview', { uri, snapshot: 1 })), /only part of/);
  });

  it('finds a cut as grave in a late snapshot as in one that it checks', async () => {
    const whole = snapshot('AFTER a', helper(1));
    for (const [rest, severity, status] of [
      [helper(1), 2, 0],
      [helper(1).slice(0, -12), 1, 1],
    ]) {
      const text = `${whole}### AFTER b:\n${rest}`;
      const [cut] = await editor.diagnosed(await open(write(`${status}.slir`, text), text), 'cut-off');
      assert.equal(cut.severity, severity);
      assert.deepEqual([slir('check -', text).status, slir('check - --all-snapshots', text).status], [status, status]);
    }
  });

  it('says what a diff of one function leaves out', async () => {
    const uri = await openDump(clampStream(256));
    const side = await open((await editor.ask('slir/follow', at(uri, 'func %main'))).steps[0].after);
    const shader = { path: '/clamp.slang', text: SHADER, line: 4 };
    await assert.rejects(
      editor.ask('slir/instructionsOfLine', { ...at(side, 'func'), shader }),
      /this diff does not show/,
    );
    await editor.at('prepareCallHierarchy', side, at(side, '%main').position.line, 7);
    assert.match(JSON.stringify(editor.heard), /call hierarchy lacks the other functions/);
    await editor.at('references', uri, at(uri, 'func %main').position.line, 7, { context: {} });
    assert.doesNotMatch(JSON.stringify(editor.heard), /the list lacks/);
    await editor.at('references', side, at(side, '%main').position.line, 7, { context: {} });
    assert.match(JSON.stringify(editor.heard), /the list lacks/);
  });

  it("titles the diff of a table with the number that it shows, and does not deny the table's ID", async () => {
    const table = (name, type) =>
      `let %I : Type = interface\n[export("t")] witness_table ${name} : witness_table_t(%I)(${type});\n`;
    const uri = await openDump(snapshot('AFTER a', table('%1', 'Int')) + snapshot('AFTER b', table('%2', 'Float')));
    const step = (await editor.ask('slir/follow', at(uri, '%2'))).steps.at(-1);
    assert.equal(step.subject, '%1: b');
    const side = await open(step.after);
    const { line, character } = at(side, '%1').position;
    assert.match(
      (await editor.at('hover', side, line, character)).contents.value,
      /ID unknown: that interface is not defined here/,
    );
  });

  it('marks what it says of a fragment', async () => {
    const fragment =
      'let %I : Type = interface\nfunc %1 : Func(%I) { block %2: let %3 : %I = call %4(%output) return_val(%3) }';
    const uri = await openDump(fragment);
    assert.match((await editor.ask('slir/memoryLayout', { uri })).subject, /fragment, so a parameter may be missing/);
    await eventually(async () => assert.match((await editor.at('hover', uri, 0, 5)).contents.value, /only part of/));
  });

  it('knows a shader whose comment is not UTF-8', async () => {
    const uri = await openDump(clampProgram().replace(/DebugSource\(".*?", "/, '$&/* \\251 */'));
    const shader = { path: '/clamp.slang', text: `/* © */${SHADER}`, line: 6 };
    assert.equal((await editor.ask('slir/instructionsOfLine', { ...at(uri, 'cmpGT'), shader })).length, 1);
  });

  it('does not take a file for a shader on its name alone', async () => {
    const shader = { path: '/c/clamp.slang', text: '// Another.', line: 6 };
    const ask = async (text) => editor.ask('slir/instructionsOfLine', { ...at(await openDump(text), 'cmpGT'), shader });
    await assert.rejects(ask(clampProgram()), /Either this is another file, or it has changed/);
    const included = 'let %included : Void = DebugSource("b/clamp.slang", "", true)\n';
    await assert.rejects(ask(included + clampProgram(255, '')), /whether this file is b\/clamp.slang or .*clamp.slang/);
  });

  it('expands a call hierarchy for the same function, though its file has changed or been closed', async () => {
    const calling = (name, callee) =>
      `func %${name} : Func(Void) { block %entry: call %${callee}() return_val(void_constant) }\n`;
    const program = calling('a', 'b') + calling('b', 'c') + calling('c', 'd');
    const uri = await openDump(snapshot('AFTER one', program));
    const [item] = await editor.at('prepareCallHierarchy', uri, 3, 7);
    const callersOf = async (item) =>
      (await editor.ask('callHierarchy/incomingCalls', { item }))?.map(({ from }) => from);
    const [caller] = await callersOf(item);
    const names = async () => (await callersOf(caller))?.map(({ name }) => name);
    await editor.change(uri, { text: snapshot('AFTER zero', calling('z', 'b') + program) + texts.get(uri) });
    assert.deepEqual(await names(), ['a']);
    await editor.change(uri, { text: texts.get(uri).replaceAll('%b :', '%e :') });
    assert.equal(await names(), undefined);
    assert.ok(editor.heard.some(({ message }) => /out of date: b has changed/.test(message)));
    await editor.close(uri);
    assert.deepEqual(await names(), ['a']);
  });

  for (const isEmbedded of [true, false]) {
    it(`${isEmbedded ? 'does not warn' : 'warns'} of a line's instructions if the shader is ${isEmbedded ? '' : 'not '}embedded`, async () => {
      const uri = await openDump(isEmbedded ? clampProgram() : clampProgram(255, ''));
      const shader = { path: '/clamp.slang', text: SHADER, line: 6 };
      assert.equal((await editor.ask('slir/instructionsOfLine', { ...at(uri, 'cmpGT'), shader })).length, 1);
      const warned = editor.heard.some(({ message }) => /may have changed/.test(message));
      assert.equal(warned, !isEmbedded);
    });
  }

  it('goes from either side of a diff to the shader and back, and to its graph', async () => {
    const uri = write('a.slir', clampStream(256));
    const diff = await editor.ask('slir/diff', { uri, before: 2, after: 3 });
    for (const side of [diff.before, diff.after]) {
      await open(side);
      assert.doesNotMatch(texts.get(side), /Debug/);
      const place = at(side, 'unconditionalBranch(%5, 25');
      assert.equal((await editor.ask('slir/shaderSource', place)).range.start.line, 5);
      const shader = { path: '/clamp.slang', text: SHADER, line: 6 };
      const ranges = await editor.ask('slir/instructionsOfLine', { ...place, shader });
      assert.deepEqual(
        ranges.map((range) => lineOf(side, range)),
        ['return_val(%6)'],
      );
      const { blocks } = await editor.ask('slir/graph', place);
      assert.deepEqual(
        blocks.filter(({ change }) => change).map(({ name }) => name),
        ['%3'],
      );
    }
    const { after } = await editor.ask('slir/toggleDebugInstructions', at(diff.after, 'cmpGT'));
    assert.match(await contentOf(after), /DebugLine/);
  });

  it('names the side of a lowering step that a result is from', async () => {
    const uri = await openDump(example('dispatch'));
    const [step] = await editor.ask('slir/loweringSteps', at(uri, 'func %areaOf'));
    for (const side of ['before', 'after']) {
      const { origin } = await editor.ask('slir/graph', at(await open(step[side]), 'func %areaOf'));
      assert.equal(origin, `${uri.replace(/.*\//, '')}, ${side} the lowering step ${step.label}`);
    }
  });

  it('hides debug instructions and shows them again, keeping the place', async () => {
    const uri = await openDump(clampStream(256));
    const hidden = await editor.ask('slir/toggleDebugInstructions', at(uri, '256 : UInt'));
    await open(hidden.uri);
    assert.doesNotMatch(texts.get(hidden.uri), /Debug/);
    assert.equal(lineOf(hidden.uri, hidden.range), 'unconditionalBranch(%5, 256 : UInt)');
    const shown = await editor.ask('slir/toggleDebugInstructions', at(hidden.uri, '256 : UInt'));
    assert.deepEqual([shown.uri, shown.range.start.line], [uri, at(uri, '256 : UInt').position.line]);
  });

  it('compares two dumps, and shows each on its own side', async () => {
    const uri = write('a.slir', clampStream(255));
    const otherUri = write(
      'b.slir',
      snapshot('LOWER-TO-IR', clampProgram()) + snapshot('AFTER simplifyIR', clampProgram(7)),
    );
    const { first, summary } = await editor.ask('slir/compareDumps', { uri, otherUri });
    assert.deepEqual([first.a, first.b, first.title], [3, 2, 'simplifyIR (a.slir ↔ b.slir)']);
    assert.match(summary, /first differ in AFTER simplifyIR/);
    assert.match(await contentOf(first.before), /\(%5, 255 : UInt\)/);
    await open(first.after);
    const { blocks } = await editor.ask('slir/graph', at(first.after, '(%5, 7 : UInt)'));
    assert.equal(blocks.filter(({ change }) => change).length, 1);
    assert.equal((await editor.ask('slir/compareDumps', { uri, otherUri: uri })).first, null);
  });

  it("labels the graph of two releases' diff by the release of each side", async () => {
    const dump = (slang, capability) => `// slir: target=hlsl slang=${slang}
      func %f : Func(Void) { block %entry: targetSwitch(%end, ${capability} : Int, %case)
      block %case: unconditionalBranch(%end) block %end: return_val(void_constant) }`;
    const dumps = { uri: write('a.slir', dump('2025.23', 49)), otherUri: write('b.slir', dump('2026.16', 52)) };
    const { first } = await editor.ask('slir/compareDumps', dumps);
    for (const side of [first.before, first.after]) {
      const { edges } = await editor.ask('slir/graph', at(await open(side), 'targetSwitch'));
      assert.equal(edges[0].label, '_sm_6_5');
    }
  });

  it('doubts that a function vanishes where a syntax error may hide it', async () => {
    const func = (name) => `[nameHint("${name}")]\nfunc %${name} : Func(Void)\n{\nblock %${name}1:\n\tunreachable\n}\n`;
    const whole = func('first') + func('second');
    const text = snapshot('AFTER a', whole) + snapshot('AFTER b', whole.replace('}\n', ''));
    const { steps } = await editor.ask('slir/follow', at(await openDump(text), '%second '));
    assert.deepEqual(
      steps.map(({ note }) => note),
      ['appears', 'vanishes, from IR with errors'],
    );
    assert.match(await contentOf(steps[1].after), /has a syntax error, so what it lacks need not be gone/);
  });

  it('says which of two dumps is empty', async () => {
    const dumps = { uri: write('a.slir', clampStream(255)), otherUri: write('empty.slir', '') };
    await assert.rejects(editor.ask('slir/compareDumps', dumps), /empty\.slir: This file is empty/);
  });

  it('follows just the function at the cursor, from a dump or from a diff, and lists its steps again', async () => {
    const pack = (name, type) => `[nameHint("pack")]\nfunc %${name} : Func(${type})\n{\nblock %b:\n  unreachable\n}\n`;
    const uri = await openDump(
      snapshot('AFTER a', pack('pack', 'Int') + pack('pack1', 'Float')) +
        snapshot('AFTER b', pack('pack', 'Float')) +
        snapshot('AFTER c', 'let %k : _ = key\n'),
    );
    const eventsOf = (steps) => steps.map(({ index, event }) => `${index} ${event}`);
    const { steps } = await editor.ask('slir/follow', at(uri, '%pack '));
    assert.deepEqual(eventsOf(steps), ['1 appears', '2 vanishes']);
    assert.match(await contentOf(steps[1].before), /^[^F]*Func\(Int\)[^F]*$/);
    assert.deepEqual(await editor.ask('slir/stepsOf', { uri: steps[0].after }), steps);

    const after = await open((await editor.ask('slir/diff', { uri, before: 1, after: 2 })).after);
    assert.deepEqual(eventsOf((await editor.ask('slir/follow', at(after, '%pack1'))).steps), [
      '1 appears',
      '3 vanishes',
    ]);
  });

  it('blames no step for what passes that the dump leaves out may have done', async () => {
    const labels = ['AFTER simplifyIR', 'BEFORE eliminatePhis', 'AFTER eliminatePhis'];
    const text = labels.map((label, at) => snapshot(label, clampProgram(at))).join('');
    const { steps } = await editor.ask('slir/follow', at(await openDump(text), 'cmpGT'));
    assert.deepEqual(
      steps.map(({ note }) => note),
      ['appears', 'with earlier passes', undefined],
    );
    assert.match(slir('snapshots - --function clampToByte', text).stderr, /lacks some snapshots/);
  });

  it('says where a graph is from, and keeps to a named function outside any', async () => {
    const func = (name, hint = name) =>
      `[nameHint("${hint}")]\nfunc %${name} : Func(Void)\n{\nblock %b:\n  unreachable\n}\n`;
    const uri = await openDump(
      snapshot('AFTER a', func('f')) +
        snapshot('AFTER b', `let %k : _ = key\n${func('f')}${func('g')}${func('g1', 'g')}`),
    );
    const file = uri.replace(/.*\//, '');
    assert.equal((await editor.ask('slir/graph', at(uri, 'unreachable'))).origin, `a (${file})`);
    const kept = await editor.ask('slir/graph', { ...at(uri, 'key'), otherwise: { name: 'f' } });
    assert.deepEqual([kept.name, kept.origin], ['f', `b (${file})`]);
    for (const otherwise of [{ name: 'g' }, { name: 'h' }])
      assert.equal(await editor.ask('slir/graph', { ...at(uri, 'key'), otherwise }), null);

    const after = await open((await editor.ask('slir/diff', { uri, before: 1, after: 2 })).after);
    const inDiff = await editor.ask('slir/graph', { ...at(after, 'key'), otherwise: { name: 'f' } });
    assert.deepEqual([inDiff.origin, inDiff.blocks[0].change], [`Diff of b (${file})`, undefined]);
  });

  for (const isLinked of [true, false]) {
    const overload = (name, type) =>
      `${isLinked ? `[export("_S${type}")]\n` : ''}[nameHint("max")]\nfunc %${name} : Func(${type})\n{\nblock %b:\n  unreachable\n}\n`;
    const known = isLinked ? 'linkage name' : 'signature';

    it(`keeps a graph to one overload, by its ${known}`, async () => {
      const uri = await openDump(
        snapshot('AFTER a', overload('max', 'Int') + overload('max1', 'Float')) +
          snapshot('AFTER b', `let %k : _ = key\n${overload('max', 'Float')}${overload('max1', 'Int')}`),
      );
      const { identity } = await editor.ask('slir/graph', at(uri, 'Func(Int)'));
      const kept = await editor.ask('slir/graph', { ...at(uri, 'key'), otherwise: identity });
      assert.match(kept.origin, /^b /);
      assert.deepEqual(kept.identity, identity);
    });

    it(`keeps the steps to a function that gets an overload, by its ${known}`, async () => {
      const dumpOf = (text) => snapshot('AFTER a', text) + snapshot('AFTER b', overload('max', 'Float'));
      const uri = await openDump(
        snapshot('AFTER a', overload('max', 'Int')) + snapshot('AFTER b', 'let %k : _ = key\n'),
      );
      const [{ after }] = (await editor.ask('slir/follow', at(uri, 'Func(Int)'))).steps;
      await editor.change(uri, { text: dumpOf(overload('max', 'Float') + overload('max1', 'Int')) });
      assert.match(await contentOf(after), /^[^F]*Func\(Int\)[^F]*$/);
      assert.equal((await editor.ask('slir/stepsOf', { uri: after })).at(-1).event, 'vanishes');
    });

    it(`keeps the steps to one overload when the dump is written again, by its ${known}`, async () => {
      const dumpOf = (text) => snapshot('AFTER a', text) + snapshot('AFTER b', 'let %k : _ = key\n');
      const uri = await openDump(dumpOf(overload('max', 'Int') + overload('max1', 'Float')));
      const [{ after }] = (await editor.ask('slir/follow', at(uri, 'Func(Int)'))).steps;
      await editor.change(uri, { text: dumpOf(overload('max', 'Float') + overload('max1', 'Int')) });
      assert.match(await contentOf(after), /^[^F]*Func\(Int\)[^F]*$/);
      const steps = await editor.ask('slir/stepsOf', { uri: after });
      assert.deepEqual(
        steps.map(({ subject }) => subject),
        ['max : Func(Int): a', 'max : Func(Int): b'],
      );
      await editor.change(uri, { text: dumpOf(overload('max', 'Float')) });
      assert.match(await contentOf(after), /neither snapshot has max : Func\(Int\)/);
      await assert.rejects(editor.ask('slir/stepsOf', { uri: after }), /no longer has that overload of max/);
    });
  }

  it('keeps a step to one of two specializations that have one signature', async () => {
    const scale = (name, by) =>
      `[export("_S${by}")]\n[nameHint("scale")]\nfunc %${name} : Func(Int) { block %b: return_val(${by} : Int) }\n`;
    const dumpOf = (text) => snapshot('AFTER a', text) + snapshot('AFTER b', 'let %k : _ = key\n');
    const uri = await openDump(dumpOf(scale('scale', 2) + scale('scale1', 8)));
    const [{ after }] = (await editor.ask('slir/follow', at(uri, 'return_val(2'))).steps;
    await editor.change(uri, { text: dumpOf(scale('scale', 8) + scale('scale1', 2)) });
    const [step] = await editor.ask('slir/stepsOf', { uri: after });
    for (const each of [after, step.after]) assert.match(await contentOf(each), /^[^8]*return_val\(2[^8]*$/);
    await editor.change(uri, { text: dumpOf(scale('scale', 8)) });
    assert.match(await contentOf(after), /neither snapshot has scale/);
    await assert.rejects(editor.ask('slir/stepsOf', { uri: after }), /no longer has that overload of scale/);
  });

  it('keeps a step to a table whose number goes to another', async () => {
    const table = (number, type) =>
      `[export("_SW${type}")]\nwitness_table %${number} : witness_table_t(Void)(${type});\n`;
    const dumpOf = (text) => snapshot('AFTER a', text) + snapshot('AFTER b', 'let %k : _ = key\n');
    const uri = await openDump(dumpOf(table(1, 'Int') + table(2, 'Float')));
    const [{ after }] = (await editor.ask('slir/follow', at(uri, '%1'))).steps;
    await editor.change(uri, { text: dumpOf(table(1, 'Float') + table(2, 'Int')) });
    const [step] = await editor.ask('slir/stepsOf', { uri: after });
    for (const each of [after, step.after]) assert.match(await contentOf(each), /^[^F]*_SWInt[^F]*$/);
  });

  it('does not take a nameless function for what has its number in another snapshot', async () => {
    const dumpOf = (type, func) =>
      snapshot('AFTER a', `struct %${type} : Type { }\n`) +
      snapshot('AFTER b', `func %${func} : Func(Int) { block %90: return_val(1 : Int) }\n`);
    const uri = await openDump(dumpOf(5, 7));
    const [{ after }] = (await editor.ask('slir/follow', at(uri, '%7'))).steps;
    await editor.change(uri, { text: dumpOf(7, 9) });
    await assert.rejects(editor.ask('slir/stepsOf', { uri: after }), /no longer has %7/);
  });

  it('shows that two uniforms changed places, and gives no offsets on the later side, which it reorders', async () => {
    const uniform = (name) => `let %${name} : Int = global_param\n`;
    const program = (a, b) =>
      `${uniform(a)}${uniform(b)}func %f : Func(Int) { block %b: let %d : Int = sub(%${a}, %${b}) return_val(%d) }\n`;
    const uri = await openDump(snapshot('AFTER a', program('u', 'v')) + snapshot('AFTER b', program('v', 'u')));
    const after = await open((await editor.ask('slir/diff', { uri, before: 1, after: 2 })).after);
    assert.match(texts.get(after), /sub\(%v, %u\)/);
    const { uri: shown, position } = at(after, '%u :');
    const { contents } = await editor.at('hover', shown, position.line, position.character + 1);
    assert.match(contents.value, /unknown.*a diff reorders the uniforms/);
    assert.doesNotMatch(contents.value, /offset \**\d/i);
    await assert.rejects(editor.ask('slir/cppStructs', { uri: shown, position }), /a diff reorders the uniforms/);
  });

  it('does not call a size declared once slangc has written inferred ones', async () => {
    const iface = '[AnyValueSize(8 : Int)] let %IBox : Type = interface\n';
    const uri = await openDump(snapshot('AFTER a', iface) + snapshot('AFTER inferAnyValueSizeWhereNecessary', iface));
    const hoverOn = async (line) => (await editor.at('hover', uri, line, iface.indexOf('IBox'))).contents.value;
    assert.match(await hoverOn(1), /\(declared\)/);
    assert.match(await hoverOn(4), /\(recorded\)/);
  });

  it('predicts no ID for a lookup on the later side of a diff', async () => {
    const text = example('dispatch');
    const uri = await openDump(snapshot('AFTER a', text) + snapshot('AFTER b', text + helper(900)));
    const after = await open((await editor.ask('slir/diff', { uri, before: 1, after: 2 })).after);
    const { position } = at(after, 'lookupWitness(');
    await eventually(async () => {
      const { contents } = await editor.at('hover', after, position.line, position.character + 1);
      assert.match(contents.value, /Reaches[^]*\| +\? \| `Square`/);
    });
  });

  it('follows a numbered function from the side of the diff on which it is new', async () => {
    const added = 'func %9 : Func(Int) { block %10: return_val(1 : Int) }\n';
    const uri = await openDump(snapshot('AFTER a', helper(9)) + snapshot('AFTER b', helper(1) + added));
    const after = await open((await editor.ask('slir/diff', { uri, before: 1, after: 2 })).after);
    const { name, steps } = await editor.ask('slir/follow', at(after, '%9_new :'));
    assert.deepEqual([name, steps.length], ['%9', 1]);
  });

  it("follows a numbered function from the later side of two dumps' diff, under its own number", async () => {
    const func = (number, value) => `func %${number} : Func(Int) { block %90: return_val(${value} : Int) }\n`;
    const early = snapshot('AFTER a', 'struct %7 : Type { }\n');
    const uri = write('a.slir', early + snapshot('AFTER b', func(7, 1)));
    const otherUri = write('b.slir', early + snapshot('AFTER b', func(8, 2)) + snapshot('AFTER c', func(8, 3)));
    const { first } = await editor.ask('slir/compareDumps', { uri, otherUri });
    const { name, steps } = await editor.ask('slir/follow', at(await open(first.after), 'return_val'));
    assert.deepEqual([name, ...steps.map(({ label }) => label)], ['%8', '2 b', '3 c']);
  });

  it("follows a function from the later side of a diff of two compilations through that side's passes", async () => {
    const compilation = (...ops) =>
      snapshot('LOWER-TO-IR', shade(1, 'add')) +
      snapshot('AFTER linkIR', shade(1, 'add')) +
      snapshot('AFTER a', shade(1, ...ops));
    const uri = await openDump(compilation('sub') + compilation('mul'));
    const after = await open((await editor.ask('slir/diff', { uri, before: 3, after: 6 })).after);
    const { steps } = await editor.ask('slir/follow', at(after, 'mul('));
    assert.deepEqual(
      steps.map(({ index }) => index),
      [4, 6],
    );
  });

  it('doubts the graph in a preview of a snapshot that is cut off within a function', async () => {
    const uri = await openDump(
      '### LOWER-TO-IR:\n[keepAlive]\nfunc %f : Func(Int)\n{\nblock %b:\n\tlet %x : Int = add(1 : In',
    );
    const preview = await open(await editor.ask('slir/preview', at(uri, 'func %f')));
    assert.match((await editor.ask('slir/graph', at(preview, 'func %f'))).caveat, /may be missing/);
  });

  it("doubts a diff's graph from its intact side too", async () => {
    const broken = clampProgram(255).replace('ifElse(', 'ifElse ');
    const uri = await openDump(snapshot('AFTER a', clampProgram(255)) + snapshot('AFTER b', broken));
    const intact = await open((await editor.ask('slir/diff', { uri, before: 1, after: 2 })).before);
    assert.match((await editor.ask('slir/graph', at(intact, 'ifElse'))).caveat, /One of the snapshots has a syntax/);
  });

  it('does not say that a table joins no dispatch in the step that made its dispatch', async () => {
    const uri = await openDump(`let %get : _ = key
let %needsGet : _ = interface_req_entry(%get, Func(Int))
let %I : Type = interface(%needsGet)
struct %A : Type;
struct %B : Type;
func %one : Func(Int) { block %1: return_val(1 : Int) }
func %two : Func(Int) { block %2: return_val(2 : Int) }
witness_table %ofA : witness_table_t(%I)(%A) { witness_table_entry(%get, %one) }
witness_table %ofB : witness_table_t(%I)(%B) { witness_table_entry(%get, %two) }
[entryPoint(6 : Int, "main")] func %main : Func(Int, Bool) { block %3(param %which : Bool):
  let %table : witness_table_t(%I) = select(%which, %ofA, %ofB)
  let %method : Func(Int) = lookupWitness(%table, %get)
  let %result : Int = call %method()
  return_val(%result) }`);
    const steps = await editor.ask('slir/loweringSteps', at(uri, '%main'));
    const side = await open(steps.find(({ label }) => label.includes('specialize-dispatch')).after);
    const { line, character } = at(side, '%ofA :').position;
    await eventually(async () =>
      assert.match(
        (await editor.at('hover', side, line, character)).contents.value,
        /ID 0.*leave it out of .* new dispatches/,
      ),
    );
  });

  it('doubts the steps and the calls of a snapshot that is cut off between two globals', async () => {
    const uri = await openDump(
      '### AFTER a:\n[keepAlive]\nfunc %f : Func(tuple_type(Int, Int))\n{\nblock %b:\n\tunreachable\n}\n',
    );
    assert.equal((await editor.ask('slir/loweringSteps', at(uri, '%f')))[0].note, 'from partial IR');
    await editor.ask('textDocument/prepareCallHierarchy', { textDocument: { uri }, position: at(uri, '%f').position });
    assert.match(JSON.stringify(editor.heard), /cut off, so the call hierarchy may lack calls/);
  });

  it('says of a run that the snapshot has syntax errors', async () => {
    const uri = await openDump(`func %g : Func(Int) { block %b: let %x : Int = add(1 : Int 2 : Int) return_val(%x) }
      func %f : Func(Int) { block %b: return_val(1 : Int) }`);
    const { summary } = await editor.ask('slir/run', { uri, snapshot: 1, function: '%f', args: '', buffers: {} });
    assert.match(summary, /^1 before lowering.*has syntax errors/);
  });

  it('names the layout options of a run that its target heeds', async () => {
    async function originOn(target) {
      const uri = await openDump(`// slir: target=${target} buffer-layout=scalar matrix-layout=row
        func %f : Func(Int) { block %b: return_val(1 : Int) }`);
      return (await editor.ask('slir/run', { uri, snapshot: 1, function: '%f', args: '', buffers: {} })).origin;
    }
    assert.match(await originOn('spirv'), /for spirv, row-major matrices, buffer layout scalar$/);
    assert.match(await originOn('hlsl'), /for hlsl, row-major matrices$/);
  });

  it('names the errors of a snapshot whose run agrees before and after lowering', async () => {
    const uri = await openDump(`[AnyValueSize(4 : Int)] let %I : Type = interface
      witness_table %wide : witness_table_t(%I)(Double);
      func %f : Func(Int) { block %b: let %v : %I = makeExistential(1 : Double, %wide) return_val(1 : Int) }`);
    const { summary } = await editor.ask('slir/run', { uri, snapshot: 1, function: '%f', args: '', buffers: {} });
    assert.match(
      summary,
      /^1 before lowering, 1 after\. With this function counted as reachable, the snapshot has errors: E41019\./,
    );
  });

  describe('in a view that reprints or lowers a snapshot', () => {
    const program = `let %source : Void = DebugSource("a.slang", "a", false)\n${example('inferred-size')}
func %slip : Func(Int) { block %b: let %x : Int = add(1 : Int, 2 : Int) return_val(%x) }\n`;
    async function viewsOf(text) {
      const uri = await openDump(snapshot('AFTER linkIR', program) + snapshot('AFTER simplifyIR', text));
      const place = { uri, position: { line: texts.get(uri).split('\n').length - 3, character: 0 } };
      const hidden = await editor.ask('slir/toggleDebugInstructions', place);
      const diff = await editor.ask('slir/diff', { uri, before: 1, after: 2 });
      const [step] = await editor.ask('slir/loweringSteps', place);
      return { hidden: hidden.uri, before: diff.before, after: diff.after, step: step.before };
    }
    async function hoverOfInterface(uri) {
      const { position } = at(await open(uri), '= interface');
      return (await editor.at('hover', uri, position.line, position.character + 3)).contents.value;
    }

    it("keeps the doubt that the snapshot's syntax error casts on a size", async () => {
      const { before, ...broken } = await viewsOf(program.replace('1 : Int, 2', '1 : Int 2'));
      for (const [name, uri] of Object.entries(broken))
        assert.match(`${name}: ${await hoverOfInterface(uri)}`, /syntax error or an undefined name/);
      assert.match(await hoverOfInterface(before), /inferred/);
      assert.doesNotMatch(await hoverOfInterface(before), /syntax error/);
    });

    it('doubts the steps and the graphs of a lowering, and extracts nothing from it', async () => {
      const uri = await openDump(
        program.replace('1 : Int, 2', '1 : Int 2').replace('func %slip', '[keepAlive] func %slip'),
      );
      const place = at(uri, 'func %slip');
      const [step] = await editor.ask('slir/loweringSteps', place);
      assert.equal(step.note, 'from IR with errors');
      const preview = await editor.ask('slir/preview', place);
      for (const view of [step.before, preview]) {
        const inView = at(await open(view), 'func %slip');
        assert.match((await editor.ask('slir/graph', inView)).caveat, /lowered from a snapshot with a syntax error/);
        await assert.rejects(editor.ask('slir/extract', inView), /may lack code/);
      }
      await editor.change(uri, { text: program });
      assert.equal((await editor.ask('slir/loweringSteps', place))[0].note, undefined);
    });

    it('calls a run provisional in the preview of an unlinked snapshot', async () => {
      const caveatsUnder = async (label) => {
        const uri = await openDump(snapshot(label, program.replace('func %slip', '[keepAlive] func %slip')));
        const preview = await open(await editor.ask('slir/preview', at(uri, 'func %slip')));
        const call = { uri: preview, snapshot: 1, function: '%slip', args: '', buffers: {} };
        return (await editor.ask('slir/run', call)).caveats.join();
      };
      assert.match(await caveatsUnder('LOWER-TO-IR'), /provisional/);
      assert.equal(await caveatsUnder('AFTER linkIR'), '');
    });

    it('doubts a run and the graph of the broken function, and does not extract it', async () => {
      const { hidden } = await viewsOf(
        `${program.replace('1 : Int, 2', '1 : Int 2')}func %f : Func(Int) { block %b: return_val(1 : Int) }\n`,
      );
      assert.match((await editor.ask('slir/graph', at(await open(hidden), 'func %slip'))).caveat, /syntax error/);
      await assert.rejects(
        editor.ask('slir/extract', at(hidden, 'func %slip')),
        /cannot be extracted as it is written/,
      );
      const call = { uri: hidden, snapshot: 1, function: '%f', args: '', buffers: {} };
      assert.match((await editor.ask('slir/run', call)).summary, /has syntax errors/);
    });
  });

  it('gives a view the IDs that its open dump now records, though the text of the view is the same', async () => {
    const uri = await openDump(CONFORMANCES);
    const view = await open((await editor.ask('slir/diff', { uri, before: 0, after: 1 })).after);
    const { position } = at(view, '%IItem :');
    const shows = (pattern) =>
      eventually(async () => {
        const { contents } = await editor.at('hover', view, position.line, position.character + 1);
        assert.match(contents.value, pattern);
      });
    await shows(/\| +2 \| `Pebble`/);
    await editor.change(uri, { text: CONFORMANCES.replace('IDDecoration(2 :', 'IDDecoration(3 :') });
    await shows(/\| +3 \| `Pebble`/);
  });

  it('has the IDs of its snapshot in every step of the lowering', async () => {
    const idsIn = async (uri) => {
      const { position } = at(uri, '%IItem :');
      const { contents } = await editor.at('hover', uri, position.line, position.character + 1);
      return [...contents.value.matchAll(/^\| +(\d+) \| (\S\w+)/gm)].map(([, id, type]) => `${id} ${type}`).sort();
    };
    const uri = await openDump(CONFORMANCES);
    const expected = await idsIn(uri);
    assert.ok(expected.length > 2);
    const steps = await editor.ask('slir/loweringSteps', at(uri, '%IItem :'));
    for (const { after } of steps.slice(0, 3)) assert.deepEqual(await idsIn(await open(after)), expected);
  });

  it('keeps a step to a generic function whose number changes when the dump is written again', async () => {
    const generic = (number) =>
      `generic %${number} : Generic { block %a(param %T : type_t):\n[nameHint("g")]\nfunc %g : Func(Void) { block %b: unreachable }\nreturn_val(%g) }\n`;
    const dumpOf = (number) => snapshot('AFTER a', generic(number)) + snapshot('AFTER b', 'let %k : _ = key\n');
    const uri = await openDump(dumpOf(1));
    const [{ after }] = (await editor.ask('slir/follow', at(uri, 'unreachable'))).steps;
    await editor.change(uri, { text: dumpOf(2) });
    assert.match(await contentOf(after), /func %g/);
  });

  it("names the shader's line at which a pass changed the result", async () => {
    const { text } = await editor.ask('slir/bisect', { uri: await openDump(clampStream(256)) });
    assert.match(text, /first change is from (near )?clamp\.slang:\d+: .*255/);
  });

  it('has no graph outside a function, and refuses one past the limit', async () => {
    const uri = await openDump(`let %k : _ = key\n${earlyExits(2100)}`);
    assert.equal(await editor.ask('slir/graph', at(uri, 'key')), null);
    await assert.rejects(editor.ask('slir/graph', at(uri, 'cmpEQ')), {
      message: /over 2,000 blocks/,
      data: { isOverLimit: true },
    });
  });
});
