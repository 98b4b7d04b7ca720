/** The names of scalar and vector types, in all the targets' languages. */
import { byOpcode } from '../../../ir/opcodes';
import { SCALAR_TYPES, type ScalarType } from '../../../ir/types';
import type { Shape } from '../values';

const SPELLINGS = byOpcode({
  Bool: 'bool',
  Int8: 'char int8_t',
  UInt8: 'uchar uint8_t',
  Int16: 'short int16_t i16',
  UInt16: 'ushort uint16_t u16',
  Int: 'int int32_t i32',
  UInt: 'uint uint32_t u32',
  Int64: 'long int64_t i64',
  UInt64: 'ulong uint64_t u64',
  Half: 'half float16_t f16',
  Float: 'float float32_t f32',
  Double: 'double float64_t f64',
});

/** Slang's own names are here too, since placeholders expand to them. */
const SCALARS: ReadonlyMap<string, ScalarType> = new Map(
  [...SCALAR_TYPES.values()].flatMap((type) =>
    [type.name, ...(SPELLINGS.get(type.op)?.split(' ') ?? [])].map((name) => [name, type]),
  ),
);

/** The letter in GLSL's `uvec3` and WGSL's `vec3u`. */
const LETTERS: Readonly<Record<string, string>> = {
  b: 'bool',
  i: 'int',
  u: 'uint',
  h: 'half',
  f: 'float',
  d: 'double',
};

export function shapeNamed(name: string): Shape | undefined {
  const scalar = SCALARS.get(name);
  if (scalar) return { element: scalar };
  const [, stem = '', length, suffix] = /^(\w+)([1-4])([ihuf]?)$/.exec(name) ?? [];
  const letter = /^([biud]?)vec$/.exec(stem)?.[1];
  const element = SCALARS.get(letter === undefined ? stem : (LETTERS[letter || suffix || 'f'] ?? ''));
  return element && { element, length: Number(length) };
}

export const nameOfShape = ({ element, length }: Shape): string =>
  length === undefined ? element.name : `vector<${element.name}, ${length}>`;
