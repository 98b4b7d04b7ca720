import assert from 'node:assert/strict';
import { inlayHints } from '../../server/src/features/annotations/inlay-hints';
import { slir } from '../support/cli';
import { fixture, hoverText, mark } from '../support/editor';
import {
  groupLayout,
  LINKED_SETTINGS,
  offset,
  SETTINGS,
  structLayout,
  unlinked,
  varLayout,
} from '../support/parameters';

const TWO_USES = `${SETTINGS}let %once : ConstantBuffer(%Settings) = global_param
let %many : StructuredBuffer(%Settings) = global_param`;

const LOCAL_VALUES = `let %k : _ = key
struct %Small : Type { field(%k, Float) }
struct %Large : Type { field(%k, Vec(Float, 2 : Int)) }
[AnyValueSize(64 : Int)] let %I : Type = interface
witness_table %small : witness_table_t(%I)(%Small);
[SequentialIDDecoration(7 : UInt)] witness_table %large : witness_table_t(%I)(%Large);
let %buffer : RWStructuredBuffer(%I) = global_param
[entryPoint(6 : Int, "main")] func %main : Func(Void, Bool, %Small, %Large) {
block %entry(param %which : Bool, param %a : %Small, param %b : %Large):
  let %stored : Ptr(%I) = rwstructuredBufferGetElementPtr(%buffer, 0 : Int)
  let %one : %I = makeExistential(%a, %small)
  let %other : %I = makeExistential(%b, %large)
  ifElse(%which, %then, %else, %end)
block %then: unconditionalBranch(%end, %one)
block %else: unconditionalBranch(%end, %other)
block %end(param %either : %I): return_val(void_constant)
}`;

/** The hover's first paragraph after its declaration. */
const leadOf = (text, place, options = {}) => hoverText(mark(text, place), options).split('\n\n')[1];

describe('a struct that is cut off, or broken', () => {
  for (const rest of ['', '\n{\n', '\n{\n\tfield(%k, Float)\n', '\n{\n\tfield(%k, Float; field(%k, Int)\n}\n'])
    it(`has no size when it goes on with ${JSON.stringify(rest)}`, () => {
      const text = `let %k : _ = key\nstruct %Ring : Type${rest}`;
      assert.match(leadOf(text, '%‸Ring'), /unknown.*may lack a field/);
      assert.match(slir('layout -', text).stdout, /Ring: size unknown: .*may lack a field/);
    });
});

describe('a size that depends on a name with no definition', () => {
  for (const type of [
    'UntaggedUnionType(%gone)',
    'Array(Int, %gone)',
    'AnyValueType(%gone)',
    'this_type(%gone)',
    'lookupWitness(%gone, %k)',
    'extractExistentialType(%gone)',
    'extractExistentialType(%value)',
  ])
    it(`gives that name as the reason, for ${type}`, () => {
      const text = `let %k : _ = key\nlet %value : %gone = global_param\nstruct %S : Type { field(%k, ${type}) }`;
      assert.match(hoverText(mark(text, 'struct %‸S')), /unknown\*\*: %gone is not defined/);
    });
});

describe('the hover of a descriptor handle', () => {
  it('says where sizeOf gives another size than a field has', () => {
    const text = 'let %n : Int = sizeOf(Descriptor‸Handle(RWStructuredBuffer(Int)))';
    assert.match(hoverText(text, { target: 'cuda' }), /16 bytes.*`sizeOf` gives 8, and `alignOf` 4/s);
    assert.doesNotMatch(hoverText(text, { target: 'hlsl' }), /gives 8/);
  });
});

describe('the hover of a buffer', () => {
  it('leads with its layout on the current target, its binding, and the targets that differ', () => {
    assert.deepEqual(leadOf(LINKED_SETTINGS, 'let %‸settings').split(' \n'), [
      '**40 bytes** in the constant buffer `settings` · **D3D** layout on hlsl',
      'Binding: **b3, space1**',
      'Differs on glsl, spirv, wgsl (80 bytes); metal (48 bytes); cuda, cpp (28 bytes).',
    ]);
    assert.match(
      leadOf(unlinked(TWO_USES), 'let %‸once'),
      /Binding unknown: slangc assigns bindings only when it links/,
    );
    assert.match(
      leadOf('let %b : StructuredBuffer(Float) = global_param', 'let %‸b'),
      /stride 4.*The same on every other/s,
    );
  });

  it('shows the padding, in the table and inside arrays in the picture', () => {
    const text = hoverText(mark(TWO_USES, 'let %‸once'), { target: 'spirv' });
    assert.ok(text.includes('| 28 | 4 | *padding* | |\n| 32 | 32 | `c` | `Array(Float, 2)`, stride 16 |'), text);
    const picture = atob(
      /base64,(.*?)\)/.exec(hoverText(mark(TWO_USES, 'let %‸once'), { target: 'spirv', pictures: true }))[1],
    );
    assert.equal(picture.match(/url\(#padding\)/g).length, 5);
  });

  it('shows each use of a struct, and its natural size last', () => {
    const text = hoverText(mark(TWO_USES, 'struct %‸Settings'), { target: 'spirv' });
    assert.match(
      text,
      /\*\*80 bytes\*\* in the constant buffer `once` · \*\*std140.*\*\*48 bytes\*\*, stride 48 in .*`many` · \*\*std430/s,
    );
    assert.match(text, /\*\*28 bytes\*\*, aligned to 4 · natural layout$/);
  });

  it("gives a field's offset in each use, and on the targets where it moves", () => {
    assert.deepEqual(leadOf(TWO_USES, 'field(%‸c').split(' \n'), [
      'At **offset 16** of `Settings` in the constant buffer `once`, 20 bytes, stride 16 · **D3D** layout on hlsl',
      'Differs on glsl, spirv, wgsl (at 32, 32 bytes); metal (at 32, stride 4); cuda, cpp (at 16, stride 4).',
    ]);
  });

  it("does not lend one target's inferred any-value size to the others", () => {
    const text = LOCAL_VALUES.replace('[AnyValueSize(64 : Int)]', '');
    assert.match(
      leadOf(text, 'let %‸buffer'),
      /\nUnknown on glsl, .*cpp: an any-value's size was inferred only for hlsl\.$/,
    );
    assert.match(leadOf(LOCAL_VALUES, 'let %‸buffer'), /The same on every other target/);
  });

  it('does not call a field the same where its size or its inside differs', () => {
    const keys =
      'let %a : _ = key let %b : _ = key struct %In : Type { field(%a, Float) field(%b, Vec(Float, 3 : Int)) }';
    const holding = (type) =>
      `${keys} struct %S : Type { field(%‸a, ${type}) } let %s : ConstantBuffer(%S) = global_param`;
    assert.match(hoverText(holding('%In')), /Differs on glsl, spirv.* \(32 bytes, fields move\)/);
    assert.match(hoverText(holding('Vec(Float, 3 : Int)')), /Differs on metal \(16 bytes\)/);
    assert.match(hoverText(holding('SamplerState'), { target: 'cuda' }), /Differs on hlsl, .* \(no bytes\)/);
  });

  it('names a target on which a resource leaves only padding', () => {
    const text = `let %a : _ = key let %b : _ = key struct %S : Type { field(%a, Float) field(%b, SamplerState) }
let %‸s : ConstantBuffer(%S) = global_param`;
    assert.match(hoverText(text, { target: 'cuda' }), /spirv.* \(other fields take bytes\)/);
  });

  it('shows a field of a generic struct as the instance that is accessed has it', () => {
    const text = `let %head : _ = key let %tail : _ = key
generic %Box : Type { block %a(param %T : type_t): struct %Of : Type { field(%head, %T) field(%tail, Int) } return_val(%Of) }
func %f : Func(Int, specialize(%Box, Double)) {
block %b(param %box : specialize(%Box, Double)): let %x : Int = get_field(%box, %‸tail) return_val(%x) }`;
    assert.match(hoverText(text), /offset 8\*\* of `.*Double/);
  });

  it('lowers an Optional that needs no flag to its value', () => {
    const lowered = (type) => /Lowers to `(.*)`/.exec(hoverText(`${LOCAL_VALUES}\nfunc %f : Func(‸${type});`))[1];
    assert.equal(lowered('Optional(%I)'), lowered('%I'));
    assert.match(lowered('Optional(Optional(Ptr(Int)))'), /value: Ptr\(Int\)/);
  });

  it('does not take two fields of one name for one that moves', () => {
    const text = `[nameHint("a")] let %a : _ = key [nameHint("a")] let %a1 : _ = key
struct %S : Type { field(%a, Float) field(%a1, Float) } let %‸many : StructuredBuffer(%S) = global_param`;
    assert.match(hoverText(text), /The same on every other target/);
  });

  it('compares each kind of buffer with the other targets, though they share a rule here', () => {
    const text = hoverText(mark(TWO_USES, 'field(%‸c'), { target: 'cpp' });
    assert.match(text, /`once`.*\nDiffers on hlsl \(at 16, stride 16\)/);
    assert.match(text, /`many`.*\nDiffers on glsl, /);
  });

  it('gives a stride only for the buffer whose element the struct is', () => {
    const text = `${TWO_USES} let %inner : _ = key struct %Outer : Type { field(%inner, %Settings) field(%a, Float) }
      let %outer : StructuredBuffer(%Outer) = global_param`;
    assert.match(
      hoverText(mark(text, 'struct %‸Settings')),
      /stride 28 in the structured buffer `many`.*bytes\*\* in the structured buffer `outer`/s,
    );
  });

  it('says that a uniform may be missing after a syntax error', () => {
    const text =
      'let %a : Float = global_param\nlet %b : Vec(Float 3 : Int) = global_param\nlet %c : Float = global_param';
    assert.match(hoverText(mark(text, 'let %‸c')), /syntax errors, so a parameter may be missing/);
  });

  it("says when it counts a generic's parameter as an any-value, and calls no cast of it an error", () => {
    const text = `let %k : _ = key generic %g : Generic { block %b(param %T : type_t):
      struct %Box : Type { field(%k, %T) }
      func %f : Func(UInt, %T) { block %e(param %x : %T): let %u : UInt = bitCast(%x) return_val(%u) }
      return_val(%f) }`;
    for (const place of ['struct %‸Box', 'field(%‸k', '= ‸bitCast']) {
      assert.match(hoverText(mark(text, place)), /Sized with an any-value for `T`.*own argument/);
      assert.doesNotMatch(hoverText(mark(text, place)), /cannot be lowered/);
    }
  });

  it('calls a bit cast unchecked for a resource, but not for a handle', () => {
    const hoverFor = (type) =>
      hoverText(
        `func %f : Func(UInt, ${type}) { block %b(param %x : ${type}): let %u : UInt = ‸bitCast(%x) return_val(%u) }`,
        { target: 'cuda' },
      );
    assert.match(hoverFor('SamplerState'), /left unchecked/);
    assert.doesNotMatch(hoverFor('DescriptorHandle(SamplerState)'), /left unchecked/);
  });

  it("gives a loose uniform's offset", () => {
    const text = 'let %a : Float = global_param let %b : Vec(Float, 3 : Int) = global_param';
    assert.match(leadOf(text, 'let %‸b', { target: 'spirv' }), /^At \*\*offset 16\*\* of the global uniforms/);
  });

  describe('of a struct that is a loose uniform', () => {
    const text = `let %x : _ = key let %y : _ = key
struct %S : Type { field(%x, Float) field(%y, Vec(Float, 3 : Int)) }
let %a : Float = global_param let %s : %S = global_param
let %weights : Array(Float, 2 : Int) = global_param
func %f : Func(Void, %S) { block %entry(param %copy : %S): return_val(void_constant) }`;
    const hoverAt = (place) => hoverText(mark(text, place), { target: 'spirv' });

    it("lists its fields at the buffer's offsets, and at no others", () => {
      const hover = hoverAt('let %‸s ');
      assert.match(hover, /From its own start in that buffer:.*\| 16 \| 12 \| `y` /s);
      assert.doesNotMatch(hover, /\| 4 \| 12 \| `y` /);
      assert.match(hover, /As a value in the shader: \*\*16 bytes/);
    });

    it("gives an array only the buffer's stride", () => {
      assert.match(hoverAt('let %‸weights'), /stride 16/);
      assert.doesNotMatch(hoverAt('let %‸weights'), /4 bytes apart|Offset/);
    });

    it("names the layout of a local copy's table", () => {
      assert.match(hoverAt('param %‸copy'), /std140.*In natural layout:.*\| 4 \| 12 \| `y` /s);
    });
  });

  it('agrees with the inlay hints', () => {
    const { doc, whole } = fixture(TWO_USES, { target: 'spirv' });
    const labels = inlayHints(doc, whole, { fieldOffsets: true, sizes: true }).map(({ label }) => label);
    assert.equal(labels[0], '80 bytes (std140), 48 bytes (std430)');
    assert.equal(labels[1], 'offset 0 (std140, std430)');
    assert.equal(labels[3], 'offset 32 (std140), 28 (std430)');
    const onCuda = fixture(TWO_USES, { target: 'cuda' });
    assert.equal(inlayHints(onCuda.doc, whole, { sizes: true })[0].label, '28 bytes (CUDA)');
  });

  it('has hints that say when they fall back to natural layout', () => {
    const sizeHint = (text) => {
      const { doc, whole } = fixture(`let %k : _ = key struct %S : Type { field(%k, Float) }\n${text}`);
      return inlayHints(doc, whole, { sizes: true })[0].label;
    };
    assert.equal(sizeHint(''), '4 bytes, aligned to 4');
    const result = 'let %results : StructuredBuffer(Result(%S, Int)) = global_param';
    assert.equal(sizeHint(result), '4 bytes, aligned to 4');
    assert.equal(sizeHint(`${result} let %own : StructuredBuffer(%S) = global_param`), '4 bytes (scalar)');
    const erased = (contents) => `
      let %scope : Void = ${varLayout(groupLayout(varLayout('typeLayout'), varLayout(contents)), offset('uniform', 16))}
      [layout(EntryPointLayout(%scope, varLayout(typeLayout)))] [entryPoint(6 : Int, "main")]
      func %main : Func(Void, RawPointerType) { block %b([layout(%scope)] param %raw : RawPointerType): unreachable }`;
    assert.equal(sizeHint(erased('structTypeLayout')), '4 bytes, aligned to 4');
    const withField = erased(structLayout({ k: varLayout('typeLayout') }));
    assert.equal(sizeHint(withField), '4 bytes (natural; a buffer may be missing)');
    assert.equal(sizeHint('let %p : Ptr(%S) = global_param'), '4 bytes (natural; unknown in its buffer)');
    assert.equal(sizeHint('let %c : ConstantBuffer(%S = '), '4 bytes (natural; a buffer may be missing)');
    assert.equal(
      sizeHint('let %b : StructuredBuffer(%Typo) = global_param'),
      '4 bytes (natural; a buffer may be missing)',
    );
    const both = 'let %p : Ptr(%S) = global_param let %b : StructuredBuffer(%S) = global_param';
    assert.equal(sizeHint(both), '4 bytes (scalar), unknown in another buffer');
  });

  it('has hints that say when the dump records other offsets', () => {
    const labels = (target) => {
      const { doc, whole } = fixture(`// slir: ${target}\n${LINKED_SETTINGS}`);
      return inlayHints(doc, whole, { sizes: true, offsets: true })
        .map(({ label }) => label)
        .join();
    };
    assert.doesNotMatch(labels('target=hlsl'), /recorded/);
    assert.match(labels('target=metal'), /\(Metal; not as recorded\)/);
  });

  it('marks, before linking, just the numbers that depend on an extern constant', () => {
    const module = `[UserExtern] let %N : Int = globalConstant(2 : Int) let %w : _ = key
struct %Open : Type { field(%w, Array(Float, %N)) } struct %Fixed : Type { field(%w, Float) }
let %cb : ConstantBuffer(%Open) = global_param\n`;
    const isMarked = (text, place) => /Linking may replace/.test(hoverText(mark(text, place)));
    for (const place of ['struct %‸Open', 'let %‸cb']) {
      assert.ok(isMarked(unlinked(module), place), place);
      assert.ok(!isMarked(module, place), place);
    }
    assert.ok(!isMarked(unlinked(module), 'struct %‸Fixed'));
    const { doc, whole } = fixture(unlinked(module));
    const labels = inlayHints(doc, whole, { sizes: true }).map(({ label }) => label);
    assert.deepEqual(labels, ['20 bytes (D3D) (until linked)', '4 bytes, aligned to 4']);
    assert.match(slir('layout -', unlinked(module)).stderr, /Linking may replace/);
    assert.match(slir('layout - --emit cpp', unlinked(module)).stdout, /Linking may replace/);
    assert.doesNotMatch(slir('layout -', module).stderr, /Linking may replace/);
    const cast = 'let %open : %Open = global_param let %words : Vec(UInt, 2 : Int) = bitCast(%open)\n';
    assert.ok(isMarked(unlinked(module + cast), '= ‸bitCast'));
    const main = 'func %n : Func(Int) { block %b: return_val(%N) }\n';
    assert.match(slir('run - --function n', unlinked(module + main)).stderr, /defaults of extern constants/);
  });

  it('marks a type that has the extern constant as its own operand, or in the body of its generic', () => {
    const module = `[UserExtern] let %N : Int = globalConstant(2 : Int) let %w : _ = key
[UserExtern] let %flag : Bool = globalConstant(false)
generic %G : Generic { block %g(param %T : Type): struct %R : Type { field(%w, Array(%T, %N)) } return_val(%R) }
struct %Outer : Type { field(%w, specialize(%G, Float)) }
witness_table %table : witness_table_t(%I)(%Outer) { witness_table_entry(%w, %Outer) } let %I : Type = interface
let %data : Type = lookupWitness(%table, %w) struct %Holder : Type { field(%w, %data) }
let %buffer : StructuredBuffer(Array(Float, %N)) = global_param
func %f : Func(Void) { block %b(param %maybe : Conditional(Int, %flag), param %fixed : Array(Int, 2 : Int)): return_val(void_constant) }\n`;
    const isMarked = (place) => /Linking may replace/.test(hoverText(mark(unlinked(module), place)));
    for (const place of [
      '‸Array(Float',
      '‸Conditional',
      '%‸maybe',
      '%‸buffer',
      '‸StructuredBuffer',
      'struct %‸Outer',
      '%‸Holder',
    ])
      assert.ok(isMarked(place), place);
    for (const place of ['%‸fixed', '‸Array(Int']) assert.ok(!isMarked(place), place);
  });

  it('gives no all-clear for more fields than it compares', () => {
    const struct = (name, count, type) => {
      const keys = Array.from({ length: count }, (_, at) => `%${name}${at}`);
      const fields = keys.map((key) => `field(${key}, ${type})`).join(' ');
      return `${keys.map((key) => `let ${key} : _ = key`).join(' ')} struct %${name} : Type { ${fields} }`;
    };
    const hoverWith = (count) =>
      hoverText(
        `${struct('In', 40, 'Float')} ${struct('Out', count, '%In')} let %‸b : StructuredBuffer(%Out) = global_param`,
      );
    assert.match(hoverWith(2), /The same on every other target/);
    assert.match(hoverWith(30), /compares only the first 1,000 fields/);
  });

  it('keeps the offset of a loose uniform after an unused one, in a preview and in an extract', () => {
    const text = `let %unused : Vec(Float, 4 : Int) = global_param let %gain : Float = global_param
[entryPoint(6 : Int, "main")] func %main : Func(Float) { block %b: return_val(%gain) }`;
    for (const each of [text, slir('lower -', text).stdout, slir('extract - --function main', text).stdout])
      assert.match(hoverText(mark(each, 'let %‸gain')), /offset 16/);
  });

  it('says before linking that the uniforms of another module may come first', () => {
    const text = 'let %‸gain : Float = global_param\n';
    assert.match(hoverText(unlinked(text)), /another module may come first/);
    assert.doesNotMatch(hoverText(text), /another module/);
  });

  it("says that a fragment shader's plain parameter may be a uniform too", () => {
    const hoverWith = (first) =>
      hoverText(`let %s : _ = key let %k : _ = key struct %M : Type { field(%s, SamplerState) field(%k, Float) }
[entryPoint(5 : Int, "main")] func %main : Func(Void, Float, %M) {
block %b(${first} param %tint : Float, param %‸material : %M): return_val(void_constant) }`);
    assert.match(hoverWith(''), /may be uniform too/);
    assert.doesNotMatch(hoverWith('[semantic("COLOR", 0 : Int)]'), /may be uniform too/);
  });

  it('says, as its hint does, that a buffer may be hidden', () => {
    const struct = 'let %k : _ = key struct %S : Type { field(%k, Float) }\n';
    for (const place of ['struct %‸S', 'field(%‸k']) {
      const hoverWith = (text) => hoverText(mark(struct + text, place));
      assert.doesNotMatch(hoverWith(''), /buffer|missing/);
      assert.match(hoverWith('let %b : StructuredBuffer(%Typo) = global_param'), /may hold it by way of Typo/);
      assert.match(hoverWith('let %c : ConstantBuffer(%S = '), /a parameter may be missing/);
    }
  });
});

describe('the hover of an interface value', () => {
  it('gives both sizes on the interface, and then the IDs with their sources', () => {
    const [, sizes, ids] = hoverText(mark(LOCAL_VALUES, 'let %‸I')).split('\n\n');
    assert.match(sizes, /Stored: \*\*80 bytes.*Local: \*\*12 bytes\*\*, a 4-byte tag and one of `Small`, `Large`/s);
    assert.match(ids, /\| `Small` \| 4 \| yes \| predicted \|\n\| 7 \| `Large` \| 8 \| yes \| pinned \|/);
  });

  it('gives the size that applies to the value', () => {
    assert.match(leadOf(LOCAL_VALUES, 'param %‸either'), /^A local `I`: \*\*12 bytes/);
    assert.match(leadOf(LOCAL_VALUES, 'let %‸one'), /^A local `I`: \*\*4 bytes\*\*, just `Small`/);
    assert.match(hoverText(mark(LOCAL_VALUES, 'let %‸stored')), /points at `I`:\n\nStored: \*\*80 bytes.*\n\n/);
    assert.match(leadOf(LOCAL_VALUES, 'let %‸one', { slang: '2025.23' }), /^Stored: \*\*80 bytes/);
  });

  it('is marked when a slip in the text may have hidden a type', () => {
    const branch = 'unconditionalBranch(%end, %other)';
    const hoverWith = (text) => hoverText(mark(LOCAL_VALUES.replace(branch, text), 'param %‸either'));
    for (const slip of ['unconditionalBranch(%end, %othr)', 'unconditionalBranch(%end %other)'])
      assert.match(hoverWith(slip), /syntax error or an undefined name/, slip);
    assert.doesNotMatch(hoverWith(branch), /syntax error/);
  });

  it('does not pick a size from a lowering that an edit has outdated', () => {
    assert.match(
      hoverText(mark(LOCAL_VALUES, 'let %‸one'), { stale: true }),
      /is local: \*\*size unknown.*is stored: \*\*80/s,
    );
  });
});
