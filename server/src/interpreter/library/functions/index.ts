/** The library's functions, by each name that they have on some target. */
import type { LibraryFunction } from '../values';
import { BITS } from './bits';
import { COMMON } from './common';
import { GEOMETRY } from './geometry';
import { ATOMICS } from './memory';
import { PACKING } from './packing';
import { TRANSCENDENTAL } from './transcendental';

/** A function goes by HLSL's name where it has one. These are what the other targets call it. */
const OTHER_NAMES: Readonly<Record<string, readonly string[]>> = {
  abs: ['fabs'],
  min: ['fmin'],
  max: ['fmax'],
  min3: ['fmin3'],
  max3: ['fmax3'],
  median3: ['fmedian3'],
  rint: ['roundEven'],
  frac: ['fract'],
  mad: ['fma'],
  lerp: ['mix'],
  pow: ['powr'],
  rsqrt: ['inversesqrt', 'inverseSqrt'],
  dot: ['_slang_vector_dot'],
  faceforward: ['faceForward'],
  asuint: ['floatBitsToUint'],
  asint: ['floatBitsToInt'],
  asfloat: ['intBitsToFloat', 'uintBitsToFloat'],
  asuint16: ['__half_as_ushort'],
  asint16: ['__half_as_short'],
  asfloat16: ['__ushort_as_half', '__short_as_half'],
  countbits: ['bitCount', 'popcount', 'countOneBits'],
  firstbitlow: ['findLSB', 'firstTrailingBit'],
  firstbithigh: ['findMSB', 'firstLeadingBit'],
  reversebits: ['bitfieldReverse', 'reverse_bits', 'reverseBits'],
  f16tof32: ['__half2float'],
  packHalf2x16: ['pack2x16float'],
  unpackHalf2x16: ['unpack2x16float'],
  packUnorm4x8: ['pack4x8unorm', 'pack_float_to_unorm4x8', 'pack_half_to_unorm4x8'],
  packSnorm4x8: ['pack4x8snorm', 'pack_float_to_snorm4x8', 'pack_half_to_snorm4x8'],
  packUnorm2x16: ['pack2x16unorm', 'pack_float_to_unorm2x16', 'pack_half_to_unorm2x16'],
  packSnorm2x16: ['pack2x16snorm', 'pack_float_to_snorm2x16', 'pack_half_to_snorm2x16'],
  unpackUnorm4x8: ['unpack4x8unorm', 'unpack_unorm4x8_to_float', 'unpack_unorm4x8_to_half'],
  unpackSnorm4x8: ['unpack4x8snorm', 'unpack_snorm4x8_to_float', 'unpack_snorm4x8_to_half'],
  unpackUnorm2x16: ['unpack2x16unorm', 'unpack_unorm2x16_to_float', 'unpack_unorm2x16_to_half'],
  unpackSnorm2x16: ['unpack2x16snorm', 'unpack_snorm2x16_to_float', 'unpack_snorm2x16_to_half'],
  atomicExch: ['atomicExchange'],
  atomicCAS: ['atomicCompSwap'],
  pack_u8: ['pack_s8', 'pack4xU8', 'pack4xI8'],
  pack_clamp_u8: ['pack4xU8Clamp'],
  pack_clamp_s8: ['pack4xI8Clamp'],
  unpack_u8u32: ['unpack4xU8'],
  unpack_s8s32: ['unpack4xI8'],
  dot4add_u8packed: ['dot4U8Packed'],
  dot4add_i8packed: ['dot4I8Packed'],
};

export const FUNCTIONS: ReadonlyMap<string, LibraryFunction> = new Map(
  [COMMON, TRANSCENDENTAL, GEOMETRY, BITS, PACKING, ATOMICS]
    .flatMap((family) => Object.entries(family))
    .flatMap(([name, implementation]) => [name, ...(OTHER_NAMES[name] ?? [])].map((each) => [each, implementation])),
);
