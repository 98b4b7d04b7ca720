import assert from 'node:assert/strict';
import { inactiveCases } from '../../server/src/features/annotations/inactive-cases';
import { inlayHints } from '../../server/src/features/annotations/inlay-hints';
import { runLenses, runTargetAt } from '../../server/src/features/annotations/run-lens';
import { LEGEND, semanticTokens } from '../../server/src/features/annotations/semantic-tokens';
import {
  incomingCalls,
  outgoingCalls,
  prepareCallHierarchy,
} from '../../server/src/features/navigation/call-hierarchy';
import { graphAt } from '../../server/src/features/graph';
import { cppSubjectAt } from '../../server/src/features/layout/memory-layout';
import { definition, typeDefinition } from '../../server/src/features/navigation/definition';
import { foldingRanges } from '../../server/src/features/navigation/folding';
import { followedAt } from '../../server/src/features/navigation/followed-item';
import { implementations } from '../../server/src/features/navigation/implementations';
import { highlights, references } from '../../server/src/features/navigation/references';
import { selectionRange } from '../../server/src/features/navigation/selection';
import { outline, workspaceSymbols } from '../../server/src/features/navigation/symbols';
import { slir } from '../support/cli';
import { helper, shade, snapshot, STREAM } from '../support/dumps';
import { fixture, hoverText, mark } from '../support/editor';
import { example } from '../support/ir';

const DISPATCH = example('dispatch');

function finds(feature, text, ...places) {
  const { doc, position, assertRanges } = fixture(mark(text, ...places));
  assertRanges([feature(doc, position, true) ?? []].flat());
}

describe('navigation', () => {
  it('goes to a definition: before or after its use, innermost first, in the same snapshot', () => {
    finds(definition, DISPATCH, 'this_type(%‸IShape)', 'let «%IShape»');
    finds(definition, 'let %x : Int = a func %f : Func(Int) { block %b(param «%x» : Int): return_val(%‸x) }');
    finds(definition, snapshot('A', 'let %1 : Int = a\n') + snapshot('B', 'let «%1» : Int = a\nuse(%‸1)\n'));
    finds(definition, 'use(%‸nowhere)');
  });

  it('goes to the named types in a type', () => {
    finds(typeDefinition, 'struct «%A» : Type; struct «%B» : Type; let %‸p : Ptr(Result(%A, %B)) = global_param');
  });

  it('finds the references of one value, and not its namesakes', () => {
    finds(
      references,
      DISPATCH,
      'param «%this» : %Rect',
      'get_field(«%‸this», %columns)',
      'get_field(«%this», %height)',
    );
    finds(references, 'let «%‸a» : Int = x let %ab : Int = y(«%a», "%a") // %a');
  });

  it('finds the uses in run comments, by name or by hint', () => {
    const func = (name, hint) => `[nameHint("${hint}")] func ${name} : Func(Int) { block %b: return_val(1 : Int) }\n`;
    finds(
      references,
      `// run: «%f»() == 1\n// run: «one»() == 1\n// run: f() == 1\n${func('«%‸f»', 'one')}${func('%g', 'f')}`,
    );
  });

  it("takes no struct for a run comment's keyword of that name", () => {
    finds(references, '// run: %f() == ok(3)\nstruct «%‸ok» : Type;\nfunc %f : Func(Result(Int, Int));');
  });

  it('goes from a run comment to what it names', () => {
    const text = `// run: %f(p: Point{x: 1}) == 1
let %x : _ = key
struct %Point : Type { field(%x, Int) }
func %f : Func(Int, %Point) { block %b(param %p : %Point): return_val(1 : Int) }`;
    finds(definition, mark(text, 'run: %‸f', 'func «%f»'));
    finds(definition, mark(text, '(‸p:', 'param «%p»'));
    finds(definition, mark(text, 'P‸oint{', 'struct «%Point»'));
    finds(references, mark(text, '{«‸x»:', 'let «%x»', 'field(«%x»'));
    finds(typeDefinition, mark(text, '(‸p:', 'struct «%Point»'));
    assert.equal(hoverText(mark(text, 'P‸oint{')), hoverText(mark(text, 'struct %‸Point')));
    assert.equal(hoverText(mark(text, '== ‸1')), undefined);
  });

  it('runs and graphs the function that a run comment names', () => {
    const { doc, position } = fixture(mark(DISPATCH, 'run: %‸areaOf'));
    assert.deepEqual([runTargetAt(doc, position).function, graphAt(doc, position).name], ['%areaOf', 'areaOf']);
  });

  it('ties a key to its struct in a run comment and in a buffer, and finds a generic by either name', () => {
    const text = `// run: %f(Box{tail: 2}) == 2
let %head : _ = key let %tail : _ = key
struct %Other : Type { field(%tail, Float) }
generic %Box : Type { block %a(param %T : type_t): struct %Of : Type { field(%head, %T) field(%tail, Int) } return_val(%Of) }
let %boxes : ConstantBuffer(specialize(%Box, Double)) = global_param
func %f : Func(Int, specialize(%Box, Double)) {
block %b(param %box : specialize(%Box, Double)): let %p : Ptr(Int) = get_field_addr(%boxes, %tail) unreachable }`;
    for (const place of ['{t‸ail', '(%boxes, %‸tail']) {
      assert.match(hoverText(mark(text, place)), /offset 8/);
      assert.doesNotMatch(hoverText(mark(text, place)), /Other/);
    }
    const path = text.replace('unreachable', 'let %q : _ = updateElement(%box, 1 : Int, %head, %‸tail) $&');
    assert.match(hoverText(path), /Other/);
    finds(definition, mark(text, 'B‸ox{', 'generic «%Box»'));
  });

  it('numbers the snapshots in an outline only if there are several', () => {
    const detailsOf = (count) =>
      outline(fixture(snapshot('AFTER a', helper(1)).repeat(count)).doc).map(({ detail }) => detail);
    assert.deepEqual([detailsOf(1), detailsOf(2)], [[undefined], ['snapshot 1', 'snapshot 2']]);
  });

  it('takes a key that structs share for the field that is declared or accessed at the cursor', () => {
    const text = `let %k : _ = key struct %A : Type; struct %B : Type;
struct %One : Type { field(%k, %A) }
struct %Two : Type { field(%k, %B) }
func %f : Func(Void, Ptr(%Two)) { block %b(param %p : Ptr(%Two)): let %at : Ptr(%B) = get_field_addr(%p, %k) }`;
    for (const place of ['field(%‸k, %B', '(%p, %‸k']) {
      finds(typeDefinition, text, place, 'struct «%B»');
      assert.doesNotMatch(hoverText(mark(text, place)), /`A`/);
      const { doc, position } = fixture(mark(text, place));
      assert.equal(cppSubjectAt(doc, position).name, '%Two');
    }
    finds(typeDefinition, text, 'let %‸k', 'struct «%A»', 'struct «%B»');
  });

  it('highlights a definition as a write', () => {
    const { doc, position } = fixture('let %‸a : Int = x use(%a)');
    assert.deepEqual(
      highlights(doc, position).map(({ kind }) => kind),
      [3, 2],
    );
  });

  it('finds implementations of an interface, a requirement and a lookup', () => {
    finds(
      implementations,
      DISPATCH,
      'let %‸IShape',
      'struct «%Square»',
      'table «%SquareIsShape»',
      'struct «%Rect»',
      'table «%RectIsShape»',
    );
    for (const place of ['let %‸area', 'let %‸needsArea', '= ‸lookupWitness'])
      finds(implementations, DISPATCH, place, 'func «%Square_area»', 'func «%Rect_area»');
  });

  it('finds for a lookup only the entries of the tables that it may be in', () => {
    const text = `let %get : _ = key let %base : _ = key
generic %IGet : Type { block %g(param %T : type_t):
  let %req : _ = interface_req_entry(%get, Func(%T)) let %inner : Type = interface(%req) return_val(%inner) }
func %getInt : Func(Int); func %getFloat : Func(Float);
witness_table %ints : witness_table_t(specialize(%IGet, Int))(Int) { witness_table_entry(%get, %getInt) }
witness_table %floats : witness_table_t(specialize(%IGet, Float))(Float) { witness_table_entry(%get, %getFloat) }
witness_table %derived : _ { witness_table_entry(%base, %floats) }
let %inherited : _ = lookupWitness(%derived, %base)
let %known : _ = lookupWitness(%inherited, %get)
func %use : Func(Void) { block %b(param %table : witness_table_t(specialize(%IGet, Int))):
  let %ofInt : _ = lookupWitness(%table, %get) unreachable }
generic %any : Generic { block %h(param %U : type_t, param %some : witness_table_t(specialize(%IGet, %U))):
  let %ofAny : _ = lookupWitness(%some, %get) return_val(%ofAny) }`;
    finds(implementations, text, '%‸ofInt', 'func «%getInt»');
    finds(implementations, text, '%‸known', 'func «%getFloat»');
    finds(implementations, text, 'let %‸ofAny', 'func «%getInt»', 'func «%getFloat»');
  });

  it('follows calls through dispatch and generics, both ways', () => {
    const calls = (text, place, list) => {
      const { doc, position } = fixture(mark(text, place));
      return list(doc, prepareCallHierarchy(doc, position)[0]).map(({ from, to }) => (from ?? to).name);
    };
    assert.deepEqual(calls(DISPATCH, 'func %‸areaOf', outgoingCalls), ['Square_area', 'Rect_area']);
    assert.deepEqual(calls(DISPATCH, 'func %‸Rect_area', incomingCalls), ['areaOf']);
    assert.deepEqual(calls(example('associated-types'), 'generic %‸convert', incomingCalls), ['filter']);
    const unusual = `func %make : Func(Int);
global_var %made : Ptr(Int) { block %b: let %x : Int = call %make() return_val(%x) }
func %tries : Func(Void) { block %b: tryCall(%b, %b, %make) }`;
    assert.deepEqual(calls(unusual, 'func %‸make', incomingCalls), ['made', 'tries']);
    const derived = `func %cubic : Func(Float, Float);
let %forward : _ = ForwardDifferentiate(%cubic, %forward)
func %main : Func(Void) { block %b: call %forward() unreachable }`;
    assert.deepEqual(calls(derived, 'func %‸main', outgoingCalls), ['cubic']);
    assert.deepEqual(calls(derived, 'func %‸cubic', incomingCalls), ['main']);
    const passed = `func %square : Func(Int); func %cube : Func(Int);
func %apply : Func(Int) { block %b(param %skipped : Func(Int), param %f : Func(Int)): call %f() unreachable }
func %again : Func(Int) { block %b(param %g : Func(Int)): call %apply(%cube, %g) call %again(%g) unreachable }
func %main : Func(Void) { block %b: call %again(%square) unreachable }`;
    assert.deepEqual(calls(passed, 'func %‸apply', outgoingCalls), ['square']);
    assert.deepEqual(calls(passed, 'func %‸square', incomingCalls), ['apply']);
    const dispatched = `${passed}
let %key : _ = key
let %I : Type = interface(interface_req_entry(%key, Func(Int)))
witness_table %table : witness_table_t(%I)(Int) { witness_table_entry(%key, %apply) }
func %other : Func(Void) { block %b(param %t : witness_table_t(%I)):
  let %method : Func(Int) = lookupWitness(%t, %key) call %method(%square, %cube) unreachable }`;
    assert.deepEqual(calls(dispatched, 'func %‸cube', incomingCalls), ['apply']);
    const specialized = `func %square : Func(Int); func %cube : Func(Int);
generic %outer : Generic { block %a(param %f : Func(Int)):
  generic %inner : Generic { block %b(param %g : Func(Int)):
    func %callsG : Func(Int) { block %c: call %g() unreachable }
    func %callsF : Func(Int) { block %d: call %f() call %callsG() unreachable }
    return_val(%callsF) }
  return_val(%inner) }
func %main : Func(Void) { block %e: call specialize(specialize(%outer, %square), %cube)() unreachable }`;
    assert.deepEqual(calls(specialized, 'func %‸square', incomingCalls), ['callsF']);
    assert.deepEqual(calls(specialized, 'func %‸cube', incomingCalls), ['callsG']);
    const lookedUp = `func %square : Func(Int); func %cube : Func(Int); let %key : _ = key
generic %map : Generic { block %a(param %f : Func(Int)):
  func %apply : Func(Int) { block %b: call %f() unreachable } return_val(%apply) }
witness_table %table : _ { witness_table_entry(%key, %map) }
func %main : Func(Void) { block %c: let %method : _ = lookupWitness(%table, %key) call specialize(%method, %square)() unreachable }
func %named : Func(Void) { block %d: let %instance : _ = specialize(%map, %cube) call %instance() unreachable }`;
    assert.deepEqual(calls(lookedUp, 'func %‸apply', outgoingCalls), ['square', 'cube']);
    assert.deepEqual(calls(lookedUp, 'func %‸apply', incomingCalls), ['main', 'named']);
  });

  it('graphs the function that the cursor is in, of two in a generic', () => {
    const func = (name) => `func ${name} : Func(Void) { block %b: unreachable }`;
    const text = `generic %g : Generic { block %a: ${func('%helper')} ${func('%yielded')} return_val(%yielded) }`;
    const names = ['%‸helper', 'func %‸yielded', '‸generic'].map((place) => {
      const { doc, position } = fixture(mark(text, place));
      return graphAt(doc, position).name;
    });
    assert.deepEqual(names, ['helper', 'yielded', 'yielded']);
  });

  it('follows the function at the cursor by its source and linkage names', () => {
    const { doc, position } = fixture(mark(STREAM, '= ‸add('));
    assert.deepEqual(followedAt(doc, position), { name: 'Light.shade', linkage: '_S5Light5shade' });
  });
});

describe('structure', () => {
  it('outlines declarations under their real names, below their snapshots', () => {
    const names = (symbols) =>
      symbols.map(({ name, children }) => (children?.length ? { [name]: names(children) } : name));
    assert.deepEqual(names(outline(fixture(DISPATCH).doc)).slice(0, 4), [
      'IShape',
      'areaOf',
      { Square: ['side'] },
      { 'Square : IShape': ['area'] },
    ]);
    assert.deepEqual(names(outline(fixture(STREAM).doc))[0], { 'LOWER-TO-IR': ['Light.shade', 'helper'] });
  });

  it('finds workspace symbols by the letters of their real names', () => {
    assert.deepEqual(
      workspaceSymbols(fixture(shade(1, 'add') + helper(5)).doc, 'l.sh').map(({ name }) => name),
      ['Light.shade'],
    );
  });

  it('folds snapshots, bodies and blocks, the outer ones first when there is a limit', () => {
    const { doc } = fixture(snapshot('A', helper(1)));
    const lines = (limit) => foldingRanges(doc, limit).map(({ startLine, endLine }) => `${startLine}-${endLine}`);
    assert.deepEqual(lines(undefined), ['0-7', '2-6', '4-5']);
    assert.deepEqual(lines(1), ['0-7']);
  });

  it('expands a selection term by term', () => {
    const { doc, position } = fixture('let %a : Ptr(Vec(‸Int, 2 : Int)) = var\n');
    const texts = [];
    for (let each = selectionRange(doc, position); each; each = each.parent)
      texts.push(doc.document.getText(each.range));
    assert.deepEqual(texts.slice(0, 4), [
      'Int',
      'Vec(Int, 2 : Int)',
      'Ptr(Vec(Int, 2 : Int))',
      'let %a : Ptr(Vec(Int, 2 : Int)) = var',
    ]);
  });

  it('colours names by what they name', () => {
    const { doc, text } = fixture(DISPATCH);
    const { data } = semanticTokens(doc);
    const types = {};
    for (let at = 0, line = 0, column = 0; at < data.length; at += 5) {
      [line, column] = [line + data[at], data[at + 1] + (data[at] ? 0 : column)];
      types[text.split('\n')[line].slice(column, column + data[at + 2])] = LEGEND.tokenTypes[data[at + 3]];
    }
    const expected = {
      '%area': 'property',
      '%IShape': 'interface',
      '%Rect': 'struct',
      '%areaOf': 'function',
      '%entry': 'label',
      '%shape': 'parameter',
      '%T': 'type',
      '%w': 'variable',
    };
    for (const name in expected) assert.equal(types[name], expected[name], name);
    assert.equal(
      semanticTokens(doc, { start: { line: 3, character: 0 }, end: { line: 3, character: 30 } }).data.length,
      5,
    );
  });

  it('gives inlay hints, each kind by its own switch', () => {
    const { doc, whole } = fixture(`${DISPATCH}\ntargetSwitch(%area, 8 : Int, %area)`);
    const labels = (kind) => inlayHints(doc, whole, { [kind]: true }).map(({ label }) => label);
    assert.deepEqual(labels('fieldOffsets'), ['offset 0', 'offset 0', 'offset 4']);
    assert.deepEqual(labels('sizes'), [
      'any-value 12 bytes, declared',
      '4 bytes, aligned to 4',
      '8 bytes, aligned to 4',
    ]);
    assert.deepEqual(labels('tableIds'), ['ID 0, predicted', 'ID 1, predicted']);
    assert.deepEqual(labels('capabilityNames'), ['spirv']);
  });

  it('gives the declared ID of a table that is not live, in its hint, the hovers and slir layout', () => {
    const text = `let %I : Type = interface()
      struct %A : Type;
      struct %B : Type;
      [SequentialIDDecoration(7 : UInt)] witness_table %withId : witness_table_t(%I)(%A);
      witness_table %without : witness_table_t(%I)(%B);
      [entryPoint(6 : Int, "main")] func %main : Func(Void) { block %b: return_val(void_constant) }`;
    const { doc, whole } = fixture(text);
    assert.deepEqual(
      inlayHints(doc, whole, { tableIds: true }).map(({ label }) => label),
      ['ID 7, pinned, no live reference', 'not live'],
    );
    assert.match(hoverText(mark(text, '%with‸Id')), /\*\*ID 7\*\*, pinned.* No live code/);
    assert.match(hoverText(mark(text, '%with‸out')), /no ID/);
    assert.match(hoverText(mark(text, 'let %‸I')), /\| 7, \*no live reference\* \| `A`/);
    const [{ implementations }] = JSON.parse(slir('layout - --json', text).stdout).interfaces;
    assert.deepEqual(
      implementations.map(({ id, reservedId }) => [id, reservedId]),
      [
        [null, 7],
        [null, undefined],
      ],
    );
    assert.match(slir('layout -', text).stdout, /7 \(no live reference\) .* A /);
  });

  it('gives an interface that holds itself the same size once it is lowered', () => {
    const source = example('errors/E41003-holds-own-interface');
    for (const text of [source, slir('lower -', source).stdout]) {
      const { doc, whole } = fixture(text);
      assert.match(inlayHints(doc, whole, { sizes: true })[0].label, /^any-value 16 bytes/);
    }
  });

  it('dims the blocks that only discarded cases lead to', () => {
    const dimmed = (doc) => inactiveCases(doc, doc.modelAt(0));
    finds(
      dimmed,
      `func %f : Func(Void) {
      block %e: targetSwitch(%end, spirv, %a, hlsl, %b)
      «block %a: unconditionalBranch(%more)»
      «block %more: unconditionalBranch(%end)»
      block %b: unconditionalBranch(%end)
      block %end: return_val(void_constant) }`,
    );
  });

  it('puts a lens on each function that can run, and knows what to ask for', () => {
    finds(
      runLenses,
      `func «%f» : Func(Void) { block %b: unreachable }
      func %declared : Func(Void);
      func %intrinsic : Func(Void) { block %b: GenericAsm("x") }
      func %sampling : Func(Void, SamplerState) { block %b(param %s : SamplerState): unreachable }`,
    );
    const { doc, position } = fixture(mark(example('dead-code'), 'func %‸main'));
    assert.deepEqual(runTargetAt(doc, position), {
      snapshot: 1,
      function: '%main',
      label: 'main',
      parameters: [],
      buffers: ['output'],
    });
  });
});
