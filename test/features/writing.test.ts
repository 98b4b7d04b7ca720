import assert from 'node:assert/strict';
import { completion } from '../../server/src/features/editing/completion';
import { formatting } from '../../server/src/features/editing/formatting';
import { quickFixes } from '../../server/src/features/editing/quick-fixes';
import { rename } from '../../server/src/features/editing/rename';
import { signatureHelp } from '../../server/src/features/editing/signature-help';
import { SNIPPETS } from '../../server/src/features/editing/snippets';
import { fixture, mark } from '../support/editor';
import { check, example } from '../support/ir';

const DISPATCH = example('dispatch');

/** The end of `Rect_area`, with one more line being typed. */
const typing = (line) => DISPATCH.replace('    let %result : Float = mul(%w, %h)', `    ${line}\n$&`);

const reindented = (text, unit) => text.replace(/^(?: {4})+/gm, ({ length }) => unit.repeat(length / 4));

function offered(marked) {
  const { doc, position } = fixture(marked);
  return completion(doc, position).items.map(({ label }) => label);
}

describe('completion', () => {
  it('offers types in a witness table and in a generic, but not as the operand of an instruction', () => {
    const before = 'let %k : _ = key let %I : Type = interface struct %S : Type;\n';
    for (const text of [
      'witness_table %t : witness_table_t(%I)(%‸',
      'witness_table %t : witness_table_t(%I)(%S)\n{\n    witness_table_entry(%k, %‸\n}',
      'generic %g : Type\n{\nblock %b:\n    return_val(%‸\n}',
    ])
      assert.ok(offered(before + text).includes('%S'), text);
    assert.ok(!offered(`${before}func %f : Func(Int)\n{\nblock %b:\n    return_val(%‸\n}`).includes('%S'));
  });

  it('offers opcodes, types and decorations, each in its place', () => {
    const has = (marked, wanted, unwanted) =>
      assert.deepEqual(
        [wanted, unwanted].map((label) => offered(marked).includes(label)),
        [true, false],
        wanted,
      );
    has(typing('let %x : Float = ‸'), 'bitCast', 'Float');
    has(typing('let %x : ‸'), '%Rect', 'bitCast');
    has(typing('let %x : Vec(Fl‸'), 'Float', '%h');
    has(typing('‸'), 'return_val', 'Float');
    has('[name‸', 'nameHint', 'add');
    has(typing('call ‸'), '%areaOf', '%h');
    has(typing('neg(‸'), '%h', '%shape');
  });

  it('puts the values of the right type first', () => {
    assert.deepEqual(offered(typing('let %x : UInt16 = add(‸')).slice(0, 1), ['%count']);
    assert.deepEqual(offered(typing('call %Rect_area(%‸')).slice(0, 1), ['%this']);
    assert.deepEqual(offered(typing('return_val(‸')).slice(0, 2), ['%h', '%w']);
  });

  it('puts last a value that is not defined on every path to the cursor', () => {
    const text = `func %f : Func(Int, Bool, Int) {
block %entry(param %c : Bool, param %p : Int):
    ifElse(%c, %then, %else, %else)
block %then:
    let %aside : Int = neg(%p)
    return_val(%aside)
block %else:
    let %x : Int = add(‸
    let %later : Int = neg(%p)
    return_val(%later)
}`;
    const labels = offered(text);
    assert.deepEqual([labels[0], ...labels.slice(-2)], ['%p', '%aside', '%later']);
  });

  it('offers blocks, the keys at hand, capabilities and the directive', () => {
    assert.deepEqual(offered(typing('ifElse(true, ‸')), ['%entry']);
    assert.deepEqual(offered(typing('let %x : Float = get_field(%this, ‸')), ['%columns', '%height']);
    assert.deepEqual(offered(mark(DISPATCH, 'lookupWitness(%table, ‸%area)')), ['%area']);
    assert.ok(offered(typing('targetSwitch(%entry, ‸')).includes('spirv_1_4'));
    assert.deepEqual(offered('// slir: ‸'), [
      'target=',
      'profile=',
      'capability=',
      'slang=',
      'buffer-layout=',
      'matrix-layout=',
    ]);
    assert.deepEqual(offered('// slir: target=metal profile=‸'), ['metallib_2_3', 'metallib_2_4']);
    const picked = fixture('// slir: target=metal profile=‸', { target: 'hlsl' });
    assert.equal(picked.doc.host.target().name, 'hlsl');
    assert.equal(completion(picked.doc, picked.position).items[0].label, 'metallib_2_3');
    assert.deepEqual(offered('// a remark ‸'), []);
  });

  /** Accepts an item in one of the editor's two modes. */
  function accepted(marked, label, mode = 'insert') {
    const { doc, position, apply } = fixture(marked);
    const { textEdit } = completion(doc, position).items.find((item) => item.label === label);
    return apply([{ range: textEdit[mode], newText: textEdit.newText }]);
  }

  it('keeps the word after the cursor', () => {
    assert.equal(accepted(typing('le‸return_val(%w)'), 'let'), typing('letreturn_val(%w)'));
    assert.equal(accepted(typing('store(%c‸w'), '%count'), typing('store(%countw'));
  });

  it('replaces the whole name, with its %, when the user asks for that', () => {
    const marked = 'struct %Hit : Type; let %x : %H‸x = var';
    assert.equal(accepted(marked, '%Hit', 'replace'), 'struct %Hit : Type; let %x : %Hit = var');
  });

  it('replaces what is typed of a directive', () => {
    assert.equal(accepted('// slir: buffer-l‸', 'buffer-layout='), '// slir: buffer-layout=');
    assert.equal(accepted('// slir: slang=2025.‸', '2025.23'), '// slir: slang=2025.23');
  });

  it("offers nothing that Enter would accept in a block's header", () => {
    for (const line of [
      'block %next(‸',
      'block %next(param %a : Int,‸',
      'block %next:‸',
      'block %next(param %a : Int):‸',
    ]) {
      assert.deepEqual(offered(typing(line)), [], line);
    }
    for (const line of ['block %next(p‸', 'block %next(\n\tpar‸', 'block %next(\n\tparam %a : Int,\r\n\t‸']) {
      assert.deepEqual(offered(typing(line)), ['param'], line);
    }
    assert.ok(offered(typing('block %next(param %a : ‸')).includes('Float'));
    assert.ok(offered(typing('block %next(param %a : Vec(‸')).includes('Float'));
  });

  it('indents a snippet as the file is, with its blocks in line with their function', () => {
    const text =
      'generic %g : Type\n{\nblock %a:\n  func %f : Func(Void)\n  {\n  block %b:\n    ‸\n  }\n  return_val(%f)\n}';
    assert.match(accepted(text, 'targetSwitch'), /\n {2}block %\$\{3:special\}:\n {4}\$0unconditionalBranch/);
    assert.match(accepted(`${DISPATCH}‸`, 'func'), /\n {8}param .*\n {4}\$0return_val/);
    assert.match(accepted('‸', 'func'), /\n\t\$0return_val/);
  });

  for (const { label, place, lines } of SNIPPETS) {
    it(`has a snippet for ${label} that is valid as it stands`, () => {
      const text = lines.join('\n').replace(/\$\{\d:(\w+)\}|\$0/g, '$1');
      assert.deepEqual(
        check(place === 'top' ? text : `func %f : Func(Void) { block %b: ${text} return_val(void_constant) }`),
        [],
      );
    });
  }
});

const RINGS = `let %inner : _ = key
let %outer : _ = key
let %ring : _ = key
[nameHint("inner")]
let %inner1 : _ = key
struct %Ring : Type { field(%inner, Int) field(%outer, Int) }
struct %Disc : Type { field(%inner1, Int) field(%ring, Optional(%Ring)) }
func %grow : Func(%Ring, %Disc, Bool) { block %b(param %d : %Disc, param %on : Bool): unreachable }
`;

describe('completion in a run comment', () => {
  const inComment = (typed) => offered(`${RINGS}// run: ${typed}‸`);

  it('offers functions, and then what each value can be', () => {
    assert.deepEqual(inComment('%'), ['%grow']);
    assert.deepEqual(inComment('%grow('), ['Disc', 'd', 'on']);
    assert.deepEqual(inComment('grow(Disc{1, none}, '), ['true', 'false', 'd', 'on']);
    assert.deepEqual(inComment('%grow(on: '), ['true', 'false']);
    assert.deepEqual(inComment('%grow(Disc{inner: 1, ring: '), ['some', 'none']);
    assert.deepEqual(inComment('%grow(Disc{inner: 1, ring: some(R'), ['Ring']);
    assert.deepEqual(inComment('%grow(Disc{1, none}, true) == '), ['Ring']);
    assert.deepEqual(inComment('%grow(Disc{1, none}, true) '), []);
    assert.deepEqual(inComment('%grow(// a remark, '), []);
    assert.deepEqual(inComment(`%grow(${'['.repeat(10_000)}`), []);
  });

  it('offers the fields that are not yet given', () => {
    assert.deepEqual(inComment('%grow(Disc{1, none}, true) == Ring{'), ['inner', 'outer']);
    assert.deepEqual(inComment('%grow(Disc{1, none}, true) == Ring{outer: 1, '), ['inner']);
  });

  it("offers an interface's implementations, and their fields", () => {
    assert.deepEqual(offered(`${DISPATCH}// run: %areaOf(‸`), ['Square', 'Rect', 'shape']);
    assert.deepEqual(offered(`${DISPATCH}// run: %areaOf(Rect{‸`), ['columns', 'height']);
  });
});

describe('signature help', () => {
  function active(marked) {
    const { doc, position } = fixture(marked);
    const {
      signatures: [{ label, parameters }],
      activeParameter,
    } = signatureHelp(doc, position);
    return [label, label.slice(...parameters[activeParameter].label)];
  }

  it("names an opcode's operands, through nesting and repeats", () => {
    assert.deepEqual(active('store(%p, makeVector(1 : Int, 2 : Int), ‸'), [
      'store(pointer, value, attributes…)',
      'attributes…',
    ]);
    assert.equal(active('switch(%v, %a, %b, 1 : Int, %c, 2 : Int, %‸')[1], 'target…');
  });

  it('follows an operand list over line ends, as far as the next statement', () => {
    assert.equal(active('store(\r\n  %p,\n  ‸')[1], 'value');
    const { doc, position } = fixture('store(%p,\nlet %x : ‸');
    assert.equal(signatureHelp(doc, position), undefined);
  });

  it("names a function's parameters", () => {
    assert.deepEqual(active(typing('call %areaOf(‸')), ['areaOf(shape: IShape) : Float', 'shape: IShape']);
  });
});

describe('rename', () => {
  function renamed(marked, name) {
    const { doc, position, apply } = fixture(marked);
    const edits = rename(doc, position, name);
    return typeof edits === 'string' ? edits : apply(edits);
  }

  it('starts from a run comment, unless that uses a hint, which would stay', () => {
    assert.equal(renamed(mark(DISPATCH, 'run: %‸areaOf'), 'size'), DISPATCH.replaceAll('%areaOf', '%size'));
    const hinted = '// run: o‸ne() == 1\n[nameHint("one")] func %f : Func(Int);';
    assert.match(renamed(hinted, 'two'), /name hint of %f/);
  });

  it('leaves a run comment alone whose parameter is another struct of that name', () => {
    const text =
      '// run: %f(Pt{}) == 1\n[nameHint("Pt")] struct %A : Type; struct %‸Pt : Type; func %f : Func(Int, %A) { block %b(param %p : %A): unreachable }';
    assert.match(renamed(text, 'Wide'), /%f\(Pt\{\}\).*struct %Wide/s);
  });

  it('changes every use, run comments too', () => {
    assert.equal(renamed(mark(DISPATCH, 'func %‸areaOf'), 'size'), DISPATCH.replaceAll('%areaOf', '%size'));
    assert.equal(renamed(mark(DISPATCH, 'let %‸h :'), '%s'), DISPATCH.replaceAll(/%h\b/g, '%s'));
  });

  it('changes a struct or a field in run comments, and nothing else of that name', () => {
    const comment =
      '// run: grow(Disc{inner: 1, ring: some({inner: 2, outer: 3})}, on: true) == Ring{inner: 1, outer: 2} // Ring';
    const after = (place, name) =>
      renamed(mark(RINGS, place) + comment, name)
        .split('\n')
        .at(-1);
    assert.equal(after('struct %‸Ring', 'Band'), comment.replace('Ring{', 'Band{'));
    assert.equal(
      after('let %‸inner :', 'r'),
      comment.replace('some({inner', 'some({r').replace('Ring{inner', 'Ring{r'),
    );
    assert.equal(after('func %‸grow', 'widen'), comment.replace('grow', 'widen'));
    assert.equal(after('param %‸on', 'lit'), comment.replace('on:', 'lit:'));
    assert.equal(after('let %‸inner1', 'hinted'), comment);
  });

  it('follows a generic struct into a run comment', () => {
    const text = `let %held : _ = key
generic %Box : Generic { block %b(param %T : Type): struct %inside : Type { field(%held, %T) } return_val(%inside) }
func %open : Func(Int, specialize(%Box, Int)) { block %b(param %box : specialize(%Box, Int)): unreachable }
// run: %open(Box<Int>{held: 1}) == 1`;
    assert.match(renamed(mark(text, 'let %‸held'), 'v'), /Box<Int>\{v: 1\}/);
    assert.match(renamed(mark(text, 'generic %‸Box'), 'Crate'), /Crate<Int>\{held: 1\}/);
  });

  it('changes a run comment that names the struct inside a generic, or a hinted value by its bare name', () => {
    const text = `generic %Box : type_t { block %g(param %T : type_t): struct %Inner : Type { } return_val(%Inner) }
[nameHint("open")] func %open1 : Func(Int, specialize(%Box, Int));
// run: open1(Inner{}) == 1
// run: open(%Inner{}) == 1`;
    assert.match(renamed(mark(text, 'struct %‸Inner'), 'Crate'), /open1\(Crate\{.*open\(%Crate\{/s);
    assert.match(renamed(mark(text, 'func %‸open1'), 'lift'), /run: %lift\(.*run: open\(/s);
  });

  it('leaves alone the namesake inside another generic', () => {
    const generic = (
      name,
    ) => `generic %${name} : type_t { block %g(param %T : type_t): struct %In : Type { } return_val(%In) }
func %open${name} : Func(Int, specialize(%${name}, Int)) { block %b(param %x : specialize(%${name}, Int)): unreachable }\n// run: open${name}(In{}) == 1\n`;
    const text = generic('Box').replace('struct %', 'struct %‸') + generic('Bag');
    assert.match(renamed(text, 'Crate'), /openBox\(Crate\{.*openBag\(In\{/s);
  });

  it("refuses another function's hint, if a run comment would then name both", () => {
    const text = (call) =>
      `func %‸one : Func(Int);\n[nameHint("two")] func %other : Func(Int);\n// run: ${call}() == 1`;
    for (const call of ['one', 'two']) assert.match(renamed(text(call), 'two'), /could not tell %two from %other/);
    assert.match(renamed(text('%one'), 'two'), /run: %two\(/);
  });

  it("refuses another parameter's or field's hint likewise", () => {
    const text = `let %x : _ = key [nameHint("y")] let %hy : _ = key struct %Q : Type { field(%x, Int) field(%hy, Int) }
func %f : Func(Int, %Q, Int) { block %e(param %a : %Q, [nameHint("b")] param %hb : Int): return_val(%hb) }`;
    const named = `${text}\n// run: f(a: Q{x: 1, y: 5}, b: 3) == 3`;
    assert.match(renamed(mark(named, 'param %‸a'), 'b'), /could not tell %b from %hb/);
    assert.match(renamed(mark(named, 'let %‸x'), 'y'), /could not tell %y from %hy/);
    assert.match(renamed(mark(named, 'param %‸a'), 'y'), /run: f\(y: Q\{x: 1/);
    assert.match(renamed(mark(`${text}\n// run: f({1, 5}, 3) == 3`, 'param %‸a'), 'b'), /param %b : %Q/);
  });

  it('refuses a clash, a capture and a malformed name', () => {
    assert.match(renamed(mark(DISPATCH, 'let %‸h :'), 'w'), /%w is already in use, on line 57/);
    assert.match(renamed(mark(DISPATCH, 'let %‸h :'), 'Square'), /already in use/);
    assert.match(renamed(mark(DISPATCH, 'let %‸height'), 'count'), /already in use/);
    assert.match(renamed(mark(DISPATCH, 'let %‸h :'), 'a b'), /letters, digits/);
  });
});

describe('formatting', () => {
  it('gives one edit, or none', () => {
    const { doc, apply } = fixture('let  %a\t: Int\t= add(1:Int,2:Int)');
    assert.equal(apply(formatting(doc)), 'let %a : Int = add(1 : Int, 2 : Int)\n');
    assert.deepEqual(formatting(fixture(DISPATCH).doc), []);
  });

  it('indents as the client asks, or else as the file does', () => {
    const { doc, apply } = fixture(DISPATCH);
    const withOptions = (options) => apply(formatting(doc, { options }));
    assert.equal(withOptions({ insertSpaces: true, tabSize: 2 }), reindented(DISPATCH, '  '));
    assert.equal(withOptions({ insertSpaces: false, tabSize: 8 }), reindented(DISPATCH, '\t'));
    assert.equal(withOptions({ insertSpaces: true, tabSize: 1e9 }), DISPATCH);
    assert.deepEqual(formatting(fixture(reindented(DISPATCH, '\t')).doc), []);
  });
});

describe('quick fixes', () => {
  /** Applies the fix, which must leave nothing to report. */
  function fixed(text, title) {
    const { doc, apply } = fixture(text);
    const diagnostics = check(text);
    const actions = quickFixes(doc, doc.rangeOf(diagnostics.find(({ remedy }) => remedy).span), diagnostics);
    const action = actions.find((each) => each.title === title);
    assert.ok(action, `no '${title}' among ${actions.map((each) => each.title)}`);
    const result = apply(action.edit.changes[doc.document.uri]);
    assert.deepEqual(check(result), [], result);
    return result;
  }
  const TOO_OLD = example('errors/E41011-profile-too-old');

  it('raises AnyValueSize to fit every implementation', () => {
    const text = `${example('errors/E41019-does-not-fit')}witness_table %t : witness_table_t(%ILight)(Array(Half, 11 : Int));`;
    assert.match(fixed(text, 'Raise AnyValueSize to 24 bytes for ILight'), /\[AnyValueSize\(24 : Int\)\]/);
  });

  it('adds a default case', () => {
    assert.match(fixed(TOO_OLD, 'Add a default case'), /%direct, default, %fallback\)/);
  });

  it('switches to the profile that a case needs', () => {
    assert.match(fixed(TOO_OLD, 'Switch to the profile spirv_1_6'), /^\/\/ slir: target=spirv profile=spirv_1_6\n/);
    const undirected = 'func %f : Func(Void) { block %a: targetSwitch(%b, _sm_6_4, %b) block %b: unreachable }';
    assert.match(fixed(undirected, 'Switch to the profile sm_6_4'), /^\/\/ slir: target=hlsl profile=sm_6_4\n/);
  });

  it("adds a table's missing entries, with a stub where no function has the name", () => {
    assert.equal(
      fixed(DISPATCH.replace('    witness_table_entry(%area, %Rect_area)\n', ''), 'Add 1 missing entry'),
      DISPATCH,
    );
    assert.match(
      fixed(`${DISPATCH}witness_table %t : witness_table_t(%IShape)(Int);`, 'Add 1 missing entry'),
      /func %Int_area : Func\(Float, Int\)/,
    );
  });

  it("does not fill an entry with another overload's function", () => {
    const text = `${DISPATCH}func %Int_area : Func(Int, Int);\nwitness_table %t : witness_table_t(%IShape)(Int);`;
    assert.match(
      fixed(text, 'Add 1 missing entry'),
      /entry\(%area, %Int_area1\).*func %Int_area1 : Func\(Float, Int\)/s,
    );
  });

  it('indents what it adds as the file does', () => {
    const lacking = `${DISPATCH}witness_table %t : witness_table_t(%IShape)(Int);`;
    for (const [text, title] of [
      [lacking, 'Add 1 missing entry'],
      [TOO_OLD, 'Add a default case'],
    ]) {
      for (const unit of ['\t', '  '])
        assert.equal(fixed(reindented(text, unit), title), reindented(fixed(text, title), unit));
    }
  });

  it('corrects a near miss of a name, an opcode or a directive', () => {
    assert.equal(fixed(DISPATCH.replace('(%this, %height)', '(%this, %hieght)'), 'Change to %height'), DISPATCH);
    assert.equal(fixed(DISPATCH.replace('castIntToFloat', 'castIntToFlaot'), 'Change to castIntToFloat'), DISPATCH);
    assert.equal(fixed('// slir: target=spriv', 'Change to spirv'), '// slir: target=spirv');
  });
});
