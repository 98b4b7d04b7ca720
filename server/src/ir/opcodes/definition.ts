/** How one row of the opcode table is written. */

export const Flag = {
  /** It has no side effect, so it can be removed when its result is unused. All types and decorations are pure. */
  Pure: 1 << 0,
  /** Its children are basic blocks. */
  HoldsCode: 1 << 1,
  /** A pointer type, whose first operand is the pointee. */
  Pointer: 1 << 2,
  StructuredBuffer: 1 << 3,
  UniformBuffer: 1 << 4,
  /** Any other resource type: a texture, a sampler, a buffer of raw bytes. */
  OpaqueResource: 1 << 5,
  /** It can stand for a type that a witness table or an interface value supplies at run time. */
  RunTimeType: 1 << 6,
  /** It only carries debug information. */
  Debug: 1 << 7,
  /** It belongs to automatic differentiation. */
  Derivative: 1 << 8,
  /** A buffer of raw bytes, which is an `OpaqueResource` too. */
  ByteAddressBuffer: 1 << 9,
  /**
   * The passes rely on its operands, so lacking one is an error. Any other opcode gets a warning for that, and
   * may have more operands than its signature names, since slangc appends witness tables and options to many.
   */
  Strict: 1 << 10,
  /** Its result depends on the types of its operands, and not on their values. */
  TypeQuery: 1 << 11,
  /** It stands among types, but no value in memory has it: a kind, a rate, a layout or a texture's shape. */
  Marker: 1 << 12,
} as const;

export interface Definition<Signature extends string = string> {
  /**
   * The operands, as in `'a, b: sort, c?, d...'`. `?` marks an optional one. Those marked `...` repeat,
   * as a group, any number of times.
   */
  readonly signature: Signature;
  readonly summary: string;
  readonly flags: number;
  /** What older releases of Slang called it. */
  readonly olderSpellings: readonly string[];
}

export const op = <Signature extends string>(
  signature: Signature,
  summary: string,
  flags = 0,
  olderSpellings: readonly string[] = [],
): Definition<Signature> => ({ signature, summary, flags, olderSpellings });
