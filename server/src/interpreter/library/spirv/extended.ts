/** The instructions of GLSL.std.450, by number, as the library functions that they are. */
import type { ScalarType } from '../../../ir/types';

export interface Extended {
  readonly name: string;
  /** How it reads its operands, whatever their own signedness. */
  readonly reads?: ScalarType['kind'];
  /** Its operands need not have the type of its result. */
  readonly changesType?: boolean;
}

const inTurn = (first: number, names: string, traits: Omit<Extended, 'name'> = {}): [number, Extended][] =>
  names.split(' ').map((name, at) => [first + at, { name, ...traits }]);

/** A float, an unsigned and a signed form. */
const threeForms = (first: number, name: string): [number, Extended][] => [
  [first, { name }],
  [first + 1, { name, reads: 'unsigned' }],
  [first + 2, { name, reads: 'signed' }],
];

const changesType = true;

export const EXTENDED: ReadonlyMap<number, Extended> = new Map([
  ...inTurn(1, 'round rint trunc abs'),
  [5, { name: 'abs', reads: 'signed' }],
  [6, { name: 'sign' }],
  [7, { name: 'sign', reads: 'signed' }],
  ...inTurn(8, 'floor ceil frac radians degrees sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh'),
  ...inTurn(25, 'atan2 pow exp log exp2 log2 sqrt rsqrt'),
  ...inTurn(33, 'determinant inverse modf', { changesType }),
  ...threeForms(37, 'min'),
  ...threeForms(40, 'max'),
  ...threeForms(43, 'clamp'),
  [46, { name: 'lerp' }],
  ...inTurn(48, 'step smoothstep mad'),
  [51, { name: 'frexp', changesType }],
  ...inTurn(53, 'ldexp packSnorm4x8 packUnorm4x8 packSnorm2x16 packUnorm2x16 packHalf2x16', { changesType }),
  ...inTurn(59, 'packDouble2x32 unpackSnorm2x16 unpackUnorm2x16 unpackHalf2x16', { changesType }),
  ...inTurn(63, 'unpackSnorm4x8 unpackUnorm4x8 unpackDouble2x32 length distance', { changesType }),
  ...inTurn(68, 'cross normalize faceforward reflect'),
  [72, { name: 'refract', changesType }],
  [73, { name: 'firstbitlow', reads: 'unsigned', changesType }],
  [74, { name: 'firstbithigh', reads: 'signed', changesType }],
  [75, { name: 'firstbithigh', reads: 'unsigned', changesType }],
  ...inTurn(79, 'min max clamp'),
]);
