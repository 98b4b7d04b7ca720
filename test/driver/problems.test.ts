import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { renderPreview } from '../../server/src/driver/preview';
import { chooseTarget } from '../../server/src/target/target';
import { helper, snapshot, STREAM } from '../support/dumps';
import { check, configurationFor, example, parse, problemsOf } from '../support/ir';

const faulty = (number, entry = '[entryPoint(6 : Int, "f")]') =>
  `${entry} [nameHint("f")] func %f : Func(UInt8) { block %${number}: let %${number + 1} : UInt8 = bitCast(1 : Int) return_val(%${number + 1}) }\n`;

const places = (text) =>
  check(text).map(({ span, severity, code }) => `${text.slice(0, span.start).split('\n').length} ${severity} ${code}`);

describe('the problems of a dump', () => {
  it('cover the unlinked snapshots and the first linked one, each fault once', () => {
    assert.deepEqual(
      places(
        snapshot('LOWER-TO-IR', faulty(1)) + snapshot('AFTER a', faulty(5)) + snapshot('AFTER b', 'use(%nowhere)\n'),
      ),
      ['2 error E41202'],
    );
  });

  it("prefer the linked program's error to the imported module's warning", () => {
    assert.deepEqual(places(snapshot('LOWER-TO-IR', faulty(1, '')) + snapshot('AFTER a', faulty(5))), [
      '5 error E41202',
    ]);
  });

  it("tell apart two modules' faults in functions of one name", () => {
    const modules = ['a', 'b'].map((name) => snapshot('LOWER-TO-IR', faulty(1, `[export("${name}")]`))).join('');
    assert.deepEqual(places(modules), ['2 warning E41202', '5 warning E41202']);
    const linked = snapshot('AFTER a', faulty(5, '[export("b")] [entryPoint(6 : Int, "f")]'));
    assert.deepEqual(places(modules + linked), ['2 warning E41202', '8 error E41202']);
  });

  it("put the compiler's messages on their pass", () => {
    assert.deepEqual(
      check(STREAM).map(({ severity, message }) => `${severity} ${message}`),
      ['information slangc, in simplifyIR: warning[E30081]: implicit conversion not recommended (light.slang:4:9)'],
    );
  });

  it('put a message that follows a BEFORE snapshot in that pass or later', () => {
    const [{ message }] = check(`${snapshot('BEFORE simplifyIR', helper(1))}error[E99999]: lost\n`);
    assert.equal(message, 'slangc, in or after simplifyIR: error[E99999]: lost');
  });

  it('point out IR that lies outside every snapshot', () => {
    assert.deepEqual(places(`${snapshot('A', '')}let %a : _ = key\n`), ['3 warning outside-snapshot']);
  });

  it('point out a directive that is not read', () => {
    const directive = '// slir: target=spirv\n';
    assert.deepEqual(places(`// A remark.\n${directive}${directive}let %a : _ = key\n  ${directive}`), [
      '5 warning directive',
    ]);
  });

  it('point out a run comment that is not run', () => {
    const run = '// run: %f() == 1\n';
    const body = `${run}func %f : Func(Int) { block %b: return_val(1 : Int) }\n`;
    assert.deepEqual(places(run + snapshot('AFTER one', body) + run + snapshot('AFTER two', body)), [
      '1 warning run-skipped',
      '6 warning run-skipped',
      '8 warning run-skipped',
    ]);
  });

  it('suggest what was meant, in a target switch and in a run comment', () => {
    const text = `// run: %mian() == 1
func %main : Func(Int) { block %a: targetSwitch(%b, defualt, %b) block %b: return_val(1 : Int) }`;
    const messages = problemsOf(text)
      .diagnostics.map(({ message }) => message)
      .join('\n');
    assert.match(messages, /Did you mean default\b/);
    assert.match(messages, /Did you mean %main\?$/m);
  });

  it('say that a run came to an instruction that could not be read', () => {
    const text =
      '// run: %f() == 1\nfunc %f : Func(Int) { block %a:\nlet %th is : Int = neg(1 : Int)\nreturn_val(%th) }';
    assert.match(JSON.stringify(problemsOf(text).diagnostics), /before lowering: an instruction could not be read/);
  });

  it('keep apart the faults of one field for two interfaces, with another target too', () => {
    const conformance = (name) => `[AnyValueSize(4 : Int)] let %${name} : Type = interface
witness_table %is${name} : witness_table_t(%${name})(%S);\n`;
    const text = `let %x : _ = key\nstruct %S : Type { field(%x, Double) }\n${conformance('A')}${conformance('B')}`;
    assert.equal(problemsOf(text, {}, [chooseTarget({ target: 'spirv' }).target]).diagnostics.length, 2);
  });

  it("hold a run to its result after lowering, whatever another target's errors", () => {
    const text = `// run: %f() == true
func %f : Func(Bool) { block %b:
  let %null : Ptr(Int) = defaultConstruct
  let %some : Optional(Ptr(Int)) = makeOptionalValue(%null)
  let %has : Bool = optionalHasValue(%some)
  return_val(%has) }
let %I : Type = interface
let %samples : _ = key
struct %S : Type { field(%samples, StructuredBuffer(Float)) }
witness_table %table : witness_table_t(%I)(%S);`;
    const { diagnostics } = problemsOf(text, { target: 'cuda' }, [chooseTarget({ target: 'hlsl' }).target]);
    assert.deepEqual(diagnostics.map(({ code }) => code).sort(), ['E41014', 'run-mismatch']);
  });

  it('name the targets that each affects', () => {
    const text = example('errors/E41014-holds-resource');
    const others = ['cuda', 'glsl', 'hlsl'].map((target) => chooseTarget({ target }).target);
    assert.deepEqual(
      problemsOf(text, {}, others).diagnostics.map(({ message }) => message.replace(/.*\. /, '')),
      ['Affects hlsl and glsl.'],
    );
  });

  it('ask for an any-value size that is enough on every target', () => {
    const text = `[AnyValueSize(4 : Int)] let %I : Type = interface
let %samples : _ = key
struct %S : Type { field(%samples, StructuredBuffer(Float)) }
witness_table %table : witness_table_t(%I)(%S);`;
    const sizeAskedFor = (others) => problemsOf(text, { target: 'metal' }, others).diagnostics[0].remedy.size;
    assert.equal(sizeAskedFor([]), 8);
    assert.equal(sizeAskedFor([chooseTarget({ target: 'cuda' }).target]), 16);
  });
});

describe('a preview', () => {
  const header = (text, targetIsAssumed = false) =>
    renderPreview({ snapshot: parse(text), configuration: configurationFor(text), fileName: 'a.slir', targetIsAssumed })
      .text.replaceAll('\n', ' ')
      .replaceAll(' // ', ' ');

  it('says what it is, and what is assumed, chosen or provisional', () => {
    assert.match(
      header(helper(1), true),
      /^\/\/ slir: target=hlsl slang=2026.16 Lowered from a.slir. The target is assumed/,
    );
    assert.match(
      header(snapshot('AFTER a', helper(1))),
      /snapshot 1 \(AFTER a\) of a.slir.*already chosen its target switches/,
    );
    assert.match(header(snapshot('LOWER-TO-IR', example('dispatch'))), /provisional.*4-byte tag/);
  });

  it('says that lowering had errors, and shows what could be lowered', () => {
    assert.match(
      header(faulty(1, '') + example('optional')),
      /found 1 error.*E41202.*bitCast\(1 : Int\).*struct %Optional_Float/,
    );
  });

  it('says what was left in place', () => {
    const text =
      '[import("_S1g")] func %g : Func(Void); func %f : Func(Void) { block %b: let %d : Func(Void) = ForwardDifferentiate(%g) call %d() call %g() unreachable }';
    assert.match(header(text), /Left in place: derivatives.*calls of g, whose body is in another module/);
    const late = `let %I : Type = interface [keepAlive] func %f : Func(Void, Ptr(%I)) { block %b(param %p : Ptr(%I)):
      let %u : Ptr(Int) = CastInterfaceToTaggedUnionPtr(%p) store(%u, 1 : Int) return_val(void_constant) }`;
    assert.match(
      header(readFileSync('test/filetests/generics/open-value.slir', 'utf8')),
      /the IDs in values of ISized/,
    );
    assert.match(header(late), /Left in place: casts to a tagged union that do more than load or store/);
    const optional = `[keepAlive] func %f : Func(Optional(UInt), Optional(Float)) { block %b(param %p : Optional(Float)):
      let %u : Optional(UInt) = ReinterpretOptional(%p) return_val(%u) }`;
    assert.match(header(optional), /Left in place: ReinterpretOptional/);
  });
});
