import assert from 'node:assert/strict';
import { check, type CheckOptions } from '../../server/src/driver/check/check';
import { chooseFor } from '../../server/src/driver/dump/outline';
import { outlineOf } from '../../server/src/driver/dump/scanner';
import { SourceFile } from '../../server/src/syntax/source-file';
import { describeChoice } from '../../server/src/target/target';
import { helper, shade, snapshot, WARNING } from '../support/dumps';
import { PREFIXES } from '../support/logs';
import { problemsOf } from '../support/ir';

const outline = (text: string) => outlineOf(new SourceFile(text));
const after = (...passes: string[]): string => passes.map((pass) => snapshot(`AFTER ${pass}`, helper(1))).join('');
const told = (text: string, index?: number): string => describeChoice(chooseFor(outline(text), {}, index));

const found = (text: string, options?: CheckOptions): string[] =>
  check(text, options).diagnostics.map(({ severity, code, message }) => `${severity} ${code}: ${message}`);

function onlyMessage(text: string, options?: CheckOptions): string {
  const all = found(text, options);
  assert.equal(all.length, 1, all.join('\n'));
  return all[0];
}

describe('what a dump shows of itself', () => {
  it('is its target and release, by its passes', () => {
    assert.equal(told(after('lowerTuples', 'legalizeIRForMetal')), 'metal (detected), Slang 2026.16 (detected)');
    assert.equal(told(after('lowerGenerics', 'synthesizeActiveMask')), 'cuda (detected), Slang 2025.23 (detected)');
    assert.match(told(after('legalizeEmptyRayPayloadsForHLSL', 'resolveTextureFormat')), /^spirv \(detected/);
    assert.match(told(after('fixEntryPointCallsites', 'replaceGlobalConstants')), /2025.23 \(detected/);
    assert.match(told(after('replaceGlobalConstants', 'fixEntryPointCallsites')), /2026.16 \(assumed/);
  });

  it('is assumed where the passes leave a choice, or disagree', () => {
    assert.match(told(after('legalizeEmptyRayPayloadsForHLSL')), /^hlsl \(assumed/);
    assert.match(told(after('legalizeEntryPointsForGLSL')), /^spirv \(assumed/);
    assert.match(told(after('legalizeIRForMetal', 'legalizeIRForWGSL')), /^hlsl \(assumed/);
  });

  it('is its release, by an opcode that is in no string, name or comment', () => {
    assert.match(told(`[treatAsDifferentiableDecoration]\n${helper(1)}`), /2025.23 \(detected/);
    assert.match(told('// a fwdDerivative\nlet %fwdDerivative : _ = f(" fwdDerivative")\n'), /2026.16 \(assumed/);
  });

  it('is spirv, by assembly that has survived linking', () => {
    const body = 'SPIRVAsm %1\t: Int\n{\n}\n';
    assert.match(told(snapshot('AFTER simplifyIR', body)), /^spirv \(detected/);
    assert.match(told(snapshot('LOWER-TO-IR', body)), /^hlsl \(assumed/);
  });

  it('is no target that the recorded bindings rule out, unless the passes say so', () => {
    const body = 'let  %2\t: Void\t= offset(9 : Int, 0 : Int)\n';
    assert.match(told(snapshot('AFTER simplifyIR', body)), /^spirv \(assumed/);
    assert.match(told(snapshot('AFTER legalizeImageSubscript', body)), /^spirv \(assumed/);
    assert.match(told(snapshot('AFTER legalizeEmptyRayPayloadsForHLSL', body)), /^spirv \(detected/);
    assert.match(told(snapshot('AFTER legalizeIRForMetal', body)), /^metal \(detected/);
    assert.match(told(snapshot('AFTER simplifyIR', body.replace('9', '2'))), /^hlsl \(assumed/);
  });

  it('follows the way that a structured buffer is bound', () => {
    const bound = (kind, ...others) =>
      snapshot(
        'AFTER simplifyIR',
        [
          'let  %1\t: Void\t= structuredBufferTypeLayout(%2, %3)',
          'let  %33\t: Void\t= size(9 : Int, 1 : Int)',
          `let  %3\t: Void\t= size(${kind} : Int, 1 : Int)`,
          ...[kind, ...others].map((each, at) => `let  %4${at}\t: Void\t= offset(${each} : Int, 0 : Int)`),
          '',
        ].join('\n'),
      );
    assert.match(told(bound(2)), /^metal \(detected/);
    assert.match(told(bound(8)), /^cpp \(assumed/);
    // In an argument buffer.
    assert.match(told(bound(8, 2)), /^metal \(detected/);
    // With a shift, spirv has registers too.
    assert.match(told(bound(4)), /^hlsl \(assumed/);
    const contradicts = (text, target) =>
      check(text, { choice: { target } }).diagnostics.some(({ code }) => code === 'contradicts-dump');
    assert.deepEqual(
      [contradicts(bound(2), 'spirv'), contradicts(bound(4), 'metal'), contradicts(bound(4), 'spirv')],
      [true, true, false],
    );
  });

  it('picks the case of a target switch as its own release numbers them', () => {
    const body = `func %f : Func(Int) { block %a: targetSwitch(%d, 18 : Int, %b, 0 : Int, %c)
      block %b: return_val(2025 : Int) block %c: return_val(2026 : Int) block %d: unreachable }\n`;
    const unlinked = snapshot('LOWER-TO-IR', `// run: %f() == 2025\n${body}`);
    assert.deepEqual(found(unlinked + after('lowerGenerics', 'removeRawDefaultConstructors')), []);
    assert.match(onlyMessage(unlinked + after('lowerTuples', 'removeRawDefaultConstructors')), /2026/);
  });

  it('gives way to a choice, with a warning', () => {
    const dump = after('lowerTuples', 'legalizeIRForWGSL');
    assert.match(onlyMessage(dump, { choice: { target: 'metal' } }), /^warning .* metal, but .* for wgsl/);
    assert.match(onlyMessage(dump, { choice: { slang: '2025.23' } }), /^warning .* from Slang 2026.16/);
    assert.deepEqual(found(dump, { choice: { target: 'wgsl', slang: '2026.16' } }), []);
    const declared = `// slir: target=cuda\n${dump}`;
    const [{ span }] = check(declared).diagnostics;
    assert.equal(declared.slice(span.start, span.end), 'cuda');
    assert.match(told(declared), /^cuda \(given/);
  });

  it("is each module's name", () => {
    const nameIn = (linkage: string) =>
      outline(snapshot('LOWER-TO-IR', `[export("${linkage}")]\n`)).snapshots[0].module;
    assert.equal(nameIn('_ST6lights4Spot'), 'lights');
    assert.equal(nameIn('_SR14my_2Dxlib_uv2a4mainp0pV'), 'my-lib_v2a');
  });
});

describe('a dump of several programs', () => {
  const programs = (text: string): string =>
    outline(text)
      .snapshots.map(({ program = '-' }) => program)
      .join('');
  const unlinked = snapshot('LOWER-TO-IR', helper(1));
  const start = 'validateAndRemoveAssumeAddress';

  it('numbers them', () => {
    assert.equal(programs(unlinked + after(start, 'simplifyIR', 'simplifyIR', start, 'simplifyIR')), '-11122');
    assert.equal(programs(unlinked + after('lowerTuples') + unlinked + after('lowerTuples', 'lowerTuples')), '-1-23');
    assert.equal(programs(after('simplifyIR', 'simplifyIR')), '11');
    const old = ['fixEntryPointCallsites', 'lowerGenerics'];
    assert.equal(programs(after(...old, 'translateGlobalVaryingVar', ...old)), '11222');
  });

  it('tells each its own target, and compares none with another', () => {
    const dump = after(start, 'legalizeIRForMetal', start, 'legalizeIRForWGSL');
    assert.match(told(dump, 1), /^metal/);
    assert.match(told(dump, 3), /^wgsl/);
    assert.deepEqual(
      outline(dump).snapshots.map(({ changed }) => changed),
      [true, false, true, false],
    );
    assert.deepEqual(
      check(dump).targets.map(({ target }) => target.name),
      ['metal', 'wgsl'],
    );
  });

  it('checks the first snapshot of each', () => {
    const faulty = snapshot(`AFTER ${start}`, 'func %f : Func(Int) { block %b: let %x : Int = neg(1 : Int) }\n');
    assert.match(onlyMessage(after(start, 'simplifyIR') + faulty), /missing-terminator/);
  });
});

describe("a message of slangc's in a dump of only some passes", () => {
  it('is laid on a pass only if that has a snapshot on both sides', () => {
    const around = (first) =>
      found(
        `${snapshot(first, helper(1))}warning[E30081]: implicit conversion\n${snapshot('AFTER simplifyIR', helper(1))}`,
      ).join();
    assert.match(around('AFTER simplifyIR'), /slangc, in some pass before snapshot 2: /);
    assert.match(around('BEFORE simplifyIR'), /slangc, in simplifyIR: /);
  });
});

describe('an additional target', () => {
  it("reads a snapshot by that snapshot's release", () => {
    const text = `// slir: target=spirv profile=spirv_1_6 slang=2026.16
func %f : Func(Void) { block %a: targetSwitch(%b, 471 : Int, %b) block %b: unreachable }
[entryPoint(6 : Int, "main", "m")] func %main : Func(Void) { block %e: call %f() return_val(void_constant) }`;
    const older = { name: 'spirv', profile: 'spirv_1_3', capabilities: [], release: '2025.23' };
    assert.match(JSON.stringify(problemsOf(text, {}, [older])), /Case spirv_1_6 needs.*Affects spirv spirv_1_3\./);
  });
});

describe('checking all snapshots', () => {
  const faulty = (name: string, first: number): string =>
    `[nameHint("${name}")] func %${name} : Func(Int) { block %${first}: let %${first + 1} : Int = neg(1 : Int) }\n`;
  const blamed = (...snapshots: [string, string][]): string[] => {
    const dump = snapshots.map(([pass, body]) => snapshot(`AFTER ${pass}`, body)).join('');
    return found(dump, { allSnapshots: true }).map((message) => /AFTER (\w+)\.$/.exec(message)?.[1] ?? 'start');
  };

  it('reports a fault once, at the pass that brought it', () => {
    assert.deepEqual(blamed(['a', helper(1)], ['b', faulty('f', 1)], ['c', faulty('f', 7)]), ['b']);
    assert.deepEqual(blamed(['a', faulty('f', 1)], ['b', faulty('f', 3) + faulty('g', 7)]), ['start', 'b']);
    assert.deepEqual(blamed(['a', helper(1)], ['b', 'use(%lost)\n'], ['c', `${helper(1)}use(%lost)\n`]), ['b']);
  });

  it('reports a like fault again in the next compilation of a log', () => {
    const compilation = snapshot('LOWER-TO-IR', faulty('f', 1)) + snapshot('AFTER linkIR', faulty('f', 1));
    assert.equal(found(compilation).length, 1);
    assert.equal(found(compilation + compilation).length, 2);
  });

  it('blames no pass for renaming or copying it', () => {
    assert.deepEqual(blamed(['a', faulty('f', 1)], ['b', faulty('g', 1)]), ['start']);
    assert.deepEqual(blamed(['a', faulty('f', 1)], ['performForceInlining', faulty('f', 1) + faulty('g', 5)]), [
      'start',
    ]);
  });
});

describe('a file with no IR', () => {
  const ERROR = 'error[E30015]: undefined identifier\n --> a.slang:3:4\n  |\n3 | void main() { x; }\n';

  it('gets one message, with the cause and the cure', () => {
    for (const text of ['', '\r\n']) assert.match(onlyMessage(text), /^warning not-ir: .*empty.*2> and not >/);
    for (const text of [ERROR, WARNING + ERROR + ERROR, PREFIXES['ISO timestamps'](ERROR)])
      assert.match(onlyMessage(text), /^error not-ir: slangc stopped.*undefined identifier \(a.slang:3:4\)$/);
    assert.match(onlyMessage("a.slang(3): error 30015: undefined identifier 'x'.\nvoid main() { x; }\n"), /stopped/);
    assert.match(onlyMessage(WARNING), /Add -dump-ir/);
    assert.match(onlyMessage('bash: slangc: command not found\n'), /slangc was not found/);
  });
});

describe('a fragment', () => {
  const FRAGMENT = shade(1, 'add', 'mul').replace('mul(%2, 3 : UInt)', 'call %40(%2, %table, %41)');

  it('gets one note for the names that it lacks', () => {
    for (const text of [FRAGMENT, snapshot('AFTER a', FRAGMENT), PREFIXES['a quoted mail'](FRAGMENT)])
      assert.match(onlyMessage(text), /^information fragment: .*3 names.*\(%40, %table,? and %41\)/);
  });

  it('that starts inside a function gets one syntax error at most', () => {
    const text = `\tbranch(%7)\nblock %7:\n\tuse(%8)\nblock %9:\n\tuse(%10)\n}\n`;
    assert.deepEqual(
      check(text).diagnostics.map(({ code }) => code),
      ['fragment', 'syntax'],
    );
  });

  it('is not what a slip makes of a whole module', () => {
    assert.match(onlyMessage('let %a : Int = neg(%b)\n'), /^error undefined-name/);
    const keys = Array.from({ length: 9 }, (_, at) => `let  %${at}\t: _\t= key\nuse(%${at})\n`).join('');
    assert.match(onlyMessage(`${keys}use(%99)\n`), /^error undefined-name/);
    const lost = snapshot('AFTER a', `${keys}use(%91, %92, %93, %94, %95, %96)\n`);
    assert.deepEqual(new Set(check(lost).diagnostics.map(({ code }) => code)), new Set(['undefined-name']));
  });
});

describe('what slangc prints in odd ways', () => {
  it('takes the smallest Int64', () => {
    const func = (type: string) => `func %f : Func(${type}) { block %b: return_val(-( : ${type}) }\n`;
    assert.deepEqual(found(`// run: %f() == -9223372036854775808\n${func('Int64')}`), []);
    assert.deepEqual(found(`// run: %f() == 9223372036854775808\n${func('UInt64')}`), []);
  });

  it('takes embedded SPIR-V', () => {
    const disassembly = '; SPIR-V\n; Generator: (40)\n  %1 = OpString "a)\n) \\" ;"\n  OpReturn ; id (2\n';
    const text = `EmbeddedDownstreamIR(6 : Int, \n${disassembly})\nEmbeddedDownstreamIR(6 : Int, <disassembly failed>)\n`;
    assert.deepEqual(found(text + helper(1)), []);
    const source = new SourceFile(text + helper(1));
    assert.equal(source.treeOf(source.snapshots[0]).items.length, 3);
  });
});
