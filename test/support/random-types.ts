/** Random types with a layout model of their own, and IR that makes and reads their values scalar by scalar. */
import fc from 'fast-check';

const SIZES = {
  Bool: 4,
  Int8: 1,
  UInt8: 1,
  Int16: 2,
  UInt16: 2,
  Half: 2,
  Int: 4,
  UInt: 4,
  Float: 4,
  Int64: 8,
  UInt64: 8,
  Double: 8,
};
const UNSIGNED = { 1: 'UInt8', 2: 'UInt16', 4: 'UInt', 8: 'UInt64' };

const scalar = fc.constantFrom(...Object.keys(SIZES)).map((name) => ({ kind: 'scalar', name }));
const count = (min, max) => fc.integer({ min, max });
const leaf = fc.oneof(
  { weight: 4, arbitrary: scalar },
  { weight: 1, arbitrary: fc.constantFrom('Int', 'UInt8').map((name) => ({ kind: 'scalar', name, isEnum: true })) },
  { weight: 2, arbitrary: fc.record({ kind: fc.constant('Vec'), element: scalar, length: count(2, 4) }) },
  {
    weight: 1,
    arbitrary: fc.record({
      kind: fc.constant('Mat'),
      element: scalar,
      rows: count(2, 3),
      columns: count(2, 3),
      order: count(0, 2),
    }),
  },
);
const structOf = (inner) => fc.array(inner, { maxLength: 4 }).map((fields) => ({ kind: 'struct', fields }));
const nested = (inner) =>
  fc.oneof(leaf, structOf(inner), fc.record({ kind: fc.constant('Array'), element: inner, length: count(1, 3) }));

export const anyType = nested(nested(leaf));
export const anyStruct = structOf(nested(leaf));
export const anySeed = fc.array(fc.bigInt({ min: 0n, max: 2n ** 64n - 1n }), { minLength: 5, maxLength: 5 });

const roundUp = (size, alignment) => Math.ceil(size / alignment) * alignment;

/** `scalars` are in the order in which they are written: a matrix's row by row. */
export function model(type, storedOrder = false) {
  if (type.kind === 'scalar')
    return { size: SIZES[type.name], alignment: SIZES[type.name], scalars: [{ offset: 0, name: type.name }] };
  const length = type.length ?? type.rows * type.columns;
  const members = (type.fields ?? Array(length).fill(type.element)).map((member) => model(member, storedOrder));
  let size = 0;
  let alignment = 1;
  const scalars = members.flatMap((member, at) => {
    let offset = roundUp(size, member.alignment);
    [size, alignment] = [offset + member.size, Math.max(alignment, member.alignment)];
    if (type.kind === 'Mat' && storedOrder && type.order !== 1)
      offset = member.size * ((at % type.columns) * type.rows + Math.floor(at / type.columns));
    return member.scalars.map((each) => ({ ...each, offset: offset + each.offset }));
  });
  return { size, alignment, scalars };
}

/** The bits of each scalar of a value. */
export const bitsFor = (type, seed) =>
  model(type).scalars.map(({ name }, at) =>
    BigInt.asUintN(
      name === 'Bool' ? 1 : 8 * SIZES[name],
      (seed[at % seed.length] * BigInt(2 * at + 1)) >> BigInt(at % 3),
    ),
  );

export function toBytes({ size, scalars }, bits) {
  const bytes = Array(size).fill(0n);
  scalars.forEach(({ offset, name }, at) => {
    for (let byte = 0; byte < SIZES[name]; byte++) bytes[offset + byte] = (bits[at] >> BigInt(8 * byte)) & 255n;
  });
  return bytes;
}

export const fromBytes = ({ scalars }, bytes) =>
  scalars.map(({ offset, name }) => {
    const bits = bytes.slice(offset, offset + SIZES[name]).reduceRight((high, byte) => (high << 8n) | byte, 0n);
    return name === 'Bool' ? BigInt(bits !== 0n) : bits;
  });

export class Writer {
  globals = [];
  body = [];
  private count = 0;
  private readonly structs = new Map();

  spell(type) {
    if (type.kind === 'scalar') return type.isEnum ? `Enum(${type.name})` : type.name;
    if (type.kind === 'Mat')
      return `Mat(${type.element.name}, ${type.rows} : Int, ${type.columns} : Int, ${type.order} : Int)`;
    if (type.kind !== 'struct') return `${type.kind}(${this.spell(type.element)}, ${type.length} : Int)`;
    if (!this.structs.has(type)) {
      const name = `%S${this.structs.size}`;
      this.structs.set(type, name);
      const fields = type.fields.map((field, at) => `field(${name}_${at}, ${this.spell(field)})`);
      this.globals.push(
        ...fields.map((_, at) => `let ${name}_${at} : _ = key`),
        `struct ${name} : Type { ${fields.join(' ')} }`,
      );
    }
    return this.structs.get(type);
  }

  let(type, operation) {
    this.body.push(`let %v${++this.count} : ${type} = ${operation}`);
    return `%v${this.count}`;
  }

  /** Takes the bits that it needs off the front of `bits`. */
  make(type, bits) {
    if (type.kind === 'scalar') {
      const literal = `${bits.shift()} : ${UNSIGNED[SIZES[type.name]]}`;
      return this.let(this.spell(type), `${type.name === 'Bool' ? 'intCast' : 'bitCast'}(${literal})`);
    }
    const members = type.fields ?? Array(type.length ?? type.rows * type.columns).fill(type.element);
    const op = { struct: 'makeStruct', Vec: 'makeVector', Mat: 'makeMatrix', Array: 'makeArray' }[type.kind];
    return this.let(this.spell(type), `${op}(${members.map((member) => this.make(member, bits)).join(', ')})`);
  }

  /** Each scalar of `value`, as a `UInt64`. */
  read(type, value) {
    if (type.kind === 'scalar') {
      const bits = type.name === 'Bool' ? value : this.let(UNSIGNED[SIZES[type.name]], `bitCast(${value})`);
      return [this.let('UInt64', `intCast(${bits})`)];
    }
    if (type.kind === 'struct')
      return type.fields.flatMap((field, at) =>
        this.read(field, this.let(this.spell(field), `get_field(${value}, ${this.spell(type)}_${at})`)),
      );
    const element = type.kind === 'Mat' ? { kind: 'Vec', element: type.element, length: type.columns } : type.element;
    return Array.from({ length: type.length ?? type.rows }, (_, at) =>
      this.read(element, this.let(this.spell(element), `getElement(${value}, ${at} : Int)`)),
    ).flat();
  }

  /** Ends a function whose instructions have been written. */
  func(name, result, params, returned) {
    const list = params.map(([param, type]) => `param ${param} : ${type}`).join(', ');
    const signature = [result, ...params.map(([, type]) => type)].join(', ');
    this.globals.push(
      `func ${name} : Func(${signature})\n{\nblock %entry${list && `(${list})`}:`,
      ...this.body.splice(0),
      `return_val(${returned})\n}`,
    );
  }

  /** The module, with a `%main` that returns these `UInt64`s. */
  finish(values, params = []) {
    const type = `Array(UInt64, ${values.length} : Int)`;
    this.func('%main', type, params, this.let(type, `makeArray(${values.join(', ')})`));
    return this.globals.join('\n');
  }
}
