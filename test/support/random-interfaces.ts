/** A random interface with random implementations, and a `%main(kind)` that uses each sort of requirement. */
import fc from 'fast-check';
import { anySeed, anyStruct, anyType, bitsFor, model, Writer } from './random-types';

export const anyFamily = fc.record({
  members: fc.array(fc.record({ type: anyStruct, associated: anyType, seed: anySeed, hasId: fc.boolean() }), {
    minLength: 1,
    maxLength: 4,
  }),
  slack: fc.option(fc.nat(9), { nil: undefined }),
});

const THIS = 'this_type(%I)';
const REQUIREMENTS = {
  hash: `Func(UInt64, ${THIS})`,
  reset: `Func(Void, BorrowInOutParam(${THIS}), OutParam(UInt64))`,
  make: `Func(Optional(${THIS}))`,
  A: 'associated_type',
  give: `Func(Result(associated_type, ${THIS}), ${THIS}, Bool)`,
  take: 'Func(UInt64, associated_type)',
};

export function familyText({ members, slack }) {
  const ir = new Writer();
  const largest = Math.max(...members.map(({ type }) => model(type).size));
  const keys = Object.keys(REQUIREMENTS);
  ir.globals.push(
    ...keys.map(
      (key) => `let %${key} : _ = key\nlet %needs_${key} : _ = interface_req_entry(%${key}, ${REQUIREMENTS[key]})`,
    ),
    `${slack === undefined ? '' : `[AnyValueSize(${largest + slack} : Int)] `}let %I : Type = interface(${keys.map((key) => `%needs_${key}`)})`,
  );
  const hashOf = (type, value, start) =>
    ir
      .read(type, value)
      .reduce(
        (hash, bits) => ir.let('UInt64', `add(${ir.let('UInt64', `mul(${hash}, 1000003 : UInt64)`)}, ${bits})`),
        `${start} : UInt64`,
      );

  members.forEach(({ type, associated, seed, hasId }, at) => {
    const T = ir.spell(type);
    const A = ir.spell(associated);
    const sample = (of, turn) => ir.make(of, bitsFor(of, [...seed.slice(turn), ...seed.slice(0, turn)]));
    ir.func(`%hash${at}`, 'UInt64', [['%this', T]], hashOf(type, '%this', at));
    ir.func(`%take${at}`, 'UInt64', [['%a', A]], hashOf(associated, '%a', at));
    ir.body.push(`store(%old, ${hashOf(type, ir.let(T, 'load(%this)'), 7)})`);
    ir.body.push(`store(%this, ${sample(type, 1)})`);
    ir.func(
      `%reset${at}`,
      'Void',
      [
        ['%this', `BorrowInOutParam(${T})`],
        ['%old', 'OutParam(UInt64)'],
      ],
      'void_constant',
    );
    ir.func(`%make${at}`, `Optional(${T})`, [], ir.let(`Optional(${T})`, `makeOptionalValue(${sample(type, 2)})`));
    const R = `Result(${A}, ${T})`;
    const sides = [ir.let(R, 'makeResultError(%this)'), ir.let(R, `makeResultValue(${sample(associated, 3)})`)];
    ir.func(
      `%give${at}`,
      R,
      [
        ['%this', T],
        ['%fails', 'Bool'],
      ],
      ir.let(R, `select(%fails, ${sides})`),
    );
    ir.func(`%new${at}`, '%I', [], ir.let('%I', `makeExistential(${sample(type, 0)}, %table${at})`));
    const entries = keys.map((key) => `witness_table_entry(%${key}, ${key === 'A' ? A : `%${key}${at}`})`);
    ir.globals.push(
      `${hasId ? `[SequentialIDDecoration(${members.length - at} : UInt)] ` : ''}witness_table %table${at} : witness_table_t(%I)(${T}) { ${entries.join(' ')} }`,
    );
  });

  const all = ir.let(
    `Array(%I, ${members.length} : Int)`,
    `makeArray(${members.map((_, at) => ir.let('%I', `call %new${at}()`))})`,
  );
  const value = ir.let('%I', `getElement(${all}, %kind)`);
  const T = ir.let('Type', `extractExistentialType(${value})`);
  const table = ir.let('witness_table_t(%I)', `extractExistentialWitnessTable(${value})`);
  const A = ir.let('Type', `lookupWitness(${table}, %A)`);
  const method = (key) =>
    ir.let(REQUIREMENTS[key].replaceAll(THIS, T).replaceAll('associated_type', A), `lookupWitness(${table}, %${key})`);
  const hash = (of) => ir.let('UInt64', `call ${method('hash')}(${of})`);
  const self = ir.let(T, `extractExistentialValue(${value})`);
  const slot = ir.let(`Ptr(${T})`, 'var');
  const old = ir.let('Ptr(UInt64)', 'var');
  ir.body.push(`store(${slot}, ${self})`, `call ${method('reset')}(${slot}, ${old})`);
  const give = (fails) => ir.let(`Result(${A}, ${T})`, `call ${method('give')}(${self}, ${fails})`);
  const results = [
    hash(self),
    ir.let('UInt64', `load(${old})`),
    hash(ir.let(T, `load(${slot})`)),
    hash(ir.let(T, `getOptionalValue(${ir.let(`Optional(${T})`, `call ${method('make')}()`)})`)),
    hash(ir.let(T, `getResultError(${give(true)})`)),
    ir.let('UInt64', `call ${method('take')}(${ir.let(A, `getResultValue(${give(false)})`)})`),
    ir.let('UInt64', `intCast(${ir.let('Bool', `IsType(${self}, ${table}, ${ir.spell(members[0].type)}, %table0)`)})`),
  ];
  return ir.finish(results, [['%kind', 'UInt']]);
}
