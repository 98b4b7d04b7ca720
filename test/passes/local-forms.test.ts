import assert from 'node:assert/strict';
import { localFormOfInterface, localFormOfValue } from '../../server/src/driver/facts';
import { lower } from '../../server/src/driver/lowering';
import { readSnapshot } from '../../server/src/driver/read';
import { forEachWithin } from '../../server/src/ir/inst';
import { SPECIALIZATION } from '../../server/src/passes/pipeline';
import { configurationFor, parse } from '../support/ir';

const implementation = (name, type) =>
  `struct %${name} : Type { field(%k, ${type}) } witness_table %is${name} : witness_table_t(%I)(%${name});`;

const PRELUDE = `let %k : _ = key
[AnyValueSize(64 : Int)] let %I : Type = interface
${implementation('Small', 'UInt16')} ${implementation('Medium', 'Vec(Int, 2 : Int)')} ${implementation('Large', 'Vec(Int, 4 : Int)')}
func %same : Func(%I, %I) { block %b(param %given : %I): return_val(%given) }`;

const make = (name) =>
  `let %a${name} : %${name} = defaultConstruct let %${name.toLowerCase()} : %I = makeExistential(%a${name}, %is${name})`;

/** By name, the local size of a value or of an interface: a number, the reason that it is unknown, or undefined. */
function sizesIn(body, declarations = '', options = {}) {
  const text = `${PRELUDE} ${declarations}
    [entryPoint(6 : Int, "main")] func %main : Func(Void, Bool)
    { block %entry(param %c : Bool): ${['Small', 'Medium', 'Large'].map(make).join('\n')} ${body} return_val(void_constant) }`;
  const { facts, diagnostics } = lower(parse(text), configurationFor(text, options), { passes: SPECIALIZATION });
  assert.deepEqual(diagnostics, []);
  const values = new Map();
  forEachWithin(readSnapshot(parse(text)).module.root, (inst) => values.set(inst.name, inst));
  return (...names) =>
    names.map((name) => {
      const form = (/^%[A-Z]/.test(name) ? localFormOfInterface : localFormOfValue)(facts, values.get(name));
      return form?.size ?? form?.reason;
    });
}

describe('the local size of an interface value', () => {
  it('is a tag and the largest type that reaches it, or just the type if only one does', () => {
    const sizes = sizesIn('let %either : %I = select(%c, %small, %medium)');
    assert.deepEqual(sizes('%small', '%large', '%either', '%I'), [2, 16, 12, 16]);
  });

  it('is not widened by the other calls of a function', () => {
    const sizes = sizesIn('let %x : %I = call %same(%small) let %y : %I = call %same(%medium)');
    assert.deepEqual(sizes('%x', '%y', '%given'), [2, 8, 8]);
  });

  it('follows a loop round', () => {
    const sizes = sizesIn(`loop(%head, %end, %head, %small)
      block %head(param %carried : %I): let %copy : %I = call %same(%carried) ifElse(%c, %again, %end, %again)
      block %again: unconditionalBranch(%head, %large)
      block %end:`);
    assert.deepEqual(sizes('%carried', '%copy'), [20, 20]);
  });

  it('follows variables, arrays and out parameters', () => {
    const sizes = sizesIn(
      `let %list : Ptr(Array(%I, 2 : Int)) = var
      let %first : Ptr(%I) = getElementPtr(%list, 0 : Int) store(%first, %small)
      let %second : Ptr(%I) = getElementPtr(%list, 1 : Int) call %fill(%second, %medium)
      let %read : %I = load(%first)`,
      'func %fill : Func(Void, OutParam(%I), %I) { block %b(param %out : OutParam(%I), param %v : %I): store(%out, %v) return_val(void_constant) }',
    );
    assert.deepEqual(sizes('%list', '%read', '%out'), [12, 12, 8]);
  });

  describe('after a write that takes a detour', () => {
    const declarations = `struct %Pair : Type { field(%k, %I) }
      func %elsewhere : Func(Void, OutParam(%I));
      func %makePair : Func(%Pair);
      func %byRef : Func(Void, RefParam(%I), %I) { block %b(param %r : RefParam(%I), param %v : %I): store(%r, %v) return_val(void_constant) }
      func %byPtr : Func(Void, Ptr(%I), %I) { block %b(param %p : Ptr(%I), param %w : %I): store(%p, %w) return_val(void_constant) }`;
    const variable = (write) =>
      sizesIn(
        `let %var : Ptr(%I) = var store(%var, %small) ${write} let %read : %I = load(%var)`,
        declarations,
      )('%read')[0];
    const field = (write) =>
      sizesIn(
        `let %var : Ptr(%Pair) = var let %pair : %Pair = makeStruct(%small) store(%var, %pair) ${write}
        let %whole : %Pair = load(%var) let %read : %I = get_field(%whole, %k)`,
        declarations,
      )('%read')[0];

    it('has the written type, if the write can be followed', () => {
      assert.equal(variable(''), 2);
      assert.equal(variable('call %byRef(%var, %large)'), 20);
      const alias = 'let %alias : Ptr(%Pair) = select(%c, %var, %var) let %at : Ptr(%I) = get_field_addr(%alias, %k)';
      assert.equal(field(`${alias} store(%at, %large)`), 20);
    });

    it('is unknown otherwise', () => {
      assert.match(variable('call %elsewhere(%var)'), /code is not here/);
      assert.match(field('let %other : %Pair = call %makePair() store(%var, %other)'), /code is not here/);
      for (const write of [
        'call %byPtr(%var, %large)',
        'let %alias : Ptr(%I) = select(%c, %var, %var) store(%alias, %large)',
        'let %box : Ptr(Ptr(%I)) = var store(%box, %var) let %alias : Ptr(%I) = load(%box) store(%alias, %large)',
      ])
        assert.match(variable(write), /its address goes/, write);
    });
  });

  describe('in a function that is called directly, and in a way that cannot be followed', () => {
    const USE = 'Func(Void, %I)';
    const declarations = `struct %Pair : Type { field(%k, %I) }
      func %use : ${USE} { block %b(param %used : %I): call %keep(%used) return_val(void_constant) }
      func %keep : ${USE} { block %b(param %kept : %I): let %made : %Pair = makeStruct(%kept) return_val(void_constant) }
      func %apply : Func(Void, ${USE}, %I) { block %b(param %f : ${USE}, param %v : %I): call %f(%v) return_val(void_constant) }
      let %take : _ = key let %J : Type = interface struct %Taker : Type { }
      witness_table %takes : witness_table_t(%J)(%Taker) { witness_table_entry(%take, %use) }
      func %elsewhere : Func(%J); func %register : Func(Void, ${USE});`;
    const methodOf = (value) => `let %aTaker : %Taker = makeStruct let %taker : %J = makeExistential(%aTaker, %takes)
      let %far : %J = call %elsewhere() let %table : witness_table_t(%J) = extractExistentialWitnessTable(${value})
      let %method : ${USE} = lookupWitness(%table, %take)`;
    const sizes = (call) =>
      sizesIn(
        `call %use(%small) let %pair : %Pair = makeStruct(%small) let %held : %I = get_field(%pair, %k) ${call}`,
        declarations,
      )('%used', '%kept', '%held', '%large');

    it('is known if every call can be followed', () => {
      assert.deepEqual(sizes(''), [2, 2, 2, 16]);
      assert.deepEqual(sizes(`${methodOf('%taker')} call %method(%large)`), [16, 16, 20, 16]);
    });

    for (const [way, call] of Object.entries({
      passed: 'call %apply(%use, %large)',
      'passed to another module': 'call %register(%use)',
      selected: `let %either : ${USE} = select(%c, %use, %use) call %either(%large)`,
      differentiated: `let %derived : ${USE} = ForwardDifferentiate(%use) call %derived(%large)`,
      'passed as a method': `${methodOf('%taker')} call %apply(%method, %large)`,
      'looked up in an unknown table': `${methodOf('%far')} call %method(%large)`,
    }))
      it(`is unknown there, in its callees and in the fields that they write, if it is ${way}`, () => {
        const reason = 'its function may be reached by a call that cannot be followed';
        assert.deepEqual(sizes(call), [reason, reason, reason, 16]);
      });
  });

  it('is one for all values of a field, and sizes the struct that holds it', () => {
    const sizes = sizesIn(
      `let %p : %Pair = makeStruct(%small) let %q : %Pair = makeStruct(%medium) let %held : %I = get_field(%p, %k)
      let %outer : %J = makeExistential(%p, %isPair)`,
      'let %J : Type = interface struct %Pair : Type { field(%k, %I) } witness_table %isPair : witness_table_t(%J)(%Pair);',
    );
    assert.deepEqual(sizes('%held', '%outer'), [12, 12]);
  });

  it('has a tag if it may be an empty Optional', () => {
    const sizes =
      sizesIn(`let %some : Optional(%I) = makeOptionalValue(%medium) let %none : Optional(%I) = makeOptionalNone
      let %maybe : Optional(%I) = select(%c, %some, %none) let %sure : %I = getOptionalValue(%maybe)`);
    assert.deepEqual(sizes('%maybe', '%sure'), [12, 8]);
  });

  it('is unknown for a default value, and for an Optional from memory', () => {
    const sizes = sizesIn(
      `let %some : Optional(%I) = makeOptionalValue(%medium) let %none : Optional(%I) = defaultConstruct
      let %maybe : Optional(%I) = select(%c, %some, %none) store(%global, %maybe) let %back : Optional(%I) = load(%global)`,
      'global_var %global : Ptr(Optional(%I));',
    );
    assert.match(sizes('%maybe')[0], /a default value/);
    assert.match(sizes('%back')[0], /an Optional in memory/);
  });

  it('is unknown if its table is made for a run-time type', () => {
    const sizes = sizesIn(
      `let %either : %I = select(%c, %small, %medium) let %T : Type = extractExistentialType(%either)
      let %table : witness_table_t(%I) = extractExistentialWitnessTable(%either)
      let %inner : %T = extractExistentialValue(%either)
      let %wrapped : %I = makeExistential(%inner, specialize(%isAgain, %T, %table)) let %passed : %I = call %same(%wrapped)`,
      `generic %isAgain : Generic { block %g(param %P : Type, param %w : witness_table_t(%I)):
        witness_table %again : witness_table_t(%I)(%P); return_val(%again) }`,
    );
    assert.match(sizes('%passed')[0], /instance of a generic for a run-time type/);
  });

  it('is unknown after an Optional of an Optional, either of which may be empty', () => {
    const sizes = sizesIn(`let %none : Optional(%I) = makeOptionalNone
      let %outer : Optional(Optional(%I)) = makeOptionalValue(%none) let %back : Optional(%I) = getOptionalValue(%outer)`);
    assert.match(sizes('%back')[0], /an Optional of an Optional/);
  });

  it('takes every live type once it is loaded, and is absent while it is in a buffer', () => {
    const sizes = sizesIn(
      'let %stored : Ptr(%I) = rwstructuredBufferGetElementPtr(%buffer, 0 : Int) let %loaded : %I = load(%stored)',
      'let %buffer : RWStructuredBuffer(%I) = global_param',
    );
    assert.deepEqual(sizes('%stored', '%loaded', '%I'), [undefined, 20, 16]);
  });

  it('is unknown, with the reason, where it cannot be followed', () => {
    const sizes = sizesIn('let %far : %I = call %elsewhere()', 'func %elsewhere : Func(%I);');
    assert.deepEqual(sizes('%far', '%I'), Array(2).fill('it comes from a function whose code is not here'));
  });

  it('is unknown once it has come back from a call that may throw', () => {
    const sizes = sizesIn(
      `tryCall(%ok, %thrown, %mayThrow, %large)
      block %thrown(param %error : Int): return_val(void_constant)
      block %ok(param %got : %I): let %either : %I = select(%c, %small, %got)`,
      'func %mayThrow : Func(%I, %I, FuncThrowType(Int)) { block %b(param %p : %I): return_val(%p) }',
    );
    assert.deepEqual(sizes('%got', '%either', '%small'), [...Array(2).fill('it passes through tryCall'), 2]);
  });

  for (const op of ['bitCast', 'reinterpret', 'newToUs'])
    it(`is unknown in a field of a struct that ${op} makes`, () => {
      const sizes = sizesIn(
        `let %from : %A = makeStruct(%large) let %own : %B = makeStruct(%small) let %to : %B = ${op}(%from)
        let %held : %I = get_field(%to, %k) let %first : %I = get_field(%from, %k)`,
        'struct %A : Type { field(%k, %I) } struct %B : Type { field(%k, %I) }',
      );
      assert.deepEqual(sizes('%held', '%first'), [`it passes through ${op}`, 16]);
    });

  describe('in a field of a struct that is read from bytes', () => {
    const DECLARATIONS = `struct %Box : Type { field(%k, %I) } let %raw : ByteAddressBuffer = global_param
      generic %Load : Generic { block %g(param %T : type_t): func %load : Func(%T, ByteAddressBuffer); return_val(%load) }`;
    const READS = {
      'a byte-address buffer': 'let %box : %Box = byteAddressBufferLoad(%raw, 0 : UInt)',
      'an address': 'let %p : Ptr(%Box) = CastIntToPtr(8 : UInt64) let %box : %Box = load(%p)',
      'a pointer to words': 'let %w : Ptr(UInt) = var let %p : Ptr(%Box) = PtrCast(%w) let %box : %Box = load(%p)',
      'a descriptor heap': `let %heaped : StructuredBuffer(%Box) = LoadResourceDescriptorFromHeap(0 : UInt)
        let %box : %Box = structuredBufferLoad(%heaped, 0 : Int)`,
    };
    for (const [source, read] of Object.entries(READS))
      it(`takes every live type from ${source}`, () => {
        const body = `let %own : %Box = makeStruct(%small) ${read} let %held : %I = get_field(%box, %k)`;
        assert.deepEqual(sizesIn(body, DECLARATIONS)('%held'), [20]);
      });

    it('makes every table live, even before Load is linked', () => {
      const sizeAfter = (read) => {
        const text = `${PRELUDE.replace('[AnyValueSize(64 : Int)]', '')} ${DECLARATIONS}
          func %ignores : Func(%I, ByteAddressBuffer) { block %b(param %p : ByteAddressBuffer): ${make('Small')} return_val(%small) }
          [entryPoint(6 : Int, "main")] func %main : Func(Void) { block %entry: ${read} return_val(void_constant) }`;
        const { facts } = lower(parse(text), configurationFor(text), { passes: SPECIALIZATION });
        return [...facts.inferredSizes.values()].map(({ bytes }) => bytes);
      };
      const makesSmall = 'let %made : %I = call %ignores(%raw)';
      assert.deepEqual(sizeAfter(makesSmall), [2]);
      assert.deepEqual(sizeAfter(`${makesSmall} let %box : %Box = call specialize(%Load, %Box)(%raw)`), [16]);
    });
  });

  it("is unknown in a global struct's field whose address leaves sight", () => {
    const declarations = `struct %Box : Type { field(%k, %I) } global_var %g : Ptr(%Box);
      func %set : Func(Void, Ptr(%I), %I) { block %b(param %a : Ptr(%I), param %n : %I): store(%a, %n) return_val(void_constant) }
      func %ref : Func(Ptr(%I)) { block %b: let %f : Ptr(%I) = get_field_addr(%g, %k) return_val(%f) }
      func %far : Func(Void, Ptr(%Box));`;
    const sizeAfter = (write) =>
      sizesIn(
        `let %own : %Box = makeStruct(%small) store(%g, %own) ${write}
        let %box : %Box = load(%g) let %held : %I = get_field(%box, %k)`,
        declarations,
      )('%held')[0];
    assert.equal(sizeAfter(''), 2);
    assert.match(sizeAfter('let %h : Ptr(%I) = get_field_addr(%g, %k) call %set(%h, %large)'), /^its address goes/);
    assert.match(sizeAfter('let %h : Ptr(%I) = call %ref() store(%h, %large)'), /^its address goes/);
    assert.match(sizeAfter('call %far(%g)'), /whose code is not here/);
  });

  describe('with code outside any function', () => {
    const GLOBALS = `struct %Pair : Type { field(%k, %I) }
      let %aFixed : %Large = defaultConstruct let %fixed : %I = makeExistential(%aFixed, %isLarge)`;
    const OWN = 'let %own : %Pair = makeStruct(%small) let %held : %I = get_field(%own, %k)';

    it('counts what a global struct or an initializer puts in a field', () => {
      const constant = `${GLOBALS} let %pair : %Pair = makeStruct(%fixed)`;
      assert.deepEqual(sizesIn(`${OWN} let %read : %I = get_field(%pair, %k)`, constant)('%read'), [20]);
      const variable = `${GLOBALS}
        global_var %pair : Ptr(%Pair) { block %b: let %first : %Pair = makeStruct(%fixed) return_val(%first) }`;
      assert.deepEqual(sizesIn(`${OWN} let %loaded : %Pair = load(%pair)`, variable)('%held'), [20]);
      assert.deepEqual(sizesIn(OWN, variable)('%held'), [2]);
    });

    it('follows a global call into its callee, and is unknown for its result', () => {
      const sizes = sizesIn(
        'let %x : %I = call %same(%small) let %either : %I = select(%c, %x, %result)',
        `${GLOBALS} let %result : %I = call %same(%fixed)`,
      );
      assert.deepEqual(sizes('%given', '%either'), [16, 'it is computed outside any function']);
    });
  });

  it('does not exist in Slang 2025.23', () => {
    assert.deepEqual(sizesIn('', '', { slang: '2025.23' })('%small', '%I'), [undefined, undefined]);
  });
});
