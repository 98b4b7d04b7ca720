/** Random structs of the kind that shaders put in buffers, and their text. */
import fc from 'fast-check';

const scalar = fc.constantFrom('Bool', 'UInt8', 'Int16', 'Half', 'Float', 'UInt', 'Double', 'UInt64');
const length = fc.integer({ min: 1, max: 4 });

const { struct } = fc.letrec((tie) => ({
  struct: fc.record({ fields: fc.array(tie('type'), { minLength: 1, maxLength: 5 }) }),
  type: fc.oneof(
    { maxDepth: 3, depthSize: 'medium' },
    fc.record({ scalar }),
    fc.record({ scalar, lanes: length }),
    fc.record({ scalar, rows: length, columns: length, order: fc.constantFrom(0, 1, 2) }),
    fc.record({ element: tie('type'), count: fc.integer({ min: 1, max: 6 }) }),
    tie('struct'),
  ),
}));

export const anyBufferStruct = struct;

/** Defines the struct and those in it. Their fields are `f0`, `f1` and so on. */
export function structText(root, name) {
  const definitions = [];
  function spell(type, own = undefined) {
    if (type.element) return `Array(${spell(type.element)}, ${type.count} : Int)`;
    if (type.rows) return `Mat(${type.scalar}, ${type.rows} : Int, ${type.columns} : Int, ${type.order} : Int)`;
    if (type.scalar) return type.lanes ? `Vec(${type.scalar}, ${type.lanes} : Int)` : type.scalar;
    const fields = type.fields.map((field, at) => `field(%f${at}, ${spell(field)})`);
    const defined = own ?? `${name}_${definitions.length}`;
    definitions.push(`struct ${defined} : Type { ${fields.join(' ')} }`);
    return defined;
  }
  spell(root, name);
  return definitions.join('\n');
}

export const FIELD_KEYS = [0, 1, 2, 3, 4].map((at) => `let %f${at} : _ = key`).join('\n');
