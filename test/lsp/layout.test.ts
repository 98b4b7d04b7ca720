import assert from 'node:assert/strict';
import { snapshot } from '../support/dumps';
import { LINKED_SETTINGS, SETTINGS, unlinked } from '../support/parameters';
import { example } from '../support/ir';
import { SHOWS_VIEWS, startServer } from '../support/server';

const FRONT = unlinked(`${SETTINGS}let %settings : ConstantBuffer(%Settings) = global_param\n`);
const DUMP =
  FRONT + snapshot('AFTER specializeModule', LINKED_SETTINGS) + snapshot('AFTER validateBarrierFlagsForHLSL', '');
const uri = 'file:///layout.slir';

describe('the memory layout in the editor', () => {
  let editor;
  before(async () => {
    ({ editor } = await startServer());
    await editor.open(uri, DUMP);
  });
  after(() => editor.stop());

  const lineOf = (text) => DUMP.slice(0, DUMP.lastIndexOf(text)).split('\n').length - 1;

  it('is of the linked snapshot, with bindings, and marks what moves', async () => {
    const layout = await editor.ask('slir/memoryLayout', { uri, position: { line: 1, character: 0 } });
    assert.deepEqual(layout.targets, ['hlsl', 'spirv']);
    const [{ binding, differs, range, fields, layouts }] = layout.parameters;
    assert.deepEqual([binding, differs, range.start.line], ['b3, space1', true, lineOf('let %settings')]);
    assert.deepEqual(
      fields.map(({ path, moves, places }) => [path, moves, ...places.map(({ offset }) => offset)]),
      [
        ['a', false, 0, 0],
        ['b', true, 4, 16],
        ['c', true, 16, 32],
        ['d', true, 36, 64],
      ],
    );
    assert.deepEqual(layouts[1].bytes[3], { offset: 48, size: 4, label: 'c[1]', field: 2 });
  });

  it('marks a buffer whose field takes bytes on only some targets', async () => {
    const text =
      'let %k : _ = key struct %S : Type { field(%k, SamplerState) } let %s : ConstantBuffer(%S) = global_param';
    await editor.open('file:///sampler.slir', text);
    const differs = async (targets) =>
      (await editor.ask('slir/memoryLayout', { uri: 'file:///sampler.slir', targets })).parameters[0].differs;
    assert.deepEqual([await differs(['cuda']), await differs(['spirv'])], [true, false]);
  });

  it('gives the C++ struct at a position, or of a parameter on another target', async () => {
    const position = { line: lineOf('struct %Settings'), character: 9 };
    assert.match((await editor.ask('slir/cppStructs', { uri, position })).text, /sizeof\(Settings\) == 40/);
    const { text } = await editor.ask('slir/cppStructs', { uri, parameter: 'settings', target: 'spirv' });
    assert.match(text, /sizeof\(Settings\) == 80/);
  });

  const buffer = (name, type) => `[nameHint("data")]\nlet %${name} : StructuredBuffer(${type}) = global_param\n`;
  const block = (name, type) => `struct %${name}Type : Type { field(%buf, StructuredBuffer(${type})) }
[nameHint("scene")]
let %${name} : ParameterBlock(%${name}Type) = global_param\n`;
  const entryPoint = (name, type) => `[entryPoint(6 : Int, "${name}", "m")]
func %${name} : Func(Void, StructuredBuffer(${type})) {
block %entry([nameHint("data")] param %data : StructuredBuffer(${type})):
    return_val(void_constant)
}\n`;
  const NAMESAKES = {
    globals: ['data', '[nameHint("data")]\nlet %loose : Int = global_param\n', buffer],
    'fields of globals': ['scene.buf', 'let %buf : _ = key\n', block],
    'parameters of entry points': ['data', '', entryPoint],
  };
  for (const [kind, [parameter, before, declare]] of Object.entries(NAMESAKES))
    it(`gives the C++ struct of one of two ${kind} that have one label`, async () => {
      const uri = `file:///${kind.replaceAll(' ', '-')}.slir`;
      await editor.open(uri, before + declare('first', 'Float') + declare('second', 'Double'));
      const { parameters } = await editor.ask('slir/memoryLayout', { uri });
      const sizes = [];
      for (const { occurrence } of parameters.filter(({ label }) => label === parameter)) {
        const { text } = await editor.ask('slir/cppStructs', { uri, parameter, occurrence });
        sizes.push(text.match(/(?<=sizeof.* == )\d+/g));
      }
      assert.deepEqual(sizes, [['4'], ['8']]);
    });

  describe('from a module that the dump goes on to link', () => {
    const uri = 'file:///linked-later.slir';
    const struct = (name, linkage, type) =>
      `let %${linkage} : _ = key\n[export("${linkage}")]\nstruct %${name} : Type { field(%${linkage}, ${type}) }\n`;
    const front = unlinked(
      struct('Item', 'wide', 'Double') +
        struct('Item1', 'narrow', 'Int') +
        struct('Unused', 'dropped', 'Half') +
        'let %items : StructuredBuffer(%Item) = global_param\n',
    );
    const linked = struct('Item', 'narrow', 'Int') + struct('Item1', 'wide', 'Double') + LINKED_SETTINGS;
    before(() => editor.open(uri, front + snapshot('AFTER legalizeNonStructParameterToStructForHLSL', linked)));

    async function copyAt(text) {
      const line = front.slice(0, front.indexOf(text)).split('\n').length - 1;
      return (await editor.ask('slir/cppStructs', { uri, position: { line, character: 9 } })).text;
    }

    it('copies the buffers that the page shows', async () => {
      assert.match(await copyAt('###'), /sizeof\(Settings\) == 40/);
    });

    it('copies the struct at the cursor, though linking gave its name to another or dropped it', async () => {
      assert.match(await copyAt('struct %Item '), /sizeof\(Item1\) == 8/);
      assert.match(await copyAt('struct %Unused'), /sizeof\(Unused\) == 2/);
    });

    it('is the same in the snapshot on its own, in its diff and in its preview', async () => {
      const views = [
        await editor.ask('slir/snapshotView', { uri, index: 1 }),
        (await editor.ask('slir/diff', { uri, before: 0, after: 1 })).after,
        await editor.ask('slir/preview', { uri, position: { line: 0, character: 0 } }),
      ];
      for (const view of views) {
        await editor.open(view, (await editor.ask('workspace/textDocumentContent', { uri: view })).text);
        const place = { uri: view, position: { line: 0, character: 0 } };
        const layout = await editor.ask('slir/memoryLayout', place);
        assert.equal(layout.parameters[0].binding, 'b3, space1');
        const again = await editor.ask('slir/memoryLayout', { uri: layout.uri, snapshot: layout.snapshot });
        assert.deepEqual(again, layout);
        assert.match((await editor.ask('slir/cppStructs', { uri: view })).text, /sizeof\(Settings\) == 40/);
      }
    });
  });

  it('moves on to the linked snapshot of a dump that was not linked when the page was opened', async () => {
    const uri = 'file:///growing.slir';
    await editor.open(uri, FRONT);
    const { snapshot } = await editor.ask('slir/memoryLayout', { uri });
    await editor.change(uri, { text: DUMP });
    assert.equal((await editor.ask('slir/memoryLayout', { uri, snapshot })).parameters[0].binding, 'b3, space1');
  });

  it("keeps to a file's only snapshot when that gets a label, and says so when it gets others", async () => {
    const uri = 'file:///labelled.slir';
    await editor.open(uri, LINKED_SETTINGS);
    const page = { uri, snapshot: (await editor.ask('slir/memoryLayout', { uri })).snapshot };
    await editor.change(uri, { text: snapshot('AFTER mine', LINKED_SETTINGS) });
    assert.equal((await editor.ask('slir/memoryLayout', page)).snapshot, 'mine');
    await editor.change(uri, { text: DUMP });
    await assert.rejects(editor.ask('slir/memoryLayout', page), /no longer has a snapshot with no label/);
  });

  it("says from a module's preview too that the order of its uniforms is assumed", async () => {
    const uri = 'file:///uniforms.slir';
    const uniform = (name) => `[hlslExport]\nlet %${name} : Float = global_param\n`;
    await editor.open(uri, unlinked(uniform('a') + uniform('b')));
    const preview = await editor.ask('slir/preview', { uri, position: { line: 0, character: 0 } });
    for (const each of [uri, preview])
      assert.match((await editor.ask('slir/cppStructs', { uri: each })).warnings.join(), /assume.*in this order/);
  });

  it('says from a preview and from each step too that slangc may shrink an interface value', async () => {
    const uri = 'file:///shapes.slir';
    const place = { uri, position: { line: 0, character: 0 } };
    await editor.open(uri, `${example('dispatch')}[keepAlive] let %all : StructuredBuffer(%IShape) = global_param\n`);
    const steps = await editor.ask('slir/loweringSteps', place);
    for (const each of [uri, await editor.ask('slir/preview', place), ...steps.map(({ after }) => after)])
      assert.match((await editor.ask('slir/cppStructs', { uri: each })).warnings.join(), /slangc shrinks/, each);
  });

  it('names on the page a buffer layout that only another column has', async () => {
    const uri = 'file:///scalar.slir';
    await editor.open(
      uri,
      '// slir: target=hlsl buffer-layout=scalar\nlet %all : StructuredBuffer(Int) = global_param\n',
    );
    const subjectWith = async (targets) => (await editor.ask('slir/memoryLayout', { uri, targets })).subject;
    assert.match(await subjectWith(['spirv', 'glsl']), /buffer layout scalar on spirv and glsl\./);
    assert.doesNotMatch(await subjectWith(['metal']), /buffer layout/);
  });

  it('says on the page and in a copy that sizes are provisional before linking', async () => {
    const front = 'file:///front.slir';
    await editor.open(front, unlinked('let %I : Type = interface\nlet %all : StructuredBuffer(%I) = global_param\n'));
    assert.match((await editor.ask('slir/memoryLayout', { uri: front })).subject, /provisional/);
    const { text, warnings } = await editor.ask('slir/cppStructs', { uri: front });
    for (const said of [text, warnings[0]]) assert.match(said, /not linked yet.*provisional/);
  });

  it('copies no other struct in place of a generic one', async () => {
    const generic = 'file:///generic.slir';
    const box =
      'generic %g : Generic { block %b(param %T : type_t):\nstruct %Box : Type { field(%a, %T) }\nreturn_val(%Box) }\n';
    await editor.open(generic, box + LINKED_SETTINGS);
    await assert.rejects(
      editor.ask('slir/cppStructs', { uri: generic, position: { line: 1, character: 9 } }),
      /Box is inside a generic/,
    );
  });

  it('refuses a target or a snapshot that does not exist', async () => {
    await assert.rejects(editor.ask('slir/memoryLayout', { uri, targets: ['dxil12'] }), /A target is one of hlsl/);
    await assert.rejects(editor.ask('slir/memoryLayout', { uri, snapshot: 'gone' }), /no longer has gone/);
  });

  it('knows no other target in a preview, which has sized its types for one', async () => {
    const uri = 'file:///sized.slir';
    const text = `let %k : _ = key struct %A : Type { field(%k, StructuredBuffer(Float)) } let %I : Type = interface
witness_table %a : witness_table_t(%I)(%A);
let %lights : StructuredBuffer(%I) = global_param let %plain : StructuredBuffer(Float) = global_param`;
    await editor.open(uri, `// slir: target=metal\n${text}`);
    const preview = await editor.ask('slir/preview', { uri, position: { line: 0, character: 0 } });
    const reasons = async (uri) =>
      (await editor.ask('slir/memoryLayout', { uri, targets: ['cuda'] })).parameters
        .filter(({ label }) => ['lights', 'plain'].includes(label))
        .flatMap(({ layouts }) => layouts.map(({ reason }) => /lowered for metal/.test(reason)));
    assert.deepEqual(await reasons(uri), [false, false, false, false]);
    assert.deepEqual(await reasons(preview), [false, true, false, true]);
  });

  it('has the hover give another target the capabilities that the settings give it', async () => {
    const { editor } = await startServer({ settings: { target: 'spirv', capabilities: ['spvBindlessTextureNV'] } });
    const text = `// slir: target=hlsl buffer-layout=scalar
let %a : _ = key let %h : _ = key let %b : StructuredBuffer(%S) = global_param struct %S : Type { field(%a, Float)
field(%h, DescriptorHandle(SamplerState)) }`;
    await editor.open(uri, text);
    const { contents } = await editor.at('hover', uri, 2, 7);
    await editor.stop();
    assert.match(contents.value, /Differs on [^(]*spirv[^(]*\(at 8\)/);
  });

  it("marks the sizes in the preview of a module with an extern, which has only the extern's default", async () => {
    const { editor } = await startServer({ capabilities: SHOWS_VIEWS });
    const module = `[UserExtern] let %N : Int = globalConstant(2 : Int)
let %w : _ = key struct %S : Type { field(%w, Array(Float, %N)) }\n`;
    await editor.open(uri, unlinked(module));
    const preview = await editor.ask('slir/preview', { uri, position: { line: 1, character: 0 } });
    const { text } = await editor.ask('workspace/textDocumentContent', { uri: preview });
    await editor.open(preview, text);
    const line = text.split('\n').findIndex((each) => each.startsWith('struct %S'));
    const { contents } = await editor.at('hover', preview, line, 8);
    await editor.stop();
    for (const each of [text, contents.value]) assert.match(each, /Linking may replace an extern/);
  });

  it("does not show one target's bindings as another's", async () => {
    await editor.ask('slir/setTarget', { uri, pick: { target: 'metal' } });
    const { targets, parameters } = await editor.ask('slir/memoryLayout', { uri });
    assert.deepEqual([targets, parameters[0].binding], [['metal', 'hlsl', 'spirv'], undefined]);
    const { contents } = await editor.at('hover', uri, lineOf('let %settings'), 6);
    assert.match(contents.value, /Metal.*Binding unknown: the dump records only those of hlsl/s);
  });

  it('does not show registers as bindings on spirv, though the dump does not show its target', async () => {
    const uri = 'file:///undetected.slir';
    await editor.open(uri, snapshot('AFTER simplifyIR', LINKED_SETTINGS));
    const bindingOn = async (target) => {
      await editor.ask('slir/setTarget', { uri, pick: { target } });
      return (await editor.ask('slir/memoryLayout', { uri })).parameters[0];
    };
    assert.equal((await bindingOn('hlsl')).binding, 'b3, space1');
    const onSpirv = await bindingOn('spirv');
    assert.equal(onSpirv.binding, undefined);
    assert.match(JSON.stringify(onSpirv), /kinds of binding that are usual on hlsl or metal/);
  });
});
