import assert from 'node:assert/strict';
import fc from 'fast-check';
import { reportLayouts } from '../../server/src/driver/layout/report';
import { passesThrough } from '../../server/src/passes/pipeline';
import { snapshot } from '../support/dumps';
import { hoverText, mark } from '../support/editor';
import { configurationFor, example, lowerAndVerify, parse } from '../support/ir';
import { anyFamily, familyText } from '../support/random-interfaces';

const DISPATCH = example('dispatch');

function says(marked, expected, options = {}) {
  const text = hoverText(marked, options);
  for (const piece of [expected].flat()) assert.ok(text?.includes(piece), `no '${piece}' in:\n${text}`);
}

const picturesIn = (marked) =>
  [...hoverText(marked, { pictures: true }).matchAll(/base64,(.*?)\)/g)].map(([, data]) => atob(data));

describe('hover', () => {
  it("gives a struct's offsets and padding, as natural layout", () => {
    says(mark(DISPATCH, 'struct %‸Rect'), [
      '**8 bytes**, aligned to 4 · natural layout',
      '| 0 | 2 | `columns` | `UInt16` |\n| 2 | 2 | *padding* | |\n| 4 | 4 | `height`',
    ]);
    says(mark(DISPATCH, 'get_field(%this, %‸height)'), 'At **offset 4** of `Rect`');
  });

  it('gives no size to a method, though its lookup has the type Type', () => {
    const text = `let %neg : _ = key let %needs : _ = interface_req_entry(%neg, Func(Int)) let %I : Type = interface(%needs)
      let %this : witness_table_t(%I) = thisTypeWitness let %method : Type = lookupWitness(%this, %neg)
      let %value : %method = global_param`;
    assert.doesNotMatch(hoverText(mark(text, 'let %‸method')), /byte|any-value|unknown/);
    says(mark(text, 'let %‸value'), 'neg is a method, and has no size');
  });

  it("gives a value's type, and what a pointer points at", () => {
    says('let %‸x : Vec(Half, 3 : Int) = global_param', ['let %x : Vec(Half, 3)', '**6 bytes**, aligned to 2']);
    says('let %‸p : Ptr(Double) = global_param', ['A pointer of 8 bytes', 'points at `Double`']);
  });

  it('names the generic types that implement an interface, and what a lookup finds in their tables', () => {
    const text = `let %get : _ = key
let %needsGet : _ = interface_req_entry(%get, Func(Int))
let %IGet : Type = interface(%needsGet)
generic %Box : Type { block %b(param %T : type_t): struct %Box1 : Type; return_val(%Box1) }
generic %BoxIsGet : witness_table_t(%IGet) { block %b(param %T : type_t):
  func %boxGet : Func(Int) { block %e: return_val(7 : Int) }
  witness_table %t : witness_table_t(%IGet)(specialize(%Box, %T)) { witness_table_entry(%get, %boxGet) }
  return_val(%t) }
func %use : Func(Void, witness_table_t(%IGet)) { block %e(param %w : witness_table_t(%IGet)):
  let %m : Func(Int) = lookupWitness(%w, %get)
  return_val(void_constant) }`;
    says(mark(text, 'let %‸IGet'), 'Generic: `Box1`');
    assert.doesNotMatch(hoverText(mark(text, 'let %‸IGet')), /No type implements/);
    says(mark(text, 'let %‸m'), 'In generic tables: `boxGet`');
  });

  it("says where an interface's size comes from", () => {
    says(mark(DISPATCH, 'let %‸IShape'), [
      '**12 bytes** (declared)',
      '**28 bytes**, aligned to 4',
      '| 0 | `Square` | 4 | yes |\n| 1 | `Rect` | 8 | yes |',
      '4-byte tag',
    ]);
    says(mark(example('inferred-size'), 'let %‸ILight'), '**12 bytes** (inferred)');
    says('let %‸I : Type = interface', ['**16 bytes** (the default)', 'No type implements it']);
    says(mark(example('errors/E41019-does-not-fit'), 'let %‸ILight'), '| 20 | **no**: 4 bytes over |');
    says(
      `[AnyValueSize(16 : Int)] let %‸I : Type = interface
[import("_ST1m7Foreign")] struct %Foreign : Type;
witness_table %foreign : witness_table_t(%I)(%Foreign);`,
      '| ? | unknown: Foreign is defined in another module |',
    );
  });

  it('lowers This, associated types and generic parameters to any-values', () => {
    says(mark(DISPATCH, '‸this_type(%IShape)'), 'Lowers to `AnyValueType(12)`');
    says(mark(example('associated-types'), 'let %‸S :'), ['AnyValueType(8)', '(inferred)']);
    const constrained =
      '[AnyValueSize(8 : Int)] let %I : Type = interface [AnyValueSize(4 : Int)] let %J : Type = interface\n';
    says(`${constrained}let %r : _ = interface_req_entry(%r, ‸associated_type(%I, %J))`, 'AnyValueType(4)');
    says(
      `${constrained}generic %g : Generic { block %b([TypeConstraintDecoration(%I)] param %‸T : type_t): return_val(%T) }`,
      'AnyValueType(8)',
    );
    says('generic %g : Generic { block %b(param %‸T : type_t): return_val(%T) }', 'AnyValueType(16)');
    says('let %x : ‸tuple_type(Type, Bool) = global_param', [
      'struct { 0: rtti_handle_type, 1: Bool }',
      '**12 bytes**',
    ]);
  });

  it("gives a Result's tag and payload", () => {
    says(mark(example('result'), 'Func(‸Result'), [
      'struct { tag: Bool, anyValue: AnyValueType(8) }',
      '**12 bytes**',
      '`UInt8` (1 byte)',
    ]);
  });

  it('gives both sizes of a bit cast, and where each part comes from', () => {
    says(mark(example('bit-cast'), '= ‸bitCast'), ['`Sample`, **8 bytes**', '| 0–3 | `x` | `flags`, *padding (0)* |']);
    says(mark(example('errors/E41202-bit-cast-size'), 'let %‸words'), ['**6 bytes**', '**8 bytes**', 'E41202']);
  });

  it('lays out a specialization, and says why a size is unknown', () => {
    says(mark(example('generics'), 'Half, ‸specialize(%Stack'), '| 0 | 6 | `items` | `Array(Half, 3)` |');
    says(mark(example('generics'), 'struct %‸Instance'), '**Size unknown**: the length N is not a constant yet');
    says('let %k : _ = key struct %‸S : Type { field(%k, %S) }', 'S contains itself');
    says('let %‸x : SomeFutureType = global_param', 'SomeFutureType is not a known type');
    says(mark(example('inferred-size'), 'let %‸ILight'), '**Size unknown**: still running', {
      noFacts: 'still running',
    });
  });

  it('marks what is provisional or stale, and nothing else', () => {
    const inferred = mark(example('inferred-size'), 'let %‸ILight');
    says(snapshot('LOWER-TO-IR', inferred), 'provisional');
    says(inferred, 'before your last edit', { stale: true });
    assert.doesNotMatch(hoverText(snapshot('AFTER link', inferred)), /provisional|last edit/);
    assert.doesNotMatch(
      hoverText(snapshot('LOWER-TO-IR', mark(DISPATCH, 'struct %‸Rect')), { stale: true }),
      /provisional|last edit/,
    );
  });

  it("gives a table's ID with the bytes of the whole value, and a lookup's functions", () => {
    says(mark(DISPATCH, 'witness_table %‸RectIsShape'), [
      '**ID 1**',
      '| 8 | 8 | `witnessID`',
      '| 16 | 2 | `columns`',
      '| 20 | 4 | `height`',
      '| 24 | 4 | *padding*',
    ]);
    says(mark(DISPATCH, '= ‸lookupWitness'), '| 0 | `Square` | `Square_area` |\n| 1 | `Rect` | `Rect_area` |');
  });

  it('has the sizes and IDs of the lowered code, as slir layout does', () => {
    fc.assert(
      fc.property(anyFamily, (family) => {
        const text = familyText(family);
        const lowered = lowerAndVerify(text, {}, passesThrough('specialize-dispatch'));
        const [iface] = reportLayouts(parse(text), configurationFor(text)).interfaces;
        const size = Number(/AnyValueType\((\d+) : Int\), TupleName\("I"\)/.exec(lowered)[1]);
        says(mark(text, 'let %‸I :'), `Any-value: **${size} byte`);
        assert.equal(iface.anyValueSize, size);
        family.members.forEach((_, at) => {
          const id = Number(
            new RegExp(`SequentialIDDecoration\\((\\d+) : UInt\\)\\]\\s+witness_table %table${at} `).exec(lowered)[1],
          );
          says(mark(text, `witness_table %‸table${at}`), `**ID ${id}**`);
          assert.equal(iface.implementations[at].id, id);
        });
      }),
      { seed: 4, numRuns: 8 },
    );
  });

  it('describes opcodes and decorations, with their operands by name', () => {
    says(mark(DISPATCH, '= ‸get_field(%this, %side)'), [
      'get_field(struct, key)',
      'The value of one field.',
      'struct: `%this` · key: `%side`',
    ]);
    says(mark(DISPATCH, '[‸AnyValueSize'), ['AnyValueSize(bytes)', 'bytes: `12`']);
    says('‸someFutureOpcode', 'Not a known opcode');
  });

  it("lists a block's predecessors, without those that only name it", () => {
    says(
      'func %f : Func(Void) { block %a: ifElse(true, %b, %c, %d) block %b: unconditionalBranch(%d) block %c: unconditionalBranch(%d) block %‸d: unreachable }',
      'Predecessors: `%b`, `%c`',
    );
  });

  it('decodes magic numbers', () => {
    says('targetSwitch(%a, ‸49 : Int, %b)', '`_sm_6_2`');
    says('targetSwitch(%a, ‸49 : Int, %b)', '`_sm_6_5`', { slang: '2025.23' });
    says('[entryPoint(‸5 : Int, "main")] func %f : Func(Void);', '`fragment`');
    says('let %m : Mat(Float, 2 : Int, 2 : Int, ‸2 : Int) = global_param', '`column-major`');
  });

  it('tabulates a target switch', () => {
    says(mark(example('target-switch'), ' ‸targetSwitch(%end'), [
      'On **spirv spirv_1_4**, `spirv_1_3` wins',
      '- `spirv` is less specific',
      '| hlsl | all | `default` |',
      '| spirv | spirv_1_0–spirv_1_2 | `spirv` | `spirv_1_3` too new |',
    ]);
  });

  it("gives the current target's row the capabilities and the profile that the file has", () => {
    const text = (capability) => `func %f : Func(Void) { block %e: ‸targetSwitch(%z, ${capability}, %a, default, %z)
      block %a: unreachable block %z: unreachable }`;
    const added = ['On **spirv + spvRayQueryKHR**', '| spirv + spvRayQueryKHR | all | `spvRayQueryKHR` |'];
    says(text('spvRayQueryKHR'), added, { target: 'spirv', capabilities: ['spvRayQueryKHR'] });
    says(text('spirv_1_4'), 'spirv_1_4–spirv_1_6, sm_6_5 | `spirv_1_4` |', { target: 'spirv', profile: 'sm_6_5' });
  });

  it("has a row for another target's profiles where only they let a case win", () => {
    const text = `func %f : Func(Void) { block %e: ‸targetSwitch(%z, spvRayQueryKHR, %a, default, %z)
      block %a: unreachable block %z: unreachable }`;
    const rows = [
      '| spirv | default, spirv_1_0–spirv_1_6 | `default` |',
      '| spirv | sm_6_5–sm_6_10 | `spvRayQueryKHR` |',
    ];
    says(text, rows, { target: 'spirv' });
  });

  it('draws fields, padding and overflow, but only for a client that shows pictures', () => {
    const [struct] = picturesIn(mark(DISPATCH, 'struct %‸Rect'));
    assert.match(struct, />columns<.*url\(#padding\).*>height</);
    assert.match(picturesIn(mark(example('errors/E41019-does-not-fit'), 'let %‸ILight'))[0], /class="overflow"/);
    assert.match(picturesIn(mark(example('bit-cast'), '= ‸bitCast'))[0], />from Sample<.*>to Vec\(UInt, 2\)</);
    assert.doesNotMatch(hoverText(mark(DISPATCH, 'struct %‸Rect')), /base64/);
  });

  it('keeps a hostile name hint as text', () => {
    const hint = '[nameHint("<b>`|[x](command:quit)\\n# \\033[2J")]';
    const marked = `${hint} let %k : _ = key ${hint} struct %‸S : Type { field(%k, Array(Int, 9 : Int)) } ${hint} struct %Loop : Type { field(%k, %Loop) }`;
    for (const text of [hoverText(marked), hoverText(mark(marked.replace('‸', ''), 'struct %‸Loop'))]) {
      const outsideCode = text
        .replace(/```slir\n.*\n```/, '')
        .replace(/\\./g, '')
        .replace(/`[^`]*`/g, '');
      assert.doesNotMatch(outsideCode, /[<[\]`]|^#/m);
      assert.ok(!text.includes('\x1b'));
    }
    assert.match(picturesIn(marked)[0], /&#60;b&#62;/);
  });

  it('works around a syntax error', () => {
    says(
      mark(
        DISPATCH.replace('mul(%s, %s)', 'mul(((').replace('field(%side, Float)\n}', 'field(%side, Float)'),
        'struct %‸Rect',
      ),
      '**8 bytes**',
    );
  });
});
